{% import "parts/sql.sql" as sql %}{% import "parts/public.sql" as public %}
{% set returns %}{{ public::code_type() }}{% endset %}
CREATE FUNCTION seq_peek(p_name {{ sql::text() }}, p_key {{ sql::text() }}, p_date DATE)
RETURNS {{ returns }} {{ public::body("seq_preview", "p_name, p_key, p_date", returns) }}
