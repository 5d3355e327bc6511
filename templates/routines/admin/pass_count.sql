{% import "parts/sql.sql" as sql %}
{% import "parts/document.sql" as document %}
{% import "parts/math.sql" as math %}
{% import "parts/options.sql" as options %}
{% import "parts/sequence.sql" as sequence %}

{% let position_ahead = "(v_value + (v_issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step)" %}
{% let counter_ahead = "(counter_value + (issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step)" %}

CREATE PROCEDURE seq_pass_count(p_name {{ sql::text() }}, p_count BIGINT, p_dry_run BOOLEAN, OUT p_outcome {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  -- advance: treats the next p_count values as issued, for every key and in every period.
  {{ sequence::declare() }}
  DECLARE v_value, v_issued, v_lost, v_keys, v_overshoots DECIMAL(20);
  DECLARE v_periods {{ sql::text() }} DEFAULT '[]';
  DECLARE v_day, v_since DATE;
  {{ sequence::read() }}
  CALL seq_check_sole_writer(p_name);
  CALL seq_read_position(p_name, '', NULL, v_value, v_issued, v_lost);
  IF v_slot IS NULL THEN
    {% call sequence::survey_counters() -%}
    SELECT COUNT(DISTINCT counter_key), MAX(LENGTH(period) = LENGTH(v_period) AND {{ math::within_bounds("counter_value + issued * v_step") }}
      AND NOT {{ math::within_bounds(counter_ahead) }}) INTO v_keys, v_overshoots FROM {{ sql::by_key("seq_counter") }} WHERE sequence_id = v_id LIMIT 1
    {%- endcall %}
  END IF;
  IF p_count >= 1 IS NOT TRUE THEN
    CALL seq_fail('bad argument', p_name, 'can advance only by 1 or more');
  ELSEIF v_lost THEN
    CALL seq_fail('unsafe', p_name, {{ sequence::lost() }});
  ELSEIF NOT v_cycles AND (v_overshoots OR {{ math::within_bounds("v_value + v_issued * v_step") }}
    AND NOT {{ math::within_bounds(position_ahead) }}) THEN
    CALL seq_fail('exhausted', p_name, CONCAT('would pass its end at ', {{ math::end() }}, ': widen its bounds first'));
  END IF;
  SET p_outcome = JSON_OBJECT('change', 'moved');

  IF v_slot IS NULL THEN
    -- Lost commits may have made the first draw of any period from `since` to today, so each gets its
    -- counters. Where those would be too many to make in a moment, `since` moves up to shut out the rest.
    SELECT {{ document::today() }} INTO v_day FROM seq_definition WHERE name_key = {{ sql::name_key() }} LIMIT 1 LOCK IN SHARE MODE;
    REPEAT
      SELECT JSON_ARRAY_APPEND(v_periods, '$', {{ document::period("v_day") }}),
        {{ options::first_day("v_day") }} - INTERVAL 1 DAY, since
      INTO v_periods, v_day, v_since FROM seq_definition WHERE name_key = {{ sql::name_key() }} LIMIT 1 LOCK IN SHARE MODE;
    UNTIL (v_day >= v_since AND JSON_LENGTH(v_periods) < LEAST(1000, GREATEST(2, 20000 DIV (v_keys + 1)))) IS NOT TRUE END REPEAT;
    SET v_since = IF(v_day >= v_since, v_day + INTERVAL 1 DAY, NULL), p_outcome = JSON_SET(p_outcome, '$.since', CONCAT(v_since));
  END IF;

  IF p_dry_run THEN
    BEGIN END;
  ELSEIF v_slot IS NULL THEN
    CALL seq_open_periods(v_id, v_base, v_periods);
    UPDATE seq_definition SET since = IFNULL(v_since, since) WHERE name_key = {{ sql::name_key() }};
    UPDATE {{ sql::by_key("seq_counter") }} SET counter_value = IFNULL({{ math::wrapped(counter_ahead, "v_step") }}, counter_value), issued = TRUE
    WHERE sequence_id = v_id;
  ELSE
    CALL seq_write_position(p_name, '', NULL, IFNULL({{ math::wrapped(position_ahead, "v_step") }}, v_value), TRUE);
  END IF;
END
