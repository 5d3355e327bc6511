{% import "parts/sql.sql" as sql %}
{% import "parts/document.sql" as document %}

CREATE PROCEDURE seq_read_definition(p_name {{ sql::text() }}, p_key {{ sql::text() }}, p_date DATE,
  OUT p_id BIGINT, OUT p_slot INT, OUT p_cycles BOOLEAN, OUT p_cache_size INT, OUT p_base_ticket BIGINT, OUT p_step BIGINT,
  OUT p_min BIGINT, OUT p_max BIGINT, OUT p_base DECIMAL(20), OUT p_counter_key BLOB, OUT p_period BLOB)
{{ sql::administering() }}
BEGIN
  {{ sql::allow_empty_reads() }}
  {%- set date %}IFNULL(p_date, {{ document::today() }}){% endset %}

  -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
  SELECT id, slot, cycles, cache_size, base_ticket, step, min_value, max_value, base_value,
    {{ document::counter_key("p_key") }},
    {{ document::period(date) }}
  INTO p_id, p_slot, p_cycles, p_cache_size, p_base_ticket, p_step, p_min, p_max, p_base, p_counter_key, p_period
  FROM seq_definition WHERE name_key = {{ sql::name_key() }} LIMIT 1 LOCK IN SHARE MODE;
  IF p_id IS NULL THEN
    CALL seq_fail('unknown', p_name, 'does not exist: check the name, or create it');
  ELSEIF CHAR_LENGTH(p_key) <= 128 IS NOT TRUE THEN
    CALL seq_fail('bad argument', p_name, 'needs a key that is not NULL and has at most 128 characters');
  ELSEIF p_period IS NULL THEN
    CALL seq_fail('unsafe', p_name, 'has a time_zone that this server does not know: load its time zone tables');
  END IF;
END
