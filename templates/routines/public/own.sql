{% import "parts/sql.sql" as sql %}
{% import "drawing/ticket.sql" as ticket %}
{% set arguments %}'{{ name }}', {% if ranged %}p_count{% else %}1{% endif %}, v_lane, v_tries, v_value, v_kept, @seq_lane_of_{{ name }}{% endset %}

CREATE FUNCTION {% if ranged %}seq_range_{{ name }}(p_count BIGINT){% else %}seq_next_{{ name }}(){% endif %}
RETURNS BIGINT {{ sql::drawing() }}
BEGIN
  DECLARE v_lane INT{% if !ranged %} DEFAULT IF(@@insert_id = 0, @seq_lane_of_{{ name }}, NULL){% endif %};
  DECLARE v_value, v_kept BIGINT;
  DECLARE v_tries INT DEFAULT 0;
  -- The procedure is missing only in mid-upgrade, when its standby holds the new body.
  DECLARE CONTINUE HANDLER FOR 1305 CALL seq_draw_own_standby({{ arguments }});

  REPEAT
    IF v_lane IS NOT NULL THEN
      {{ ticket::insert(table) }}
    END IF;
    CALL seq_draw_own({{ arguments }});
  UNTIL v_value IS NOT NULL END REPEAT;
  IF v_kept IS NOT NULL THEN
    {{ ticket::sweep(table, "LAST_INSERT_ID()") }}
  END IF;
  RETURN v_value;
END
