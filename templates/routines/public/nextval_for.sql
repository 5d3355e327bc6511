{% import "parts/sql.sql" as sql %}{% import "parts/public.sql" as public %}
CREATE FUNCTION seq_nextval_for(p_name {{ sql::text() }}, p_key {{ sql::text() }})
RETURNS BIGINT {{ public::body("seq_draw_keyed", "p_name, p_key, FALSE", "BIGINT") }}
