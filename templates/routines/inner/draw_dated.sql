{% import "parts/sql.sql" as sql %}
{% import "parts/document.sql" as document %}
{% import "parts/public.sql" as public %}
{% import "drawing/code.sql" as code %}
{% import "drawing/counter.sql" as counter %}
{% import "drawing/definition.sql" as definition %}
{% import "drawing/memory.sql" as memory %}
{% import "drawing/refusals.sql" as refuse %}
{% set shown_key %}{{ document::shown_key("p_key") }}{% endset %}
{% let last = "(v_value + (p_count - 1) * v_step)" %}

{# Every draw for a key or a date. It is apart from seq_draw, so that it opens no ticket table.
   A NULL date stands for today. #}
CREATE FUNCTION seq_draw_dated(p_name {{ sql::text() }}, p_key {{ sql::text() }},
  p_date DATE, p_count BIGINT, p_as_code BOOLEAN)
RETURNS {{ public::code_type() }} {{ sql::drawing() }}
BEGIN
  {{ definition::declare_name() }}
  DECLARE v_id, v_slot, v_cycles, v_too_early, v_has_no_code, v_gate, v_seen BIGINT;
  DECLARE v_origin, v_end, v_step, v_base, v_value DECIMAL(60);
  DECLARE v_period, v_key, v_problem VARBINARY(512);
  {{ sql::allow_empty_reads() }}

  {% call memory::bring_out_record() %}{{ definition::forget_unknown_name() }}{% endcall %}

  {{ sql::on_newest_rows() }} SELECT {{ definition::rules() }}, {{ counter::choice() }},
    p_as_code AND {{ code::is_impossible(shown_key) }}
  INTO {{ definition::rule_variables() }}, v_key, v_period, v_too_early, v_has_no_code
  FROM {{ definition::locked_row() }};
  {{ counter::look_before_since() }}
  {% call refuse::if_bad_arguments() -%}
    WHEN v_id IS NULL OR v_slot IS NOT NULL THEN NULL
    {{ refuse::bad_counter() }}
    {{ refuse::bad_count() }}
  {%- endcall %}
  {% call refuse::if_unable_to_write("v_slot IS NOT NULL") %}{{ refuse::not_gapless() }}{% endcall %}
  IF v_has_no_code THEN
    -- seq_format says why, before a value is drawn.
    RETURN seq_format(p_name, p_key, p_date, 0);
  END IF;

  take: BEGIN
    {{ counter::take("v_key", last) }}
  END;
  {{ refuse::if_lost_or_past_the_end(last) }}

  SET @seq_last = CONCAT_WS(' ', v_id, {{ last }});
  RETURN IF(p_as_code, seq_format(p_name, p_key, p_date, v_value), v_value);
END
