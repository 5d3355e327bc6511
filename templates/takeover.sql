{% import "parts/sql.sql" as sql %}
CREATE FUNCTION {{ identifier }}(p_name {{ sql::text() }}) RETURNS {{ returns }}
{{ sql::drawing() }}
COMMENT '{{ stamp }}'
BEGIN
  DECLARE v_ready BOOLEAN;
  -- The tool holds callers at this table while it reads the old table for the last time.
  -- Should it die first, the unfinished row turns them away.
  {{ sql::on_newest_rows() }}
  SELECT COUNT(*) INTO v_ready FROM seq_takeover WHERE function_name = {{ name }} AND finished
  LIMIT 1 LOCK IN SHARE MODE;
  IF NOT v_ready THEN
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'this function is half taken over: run seqdb doctor';
  END IF;
  RETURN {{ draw }}(p_name);
END
