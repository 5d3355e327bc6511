{% import "parts/sql.sql" as sql %}{% import "parts/public.sql" as public %}
{% set returns %}{{ public::code_type() }}{% endset %}
CREATE FUNCTION seq_nextcode_on(p_name {{ sql::text() }}, p_key {{ sql::text() }}, p_date DATE)
RETURNS {{ returns }} {{ public::body("seq_draw_dated", "p_name, p_key, IFNULL(p_date, DATE '0000-00-00'), 1, TRUE", returns) }}
