{% import "parts/sql.sql" as sql %}
{% import "drawing/lane.sql" as lane %}
{% import "drawing/memory.sql" as memory %}

{# A cached sequence's ticket stands for a block of values, which the connection's record keeps. #}

{# Reads the record in v_last. Sets v_value, and v_block if the block has room up to `last`. #}
{% macro go_on(last, ticket_table) -%}
-- Cached: go on in this connection's block, unless a change has renewed the epoch.
IF LOCATE(v_epoch, v_last) THEN
  SET v_value = {{ memory::field("v_last", "value") }} + v_step;
  IF (v_floor - v_value) * v_step >= 0 THEN
    -- Of the block, setval spends only the part up to the floor.
    SET v_value = v_floor - (v_floor - v_value) MOD v_step + v_step;
  END IF;
  -- If the block's ticket was rolled back, so was the lane's note of it. No replica has seen such a
  -- ticket, and a promoted one would give the block out again. Its note of that may come back to this lane.
  {{ sql::on_newest_rows() }} SELECT SUBSTRING_INDEX(v_last, ' ', -3) INTO v_block FROM seq_lane
  WHERE lane = v_lane AND ticket_table = {{ ticket_table }}
    AND kept >= {{ memory::field("v_last", "ticket") }} AND noted_by = {{ lane::connection() }}
    AND ({{ last }} - {{ memory::field("v_last", "first") }}) / v_step < v_cache_size
    AND ({{ last }} - v_end) * v_step <= 0
  LIMIT 1 LOCK IN SHARE MODE;
END IF;
{%- endmacro %}
