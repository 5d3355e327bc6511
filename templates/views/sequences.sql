{% import "parts/code.sql" as code %}
{% import "parts/math.sql" as math %}

{# No function is called here: a dump made without --routines could not restore such a view. #}
CREATE OR REPLACE SQL SECURITY INVOKER VIEW seq_sequences AS
SELECT name, kind, start_value, min_value, max_value, step AS increment, cycles, cache_size,
  format, reset_period, time_zone,
  CAST(IF(sound AND issued, place, NULL) AS SIGNED) AS last_issued,
  CAST(IF(sound, {{ math::wrapped("(place + issued * step)", "CAST(step AS DECIMAL(19))", of="") }}, NULL) AS SIGNED) AS next_value,
  sound IS NOT TRUE AS damaged,
  fiscal_start, since, exact_keys, importing
FROM (
  SELECT blocks.*,
    CASE WHEN slot IS NULL THEN IFNULL(counter_value, base_value)
      WHEN ticket < base_ticket THEN base_value - base_issued * step
      ELSE {{ math::block_end("block_start", of="") }} END AS place,
    IF(slot IS NULL, IFNULL(counter_issued, FALSE), base_issued OR ticket >= base_ticket) AS issued
  FROM (
    SELECT positions.*,
      IFNULL({{ math::wrapped("unwrapped", "CAST(step AS DECIMAL(19)) * cache_size", of="") }}, unwrapped) AS block_start
    FROM (
      SELECT seq_definition.*, ticket, counter_value, seq_counter.issued AS counter_issued,
        {{ math::unwrapped("ticket", "base_value", of="") }} AS unwrapped,
        IF(slot IS NULL, counter_value IS NOT NULL OR reset_period IS NOT NULL AND seq_mark.period IS NULL,
          {{ math::is_sound("ticket + 1", of="") }}) AS sound
      FROM seq_definition
      LEFT JOIN (
        {%- for slot in 0..=pool_size %}
        {% if !loop.first %}UNION ALL {% endif %}SELECT {{ slot }} AS ticket_slot, MAX(ticket) AS ticket FROM seq_ticket_{{ slot }}
        {%- endfor %}
      ) AS newest ON ticket_slot = slot
      LEFT JOIN seq_counter ON seq_counter.sequence_id = id AND seq_counter.counter_key = ''
        AND seq_counter.period = CAST({{ code::current_period() }} AS BINARY)
      LEFT JOIN seq_mark ON seq_mark.sequence_id = id AND seq_mark.counter_key = ''
        AND seq_mark.period = CAST({{ code::current_period() }} AS BINARY)
    ) AS positions
  ) AS blocks
) AS places
