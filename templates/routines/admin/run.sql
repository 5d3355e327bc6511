{% import "parts/sql.sql" as sql %}

CREATE PROCEDURE seq_run(p_statement {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  SET @seq_statement = p_statement;
  PREPARE seq_statement FROM @seq_statement;
  EXECUTE seq_statement;
  DEALLOCATE PREPARE seq_statement;
END
