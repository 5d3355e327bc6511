{% import "parts/sql.sql" as sql %}
{% import "parts/public.sql" as public %}
{% set returns %}{{ public::code_type() }}{% endset %}

CREATE FUNCTION seq_draw_keyed(p_name {{ sql::text() }}, p_key {{ sql::text() }}, p_as_code BOOLEAN)
RETURNS {{ returns }} {{ public::body("seq_draw_dated", "p_name, p_key, NULL, 1, p_as_code", returns) }}
