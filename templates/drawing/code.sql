{% import "parts/sql.sql" as sql %}
{% import "parts/document.sql" as document %}

{# What a function reads of the definition to spell a value in its sequence's format. #}

{% macro declare() -%}
DECLARE v_pattern, v_shown_key {{ sql::text("TEXT") }};
DECLARE v_width INT;
DECLARE v_fiscal_start CHAR(5) CHARACTER SET ascii;
DECLARE v_date DATE;
{%- endmacro %}

{% macro columns(key="p_key", date="p_date") -%}
code_pattern, number_width, fiscal_start, LEFT({{ document::shown_key(key) }}, 128),
  IFNULL({{ date }}, {{ document::today() }})
{%- endmacro %}

{% macro variables() -%}
v_pattern, v_width, v_fiscal_start, v_shown_key, v_date
{%- endmacro %}

{% macro of(value, pattern="v_pattern") -%}
seq_fill_format({{ pattern }}, v_width, v_fiscal_start, v_shown_key, v_date, {{ value }})
{%- endmacro %}
