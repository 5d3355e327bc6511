{% import "parts/sql.sql" as sql %}
{% import "parts/public.sql" as public %}
{% import "drawing/code.sql" as code %}

CREATE FUNCTION seq_draw_code(p_name {{ sql::text() }})
RETURNS {{ public::code_type() }} {{ sql::drawing() }}
BEGIN
  -- Where there can be no code, seq_format says so before a value is drawn.
  IF EXISTS (SELECT 1 FROM seq_definition WHERE name_key = {{ sql::name_key() }} AND {{ code::is_impossible("''") }}) THEN
    RETURN seq_format(p_name, '', NULL, 0);
  END IF;
  RETURN seq_format(p_name, '', NULL, seq_nextval(p_name));
END
