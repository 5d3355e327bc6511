{% import "parts/document.sql" as document %}

{# Three lists in one order, for FIELD and ELT: the fields of a format, what each compiles to, and
   what each can print. seq_mask_format explains the last. #}
{% macro fields() -%}
'{n}', '{key}', '{yyyy}', '{yy}', '{mm}', '{dd}', '{iso_year}', '{ww}', '%',
  '{fy}', '{fy:2}', '{fy_end}', '{fy_end:2}', '{mon}', '{luhn}', '{mod97}'
{%- endmacro %}

{% macro compiled() -%}
{{ document::mark("n") }}, {{ document::mark("key") }}, '%Y', '%y', '%m', '%d', '%x', '%v', '%%',
  {{ document::mark("fy") }}, {{ document::mark("fy:2") }}, {{ document::mark("fy_end") }}, {{ document::mark("fy_end:2") }},
  {{ document::mark("mon") }}, {{ document::mark("luhn") }}, {{ document::mark("mod97") }}
{%- endmacro %}

{% macro masks() -%}
'N', 'K', 'DDDD', 'DD', 'DD', 'DD', 'DDDD', 'DD', '%', 'DDDD', 'DD', 'DDDD', 'DD', 'LLL', 'D', 'DD'
{%- endmacro %}
