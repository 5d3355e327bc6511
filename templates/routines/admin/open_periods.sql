{% import "parts/sql.sql" as sql %}

CREATE PROCEDURE seq_open_periods(p_id BIGINT, p_first BIGINT, p_periods {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  -- Gives the sequence, and every key that it has ever had, a counter in each of these periods. A lost
  -- one stays lost. The caller holds the definition's exclusive lock, so no gate is needed.
  -- INSERT ... SELECT reads the newest rows, whatever the caller's snapshot.
  INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
  SELECT p_id, CAST(wanted AS BINARY), known.counter_key, p_first, FALSE FROM (
    SELECT counter_key FROM {{ sql::by_key("seq_mark") }} WHERE sequence_id = p_id UNION SELECT ''
  ) AS known CROSS JOIN JSON_TABLE(p_periods, '$[*]' COLUMNS (wanted VARCHAR(10) PATH '$')) AS periods
  LEFT JOIN {{ sql::by_key("seq_mark") }} ON sequence_id = p_id AND period = CAST(wanted AS BINARY) AND seq_mark.counter_key = known.counter_key
  WHERE seq_mark.sequence_id IS NULL
  ON DUPLICATE KEY UPDATE seq_counter.sequence_id = p_id;

  INSERT INTO seq_mark (sequence_id, period, counter_key)
  SELECT p_id, period, counter_key FROM {{ sql::by_key("seq_counter") }} WHERE sequence_id = p_id
  ON DUPLICATE KEY UPDATE seq_mark.sequence_id = p_id;
END
