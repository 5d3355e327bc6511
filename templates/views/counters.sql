{% import "parts/document.sql" as document %}
{% import "parts/position.sql" as position %}
{% set today %}{{ document::today() }}{% endset %}

CREATE OR REPLACE SQL SECURITY INVOKER VIEW seq_counters AS
SELECT name,
  CONVERT(seq_mark.counter_key USING utf8mb4) COLLATE utf8mb4_bin AS counter_key,
  CONVERT(seq_mark.period USING utf8mb4) COLLATE utf8mb4_bin AS period,
  seq_mark.period = CAST({{ document::period(today) }} AS BINARY) AS is_current,
  CAST(IF(issued, counter_value, NULL) AS SIGNED) AS last_issued,
  {{ position::next("counter_value", "issued") }} AS next_value,
  counter_value IS NULL AS damaged
FROM seq_definition
JOIN seq_mark ON seq_mark.sequence_id = id
LEFT JOIN seq_counter USING (sequence_id, period, counter_key)
