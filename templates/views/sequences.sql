{% import "parts/document.sql" as document %}
{% import "parts/position.sql" as position %}
{% import "parts/slot.sql" as slot %}
{% set today %}{{ document::today() }}{% endset %}

{# No function is called here: a dump made without --routines could not restore such a view. #}
CREATE OR REPLACE SQL SECURITY INVOKER VIEW seq_sequences AS
SELECT name, kind, start_value, min_value, max_value, step AS increment, cycles, cache_size,
  format, reset_period, time_zone,
  CAST(IF(sound AND is_issued, place, NULL) AS SIGNED) AS last_issued,
  IF(sound, {{ position::next("place", "is_issued") }}, NULL) AS next_value,
  sound IS NOT TRUE AS damaged,
  fiscal_start, since, exact_keys, importing, slot <=> -1 AS own_function
FROM (
  SELECT positions.*,
    IF(slot IS NULL, IFNULL(counter_value, base_value), ticket_value) AS place,
    IF(slot IS NULL, IFNULL(issued, FALSE), ticket_issued) AS is_issued,
    IF(slot IS NULL, counter_value IS NOT NULL OR reset_period IS NOT NULL AND seq_mark.period IS NULL, ticket_sound) AS sound
  FROM (
    {% call position::of_tickets() -%}
    SELECT seq_definition.*, ticket, CAST({{ document::period(today) }} AS BINARY) AS present_period
    FROM seq_definition LEFT JOIN (
      {%- for table in ticket_tables %}
      {% if !loop.first %}UNION ALL {% endif %}SELECT _binary'{{ table }}' AS ticket_table, MAX(ticket) AS ticket FROM {{ table }}
      {%- endfor %}
    ) AS newest ON ticket_table = CAST({{ slot::table_of("slot", "name_key") }} AS BINARY)
    {%- endcall %}
  ) AS positions
  LEFT JOIN seq_counter ON seq_counter.sequence_id = id AND seq_counter.period = present_period AND seq_counter.counter_key = ''
  LEFT JOIN seq_mark ON seq_mark.sequence_id = id AND seq_mark.period = present_period AND seq_mark.counter_key = ''
) AS places
