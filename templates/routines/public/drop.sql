{% import "parts/sql.sql" as sql %}

CREATE PROCEDURE seq_drop(p_name {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  DECLARE v_outcome {{ sql::text() }};
  CALL seq_administer('drop', p_name, NULL, NULL, NULL, FALSE, v_outcome);
END
