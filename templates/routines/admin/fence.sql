{% import "parts/sql.sql" as sql %}

CREATE PROCEDURE seq_fence(p_id BIGINT, p_up BOOLEAN)
{{ sql::administering() }}
BEGIN
  -- A caller's transaction may lock the gaps around the rows that it reads, and the next sequence's
  -- first use would wait there. A row on either side, for the length of the change, keeps those gaps ours.
  IF p_up THEN
    INSERT INTO seq_gate VALUES (p_id, 0);
    INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (p_id, '', '');
    INSERT INTO seq_counter VALUES (p_id, '', '', 0, FALSE);
  ELSE
    DELETE FROM seq_gate WHERE sequence_id = p_id AND gate = 0;
    DELETE FROM seq_mark WHERE sequence_id = p_id AND period = '' AND counter_key = '';
    DELETE FROM seq_counter WHERE sequence_id = p_id AND period = '' AND counter_key = '';
  END IF;
END
