{% import "parts/sql.sql" as sql %}
{% import "parts/document.sql" as document %}
{% import "parts/math.sql" as math %}

{# The variables that hold what a set of options means. #}

{% macro declare() -%}
DECLARE v_step, v_min_value, v_max_value, v_cache_size DECIMAL(19);
DECLARE v_cycles, v_number_width INT;
DECLARE v_kind, v_format, v_pattern, v_reset, v_fiscal_start, v_zone {{ sql::text() }};
{%- endmacro %}

{% macro resolve(options) -%}
CALL seq_resolve(p_name, {{ options }}, v_kind, v_step, v_min_value, v_max_value, v_cycles, v_cache_size,
  v_format, v_pattern, v_number_width, v_reset, v_fiscal_start, v_zone);
{%- endmacro %}

{# What a restart takes. These steer one change, and are not stored. #}
{% macro restart_paths() -%}
'$.restart', '$.key', '$.all_keys', '$.on'
{%- endmacro %}

{% macro columns(options) -%}
options = JSON_REMOVE({{ options }}, '$.start', '$.exact_keys', '$.force_format', {{ restart_paths() }}),
kind = v_kind, slot = v_slot, start_value = v_start, base_value = v_start, min_value = v_min_value, max_value = v_max_value,
step = v_step, cycles = v_cycles, cache_size = v_cache_size, format = v_format, code_pattern = v_pattern,
number_width = v_number_width, reset_period = v_reset, fiscal_start = v_fiscal_start, since = v_since, time_zone = v_zone
{%- endmacro %}

{# Lets the expressions of document.sql read options that are not stored yet. #}
{% macro as_row(exact_keys="FALSE") -%}
(SELECT v_reset AS reset_period, v_fiscal_start AS fiscal_start, v_zone AS time_zone, {{ exact_keys }} AS exact_keys) AS resolved
{%- endmacro %}

{# The first day of the date's period, or NULL without a reset. #}
{% macro first_day(date) -%}
CASE reset_period WHEN 'daily' THEN {{ date }} WHEN 'weekly' THEN {{ date }} - INTERVAL WEEKDAY({{ date }}) DAY
  WHEN 'monthly' THEN {{ date }} - INTERVAL DAY({{ date }}) - 1 DAY
  WHEN 'yearly' THEN DATE(CONCAT({{ document::fiscal_year(date) }}, '-', IFNULL(fiscal_start, '01-01'))) END
{%- endmacro %}

{# Without a CAST, whose answer to a bad date depends on the sql_mode. #}
{% macro is_date(text) -%}
IF({{ text }} REGEXP '^[1-9][0-9]{3}-(0[1-9]|1[0-2])-[0-3][0-9]$' AND LENGTH({{ text }}) = 10,
  RIGHT({{ text }}, 2) + 0 BETWEEN 1 AND DAY(LAST_DAY(CONCAT(LEFT({{ text }}, 8), '01'))), FALSE)
{%- endmacro %}

{% macro is_function_name() -%}
p_name REGEXP '^[A-Za-z0-9_]{1,50}$'
{%- endmacro %}

{# A routine can neither create a function nor drop one. The tool does that, and says so in a variable. #}
{% macro check_tool(changes_functions) -%}
IF NOT p_dry_run AND {{ changes_functions }} AND @seq_tool IS NOT TRUE THEN
  CALL seq_fail('bad argument', p_name, 'would gain or lose a function, which SQL cannot do: use the seqdb command');
END IF;
{%- endmacro %}

{% macro check_bounds(what, value) -%}
CALL seq_check_bounds(p_name, '{{ what }}', {{ value }}, v_min_value, v_max_value);
{%- endmacro %}

{% macro check_start(start) -%}
IF v_reset IS NOT NULL AND {{ start }} <> {{ math::origin() }} THEN
  CALL seq_fail('bad argument', p_name, CONCAT('resets, so it takes no start: use ', IF(v_step > 0, 'min', 'max'), ' for every period, or setval for this one'));
END IF;
{%- endmacro %}
