{% import "parts/sql.sql" as sql %}

{# The date, period and key that pick a gapless counter. These read seq_definition's columns or, with
   `of`, variables that are named after them. #}

{# UTC_TIMESTAMP() is fixed for the caller's whole statement, so a code's date and its period come
   from one instant. NULL if the server lacks the zone. #}
{% macro today() -%}
DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone))
{%- endmacro %}

{# The year in which the date's fiscal year began. #}
{% macro fiscal_year(date, of="") -%}
(CAST(YEAR({{ date }}) AS SIGNED) - (DATE_FORMAT({{ date }}, '%m-%d') < IFNULL({{ of }}fiscal_start, '01-01')))
{%- endmacro %}

{# Empty without a reset, or else 2027, FY2026, 2027-01, 2027-W01 or 2027-01-05. #}
{% macro period(date, of="") -%}
CASE WHEN {{ of }}reset_period IS NULL THEN ''
  WHEN {{ of }}fiscal_start IS NOT NULL THEN CONCAT('FY', {{ fiscal_year(date, of) }})
  ELSE DATE_FORMAT({{ date }}, CASE {{ of }}reset_period
    WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' WHEN 'weekly' THEN '%x-W%v' ELSE '%Y-%m-%d' END) END
{%- endmacro %}

{% macro current_period() -%}
{%- set date %}{{ today() }}{% endset -%}
{{ period(date) }}
{%- endmacro %}

{# The key as a code shows it. #}
{% macro shown_key(key) -%}
IF(exact_keys, {{ key }}, TRIM({{ key }}))
{%- endmacro %}

{# The key as seq_counter stores it. #}
{% macro counter_key(key) -%}
IF(exact_keys, CAST({{ key }} AS BINARY), {{ sql::name_key("TRIM({})"|format(key)) }})
{%- endmacro %}

{# A format is compiled to a DATE_FORMAT pattern. A control character, which no format holds, marks
   each field that DATE_FORMAT cannot fill. #}
{% macro mark(field) -%}
{%- if field == "n" %}CHAR(1 USING utf8mb4)
{%- elif field == "key" %}CHAR(2 USING utf8mb4)
{%- elif field == "fy" %}CHAR(3 USING utf8mb4)
{%- elif field == "fy:2" %}CHAR(4 USING utf8mb4)
{%- elif field == "fy_end" %}CHAR(5 USING utf8mb4)
{%- elif field == "fy_end:2" %}CHAR(6 USING utf8mb4)
{%- elif field == "mon" %}CHAR(7 USING utf8mb4)
{%- elif field == "luhn" %}CHAR(14 USING utf8mb4)
{%- elif field == "mod97" %}CHAR(15 USING utf8mb4)
{%- endif %}
{%- endmacro %}
