{% import "parts/sql.sql" as sql %}
{% import "parts/document.sql" as document %}
{% import "parts/math.sql" as math %}
{% import "parts/options.sql" as options %}
{% import "parts/position.sql" as position %}
{% import "parts/sequence.sql" as sequence %}

{% set date %}IFNULL(given_date, today){% endset %}

{% macro plan(columns) -%}
JSON_TABLE(v_plan, '$[*]' COLUMNS ({{ columns }})) AS plan
{%- endmacro %}

{% let counter = "hex_key TEXT PATH '$.key', plan_period VARCHAR(10) PATH '$.period'" %}
{% let target = "target DECIMAL(20) PATH '$.target', moves INT PATH '$.moves'" %}
{% set goes_forward %}moves AND (v_cycles AND NOT v_catching_up OR {{ position::is_ahead("target", "v_catching_up", "counter_value", "issued") }}){% endset %}

CREATE PROCEDURE seq_pass_rows(p_name {{ sql::text() }}, p_options {{ sql::text() }}, p_rows {{ sql::text() }},
  p_margin BIGINT, p_dry_run BOOLEAN, OUT p_outcome {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  -- Moves many counters forward at once. Each row has a `value`, and perhaps a `key` and a `date`. For an
  -- import that is the first safe value, and p_margin more are skipped. Without a margin it is the last
  -- one used. p_options are those of a sequence that the import has just made, or in a dry run would make.
  DECLARE v_name_key VARBINARY(1024) DEFAULT LEFT({{ sql::name_key() }}, 1024);
  DECLARE v_catching_up BOOLEAN DEFAULT p_margin IS NULL;
  DECLARE v_exact_keys, v_value, v_issued, v_lost, v_target, v_moves, v_changed DECIMAL(20);
  DECLARE v_id BIGINT;
  DECLARE v_plan, v_problem {{ sql::text() }};
  {{ options::declare() }}
  {{ sql::allow_empty_reads() }}
  SELECT id, kind, step, min_value, max_value, cycles, reset_period, fiscal_start, time_zone, exact_keys, start_value, FALSE, FALSE
  INTO v_id, v_kind, v_step, v_min_value, v_max_value, v_cycles, v_reset, v_fiscal_start, v_zone, v_exact_keys, v_value, v_issued, v_lost
  FROM seq_definition WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;
  IF v_id IS NULL AND NOT v_catching_up THEN
    {{ options::resolve("p_options") }}
    SET v_exact_keys = {{ sql::flag("exact_keys") }}, v_value = {{ math::origin() }}, v_issued = FALSE, v_lost = FALSE;
  ELSEIF NOT v_kind <=> 'gapless' THEN
    CALL seq_read_position(p_name, '', NULL, v_value, v_issued, v_lost);
  END IF;

  -- An import moves a counter only if its row has changed since the last one. An old counter that is back
  -- by more than half a lap has wrapped; by less, it has lost a race. If ours has not wrapped yet,
  -- forward then means into the next lap. The plain reads are exact in a transaction of the tool's.
  /*M! SET STATEMENT group_concat_max_len = 67108864 FOR */
  SELECT JSON_ARRAYAGG(JSON_OBJECT('row', row_id, 'key', HEX(wanted_key), 'period', wanted_period, 'record', HEX(record_key),
    'read', CONCAT(value_read), 'read_before', CONCAT(read_before), 'changed', is_changed + 0, 'lost', is_lost + 0, 'target', CONCAT(target),
    'moves', IF(moves, 1, 0), 'last', CONCAT(IF(is_issued, place, NULL)), 'next', CONCAT({{ math::wrapped("next_value", "v_step") }}), 'problem', CASE
      WHEN CHAR_LENGTH(given_key) > 128 THEN 'has a key of more than 128 characters: shorten it'
      WHEN v_kind <> 'gapless' AND (given_key <> '' OR given_date IS NOT NULL AND NOT v_catching_up) THEN 'has keys or dates, so it must be gapless'
      WHEN wanted_period IS NULL THEN 'has a time_zone that this server does not know: load its time zone tables'
      WHEN is_lost AND NOT v_catching_up THEN {{ sequence::lost() }}
      WHEN NOT {{ math::within_bounds("value_read") }} AND (moves OR NOT v_catching_up)
        THEN CONCAT('needs ', IF(v_catching_up, 'the value', 'start'), ' (', value_read, ') between min and max')
      WHEN NOT {{ math::within_bounds("target") }} AND NOT v_catching_up THEN CONCAT('needs start plus the skip (', target, ') between min and max') END))
  INTO v_plan FROM (
    SELECT placed.*, place + is_issued * v_step AS next_value, is_changed AND ({{ position::is_ahead("target", "v_catching_up", "place", "is_issued") }}
      OR has_wrapped AND NOT {{ math::is_past("IFNULL(read_before, value_read)", "(place + is_issued * v_step)") }}) AS moves
    FROM (
      SELECT wanted.*, IFNULL(counter_value, v_value) AS place, IFNULL(issued, v_issued) AS is_issued, first_value_read AS read_before,
        v_lost OR counter_value IS NULL AND seq_mark.period IS NOT NULL AS is_lost,
        (value_read = first_value_read AND p_margin <= margin) IS NOT TRUE AS is_changed,
        IF(v_catching_up, value_read, IFNULL({{ math::wrapped("skipped", "v_step") }}, skipped)) AS target,
        v_cycles AND NOT v_catching_up AND (NOT {{ math::within_bounds("skipped") }}
          OR (first_value_read - value_read) * SIGN(v_step) * 2 > {{ math::span() }}) AS has_wrapped
      FROM (
        SELECT keyed.*, value_read + p_margin * v_step AS skipped,
          IF(given_date IS NULL, wanted_key, UNHEX(SHA2(CONCAT(CAST(wanted_period AS BINARY), ' ', wanted_key), 256))) AS record_key
        FROM (
          SELECT given.*, CAST(LEFT({{ document::counter_key("IFNULL(given_key, '')") }}, 512) AS BINARY) AS wanted_key,
            {{ document::period(date) }} AS wanted_period
          FROM (SELECT resolved.*, {{ document::today() }} AS today FROM {{ options::as_row("v_exact_keys") }}) AS dated
          CROSS JOIN JSON_TABLE(p_rows, '$[*]' COLUMNS (row_id INT PATH '$.row', value_read DECIMAL(20) PATH '$.value',
            given_key {{ sql::text("VARCHAR(129)") }} PATH '$.key', given_date DATE PATH '$.date')) AS given
          -- The limits keep the server from merging these tables, and so working each column out many times.
          LIMIT 1000000
        ) AS keyed
      ) AS wanted
      LEFT JOIN {{ sql::by_key("seq_mark") }} ON seq_mark.sequence_id = v_id AND seq_mark.period = CAST(wanted_period AS BINARY) AND seq_mark.counter_key = wanted_key
      LEFT JOIN {{ sql::by_key("seq_counter") }} ON seq_counter.sequence_id = v_id AND seq_counter.period = CAST(wanted_period AS BINARY) AND seq_counter.counter_key = wanted_key
      LEFT JOIN {{ sql::by_key("seq_imported") }} ON name_key = v_name_key AND seq_imported.counter_key = record_key LIMIT 1000000
    ) AS placed
  ) AS planned LIMIT 1;

  SELECT problem, row_id INTO v_problem, @seq_row FROM {{ plan("problem TEXT PATH '$.problem', row_id INT PATH '$.row'") }}
  WHERE problem <> 'null' LIMIT 1;
  IF v_problem IS NOT NULL THEN
    CALL seq_fail(IF(v_problem = {{ sequence::lost() }}, 'unsafe', 'bad argument'), p_name, v_problem);
  END IF;
  SELECT MAX(moves), MAX(changed), MAX(IF(moves, target * SIGN(v_step), NULL)) * SIGN(v_step) INTO v_moves, v_changed, v_target
  FROM {{ plan("{}, changed INT PATH '$.changed'"|format(target)) }} LIMIT 1;
  SET p_outcome = CONCAT('{"change": "', IF(v_moves, 'moved', 'unchanged'), '", "plan": ', v_plan, '}');

  IF v_kind <> 'gapless' AND v_changed AND p_options IS NULL THEN CALL seq_check_sole_writer(p_name); END IF;
  IF p_dry_run THEN
    BEGIN END;
  ELSEIF v_kind = 'gapless' THEN
    -- The caller holds the definition's exclusive lock, so no gate is needed. Two rows may name one
    -- counter, so each is held against it again.
    INSERT INTO seq_mark (sequence_id, period, counter_key) SELECT v_id, plan_period, UNHEX(hex_key)
    FROM {{ plan(counter) }} ON DUPLICATE KEY UPDATE was_set = TRUE;
    INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
    SELECT v_id, plan_period, UNHEX(hex_key), IF(moves, target, v_value), moves AND v_catching_up
    FROM {{ plan("{}, {}"|format(counter, target)) }}
    ON DUPLICATE KEY UPDATE issued = IF({{ goes_forward }}, v_catching_up, issued),
      counter_value = IF({{ goes_forward }}, target, counter_value);
  ELSEIF v_changed THEN
    -- Even without a move, this revokes cached blocks, which may hold values that have since been used
    -- elsewhere, and commits a position that may rest on tickets that were rolled back.
    CALL seq_write_position(p_name, '', NULL, IFNULL(v_target, v_value), IF(v_moves, v_catching_up, v_issued));
  END IF;
  IF NOT p_dry_run AND NOT v_catching_up THEN
    INSERT INTO seq_imported (name_key, counter_key, first_value_read, margin) SELECT v_name_key, UNHEX(record_key), value_read, p_margin
    FROM {{ plan("record_key TEXT PATH '$.record', value_read DECIMAL(20) PATH '$.read'") }}
    ON DUPLICATE KEY UPDATE margin = IF(first_value_read = value_read, GREATEST(margin, p_margin), p_margin), first_value_read = value_read;
  END IF;
END
