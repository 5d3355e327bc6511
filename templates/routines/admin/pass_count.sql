{% import "parts/sql.sql" as sql %}
{% import "parts/definition.sql" as definition %}
{% import "parts/math.sql" as math %}
{% import "parts/session.sql" as session %}

{# advance: treats the next p_count values of a sequence, and of each of its keys, as issued. #}
CREATE PROCEDURE seq_pass_count(p_name {{ sql::text() }}, p_count BIGINT, p_dry_run BOOLEAN,
  OUT p_outcome {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  {{ definition::declare() }}
  DECLARE v_issued BOOLEAN;
  {{ sql::allow_empty_reads() }}
  {%- let position_ahead = "(v_value + (v_issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step)" %}
  {%- let counter_ahead = "(counter_value + (issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step)" %}

  {{ definition::read() }}
  IF p_count >= 1 IS NOT TRUE THEN
    CALL seq_fail('bad argument', p_name, 'can advance only by 1 or more');
  END IF;
  {{ session::check_sole_writer() }}

  -- Of the counters that have a value left, the one nearest the end decides whether all fit.
  CALL seq_read_position(p_name, '', v_value, v_issued);
  IF v_slot IS NULL THEN
    SELECT counter_value, issued INTO v_value, v_issued FROM {{ sql::by_key("seq_counter") }}
    WHERE sequence_id = v_id AND period = v_period AND {{ math::within_bounds("counter_value + issued * v_step") }}
    ORDER BY (counter_value + issued * v_step) * v_step DESC LIMIT 1 LOCK IN SHARE MODE;
  END IF;
  IF NOT v_cycles AND {{ math::within_bounds("v_value + v_issued * v_step") }}
    AND NOT {{ math::within_bounds(position_ahead) }} THEN
    CALL seq_fail('exhausted', p_name, CONCAT('would pass its end at ', {{ math::end() }}, ': widen its bounds, or advance by less'));
  END IF;
  SET p_outcome = JSON_OBJECT('change', 'moved');

  IF p_dry_run THEN
    BEGIN END;
  ELSEIF v_slot IS NULL THEN
    CALL seq_open_counters(p_name);
    UPDATE {{ sql::by_key("seq_counter") }}
    SET counter_value = IFNULL({{ math::wrapped(counter_ahead, "v_step") }}, counter_value), issued = TRUE
    WHERE sequence_id = v_id AND period = v_period;
  ELSE
    CALL seq_write_position(p_name, '', IFNULL({{ math::wrapped(position_ahead, "v_step") }}, v_value), TRUE);
  END IF;
END
