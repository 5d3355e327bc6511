{% import "parts/sql.sql" as sql %}
{% import "parts/session.sql" as session %}

{# Every error of every routine is raised here. #}
CREATE PROCEDURE seq_fail(p_error VARBINARY(16), p_name {{ sql::text() }}, p_problem {{ sql::text() }})
NO SQL SQL SECURITY INVOKER
BEGIN
  DECLARE v_is_name BOOLEAN DEFAULT CHAR_LENGTH(p_name) BETWEEN 1 AND 64;
  -- Without p_problem, it is the session that is unsafe.
  DECLARE v_problem {{ sql::text() }} DEFAULT CASE WHEN v_is_name IS NOT TRUE THEN 'needs a name of 1 to 64 characters'
    WHEN p_problem IS NOT NULL THEN p_problem
    {{ session::reasons() }} END;
  -- A message holds 128 characters, so a long name gives way to the remedy. It holds no emoji or NUL.
  DECLARE v_message {{ sql::text("VARCHAR(128)") }} DEFAULT REGEXP_REPLACE(LEFT(IFNULL(
    CONCAT('sequence ''', INSERT(p_name, GREATEST(14, 114 - CHAR_LENGTH(v_problem)), 1 << 30, '...'), ''' ', v_problem),
    'the sequence name is NULL: give a name of 1 to 64 characters'), 128),
    CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');

  IF p_error = 'bad argument' OR v_is_name IS NOT TRUE THEN
    SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = v_message;
  ELSEIF p_error = 'unknown' THEN
    SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = v_message;
  ELSEIF p_error = 'exhausted' THEN
    SIGNAL SQLSTATE '2200H' SET MYSQL_ERRNO = 30002, MESSAGE_TEXT = v_message;
  ELSEIF p_error = 'no value yet' THEN
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30004, MESSAGE_TEXT = v_message;
  ELSEIF p_error = 'busy' THEN
    SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1205, MESSAGE_TEXT = v_message;
  END IF;
  SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = v_message;
END
