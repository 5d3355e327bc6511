{% import "parts/sql.sql" as sql %}{% import "parts/public.sql" as public %}
{% set returns %}{{ public::code_type() }}{% endset %}
CREATE FUNCTION seq_format(p_name {{ sql::text() }}, p_key {{ sql::text() }}, p_date DATE, p_value BIGINT)
RETURNS {{ returns }} {{ public::body("seq_spell", "p_name, p_key, p_date, p_value", returns) }}
