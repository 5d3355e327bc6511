{% import "parts/sql.sql" as sql %}{% import "parts/public.sql" as public %}
CREATE FUNCTION seq_nextval(p_name {{ sql::text() }})
RETURNS BIGINT {{ public::body("seq_draw", "p_name", "BIGINT") }}
