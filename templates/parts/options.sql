{% import "parts/sql.sql" as sql %}
{% import "parts/math.sql" as math %}

{# The variables that hold what a set of options means. #}

{% macro declare() -%}
DECLARE v_step, v_min_value, v_max_value, v_cache_size DECIMAL(19);
DECLARE v_cycles, v_number_width INT;
DECLARE v_kind, v_format, v_pattern, v_reset, v_zone {{ sql::text() }};
{%- endmacro %}

{% macro resolve(options) -%}
CALL seq_resolve(p_name, {{ options }}, v_kind, v_step, v_min_value, v_max_value, v_cycles, v_cache_size,
  v_format, v_pattern, v_number_width, v_reset, v_zone);
{%- endmacro %}

{% macro columns(options) -%}
options = {{ options }}, kind = v_kind, slot = v_slot, start_value = v_start,
min_value = v_min_value, max_value = v_max_value, step = v_step, cycles = v_cycles,
cache_size = v_cache_size, format = v_format, code_pattern = v_pattern,
number_width = v_number_width, reset_period = v_reset, time_zone = v_zone
{%- endmacro %}

{% macro check_bounds(what, value) -%}
IF NOT {{ math::within_bounds(value) }} THEN
  CALL seq_fail('bad argument', p_name, CONCAT('needs {{ what }} (', {{ value }},
    IF({{ value }} < v_min_value, CONCAT(') at or above min (', v_min_value), CONCAT(') at or below max (', v_max_value)), ')'));
END IF;
{%- endmacro %}
