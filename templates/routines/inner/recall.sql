{% import "parts/sql.sql" as sql %}
{% import "parts/definition.sql" as definition %}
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
    CALL seq_fail('no value yet', p_name, 'has no value on this connection yet: draw one first');
  END IF;
  RETURN {{ memory::last_value() }};
END
