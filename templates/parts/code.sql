{% import "parts/document.sql" as document %}
{% import "parts/error.sql" as error %}

{# Dates, periods and codes. UTC_TIMESTAMP() is fixed for the caller's whole statement, so the date
   in a code and its period come from one instant. All are NULL if the server lacks the zone. #}

{% macro local_now() -%}
CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)
{%- endmacro %}

{% macro current_period() -%}
{%- set today %}{{ document::today() }}{% endset -%}
({{ document::period(today) }})
{%- endmacro %}

{# What stands for {n} and {key} in a compiled format. A format holds no control characters. #}
{% macro number_mark() -%}
CHAR(1 USING utf8mb4)
{%- endmacro %}

{% macro key_mark() -%}
CHAR(2 USING utf8mb4)
{%- endmacro %}

{% macro unknown_zone() -%}
{% call error::raise("unsafe") %}'has a time_zone that this server does not know: load its time zone tables'{% endcall %}
{%- endmacro %}

{# Runs before the draw, so that a refusal spends no value. #}
{% macro check(key) -%}
IF v_code IS NULL THEN
  IF v_period <> '' THEN
    {% call error::raise("bad argument") %}'resets without a format, so its codes would repeat: alter it to add one'{% endcall %}
  END IF;
  {{ unknown_zone() }}
ELSEIF LENGTH({{ key }}) = 0 AND LOCATE({{ key_mark() }}, v_code) THEN
  {% call error::raise("bad argument") %}'has {key} in its format: call seq_nextcode_for with a key'{% endcall %}
END IF;
{%- endmacro %}

{% macro with_number() -%}
REPLACE(v_code, {{ number_mark() }},
  CONCAT(IF(v_value < 0, '-', ''), REPEAT('0', v_number_width - LENGTH(ABS(v_value))), ABS(v_value)))
{%- endmacro %}
