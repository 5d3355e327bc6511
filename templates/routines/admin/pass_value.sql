{% import "parts/sql.sql" as sql %}
{% import "parts/math.sql" as math %}
{% import "parts/options.sql" as options %}
{% import "parts/position.sql" as position %}
{% import "parts/sequence.sql" as sequence %}

CREATE PROCEDURE seq_pass_value(p_name {{ sql::text() }}, p_keyed BOOLEAN, p_key {{ sql::text() }},
  p_details {{ sql::text() }}, p_value BIGINT, p_dry_run BOOLEAN, OUT p_outcome {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  -- setval: treats a value as issued. It never moves a counter back, and it mends a lost one.
  {{ sequence::declare() }}
  DECLARE v_date {{ sql::text() }} DEFAULT {{ sql::option("on", of="p_details") }};
  DECLARE v_value, v_issued, v_lost, v_moves, v_epoch, v_floor DECIMAL(20);
  IF p_value IS NULL THEN
    CALL seq_fail('bad argument', p_name, 'needs a value that is not NULL');
  ELSEIF v_date IS NOT NULL AND NOT {{ options::is_date("v_date") }} THEN
    CALL seq_fail('bad argument', p_name, 'needs a date that exists, and is not NULL or zero');
  END IF;
  SET p_key = IF(p_keyed, p_key, '');
  {{ sequence::read("p_key", "v_date") }}
  -- A value before the first bound has been passed, unless the sequence cycles.
  IF v_cycles OR {{ math::is_past("p_value", "v_base") }} THEN
    {{ options::check_bounds("the value", "p_value") }}
  END IF;

  IF v_slot IS NOT NULL AND p_keyed THEN
    CALL seq_fail('bad argument', p_name, 'is not gapless, so it has no keys or periods: leave out the key and the date');
  ELSEIF v_slot IS NOT NULL THEN
    CALL seq_check_sole_writer(p_name);
  ELSEIF NOT p_dry_run THEN
    CALL seq_open_counter(v_id, v_period, v_key, v_base);
  END IF;
  CALL seq_read_position(p_name, p_key, v_date, v_value, v_issued, v_lost);
  SET v_moves = {{ position::is_ahead("p_value", "TRUE", "v_value", "v_issued") }} OR v_lost AND v_cycles;
  SET p_outcome = JSON_OBJECT('change', CASE WHEN v_lost THEN 'mended' WHEN v_moves THEN 'moved' ELSE 'unchanged' END);

  IF p_dry_run THEN
    BEGIN END;
  ELSEIF v_moves OR v_lost THEN
    CALL seq_write_position(p_name, p_key, v_date, IF(v_moves, p_value, v_value), v_moves OR v_issued);
  ELSEIF v_slot IS NOT NULL THEN
    -- The value may have been passed only by tickets that were rolled back, which no replica has seen.
    SELECT epoch, floor_value INTO v_epoch, v_floor FROM seq_definition WHERE name_key = {{ sql::name_key() }} LIMIT 1 LOCK IN SHARE MODE;
    CALL seq_write_position(p_name, '', NULL, v_value, v_issued);
    -- Cached blocks stay good past the value, unless they can be of different laps.
    UPDATE seq_definition SET epoch = v_epoch, floor_value = IF({{ math::is_past("v_floor", "p_value") }}, v_floor, p_value)
    WHERE name_key = {{ sql::name_key() }} AND (cache_size = 1 OR NOT cycles);
  END IF;
END
