{% import "parts/sql.sql" as sql %}
{% import "parts/public.sql" as public %}
{% import "drawing/code.sql" as code %}
{% import "drawing/counter.sql" as counter %}
{% import "drawing/definition.sql" as definition %}
{% import "drawing/memory.sql" as memory %}
{% import "drawing/refusals.sql" as refuse %}
{% let last = "(v_value + (p_count - 1) * v_step)" %}

{# Every draw for a key or a date. It is apart from seq_draw, so that it opens no ticket table.
   A NULL date stands for today. #}
CREATE FUNCTION seq_draw_dated(p_name {{ sql::text() }}, p_key {{ sql::text() }},
  p_date DATE, p_count BIGINT, p_as_code BOOLEAN)
RETURNS {{ public::code_type() }} {{ sql::drawing() }}
BEGIN
  {{ definition::declare_name() }}
  DECLARE v_id, v_slot, v_cycles, v_too_early, v_gate, v_seen BIGINT;
  DECLARE v_origin, v_end, v_step, v_base, v_value DECIMAL(60);
  DECLARE v_period, v_key, v_reset_period, v_problem VARBINARY(512);
  {{ code::declare() }}
  {{ sql::allow_empty_reads() }}

  {% call memory::bring_out_record() %}{{ definition::forget_unknown_name() }}{% endcall %}

  {{ sql::on_newest_rows() }} SELECT {{ definition::rules() }}, {{ counter::choice() }},
    {{ code::columns() }}
  INTO {{ definition::rule_variables() }}, v_key, v_reset_period, v_too_early, {{ code::variables() }}
  FROM {{ definition::locked_row() }};
  {{ counter::find_period() }}
  {% call refuse::if_bad_arguments() -%}
    WHEN v_id IS NULL OR v_slot IS NOT NULL THEN NULL
    {{ refuse::bad_counter() }}
    {{ refuse::bad_count() }}
    WHEN NOT p_as_code THEN NULL
    {{ refuse::no_format() }}
    {{ refuse::missing_key() }}
  {%- endcall %}
  {% call refuse::if_unable_to_write("v_slot IS NOT NULL") %}{{ refuse::not_gapless() }}{% endcall %}
  {{ refuse::if_zoneless("v_period IS NULL OR p_as_code AND v_date IS NULL") }}

  take: BEGIN
    {{ counter::take("v_key", last) }}
  END;
  {{ refuse::if_lost_or_past_the_end(last) }}

  SET @seq_last = CONCAT_WS(' ', v_id, {{ last }});
  RETURN IF(p_as_code, {{ code::of("v_value") }}, v_value);
END
