{% import "parts/sql.sql" as sql %}
{% import "parts/counter.sql" as counter %}
{% import "parts/definition.sql" as definition %}

{# Gives the sequence, and every key that it has ever had, a counter in the current period.
   The caller holds the definition's exclusive lock, so no gate is needed. #}
CREATE PROCEDURE seq_open_counters(p_name {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  {{ definition::declare() }}
  {{ sql::allow_empty_reads() }}

  {{ definition::read() }}
  {{ counter::check_period() }}
  INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
  SELECT v_id, v_period, counter_key, v_base, FALSE FROM (
    SELECT counter_key, period FROM (
      SELECT counter_key, period FROM {{ sql::by_key("seq_mark") }} WHERE sequence_id = v_id LOCK IN SHARE MODE
    ) AS opened
    UNION ALL SELECT '', NULL
  ) AS known GROUP BY counter_key HAVING MAX(period = v_period) IS NOT TRUE
  ON DUPLICATE KEY UPDATE sequence_id = v_id;

  INSERT INTO seq_mark (sequence_id, period, counter_key)
  SELECT v_id, v_period, counter_key FROM {{ sql::by_key("seq_counter") }}
  WHERE sequence_id = v_id AND period = v_period LOCK IN SHARE MODE
  ON DUPLICATE KEY UPDATE seq_mark.sequence_id = v_id;
END
