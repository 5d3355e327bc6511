{% import "parts/sql.sql" as sql %}

CREATE PROCEDURE seq_setval(p_name {{ sql::text() }}, p_value BIGINT)
{{ sql::moving_forward() }}
BEGIN
  DECLARE v_outcome {{ sql::text() }};
  CALL seq_administer('setval', p_name, NULL, NULL, p_value, FALSE, v_outcome);
END
