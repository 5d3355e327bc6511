{% import "parts/sql.sql" as sql %}
{% import "parts/document.sql" as document %}
{% import "parts/math.sql" as math %}
{% import "parts/options.sql" as options %}
{% import "parts/sequence.sql" as sequence %}

{% macro given(option) %}{{ sql::option(option, of="v_given") }}{% endmacro %}

CREATE PROCEDURE seq_redefine(p_name {{ sql::text() }}, p_options {{ sql::text() }}, p_replace_all BOOLEAN,
  p_dry_run BOOLEAN, OUT p_outcome {{ sql::text() }})
{{ sql::administering() }}
BEGIN redefine: BEGIN
  -- Changes an existing sequence. It goes on from its last value by the new rules.
  DECLARE v_name_key VARBINARY(1024) DEFAULT LEFT({{ sql::name_key() }}, 1024);
  DECLARE v_given {{ sql::text() }} DEFAULT JSON_MERGE_PATCH('{}', p_options);
  DECLARE v_key {{ sql::text() }} DEFAULT {{ given("key") }};
  DECLARE v_date DATE DEFAULT {{ given("on") }};
  DECLARE v_restart BIGINT DEFAULT {{ given("restart") }};
  DECLARE v_id, v_start, v_value, v_slot, v_old_slot, v_issued, v_lost, v_exact_keys, v_unchanged, v_narrows, v_turns, v_changes_functions BIGINT;
  DECLARE v_has_keys, v_has_other_periods, v_had_other_reset BOOLEAN DEFAULT FALSE;
  DECLARE v_options, v_new_periods, v_past, v_problem {{ sql::text() }};
  DECLARE v_since, v_old_since, v_stated_since, v_today, v_old_today DATE;
  DECLARE v_period VARBINARY(10);
  {{ options::declare() }}
  {{ sql::allow_empty_reads() }}
  -- Default bounds depend on the direction. A change of direction keeps the old ones.
  SELECT id, start_value, slot, exact_keys, since, {{ sql::option("since", of="options") }}, {{ document::today() }},
    IF(SIGN(step) <> SIGN(IFNULL({{ sql::option("increment", of="JSON_MERGE_PATCH(options, p_options)") }}, 1)) AND kind <> 'sparse',
    JSON_SET(options, '$.min', min_value, '$.max', max_value), options)
  INTO v_id, v_start, v_old_slot, v_exact_keys, v_old_since, v_stated_since, v_old_today, v_options
  FROM seq_definition WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;
  SET v_options = JSON_MERGE_PATCH(IF(p_replace_all, '{}', JSON_REMOVE(v_options, '$.since')), p_options);
  {{ options::resolve("v_options") }}
  SET v_slot = IF({{ sql::flag("function", of="v_options") }}, -1, IF(v_kind IN ('standard', 'cached') AND v_old_slot > 0, v_old_slot, NULL)),
    v_changes_functions = (v_slot <=> -1) <> (v_old_slot <=> -1);
  SELECT today, {{ document::period("IFNULL(v_date, today)") }}
  INTO v_today, v_period FROM (SELECT resolved.*, {{ document::today() }} AS today FROM {{ options::as_row() }}) AS dated LIMIT 1;
  SELECT SIGN(step) <> SIGN(v_step), v_min_value > min_value OR v_max_value < max_value,
    CASE WHEN NOT reset_period <=> v_reset THEN 'reset' WHEN NOT fiscal_start <=> v_fiscal_start THEN 'fiscal_start' END
  INTO v_turns, v_narrows, v_new_periods FROM seq_definition WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;

  IF NOT p_replace_all AND JSON_CONTAINS_PATH(p_options, 'one', '$.start') THEN
    SET v_value = v_start, v_start = IFNULL({{ given("start") }}, {{ math::origin() }});
    {{ options::check_bounds("start", "v_start") }}
    {{ options::check_start("NULLIF(v_start, IF(v_new_periods IS NULL, v_value, NULL))") }}
  ELSEIF NOT {{ math::within_bounds("v_start") }} OR v_reset IS NOT NULL AND (v_turns OR v_new_periods IS NOT NULL) THEN
    SET v_start = {{ math::origin() }};
  END IF;
  {{ options::check_bounds("restart", "v_restart") }}

  -- seqdb moves `since` up to keep old codes away, so a file that merely states it again leaves it there.
  -- A zone in which it is still yesterday must not shut out today.
  SET v_since = CASE WHEN v_reset IS NULL THEN NULL
    WHEN NOT {{ given("since") }} <=> IF(p_replace_all, CONCAT(v_stated_since), NULL) AND {{ given("since") }} IS NOT NULL THEN {{ given("since") }}
    WHEN v_new_periods IS NOT NULL THEN v_today
    WHEN v_old_since <= v_old_today THEN LEAST(v_old_since, v_today) ELSE v_old_since END;
  IF v_reset IS NOT NULL AND v_stated_since IS NOT NULL THEN
    SET v_options = JSON_INSERT(v_options, '$.since', CONCAT(v_stated_since));
  END IF;

  SELECT (kind, start_value, min_value, max_value, step, cycles, cache_size, HEX(format), reset_period, fiscal_start, since, time_zone)
    <=> (v_kind, v_start, v_min_value, v_max_value, v_step, v_cycles, v_cache_size, HEX(v_format), v_reset, v_fiscal_start, v_since, v_zone)
    AND NOT v_changes_functions
  INTO v_unchanged FROM seq_definition WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;
  -- The periods of each kind of reset have names of a length of their own.
  IF v_old_slot IS NULL AND (v_restart IS NOT NULL OR v_kind <> 'gapless' OR v_since < v_old_since) THEN
    SELECT MAX(counter_key <> ''), MAX(LENGTH(period) = LENGTH(v_period) AND period <> v_period), MAX(LENGTH(period) <> LENGTH(v_period))
    INTO v_has_keys, v_has_other_periods, v_had_other_reset FROM {{ sql::by_key("seq_mark") }} WHERE sequence_id = v_id LIMIT 1 LOCK IN SHARE MODE;
  END IF;

  SET v_problem = CASE
    WHEN NOT p_replace_all AND {{ given("exact_keys") }} IS NOT NULL AND {{ sql::flag("exact_keys", of="v_given") }} <> v_exact_keys
      THEN 'keeps the exact_keys that it was created with: create another sequence'
    WHEN (v_key IS NOT NULL OR v_date IS NOT NULL) AND (v_restart IS NULL OR NOT v_unchanged OR v_old_slot IS NOT NULL)
      THEN 'takes a key or a date only if gapless, and with restart alone'
    WHEN p_replace_all AND v_changes_functions THEN 'would gain or lose a function, so its callers must change: use seqdb alter --function'
    WHEN CHAR_LENGTH(v_key) > 128 THEN 'needs a key of at most 128 characters'
    WHEN {{ sql::flag("all_keys", of="v_given") }} AND (v_restart IS NULL OR v_key IS NOT NULL) THEN 'takes all_keys only with restart, and without a key'
    WHEN v_restart IS NULL AND (v_turns OR v_new_periods IS NOT NULL) THEN CONCAT('could repeat values with another ',
      IFNULL(v_new_periods, 'direction'), ': create a new sequence, or accept that with --restart')
    WHEN v_has_keys AND v_kind <> 'gapless' THEN 'has keys, so it must stay gapless: create another sequence'
    WHEN v_has_keys AND v_restart IS NOT NULL AND v_key IS NULL AND NOT {{ sql::flag("all_keys", of="v_given") }}
      THEN 'has keys: say which to restart, with --key or --all-keys (in SQL, "key" or "all_keys")'
    WHEN v_turns AND v_has_other_periods THEN 'has counters in other periods, which would run back: create another sequence'
    WHEN v_had_other_reset AND v_since < LEAST(v_today, IF(v_new_periods IS NULL, v_old_since, v_today))
      THEN 'numbered earlier dates under another reset, so since cannot go back: setval --on opens one period' END;
  IF v_problem IS NOT NULL THEN
    CALL seq_fail('bad argument', p_name, v_problem);
  ELSEIF v_unchanged AND v_restart IS NULL THEN
    SET p_outcome = JSON_OBJECT('change', 'unchanged');
    LEAVE redefine;
  END IF;
  -- A restart excuses a new format only if it leaves no period's codes standing.
  CALL seq_check_codes(p_name, v_pattern, v_number_width, v_min_value, v_max_value, v_reset,
    IF(v_has_other_periods, JSON_REMOVE(p_options, '$.restart'), p_options), v_past);
  CALL seq_check_sole_writer(p_name);
  {{ options::check_tool("v_changes_functions") }}

  -- Where it goes on from. Gapless counters stay as they are, so only one out of bounds is read.
  SET v_value = NULL;
  IF v_old_slot IS NULL AND v_kind = 'gapless' AND v_narrows THEN
    {% call sequence::survey_counters() -%}
    SELECT counter_value INTO v_value FROM {{ sql::by_key("seq_counter") }} WHERE sequence_id = v_id AND LENGTH(period) = LENGTH(v_period)
      AND (v_restart IS NULL OR period <> v_period) AND NOT {{ math::within_bounds("counter_value") }} LIMIT 1
    {%- endcall %}
  ELSEIF v_restart IS NULL AND (v_old_slot IS NOT NULL OR v_kind <> 'gapless') THEN
    CALL seq_read_position(p_name, '', NULL, v_value, v_issued, v_lost);
  END IF;
  IF v_lost THEN
    CALL seq_fail('unsafe', p_name, {{ sequence::lost() }});
  ELSEIF NOT {{ math::within_bounds("v_value") }} THEN
    CALL seq_fail('bad argument', p_name, CONCAT('stands at ', v_value, ', outside the new ', IF(v_value < v_min_value, 'min', 'max'),
      ': widen it', IF((v_value < v_min_value) = (v_step > 0), ', or first setval each counter that far', '')));
  END IF;

  SET p_outcome = JSON_OBJECT('change', 'altered', 'frees_function', v_changes_functions AND v_old_slot <=> -1,
    'needs', IF(v_changes_functions AND v_slot < 0, 'function', IF(v_kind IN ('standard', 'cached') AND v_slot IS NULL, 'table', NULL)));
  IF p_dry_run THEN LEAVE redefine; END IF;
  CALL seq_find_slot(p_name, v_kind, v_slot);
  IF NOT v_slot <=> v_old_slot THEN CALL seq_erase_position(p_name); END IF;
  -- Connections remember an own function's values in another place. A new id keeps seq_currval from a stale one.
  UPDATE seq_definition SET base_issued = FALSE, past_patterns = v_past, id = IF(v_changes_functions, {{ sql::random_id() }}, id),
    {{ options::columns("v_options") }}
  WHERE name_key = v_name_key;
  IF v_restart IS NOT NULL OR v_value IS NOT NULL THEN
    CALL seq_write_position(p_name, v_key, v_date, IFNULL(v_restart, v_value), v_restart IS NULL AND v_issued);
  END IF;
END; END
