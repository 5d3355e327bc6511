{% import "parts/sql.sql" as sql %}
{% import "parts/math.sql" as math %}
{% import "parts/session.sql" as session %}
{% import "drawing/memory.sql" as memory %}
{% import "drawing/ticket.sql" as ticket %}

{# An own function is permanent, and does only the usual call itself. seq_draw_own does the rest, and
   sets the variables that allow the usual call. A later release can take every call over by clearing them. #}
{% let value = "@seq_value_of_{}"|format(name) %}
{% let block = "@seq_block_of_{}"|format(name) %}
{% set arguments -%}
'{{ name }}', {% if ranged %}p_count{% else %}1{% endif %}, v_lane, v_tries, v_first, v_tag, v_kept, {{ value }}, {{ block }}
{%- endset %}
{% set of_ticket %}{{ math::unwrapped("LAST_INSERT_ID()", "base_value", of="") }}{% endset %}
{% let in_block = "(CAST({} AS DECIMAL(19)) + step)"|format(value) %}

CREATE FUNCTION {% if ranged %}seq_range_{{ name }}(p_count BIGINT){% else %}seq_next_{{ name }}(){% endif %}
RETURNS BIGINT {{ sql::drawing() }}
BEGIN
  DECLARE v_lane, v_tag{% if ranged %}, v_first{% endif %} BIGINT;
  {%- if !ranged %}
  {{ sql::allow_empty_reads() }}

  IF {{ block }} IS NOT NULL THEN
    -- Cached: go on in the block, if it has room and is neither revoked nor rolled back.
    {{ sql::on_newest_rows() }} SELECT {{ in_block }}, {{ memory::own_tag("id") }} INTO {{ value }}, v_tag
    FROM seq_definition STRAIGHT_JOIN {{ sql::by_key("seq_lane") }} ON lane = CAST(IFNULL(@seq_lane, 0) AS SIGNED) AND subject = id
    WHERE name_key = '{{ name }}' AND block = CAST({{ block }} AS BINARY) AND LOCATE(epoch, block)
      AND (block_end - {{ in_block }}) * step >= 0
      AND (floor_value IS NULL OR ({{ in_block }} - floor_value) * step > 0) LIMIT 1 LOCK IN SHARE MODE;
  ELSEIF @seq_lane IS NOT NULL AND NOT ({{ session::is_unsafe() }}) THEN
    -- Draw a ticket, and take its value if that needs no block, no wrap and no sweep.
    SET v_lane = @seq_lane;
    {{ ticket::insert(table) }}
    {{ sql::on_newest_rows() }} SELECT {{ of_ticket }}, {{ memory::own_tag("id") }} INTO {{ value }}, v_tag
    FROM seq_definition WHERE name_key = '{{ name }}' AND slot = -1 AND cache_size = 1 AND NOT importing
      AND {{ math::is_sound("LAST_INSERT_ID()", of="") }} AND NOT {{ ticket::is_sweep_due("LAST_INSERT_ID()") }}
      AND {{ math::within_bounds(of_ticket, of="") }} LIMIT 1 LOCK IN SHARE MODE;
  END IF;
  {%- endif %}

  IF v_tag IS NULL THEN
    BEGIN
      DECLARE v_tries, v_kept{% if !ranged %}, v_first{% endif %} BIGINT;
      -- The procedure is missing only in mid-upgrade, when its standby holds the new body.
      DECLARE CONTINUE HANDLER FOR 1305 CALL seq_draw_own_standby({{ arguments }});
      REPEAT
        CALL seq_draw_own({{ arguments }});
        IF v_tag IS NULL THEN
          {{ ticket::insert(table) }}
        END IF;
      UNTIL v_tag IS NOT NULL END REPEAT;
      IF v_kept IS NOT NULL THEN
        {{ ticket::sweep(table, "LAST_INSERT_ID()") }}
      END IF;
    END;
  END IF;
  {{ memory::remember_own(page, value) }}
  RETURN {% if ranged %}v_first{% else %}{{ value }}{% endif %};
END
