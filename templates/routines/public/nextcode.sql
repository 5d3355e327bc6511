{% import "parts/sql.sql" as sql %}{% import "parts/public.sql" as public %}
{% set returns %}{{ public::code_type() }}{% endset %}
CREATE FUNCTION seq_nextcode(p_name {{ sql::text() }})
RETURNS {{ returns }} {{ public::body("seq_draw_code", "p_name", returns) }}
