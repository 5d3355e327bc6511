{% import "parts/sql.sql" as sql %}

CREATE PROCEDURE seq_check_bounds(p_name {{ sql::text() }}, p_what {{ sql::text() }}, p_value BIGINT, p_min BIGINT, p_max BIGINT)
{{ sql::administering() }}
BEGIN
  IF p_value NOT BETWEEN p_min AND p_max THEN
    CALL seq_fail('bad argument', p_name, CONCAT('needs ', p_what, ' (', p_value,
      IF(p_value < p_min, CONCAT(') at or above min (', p_min), CONCAT(') at or below max (', p_max)), ')'));
  END IF;
END
