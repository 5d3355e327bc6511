{% import "parts/sql.sql" as sql %}
{% import "parts/document.sql" as document %}
{% import "parts/math.sql" as math %}
{% import "parts/options.sql" as options %}

CREATE PROCEDURE seq_define(p_action {{ sql::text() }}, p_name {{ sql::text() }}, p_options {{ sql::text() }},
  p_dry_run BOOLEAN, OUT p_outcome {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  -- 'create' and 'alter' are what they say. 'declare' makes the sequence match the options, whether
  -- or not it exists, as a file wants: options left out take their defaults.
  DECLARE v_name_key VARBINARY(1024) DEFAULT LEFT({{ sql::name_key() }}, 1024);
  DECLARE v_id, v_start, v_slot, v_dropped BIGINT;
  DECLARE v_past {{ sql::text() }};
  DECLARE v_since DATE;
  {{ options::declare() }}
  {{ sql::allow_empty_reads() }}
  CALL seq_check_options(p_name, p_options);
  SELECT id INTO v_id FROM seq_definition WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;
  SELECT TRUE INTO v_dropped FROM seq_dropped WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;

  IF p_action <> 'alter' AND JSON_CONTAINS_PATH(p_options, 'one', {{ options::restart_paths() }}) THEN
    CALL seq_fail('bad argument', p_name, 'takes restart, key, all_keys and on only through alter: use start, or setval');
  ELSEIF p_action = 'create' AND v_id IS NOT NULL THEN
    CALL seq_fail('bad argument', p_name, 'already exists: alter it, or choose another name');
  ELSEIF v_id IS NOT NULL THEN
    CALL seq_redefine(p_name, p_options, p_action = 'declare', p_dry_run, p_outcome);
  ELSEIF p_action = 'declare' AND v_dropped THEN
    CALL seq_fail('bad argument', p_name, 'was dropped and could repeat values: leave it out, or create it and setval its last values');
  ELSEIF (CHAR_LENGTH(p_name) BETWEEN 1 AND 64) IS NOT TRUE OR p_name REGEXP '^ | $|[[:cntrl:]]' THEN
    CALL seq_fail('bad argument', p_name, 'needs a name without control characters or outer spaces');
  ELSE
    SET p_options = JSON_MERGE_PATCH('{}', p_options);
    {{ options::resolve("p_options") }}
    SET v_start = IFNULL({{ sql::option("start") }}, {{ math::origin() }});
    {{ options::check_bounds("start", "v_start") }}
    {{ options::check_start("v_start") }}
    CALL seq_check_codes(p_name, v_pattern, v_number_width, v_min_value, v_max_value, v_reset, p_options, v_past);
    SET v_slot = IF({{ sql::flag("function") }}, -1, NULL);
    {{ options::check_tool("v_slot < 0") }}
    SET p_outcome = JSON_OBJECT('change', 'created', 'needs', IF(v_slot < 0, 'function', IF(v_kind IN ('standard', 'cached'), 'table', NULL)));

    IF NOT p_dry_run THEN
      -- Earlier periods were numbered by something else.
      SELECT {{ options::first_day("today") }}
      INTO v_since FROM (SELECT resolved.*, {{ document::today() }} AS today FROM {{ options::as_row() }}) AS dated LIMIT 1;
      CALL seq_find_slot(p_name, v_kind, v_slot);
      SET v_id = {{ sql::random_id() }}, v_since = IFNULL({{ sql::option("since") }}, v_since);
      INSERT INTO seq_definition SET name_key = v_name_key, name = p_name, id = v_id, exact_keys = {{ sql::flag("exact_keys") }},
        {{ options::columns("p_options") }};
      DELETE FROM seq_dropped WHERE name_key = v_name_key;
      CALL seq_write_position(p_name, '', NULL, v_start, FALSE);
    END IF;
  END IF;
END
