-- current_value is the next value, and max_value is never issued.
SELECT seq_name AS name,
  CASE WHEN (increment_value > 0 AND min_value < max_value) IS NOT TRUE THEN NULL
    WHEN current_value >= max_value THEN min_value
    ELSE current_value END AS start,
  min_value AS min, CAST(max_value AS DECIMAL(20)) - 1 AS max, increment_value AS increment, TRUE AS cycle,
  IF(current_value >= max_value, 'the lap is over, and min_value', 'current_value') AS why
FROM {{ table }}
