{% import "parts/sql.sql" as sql %}

CREATE PROCEDURE seq_check_declaration(p_name {{ sql::text() }}, p_options {{ sql::text() }},
  OUT p_outcome {{ sql::text() }})
READS SQL DATA SQL SECURITY DEFINER
BEGIN
  -- For seqdb migrate --check: says what a declaration in seqdb.toml would change, and changes nothing.
  CALL seq_administer('declare', p_name, NULL, p_options, NULL, TRUE, p_outcome);
END
