{# Procedures reach a ticket table through dynamic SQL, so they stay the same as the pool grows.
   Their own tickets are in lane -1, which no connection owns. #}

{% macro table() -%}
CONCAT('seq_ticket_', v_slot)
{%- endmacro %}

{# Runs a statement in which # stands for the table. Only numbers go into its text. #}
{% macro run(statement) -%}
CALL seq_run(REPLACE({{ statement }}, '#', {{ table() }}));
{%- endmacro %}

{% macro delete_ticket(ticket) -%}
{{ run("CONCAT('DELETE FROM # WHERE lane = -1 AND ticket = ', {})"|format(ticket)) }}
{%- endmacro %}
