-- Hand-edited rows are repaired as the old generator repairs them.
SELECT name, reserved + step AS start, step AS increment, block AS cache,
  {% raw -%}
  CONCAT(REPLACE(REPLACE(prefix, '{', '{{'), '}', '}}'), IF(bit_width > 0, CONCAT('{n:', bit_width, '}'), '{n}'),
    REPLACE(REPLACE(suffix, '{', '{{'), '}', '}}')) AS format,
  {%- endraw %}
  CONCAT('the last value reserved (', reserved, ') + increment_by') AS why
FROM (
  SELECT repaired.*, GREATEST(IFNULL(cache_seq_max, cache_seq_min), IFNULL(cache_seq_min + block * step, cache_seq_max)) AS reserved
  FROM (
    SELECT sequence_name AS name, cache_seq_min, cache_seq_max, bit_width,
      CAST(GREATEST(IFNULL(increment_by, 1), 1) AS DECIMAL(20)) AS step,
      IFNULL(NULLIF(cache_size, 0), 100) AS block,
      CONVERT(IFNULL(value_prefix, '') USING utf8mb4) AS prefix,
      CONVERT(IFNULL(value_suffix, '') USING utf8mb4) AS suffix
    FROM {{ table }}
  ) AS repaired
) AS counters
