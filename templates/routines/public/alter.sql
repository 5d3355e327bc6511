{% import "parts/sql.sql" as sql %}

CREATE PROCEDURE seq_alter(p_name {{ sql::text() }}, p_options {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  DECLARE v_outcome {{ sql::text() }};
  CALL seq_administer('alter', p_name, NULL, p_options, NULL, FALSE, v_outcome);
END
