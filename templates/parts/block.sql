{% import "parts/sql.sql" as sql %}
{% import "parts/mark.sql" as mark %}
{% import "parts/math.sql" as math %}
{% import "parts/memory.sql" as memory %}
{% import "parts/range.sql" as range %}

{# A cached sequence's ticket stands for a block of values. The block is good only while the lane
   holds its token, which is written with the ticket and so rolls back with it. Otherwise a block
   would outlive its ticket, and a promoted replica that never saw the ticket would issue it again. #}

{% macro lease(count) -%}
{%- set last_taken %}{{ range::last(count) }}{% endset -%}
{%- set last_of_block %}{{ math::block_end("v_value") }}{% endset -%}
BEGIN
  DECLARE v_token BINARY(16) DEFAULT UNHEX(REPLACE(UUID(), '-', ''));
  -- A connection's first lease clears those of the lane's last owner. A lane keeps the newest 256.
  {{ sql::on_newest_rows() }}
  INSERT INTO seq_mark (sequence_id, period, counter_key, leases) VALUES (0, 'lane', @seq_lane, v_token)
  ON DUPLICATE KEY UPDATE leases =
    LEFT(CONCAT(v_token, IF(@seq_leased, REPLACE(IFNULL(leases, ''), {{ memory::block_token() }}, ''), '')), 4096);
  SET @seq_leased = TRUE;
  {{ memory::remember_block(last_taken, "v_token", last_of_block) }}
END;
{%- endmacro %}

{# Returns `result` if the connection has a block that is not used up, revoked or rolled back.
   Writes nothing. #}
{% macro try_give(count, result) -%}
{%- set last_taken %}{{ range::last(count) }}{% endset -%}
{%- set block_end %}{{ memory::block_end() }}{% endset -%}
IF v_cache_size > 1 THEN
  IF {{ memory::has_block_of("v_epoch") }} THEN
    {{ sql::on_newest_rows() }}
    SELECT {{ memory::last_value() }} + v_step INTO v_value FROM seq_mark
    WHERE {{ mark::is_row("lane", "@seq_lane") }} AND LOCATE({{ memory::block_token() }}, leases) LIMIT 1;
    IF {{ math::is_past(last_taken, block_end) }} OR NOT {{ math::is_past("v_value", "v_floor_value") }} THEN
      -- Where setval has reached into the block, what lies beyond it is still this connection's.
      SET v_value = IF({{ math::is_past("v_value", "v_floor_value") }}, NULL,
        v_value + {{ math::round_down("(v_floor_value - v_value)", "v_step") }} + v_step);
      IF {{ math::is_past(last_taken, block_end) }} THEN
        SET v_value = NULL;
      END IF;
    END IF;
    IF v_value IS NOT NULL THEN
      {{ range::give(count, result) }}
    END IF;
  END IF;
END IF;
{%- endmacro %}
