{% import "parts/sql.sql" as sql %}
{% import "parts/definition.sql" as definition %}
{% import "parts/draw.sql" as draw %}
{% import "parts/memory.sql" as memory %}
{% import "parts/range.sql" as range %}

CREATE FUNCTION seq_draw(p_name {{ sql::text() }}, p_count BIGINT)
RETURNS BIGINT
{{ sql::drawing() }}
BEGIN
  {{ definition::declare() }}
  {{ sql::allow_empty_reads() }}

  {{ definition::look_up() }}
  -- The usual call, for one more value of a sequence that this connection knows, skips all this.
  IF (v_at > 0 AND p_count = 1) IS NOT TRUE THEN
    {{ definition::must_exist() }}
    {{ range::check_count("p_count") }}
    {{ memory::open() }}
  END IF;

  {{ draw::next("p_count") }}
  RETURN v_value;
END
