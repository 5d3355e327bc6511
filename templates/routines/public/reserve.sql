{% import "parts/sql.sql" as sql %}{% import "parts/public.sql" as public %}
CREATE FUNCTION seq_reserve(p_name {{ sql::text() }}, p_count BIGINT)
RETURNS BIGINT {{ public::body("seq_draw_range", "p_name, p_count", "BIGINT") }}
