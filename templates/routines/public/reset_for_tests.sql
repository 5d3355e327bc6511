{% import "parts/sql.sql" as sql %}

CREATE PROCEDURE seq_reset_for_tests()
{{ sql::administering() }}
BEGIN
  DECLARE v_name, v_options {{ sql::text() }};
  DECLARE c_sequences CURSOR FOR SELECT name, JSON_OBJECT('restart', start_value) FROM seq_definition;
  -- Every value will come again, so a test run that is pointed at the wrong database must stop here.
  IF LOWER(DATABASE()) NOT REGEXP '(^|[^a-z])test(s|ing)?([^a-z]|$)' THEN
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005,
      MESSAGE_TEXT = 'seqdb resets only a database with the word test in its name, such as shop_test';
  END IF;
  DELETE FROM seq_counter;
  DELETE FROM seq_mark WHERE sequence_id <> 0;
  DELETE FROM seq_imported;
  OPEN c_sequences;
  BEGIN
    DECLARE EXIT HANDLER FOR NOT FOUND CLOSE c_sequences;
    LOOP
      FETCH c_sequences INTO v_name, v_options;
      CALL seq_alter(v_name, v_options);
    END LOOP;
  END;
END
