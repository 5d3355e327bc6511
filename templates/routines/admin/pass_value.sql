{% import "parts/sql.sql" as sql %}
{% import "parts/counter.sql" as counter %}
{% import "parts/definition.sql" as definition %}
{% import "parts/math.sql" as math %}
{% import "parts/options.sql" as options %}
{% import "parts/session.sql" as session %}

{# setval: treats a value as issued. It never moves a sequence back. #}
CREATE PROCEDURE seq_pass_value(p_name {{ sql::text() }}, p_keyed BOOLEAN, p_key {{ sql::text() }},
  p_value BIGINT, p_dry_run BOOLEAN, OUT p_outcome {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  {{ definition::declare() }}
  DECLARE v_issued, v_moves BOOLEAN;
  {{ sql::allow_empty_reads() }}

  {{ definition::read() }}
  IF p_keyed THEN
    {{ counter::check_key() }}
  ELSE
    SET p_key = '';
  END IF;
  IF p_value IS NULL THEN
    CALL seq_fail('bad argument', p_name, 'needs a value that is not NULL');
  END IF;
  -- A value before the first bound has been passed, unless the sequence cycles.
  IF v_cycles OR {{ math::is_past("p_value", "v_base") }} THEN
    {{ options::check_bounds("the value", "p_value") }}
  END IF;

  IF v_slot IS NOT NULL THEN
    {{ session::check_sole_writer() }}
  ELSEIF NOT p_dry_run THEN
    {{ counter::lock("p_key") }}
  END IF;
  CALL seq_read_position(p_name, p_key, v_value, v_issued);
  SET v_moves = IF(v_issued, {{ math::is_past("p_value", "v_value") }}, NOT {{ math::is_past("v_value", "p_value") }});
  SET p_outcome = JSON_OBJECT('change', IF(v_moves, 'moved', 'unchanged'));

  IF p_dry_run THEN
    BEGIN END;
  ELSEIF v_moves THEN
    CALL seq_write_position(p_name, p_key, p_value, TRUE);
  ELSEIF v_slot IS NOT NULL THEN
    -- The value may have been passed only by tickets that were rolled back, which no replica has seen.
    CALL seq_write_position(p_name, p_key, v_value, v_issued);
    -- Cached blocks stay good past the value, unless they can be of different laps.
    IF v_cache_size = 1 OR NOT v_cycles THEN
      UPDATE seq_definition
      SET epoch = v_epoch, floor_value = IF({{ math::is_past("v_floor_value", "p_value") }}, v_floor_value, p_value)
      WHERE name_key = {{ sql::name_key() }};
    END IF;
  END IF;
END
