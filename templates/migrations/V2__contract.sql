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
END
