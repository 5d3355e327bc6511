{% import "parts/sql.sql" as sql %}
{% import "parts/public.sql" as public %}

CREATE FUNCTION seq_draw_code(p_name {{ sql::text() }})
RETURNS {{ public::code_type() }}
{{ sql::drawing() }}
BEGIN
  RETURN seq_format(p_name, '', NULL, seq_nextval(p_name));
END
