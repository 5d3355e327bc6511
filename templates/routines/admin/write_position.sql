{% import "parts/sql.sql" as sql %}
{% import "parts/math.sql" as math %}
{% import "parts/sequence.sql" as sequence %}
{% import "parts/slot.sql" as slot %}

CREATE PROCEDURE seq_write_position(p_name {{ sql::text() }}, p_key {{ sql::text() }}, p_date DATE,
  p_value BIGINT, p_issued BOOLEAN)
{{ sql::administering() }}
BEGIN
  -- Puts a counter at a position, forwards or back: the callers decide what is safe.
  -- A NULL key stands for every key of a gapless sequence.
  {{ sequence::declare() }}
  DECLARE v_ticket, v_newest BIGINT;
  DECLARE v_callers_insert_id BIGINT UNSIGNED DEFAULT LAST_INSERT_ID();
  {{ sequence::read("IFNULL(p_key, '')", "p_date") }}
  IF v_slot IS NULL AND p_key IS NULL THEN
    CALL seq_open_periods(v_id, v_base, JSON_ARRAY(CONVERT(v_period USING utf8mb4)));
    INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
    SELECT v_id, v_period, counter_key, p_value, p_issued FROM {{ sql::by_key("seq_mark") }}
    WHERE sequence_id = v_id AND period = v_period LOCK IN SHARE MODE
    ON DUPLICATE KEY UPDATE counter_value = p_value, issued = p_issued;
    UPDATE {{ sql::by_key("seq_mark") }} SET was_set = TRUE WHERE sequence_id = v_id AND period = v_period;
  ELSEIF v_slot IS NULL THEN
    INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, v_key) ON DUPLICATE KEY UPDATE was_set = TRUE;
    INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued) VALUES (v_id, v_period, v_key, p_value, p_issued)
    ON DUPLICATE KEY UPDATE counter_value = p_value, issued = p_issued;
  ELSE
    -- Rebase on a ticket of our own. Its row stays, so that replicas and dumps carry the counter.
    {{ slot::run("'INSERT INTO # (lane) VALUES (-1)'") }}
    SET v_ticket = LAST_INSERT_ID();
    DO LAST_INSERT_ID(v_callers_insert_id);

    -- A new or emptied table gets an era that no sequence has used, so that the other sparse
    -- sequences on it stay refused until they are mended too.
    IF {{ math::era("v_ticket") }} = 0 OR v_ticket < v_base_ticket THEN
      SELECT GREATEST(IFNULL(MAX(base_ticket), 0), v_base_ticket, v_ticket) INTO v_newest FROM seq_definition
      WHERE slot = 0 AND v_slot = 0 LIMIT 1 LOCK IN SHARE MODE;
      {{ slot::delete_ticket("v_ticket") }}
      SET v_ticket = {{ math::next_era("v_newest") }};
      {{ slot::run("CONCAT('INSERT INTO # (lane, ticket) VALUES (-1, ', v_ticket, ')')") }}
    ELSEIF v_base_ticket > 0 THEN
      {{ slot::delete_ticket("v_base_ticket - 1") }}
    END IF;

    UPDATE seq_definition SET base_ticket = v_ticket + 1, base_value = p_value + p_issued * v_step, base_issued = p_issued,
      epoch = {{ sql::random_id() }}, floor_value = NULL
    WHERE name_key = {{ sql::name_key() }};
  END IF;
END
