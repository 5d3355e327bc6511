{% import "parts/sql.sql" as sql %}
{% import "parts/math.sql" as math %}
{% import "parts/lane.sql" as lane %}
{% import "parts/block.sql" as block %}
{% import "parts/range.sql" as range %}
{% import "parts/session.sql" as session %}

{# Functions cannot run dynamic SQL, so every table of the pool is spelt out. The server tries the
   cases in turn, so a large pool is split into groups. #}
{% macro on_slot_table() -%}
{% if pool_size >= 12 %}CASE v_slot DIV 12
{% endif -%}
{% for group in 0..=pool_size / 12 -%}
  {% if pool_size >= 12 %}WHEN {{ group }} THEN {% endif %}CASE
    {%- for slot in (1..=pool_size).chain(0..1) if slot / 12 == group %}
    WHEN v_slot = {{ slot }} THEN {{ caller("seq_ticket_{}"|format(slot)) }}
    {%- endfor %}
  END CASE;
{% endfor -%}
{% if pool_size >= 12 %}END CASE;{% endif %}
{%- endmacro %}

{% macro prepare() -%}
{{ session::check() }}
{{ lane::claim() }}
{%- endmacro %}

{% macro is_unprepared() -%}
@seq_lane IS NULL OR {{ session::is_unsafe() }}
{%- endmacro %}

{# Takes a ticket, and returns `result` unless that leaves too few values before the end.
   AUTO_INCREMENT lives outside transactions: callers do not wait for each other, and a rollback
   does not give a ticket back. #}
{% macro give(count, result) -%}
{% call(table) on_slot_table() %}INSERT INTO {{ table }} (lane) VALUES (@seq_lane);{% endcall %}
SET v_value = {{ math::unwrapped("LAST_INSERT_ID()", "v_base") }};
-- The usual ticket needs nothing more.
IF v_cache_size = 1 AND {{ math::within_bounds("v_value") }} AND NOT {{ is_sweep_due() }}
  AND {{ math::is_sound("LAST_INSERT_ID()") }} THEN
  {{ range::give("1", result) }}
ELSEIF NOT {{ math::is_sound("LAST_INSERT_ID()") }} THEN
  {{ range::lost() }}
END IF;

SET v_value = {{ math::wrapped("v_value", "v_step * v_cache_size") }};
IF {{ range::fits(count) }} THEN
  IF v_cache_size > 1 THEN
    {{ block::lease(count) }}
  END IF;
  IF {{ is_sweep_due() }} THEN
    {{ sweep() }}
  END IF;
  {{ range::give(count, result) }}
END IF;
{%- endmacro %}

{% macro is_sweep_due() -%}
(CRC32(LAST_INSERT_ID()) MOD 128 = 0)
{%- endmacro %}

{# Deletes this lane's tickets up to the one just drawn, so the table keeps its newest row.
   A range locks the gaps at its ends, where other lanes insert. So a fence row comes first: its
   ticket is the lane's number, which is below every real one. #}
{% macro sweep() -%}
IF {{ lane::is_ours() }} THEN
  BEGIN
    DECLARE v_ticket BIGINT DEFAULT LAST_INSERT_ID();
    {% call(table) on_slot_table() %}
      {{ sql::on_newest_rows() }}
      INSERT INTO {{ table }} (lane, ticket) VALUES (@seq_lane, @seq_lane) ON DUPLICATE KEY UPDATE lane = lane;
      {{ sql::on_newest_rows() }}
      DELETE {{ table }} FROM {{ table }} FORCE INDEX (PRIMARY)
      WHERE lane = @seq_lane AND ticket > @seq_lane AND ticket < v_ticket;
    {%- endcall %}
  END;
ELSE
  {{ lane::leave() }}
END IF;
{%- endmacro %}
