{% import "parts/sql.sql" as sql %}
{% import "parts/document.sql" as document %}

CREATE PROCEDURE seq_contract_2()
{{ sql::administering() }}
BEGIN
  DECLARE v_name_key VARBINARY(256);
  DECLARE v_today DATE;
  DECLARE c_undated CURSOR FOR
    SELECT name_key, IFNULL({{ document::today() }}, UTC_DATE()) FROM seq_definition
    WHERE reset_period IS NOT NULL AND since IS NULL;

  -- Earlier periods were numbered without dates, so back-dating starts with this one. Each row is
  -- committed alone, since holding one while waiting for another could deadlock a caller.
  OPEN c_undated;
  BEGIN
    DECLARE EXIT HANDLER FOR NOT FOUND CLOSE c_undated;
    WHILE TRUE DO
      FETCH c_undated INTO v_name_key, v_today;
      UPDATE seq_definition SET since = v_today - INTERVAL
        CASE reset_period WHEN 'yearly' THEN DAYOFYEAR(v_today) WHEN 'monthly' THEN DAY(v_today) ELSE 1 END - 1 DAY
      WHERE name_key = v_name_key AND since IS NULL;
      COMMIT AND NO CHAIN NO RELEASE;
    END WHILE;
  END;

  -- Release 0.1.0 kept its lanes and gates among the marks.
  DELETE seq_mark FROM {{ sql::by_key("seq_mark") }} WHERE sequence_id = 0;
  COMMIT AND NO CHAIN NO RELEASE;
  IF EXISTS (SELECT 1 FROM information_schema.COLUMNS
    WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'seq_mark' AND COLUMN_NAME = 'leases') THEN
    ALTER TABLE seq_mark DROP COLUMN leases, DROP COLUMN swept;
  END IF;
  {% include "tables/gate_refill.sql" %}
END
