{% import "parts/sql.sql" as sql %}{% import "parts/public.sql" as public %}
CREATE FUNCTION seq_reserve_on(p_name {{ sql::text() }}, p_key {{ sql::text() }}, p_date DATE, p_count BIGINT)
RETURNS BIGINT {{ public::body("seq_draw_dated", "p_name, p_key, IFNULL(p_date, DATE '0000-00-00'), p_count, FALSE", "BIGINT") }}
