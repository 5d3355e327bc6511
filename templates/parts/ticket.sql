{% import "parts/sql.sql" as sql %}
{% import "parts/math.sql" as math %}
{% import "parts/lane.sql" as lane %}
{% import "parts/block.sql" as block %}
{% import "parts/range.sql" as range %}

{# Functions cannot run dynamic SQL, so every table of the pool is spelt out. The server tries the
   cases in turn, so a large pool is split into groups. #}
{% macro on_slot_table() -%}
{% if pool_size >= 12 %}CASE v_slot DIV 12
{% endif -%}
{% for group in 0..=pool_size / 12 -%}
  {% if pool_size >= 12 %}WHEN {{ group }} THEN {% endif %}CASE v_slot
    {%- for slot in 0..=pool_size if slot / 12 == group %}
    WHEN {{ slot }} THEN {{ caller("seq_ticket_{}"|format(slot)) }}
    {%- endfor %}
  END CASE;
{% endfor -%}
{% if pool_size >= 12 %}END CASE;{% endif %}
{%- endmacro %}

{# AUTO_INCREMENT lives outside transactions: callers do not wait for each other, and a rollback
   does not give a ticket back. #}
{% macro draw(count) -%}
BEGIN
  DECLARE v_tries INT DEFAULT 0;
  {{ lane::claim() }}

  drawing: LOOP
    {% call(table) on_slot_table() %}INSERT INTO {{ table }} (lane) VALUES (@seq_lane);{% endcall %}
    SET v_value = {{ math::unwrapped("LAST_INSERT_ID()", "v_base") }};
    IF {{ range::fits(count) }} AND {{ math::is_sound("LAST_INSERT_ID()") }} THEN
      LEAVE drawing;
    ELSEIF NOT {{ math::is_sound("LAST_INSERT_ID()") }} THEN
      {{ range::lost() }}
    END IF;

    SET v_value = {{ math::wrapped("v_value", "v_step * v_cache_size") }};
    IF {{ range::fits(count) }} THEN
      LEAVE drawing;
    END IF;
    -- The last block of a lap may be too short for a range. The next ticket starts a new lap.
    SET v_tries = v_tries + 1;
    IF NOT v_cycles OR v_tries = 64 THEN
      {{ range::exhausted() }}
    END IF;
  END LOOP;

  IF v_cache_size > 1 THEN
    {{ block::lease(count) }}
  END IF;
  IF CRC32(LAST_INSERT_ID()) MOD 64 = 0 THEN
    {{ sweep() }}
  END IF;
END;
{%- endmacro %}

{# Deletes this lane's tickets from the one that the last sweep kept up to the one just drawn. Both
   ends exist and are ours, so no lock reaches another lane, and the table keeps its newest row.
   The mark rolls back with the delete. #}
{% macro sweep() -%}
IF {{ lane::is_ours() }} THEN
  BEGIN
    DECLARE v_path {{ sql::text("VARCHAR(16)") }} DEFAULT CONCAT('$.slot', v_slot);
    DECLARE v_ticket BIGINT DEFAULT LAST_INSERT_ID();
    DECLARE v_kept BIGINT;
    {{ sql::on_newest_rows() }}
    INSERT INTO seq_lane (lane) VALUES (@seq_lane) ON DUPLICATE KEY UPDATE lane = lane;
    {{ sql::on_newest_rows() }}
    SELECT JSON_EXTRACT(swept, v_path) INTO v_kept FROM seq_lane WHERE lane = @seq_lane LIMIT 1 LOCK IN SHARE MODE;
    {{ sql::on_newest_rows() }}
    UPDATE seq_lane SET swept = JSON_SET(IFNULL(swept, '{}'), v_path, v_ticket) WHERE lane = @seq_lane;
    IF v_kept < v_ticket THEN
      {% call(table) on_slot_table() -%}
      {{ sql::on_newest_rows() }} DELETE {{ table }} FROM {{ table }} FORCE INDEX (PRIMARY)
      WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket;
      {%- endcall %}
    END IF;
  END;
ELSE
  {{ lane::leave() }}
END IF;
{%- endmacro %}
