{% import "parts/sql.sql" as sql %}
{% import "parts/math.sql" as math %}
{% import "parts/options.sql" as options %}
{% import "parts/session.sql" as session %}

{# One row of another generator's table: `start` is its first safe value, and p_margin more are
   skipped. An existing sequence only moves forward, and only if the row has changed. #}
CREATE PROCEDURE seq_import(p_name {{ sql::text() }}, p_key {{ sql::text() }}, p_options {{ sql::text() }},
  p_margin BIGINT, p_dry_run BOOLEAN, OUT p_outcome {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  DECLARE v_name_key VARBINARY(1024) DEFAULT LEFT({{ sql::name_key() }}, 1024);
  DECLARE v_read, v_read_before, v_margin_before, v_first, v_value, v_next DECIMAL(60);
  DECLARE v_known, v_issued, v_changed, v_moves, v_wraps BOOLEAN;
  DECLARE v_stored {{ sql::text() }};
  {{ options::declare() }}
  {{ sql::allow_empty_reads() }}

  CALL seq_check_options(p_name, p_options);
  SET p_options = JSON_MERGE_PATCH(IF(p_key IS NULL, '{}', '{"gapless": true}'), JSON_MERGE_PATCH('{}', p_options)),
    v_read = {{ sql::option("start") }}, p_options = JSON_REMOVE(p_options, '$.start');
  IF v_read IS NULL THEN
    CALL seq_fail('bad argument', p_name, 'has a NULL start: mend the row, or leave it out');
  ELSEIF CHAR_LENGTH(p_key) > 128 THEN
    CALL seq_fail('bad argument', p_name, 'has a key of more than 128 characters: shorten it');
  END IF;

  SELECT options INTO v_stored FROM seq_definition WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;
  SELECT TRUE INTO v_known FROM seq_imported WHERE name_key = v_name_key LIMIT 1;
  SELECT first_value_read, margin INTO v_read_before, v_margin_before FROM seq_imported
  WHERE name_key = v_name_key AND counter_key = CAST(IFNULL(p_key, '') AS BINARY) LIMIT 1;

  {{ options::resolve("IFNULL(v_stored, p_options)") }}
  IF v_stored IS NOT NULL AND v_known IS NULL AND NOT JSON_CONTAINS(JSON_MERGE_PATCH(JSON_OBJECT(
      'increment', v_step, 'min', v_min_value, 'max', v_max_value, 'cache', v_cache_size), v_stored), p_options) THEN
    CALL seq_fail('bad argument', p_name, 'already exists with other options: alter it to match, or import under another name');
  ELSEIF p_key IS NOT NULL AND v_kind <> 'gapless' THEN
    CALL seq_fail('bad argument', p_name, 'has keys, so it must be gapless');
  END IF;
  {{ options::check_bounds("start", "v_read") }}
  SET v_first = v_read + p_margin * v_step;
  -- A counter that is back by more than half a lap has wrapped. By less, it has lost a race.
  SET v_wraps = v_cycles AND (NOT {{ math::within_bounds("v_first") }}
    OR (v_read_before - v_read) * SIGN(v_step) * 2 > {{ math::span() }});
  SET v_first = IFNULL({{ math::wrapped("v_first", "v_step") }}, v_first);
  {{ options::check_bounds("start plus the skip", "v_first") }}

  IF v_stored IS NULL THEN
    -- A gapless sequence's start is also that of every later key and period, so its counter moves instead.
    SET v_moves = v_kind = 'gapless';
    CALL seq_define('declare', p_name, NULL,
      IF(v_moves, p_options, JSON_SET(p_options, '$.start', v_first)), p_dry_run, p_outcome);
  ELSE
    IF NOT p_dry_run THEN
      CALL seq_lock(p_name);
    END IF;
    CALL seq_read_position(p_name, IFNULL(p_key, ''), v_value, v_issued);
    SET v_next = v_value + v_issued * v_step, v_changed = (v_read = v_read_before AND p_margin <= v_margin_before) IS NOT TRUE;
    -- If the old counter has wrapped and ours has not, forward means into the next lap.
    SET v_moves = v_changed AND ({{ math::is_past("v_first", "v_next") }}
      OR v_wraps AND NOT {{ math::is_past("IFNULL(v_read_before, v_read)", "v_next") }}) IS TRUE;
    SET p_outcome = JSON_OBJECT('change', IF(v_moves, 'moved', 'unchanged'));
    IF v_changed AND v_kind <> 'gapless' THEN
      {{ session::check_sole_writer() }}
    END IF;
    IF NOT v_moves THEN
      SET v_first = {{ math::wrapped("v_next", "v_step") }};
    END IF;
  END IF;
  SET p_outcome = JSON_SET(p_outcome, '$.next', CONCAT(v_first), '$.read_before', CONCAT(v_read_before));

  IF NOT p_dry_run THEN
    IF v_moves THEN
      CALL seq_write_position(p_name, IFNULL(p_key, ''), v_first, FALSE);
    ELSEIF v_changed AND v_kind <> 'gapless' THEN
      -- Revokes cached blocks, which may hold values that the old generator has since issued, and
      -- commits a position that may rest on tickets that were rolled back.
      CALL seq_write_position(p_name, '', v_value, v_issued);
    END IF;
    INSERT INTO seq_imported (name_key, counter_key, first_value_read, margin)
    VALUES (v_name_key, IFNULL(p_key, ''), v_read, p_margin)
    ON DUPLICATE KEY UPDATE margin = IF(first_value_read = v_read, GREATEST(margin, p_margin), p_margin), first_value_read = v_read;
  END IF;
END
