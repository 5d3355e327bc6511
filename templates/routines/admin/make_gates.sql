{% import "parts/sql.sql" as sql %}

{# Gives a sequence that is new, or has just become gapless, its rows in seq_gate. #}
CREATE PROCEDURE seq_make_gates(p_name_key VARBINARY(256))
{{ sql::administering() }}
BEGIN
  DECLARE v_id BIGINT DEFAULT (SELECT id FROM seq_definition WHERE name_key = p_name_key AND slot IS NULL);
  INSERT IGNORE INTO seq_gate VALUES (0, CRC32(p_name_key));
  IF v_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM seq_gate WHERE sequence_id = v_id AND gate = 255 << 24) THEN
    INSERT IGNORE INTO seq_gate
    WITH RECURSIVE gates (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM gates WHERE n < 255)
    SELECT v_id, n << 24 FROM gates;
  END IF;
END
