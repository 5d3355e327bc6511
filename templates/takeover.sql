{% import "parts/sql.sql" as sql %}
{#- Reading seq_takeover lets the tool hold callers at the door while it reads the old table for the
    last time. Should the tool die first, the unfinished row turns them away. -#}
CREATE FUNCTION {{ name }}(p_name {{ sql::text() }}) RETURNS {{ returns }}
{{ sql::drawing() }}
COMMENT '{{ stamp }}'
BEGIN
  DECLARE v_ready BOOLEAN;
  {{ sql::on_newest_rows() }}
  SELECT COUNT(*) INTO v_ready FROM seq_takeover WHERE function_name = '{{ name }}' AND finished
  LIMIT 1 LOCK IN SHARE MODE;
  IF NOT v_ready THEN
    CALL seq_fail('unsafe', p_name, 'is half taken over: run seqdb import --replace-function again');
  END IF;
  RETURN seq_nextval(p_name);
END
