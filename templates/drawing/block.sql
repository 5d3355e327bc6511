{% import "parts/sql.sql" as sql %}
{% import "drawing/memory.sql" as memory %}

{# A cached sequence's ticket stands for a block of values, which the connection's record keeps. #}

{# Sets v_block, for the block that starts at v_value. #}
{% macro begin() -%}
IF v_cache_size > 1 THEN
  -- The block is noted in the ticket's transaction, in words that no other block on any server has.
  BEGIN
    DECLARE v_block_end DECIMAL(60) DEFAULT v_value + (v_cache_size - 1) * v_step;
    SET v_block = CONCAT(v_epoch, UUID()), v_block_end = IF((v_block_end - v_end) * v_step > 0, v_end, v_block_end);
    {{ sql::on_newest_rows() }} INSERT INTO seq_lane (lane, subject, block, block_end) VALUES (v_lane, v_id, v_block, v_block_end)
    ON DUPLICATE KEY UPDATE block = v_block, block_end = v_block_end;
  END;
END IF;
{%- endmacro %}

{# Reads the record in v_last. Sets v_value, and v_block if the block has room up to `last`. #}
{% macro go_on(last) -%}
-- Cached: go on in this connection's block, unless a change has renewed the epoch.
IF LOCATE(v_epoch, v_last) AND v_lane IS NOT NULL THEN
  SET v_value = {{ memory::value_in("v_last") }} + v_step;
  IF (v_floor - v_value) * v_step >= 0 THEN
    -- Of the block, setval spends only the part up to the floor.
    SET v_value = v_floor - (v_floor - v_value) MOD v_step + v_step;
  END IF;
  -- If the block's ticket was rolled back, so was the note. A promoted replica would give that block out again.
  {{ sql::on_newest_rows() }} SELECT block INTO v_block FROM seq_lane
  WHERE lane = v_lane AND subject = v_id AND LOCATE(block, v_last) AND (block_end - {{ last }}) * v_step >= 0 LIMIT 1;
END IF;
{%- endmacro %}
