{% import "parts/sql.sql" as sql %}
{% import "drawing/block.sql" as block %}
{% import "drawing/definition.sql" as definition %}
{% import "drawing/lane.sql" as lane %}
{% import "drawing/memory.sql" as memory %}
{% import "drawing/refusals.sql" as refuse %}
{% import "drawing/ticket.sql" as ticket %}
{% let last = "(v_value + (p_count - 1) * v_step)" %}

{# Own functions are permanent, and so are these parameters. The last two are their variables. #}
CREATE PROCEDURE seq_draw_own(p_name VARCHAR(50) CHARACTER SET ascii, p_count BIGINT,
  INOUT v_lane INT, INOUT p_tries INT, OUT p_first BIGINT, OUT p_tag BIGINT, OUT v_kept BIGINT,
  INOUT p_last BIGINT, INOUT p_block VARBINARY(128))
{{ sql::administering() }}
BEGIN draw: BEGIN
  -- Every call of an own function but the usual one. v_lane is the lane of the ticket just drawn, if any.
  -- Without p_tag, the function is to draw a ticket in v_lane and call again.
  DECLARE v_name_key VARBINARY(50) DEFAULT p_name;
  DECLARE v_has_ticket BOOLEAN DEFAULT v_lane IS NOT NULL;
  DECLARE v_id, v_slot, v_cycles, v_cache_size, v_epoch, v_floor, v_base_ticket, v_ticket BIGINT;
  DECLARE v_origin, v_end, v_step, v_base, v_value DECIMAL(60);
  DECLARE v_last, v_block VARBINARY(128);
  {{ sql::allow_empty_reads() }}

  {{ sql::on_newest_rows() }} SELECT {{ definition::rules() }}, cache_size, epoch, floor_value, base_ticket,
    IF(v_has_ticket, NULL, CONCAT(p_block, ' ', p_last)), IFNULL(v_lane, @seq_lane)
  INTO {{ definition::rule_variables() }}, v_cache_size, v_epoch, v_floor, v_base_ticket, v_last, v_lane
  FROM {{ definition::locked_row() }};
  IF p_count = 1 IS NOT TRUE THEN
    BEGIN
      DECLARE v_problem VARBINARY(128);
      {% call refuse::if_bad_arguments() -%}
        {{ refuse::more_than_a_block() }}
        {{ refuse::bad_count() }}
      {%- endcall %}
    END;
  END IF;
  {{ block::go_on(last) }}

  IF v_block IS NULL THEN
    {% call refuse::if_unable_to_write("NOT v_slot <=> -1") %}'has no function of its own: call seq_nextval'{% endcall %}
    IF NOT v_has_ticket THEN
      {{ lane::claim() }}
      LEAVE draw;
    END IF;
    {{ ticket::set_value() }}
    -- A change may have passed a ticket that was drawn before the lock. The last block of a lap may be
    -- too short for a range.
    IF (v_value IS NULL OR v_cycles AND ({{ last }} - v_end) * v_step > 0) AND IFNULL(p_tries, 0) < 64 THEN
      SET p_tries = IFNULL(p_tries, 0) + IF(v_value IS NULL, 64, 1);
      LEAVE draw;
    END IF;
    {{ refuse::if_lost_or_past_the_end(last) }}
    {{ block::begin() }}
    IF {{ ticket::is_sweep_due("v_ticket") }} THEN
      {{ lane::note_sweep("v_id") }}
    END IF;
  END IF;

  SET p_first = v_value, p_last = {{ last }}, p_block = v_block, p_tag = {{ memory::own_tag("v_id") }};
END; END
