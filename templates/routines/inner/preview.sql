{% import "parts/sql.sql" as sql %}
{% import "parts/document.sql" as document %}
{% import "parts/public.sql" as public %}
{% import "drawing/code.sql" as code %}
{% import "drawing/counter.sql" as counter %}
{% import "drawing/definition.sql" as definition %}
{% import "drawing/refusals.sql" as refuse %}
{% set pattern %}IFNULL(v_pattern, {{ document::mark("n") }}){% endset %}

{# The body of seq_peek. It has only plain reads, so it neither locks nor waits. #}
CREATE FUNCTION seq_preview(p_name {{ sql::text() }}, p_key {{ sql::text() }}, p_date DATE)
RETURNS {{ public::code_type() }} {{ sql::drawing() }}
BEGIN
  DECLARE v_id, v_slot, v_cycles, v_too_early BIGINT;
  DECLARE v_origin, v_end, v_step, v_base, v_value DECIMAL(60);
  DECLARE v_period, v_key, v_reset_period, v_problem VARBINARY(512);
  {{ code::declare() }}
  {{ sql::allow_empty_reads() }}

  SELECT {{ definition::rules() }}, {{ counter::choice() }},
    {{ code::columns() }}
  INTO {{ definition::rule_variables() }}, v_key, v_reset_period, v_too_early, {{ code::variables() }}
  FROM seq_definition WHERE name_key = {{ sql::name_key() }} LIMIT 1;
  IF v_id IS NULL AND v_step IS NOT NULL THEN
    CALL seq_fail('unsafe', p_name, {{ refuse::half_imported() }});
  END IF;
  {{ refuse::if_unknown_or_zoneless() }}
  {{ counter::find_period() }}
  {% call refuse::if_bad_arguments() -%}
    WHEN v_slot IS NOT NULL THEN {{ refuse::not_gapless() }}
    {{ refuse::bad_counter() }}
    {{ refuse::missing_key() }}
  {%- endcall %}

  -- A counter with no mark has yet to be opened. One statement, so that both are seen at one instant.
  SELECT IFNULL((SELECT counter_value + issued * v_step FROM seq_counter WHERE {{ counter::is_row("v_key") }}),
    IF(COUNT(*) OR v_period = '' AND v_key = '', NULL, v_base))
  INTO v_value FROM seq_mark WHERE {{ counter::is_row("v_key") }} LIMIT 1;
  {{ counter::wrap("v_value") }}
  {{ refuse::if_lost_or_past_the_end("v_value") }}
  RETURN {{ code::of("v_value", pattern) }};
END
