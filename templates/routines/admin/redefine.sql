{% import "parts/sql.sql" as sql %}
{% import "parts/code.sql" as code %}
{% import "parts/definition.sql" as definition %}
{% import "parts/document.sql" as document %}
{% import "parts/math.sql" as math %}
{% import "parts/options.sql" as options %}
{% import "parts/session.sql" as session %}

{# Changes an existing sequence. It goes on from its last value by the new rules. #}
CREATE PROCEDURE seq_redefine(p_name {{ sql::text() }}, p_key {{ sql::text() }},
  p_options {{ sql::text() }}, p_replace_all BOOLEAN, p_dry_run BOOLEAN, OUT p_outcome {{ sql::text() }})
{{ sql::administering() }}
BEGIN redefine: BEGIN
  DECLARE v_name_key VARBINARY(1024) DEFAULT LEFT({{ sql::name_key() }}, 1024);
  DECLARE v_given {{ sql::text() }} DEFAULT JSON_MERGE_PATCH('{}', p_options);
  DECLARE v_restart BIGINT DEFAULT {{ sql::option("restart", of="v_given") }};
  DECLARE v_id, v_start, v_value BIGINT;
  DECLARE v_slot, v_old_slot, v_issued, v_unchanged, v_has_keys INT;
  DECLARE v_options, v_rewinding, v_past {{ sql::text() }};
  DECLARE v_period VARBINARY(10);
  {{ options::declare() }}
  {{ sql::allow_empty_reads() }}

  -- Default bounds depend on the direction. A change of direction keeps the old ones.
  SELECT id, start_value, slot, {{ code::current_period() }},
    IF(SIGN(step) <> SIGN(IFNULL({{ sql::option("increment", of="JSON_MERGE_PATCH(options, p_options)") }}, 1))
      AND kind <> 'sparse',
      JSON_SET(options, '$.min', min_value, '$.max', max_value), options)
  INTO v_id, v_start, v_old_slot, v_period, v_options
  FROM seq_definition WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;
  {{ definition::must_exist() }}

  SET v_options = JSON_REMOVE(JSON_MERGE_PATCH(IF(p_replace_all, '{}', v_options), p_options), '$.start', '$.restart', '$.exact_keys', '$.force_format');
  {{ options::resolve("v_options") }}
  IF NOT p_replace_all AND JSON_CONTAINS_PATH(p_options, 'one', '$.start') THEN
    SET v_start = IFNULL({{ sql::option("start", of="v_given") }}, {{ math::origin() }});
  ELSEIF NOT {{ math::within_bounds("v_start") }} THEN
    SET v_start = {{ math::origin() }};
  END IF;
  {{ options::check_bounds("start", "v_start") }}
  {{ options::check_bounds("restart", "v_restart") }}

  SELECT (kind, start_value, min_value, max_value, step, cycles, cache_size, HEX(format), reset_period, fiscal_start, since, time_zone)
      <=> (v_kind, v_start, v_min_value, v_max_value, v_step, v_cycles, v_cache_size, HEX(v_format), v_reset, v_fiscal_start,
        IFNULL(DATE({{ sql::option("since", of="v_given") }}), since), v_zone),
    CASE WHEN SIGN(step) <> SIGN(v_step) THEN 'increment direction'
      WHEN NOT reset_period <=> v_reset THEN 'reset'
      WHEN NOT fiscal_start <=> v_fiscal_start THEN 'fiscal_start' END
  INTO v_unchanged, v_rewinding FROM seq_definition WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;

  IF p_key IS NOT NULL AND (v_restart IS NULL OR NOT v_unchanged OR v_old_slot IS NOT NULL OR CHAR_LENGTH(p_key) > 128) THEN
    CALL seq_fail('bad argument', p_name, 'takes a key (128 characters at most) only if gapless, and with restart alone');
  ELSEIF v_unchanged AND v_restart IS NULL THEN
    SET p_outcome = JSON_OBJECT('change', 'unchanged');
    LEAVE redefine;
  ELSEIF v_rewinding IS NOT NULL AND v_restart IS NULL THEN
    CALL seq_fail('bad argument', p_name, CONCAT('could repeat values with another ', v_rewinding, ': use seqdb alter --restart'));
  END IF;
  CALL seq_check_codes(p_name, v_pattern, v_number_width, v_min_value, v_max_value, v_reset, p_options, v_past);
  {{ session::check_sole_writer() }}

  -- Where it goes on from. Gapless counters stay as they are, so only one out of bounds is read.
  IF v_restart IS NOT NULL THEN
    SET v_value = v_restart, v_issued = FALSE;
  ELSEIF v_old_slot IS NULL AND v_kind = 'gapless' THEN
    SELECT counter_value INTO v_value FROM {{ sql::by_key("seq_counter") }}
    WHERE sequence_id = v_id AND period = v_period AND NOT {{ math::within_bounds("counter_value") }}
    LIMIT 1 LOCK IN SHARE MODE;
  ELSE
    CALL seq_read_position(p_name, '', v_value, v_issued);
  END IF;
  IF NOT {{ math::within_bounds("v_value") }} THEN
    CALL seq_fail('bad argument', p_name, CONCAT('stands at ', v_value, ', outside the new ',
      IF(v_value < v_min_value, 'min', 'max'), ': widen it, or use seqdb alter --restart'));
  END IF;

  IF v_old_slot IS NULL AND v_kind <> 'gapless' THEN
    SELECT TRUE INTO v_has_keys FROM {{ sql::by_key("seq_mark") }}
    WHERE sequence_id = v_id AND counter_key <> '' LIMIT 1 LOCK IN SHARE MODE;
    IF v_has_keys THEN
      CALL seq_fail('bad argument', p_name, 'has keys, so it must stay gapless: create another sequence');
    END IF;
  END IF;

  SET v_slot = IF(v_kind IN ('standard', 'cached'), NULLIF(v_old_slot, 0), NULL);
  SET p_outcome = JSON_OBJECT('change', 'altered', 'needs_table', v_kind IN ('standard', 'cached') AND v_slot IS NULL);
  IF p_dry_run THEN
    LEAVE redefine;
  END IF;

  IF v_slot IS NULL THEN
    CALL seq_find_slot(p_name, v_kind, v_slot);
  END IF;
  IF NOT v_slot <=> v_old_slot THEN
    CALL seq_erase_position(p_name);
  END IF;
  UPDATE seq_definition
  SET base_value = v_start, base_issued = FALSE, past_patterns = v_past,
    since = IF(v_reset IS NULL, NULL, IF(v_rewinding IN ('reset', 'fiscal_start'), {{ document::today() }},
      IFNULL({{ sql::option("since", of="v_given") }}, since))),
    {{ options::columns("v_options") }}
  WHERE name_key = v_name_key;
  IF v_value IS NOT NULL THEN
    CALL seq_write_position(p_name, p_key, v_value, v_issued);
  END IF;
END; END
