{# Procedures reach a ticket table through dynamic SQL, so they stay the same as the pool grows.
   Only numbers go into the text. Their own tickets are in lane -1, which no connection owns. #}

{% macro table() -%}
CONCAT('seq_ticket_', v_slot)
{%- endmacro %}

{% macro run(statement) -%}
SET @seq_statement = CONCAT({{ statement }});
PREPARE seq_statement FROM @seq_statement;
EXECUTE seq_statement;
DEALLOCATE PREPARE seq_statement;
{%- endmacro %}

{% macro delete_base_ticket() -%}
{{ run("'DELETE FROM seq_ticket_', v_slot, ' WHERE lane = -1 AND ticket = ', v_base_ticket - 1") }}
{%- endmacro %}
