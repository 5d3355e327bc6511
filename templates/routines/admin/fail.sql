{% import "parts/sql.sql" as sql %}

CREATE PROCEDURE seq_fail(p_error {{ sql::text() }}, p_name {{ sql::text() }}, p_problem {{ sql::text() }})
NO SQL SQL SECURITY INVOKER
BEGIN
  -- A message holds 128 characters. A long name gives way to the remedy.
  DECLARE v_room INT DEFAULT GREATEST(16, 116 - CHAR_LENGTH(p_problem));
  DECLARE v_message {{ sql::text() }} DEFAULT LEFT(CONCAT('sequence ''',
    IF(CHAR_LENGTH(p_name) > v_room, CONCAT(LEFT(p_name, v_room - 3), '...'), p_name), ''' ', p_problem), 128);
  IF p_name IS NULL THEN
    SET p_error = 'bad argument', v_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
  ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
    SET p_error = 'bad argument', v_message = CONCAT('sequence ''', LEFT(p_name, 64), ''' needs a name of 1 to 64 characters');
  END IF;
  -- Messages are utf8mb3, which has no emoji, and end at a NUL.
  SET v_message = REGEXP_REPLACE(v_message, CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');

  CASE p_error
    WHEN 'unknown' THEN SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = v_message;
    WHEN 'exhausted' THEN SIGNAL SQLSTATE '2200H' SET MYSQL_ERRNO = 30002, MESSAGE_TEXT = v_message;
    WHEN 'bad argument' THEN SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = v_message;
    WHEN 'no value yet' THEN SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30004, MESSAGE_TEXT = v_message;
    WHEN 'unsafe' THEN SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = v_message;
    WHEN 'busy' THEN SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1205, MESSAGE_TEXT = v_message;
  END CASE;
END
