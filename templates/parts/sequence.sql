{% import "parts/sql.sql" as sql %}

{# The variables in which a procedure holds a stored sequence, and the counter that it works on. #}
{% macro declare() -%}
DECLARE v_id, v_slot, v_cycles, v_cache_size, v_base_ticket BIGINT;
DECLARE v_step, v_min_value, v_max_value, v_base DECIMAL(60);
DECLARE v_key, v_period VARBINARY(512);
{%- endmacro %}

{% macro read(key="''", date="NULL") -%}
CALL seq_read_definition(p_name, {{ key }}, {{ date }},
  v_id, v_slot, v_cycles, v_cache_size, v_base_ticket, v_step, v_min_value, v_max_value, v_base, v_key, v_period);
{%- endmacro %}

{% macro is_counter() -%}
sequence_id = v_id AND period = v_period AND counter_key = v_key
{%- endmacro %}

{# The remedy names a key and a date, for which a message's 128 characters have no room. #}
{% macro lost() -%}
'has lost its counter: seqdb doctor prints the setval that mends it'
{%- endmacro %}

{# Runs the caller's SELECT over the counters of the sequence v_id. #}
{% macro survey_counters() -%}
-- A dry run has not locked callers out, so it could deadlock with them if it locked their counters.
IF p_dry_run THEN
  {{ caller() }};
ELSE
  {{ caller() }} LOCK IN SHARE MODE;
END IF;
{%- endmacro %}

{# A transaction of the procedures' own. It sees the newest rows, and locks no gap between them. #}
{% macro begin() -%}
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
START TRANSACTION;
{%- endmacro %}
