{% import "parts/sql.sql" as sql %}
{% import "parts/definition.sql" as definition %}
{% import "parts/draw.sql" as draw %}
{% import "parts/range.sql" as range %}

CREATE FUNCTION seq_draw(p_name {{ sql::text() }}, p_count BIGINT)
RETURNS BIGINT
{{ sql::drawing() }}
BEGIN
  {{ definition::declare() }}
  {{ sql::allow_empty_reads() }}

  {{ definition::read() }}
  {{ range::check_count("p_count") }}
  {{ draw::next("p_count") }}
  RETURN v_value;
END
