{% import "parts/sql.sql" as sql %}
{% import "parts/mark.sql" as mark %}
{% import "parts/math.sql" as math %}
{% import "parts/lane.sql" as lane %}
{% import "parts/block.sql" as block %}
{% import "parts/range.sql" as range %}
{% import "parts/session.sql" as session %}

{# Functions cannot run dynamic SQL, so every table of the pool is spelt out. The server tries the
   cases in turn, so a large pool is split into groups, and the default kind comes before sparse.
   `CASE v_slot` would be one step more. #}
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
{% macro try_give(count, result) -%}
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
(CRC32(LAST_INSERT_ID()) MOD 64 = 0)
{%- endmacro %}

{# Deletes this lane's tickets from the one that the last sweep kept up to the one just drawn. Both
   ends exist and are ours, so no lock reaches another lane, and the table keeps its newest row.
   The note of what was kept rolls back with the delete. If the key held every column named, MySQL
   could scan all of it in spite of FORCE INDEX, and so lock every lane. #}
{% macro sweep() -%}
{%- let path = "CONCAT('$.slot', v_slot)" -%}
IF {{ lane::is_ours() }} THEN
  BEGIN
    DECLARE v_ticket BIGINT DEFAULT LAST_INSERT_ID();
    DECLARE v_kept BIGINT;
    {{ sql::on_newest_rows() }}
    INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (0, 'lane', @seq_lane)
    ON DUPLICATE KEY UPDATE swept = swept;
    {{ sql::on_newest_rows() }}
    SELECT JSON_EXTRACT(swept, {{ path }}) INTO v_kept FROM seq_mark
    WHERE {{ mark::is_row("lane", "@seq_lane") }} LIMIT 1 LOCK IN SHARE MODE;
    {{ sql::on_newest_rows() }}
    UPDATE seq_mark SET swept = JSON_SET(IFNULL(swept, '{}'), {{ path }}, v_ticket)
    WHERE {{ mark::is_row("lane", "@seq_lane") }};
    IF v_kept < v_ticket THEN
      {% call(table) on_slot_table() -%}
      {{ sql::on_newest_rows() }} DELETE {{ table }} FROM {{ sql::by_key(table) }}
      WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
      {%- endcall %}
    END IF;
  END;
ELSE
  {{ lane::leave() }}
END IF;
{%- endmacro %}
