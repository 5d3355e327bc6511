{% import "parts/sql.sql" as sql %}{% import "parts/public.sql" as public %}
{% set returns %}{{ public::code_type() }}{% endset %}
CREATE FUNCTION seq_nextcode_for(p_name {{ sql::text() }}, p_key {{ sql::text() }})
RETURNS {{ returns }} {{ public::body("seq_draw_keyed", "p_name, p_key, TRUE", returns) }}
