{% import "parts/sql.sql" as sql %}{% import "parts/public.sql" as public %}
CREATE FUNCTION seq_currval(p_name {{ sql::text() }})
RETURNS BIGINT {{ public::body("seq_recall", "p_name", "BIGINT") }}
