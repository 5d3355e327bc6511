{% import "parts/sql.sql" as sql %}
{% import "parts/definition.sql" as definition %}
{% import "parts/error.sql" as error %}
{% import "parts/memory.sql" as memory %}

CREATE FUNCTION seq_recall(p_name {{ sql::text() }})
RETURNS BIGINT
{{ sql::drawing() }}
BEGIN
  {{ definition::declare() }}
  {{ sql::allow_empty_reads() }}

  {{ definition::read() }}
  {{ memory::open() }}
  IF {{ memory::is_blank() }} THEN
    {% call error::raise("no value yet") %}'has no value on this connection yet: draw one first'{% endcall %}
  END IF;
  RETURN {{ memory::last_value() }};
END
