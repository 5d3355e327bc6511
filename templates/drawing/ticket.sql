{% import "parts/sql.sql" as sql %}
{% import "parts/math.sql" as math %}

{# A ticket is the id of a new row in the sequence's ticket table. #}

{% macro insert(table) -%}
INSERT INTO {{ table }} (lane) VALUES (v_lane);
{%- endmacro %}

{# Sets v_ticket to the ticket just drawn, and v_value to what it stands for. #}
{% macro set_value() -%}
-- The value follows from the ticket alone, so nothing else is written and nothing can race.
-- A table that was emptied gives tickets of another era, which stand for no value.
SET v_ticket = LAST_INSERT_ID(), v_value = IF({{ math::is_sound("v_ticket") }},
  v_base + (v_ticket - v_base_ticket) * v_step * v_cache_size, NULL);
IF v_cycles AND (v_value - v_end) * v_step > 0 THEN
  SET v_value = {{ math::in_a_later_lap("v_value", "v_origin", "v_end", "(v_step * v_cache_size)") }};
END IF;
{%- endmacro %}

{% macro is_sweep_due(ticket) -%}
(CRC32({{ ticket }}) MOD 64 = 0)
{%- endmacro %}

{# If the key held every column named, MySQL could scan all of it in spite of FORCE INDEX, and so
   lock every lane. MariaDB 11.8's safe-update mode mistakes the range for a scan. #}
{% macro sweep(table, newest) -%}
{{ sql::on_newest_rows(also=", sql_safe_updates = OFF") }} DELETE {{ table }} FROM {{ sql::by_key(table) }} WHERE lane = v_lane AND ticket >= v_kept AND ticket < {{ newest }} AND unindexed IS NULL;
{%- endmacro %}
