{% import "parts/sql.sql" as sql %}

CREATE PROCEDURE seq_setval_for(p_name {{ sql::text() }}, p_key {{ sql::text() }}, p_value BIGINT)
{{ sql::moving_forward() }}
BEGIN
  DECLARE v_outcome {{ sql::text() }};
  CALL seq_administer('setval_for', p_name, p_key, NULL, p_value, FALSE, v_outcome);
END
