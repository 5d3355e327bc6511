{% import "parts/sql.sql" as sql %}

CREATE PROCEDURE seq_advance(p_name {{ sql::text() }}, p_count BIGINT)
{{ sql::administering() }}
BEGIN
  DECLARE v_outcome {{ sql::text() }};
  CALL seq_administer('advance', p_name, NULL, NULL, p_count, FALSE, v_outcome);
END
