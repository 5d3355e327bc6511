{% import "parts/code.sql" as code %}
{% import "parts/math.sql" as math %}

CREATE OR REPLACE SQL SECURITY INVOKER VIEW seq_counters AS
SELECT name,
  CONVERT(seq_mark.counter_key USING utf8mb4) COLLATE utf8mb4_bin AS counter_key,
  CONVERT(seq_mark.period USING utf8mb4) COLLATE utf8mb4_bin AS period,
  seq_mark.period = CAST({{ code::current_period() }} AS BINARY) AS is_current,
  CAST(IF(issued, counter_value, NULL) AS SIGNED) AS last_issued,
  CAST({{ math::wrapped("(counter_value + issued * step)", "CAST(step AS DECIMAL(19))", of="") }} AS SIGNED) AS next_value,
  counter_value IS NULL AS damaged
FROM seq_definition
JOIN seq_mark ON seq_mark.sequence_id = id
LEFT JOIN seq_counter USING (sequence_id, period, counter_key)
