{% import "parts/sql.sql" as sql %}
{% import "parts/math.sql" as math %}
{% import "drawing/memory.sql" as memory %}

{# How a function finds its sequence's row in seq_definition. #}

{% macro declare_name() -%}
DECLARE v_name_key VARBINARY(1024) DEFAULT LEFT({{ sql::name_key() }}, 1024);
DECLARE v_tag BIGINT DEFAULT {{ memory::tag() }};
{%- endmacro %}

{# Sets v_name_key to NULL, which matches no row and locks nothing, unless the name exists. #}
{% macro forget_unknown_name() -%}
-- Locking a missing name would hold up seq_create. A name newer than the caller's snapshot has a gate.
SELECT id INTO v_id FROM seq_definition WHERE name_key = v_name_key LIMIT 1;
IF v_id IS NULL THEN
  {{ sql::on_newest_rows() }} SELECT IF(COUNT(*), v_name_key, NULL) INTO v_name_key
  FROM seq_gate WHERE sequence_id = 0 AND gate = CRC32(v_name_key) LIMIT 1 LOCK IN SHARE MODE;
END IF;
{%- endmacro %}

{# For a function that draws nothing, and so leaves the connection's records where they are. #}
{% macro check_name() -%}
IF NOT {{ memory::is_current() }} THEN
  {{ forget_unknown_name() }}
  SET v_id = NULL;
END IF;
{%- endmacro %}

{# MariaDB would look for a NULL key, and lock the gap where it would be. #}
{% macro locked_row() -%}
seq_definition WHERE name_key = v_name_key /*M! AND v_name_key IS NOT NULL */ LIMIT 1 LOCK IN SHARE MODE
{%- endmacro %}

{# What every draw needs, as columns and as the variables that take them. #}
{% macro rules() -%}
IF(importing, NULL, id), slot, {{ math::origin(of="") }}, {{ math::end(of="") }}, step, cycles, base_value
{%- endmacro %}

{% macro rule_variables() -%}
v_id, v_slot, v_origin, v_end, v_step, v_cycles, v_base
{%- endmacro %}
