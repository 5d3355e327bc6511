{% import "parts/sql.sql" as sql %}

{# Functions cannot run dynamic SQL, so every table of the pool is spelt out. The server tries the
   cases in turn, so a large pool is split into groups of twelve. #}
{% macro on_ticket_table() -%}
{% if pool_size >= 12 %}CASE v_slot DIV 12
{% endif -%}
{% for group in 0..=pool_size / 12 -%}
{% if pool_size >= 12 %}WHEN {{ group }} THEN {% endif %}CASE
  {%- for slot in (1..=pool_size).chain(0..1) if slot / 12 == group %}
  WHEN v_slot = {{ slot }} THEN {{ caller("seq_ticket_{}"|format(slot)) }}
  {%- endfor %}
END CASE;{% if pool_size >= 12 %}
{% endif -%}
{% endfor -%}
{% if pool_size >= 12 %}END CASE;{% endif %}
{%- endmacro %}
