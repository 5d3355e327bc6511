{% import "parts/sql.sql" as sql %}

{# Procedures reach a ticket table through dynamic SQL, so they stay the same as the pool grows.
   Their own tickets are in lane -1, which no connection owns. #}

{# Slot -1 stands for a table of the sequence's own. Such a sequence has a name that is plain ASCII. #}
{% macro table_of(slot, name_key) -%}
IF({{ slot }} < 0, CONCAT('seq_own_', CONVERT({{ name_key }} USING utf8mb4)), CONCAT('seq_ticket_', {{ slot }}))
{%- endmacro %}

{% macro table() -%}
{%- set name_key %}{{ sql::name_key() }}{% endset -%}
{{ table_of("v_slot", name_key) }}
{%- endmacro %}

{# Runs a statement in which # stands for the table. Only numbers and such names go into its text. #}
{% macro run(statement) -%}
CALL seq_run(REPLACE({{ statement }}, '#', {{ table() }}));
{%- endmacro %}

{% macro delete_ticket(ticket) -%}
{{ run("CONCAT('DELETE FROM # WHERE lane = -1 AND ticket = ', {})"|format(ticket)) }}
{%- endmacro %}
