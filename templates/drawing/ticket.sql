{% import "parts/sql.sql" as sql %}

{# The only two statements that name a ticket table. #}

{% macro insert(table) -%}
INSERT INTO {{ table }} (lane) VALUES (v_lane);
{%- endmacro %}

{# If the key held every column named, MySQL could scan all of it in spite of FORCE INDEX, and so
   lock every lane. #}
{% macro sweep(table) -%}
{{ sql::on_newest_rows() }} DELETE {{ table }} FROM {{ sql::by_key(table) }}
WHERE lane = v_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
{%- endmacro %}
