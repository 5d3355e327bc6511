{% import "parts/sql.sql" as sql %}

{# Those who open the same counter queue at a row of seq_gate. Waiting for the counter itself would
   not do: if its maker rolls back, each waiter is left with a lock on the gap, and they deadlock.

   A gapless sequence starts with 256 gates, spread evenly over the 32-bit numbers. Gate 0 is for its
   own counter. Sequence 0 has as many, and also one for each name. #}

{# Under SERIALIZABLE or MIXED logging, even a plain read of a missing row locks its gap. #}
{% macro reads_take_no_locks() -%}
/*!80000 @@transaction_isolation */ /*M! @@tx_isolation */ <> 'SERIALIZABLE' AND (@@binlog_format = 'ROW' OR NOT @@global.log_bin)
{%- endmacro %}

{# Locks the gate until the transaction ends. #}
{% macro pass(gate) -%}
{{ sql::on_newest_rows() }} INSERT INTO seq_gate VALUES (v_id, {{ gate }}) ON DUPLICATE KEY UPDATE gate = gate;
{%- endmacro %}

{# Reads v_id, v_period and v_seen, which is NULL where the caller could not look for the mark. #}
{% macro pass_for(key) -%}
SET v_gate = IF({{ key }} = '', 0, CRC32(CONCAT(v_period, {{ key }})) | 1);
IF IF(v_seen IS NULL OR v_gate = 0, FALSE, GET_LOCK(CONCAT('seq_gate_', v_id ^ v_gate), 1)) THEN
  -- The counter gets a gate of its own. A rollback removes that, so the user lock lets only one caller wait there.
  BEGIN DECLARE CONTINUE HANDLER FOR 1062 BEGIN END; {{ sql::on_newest_rows() }} INSERT IGNORE INTO seq_gate VALUES (v_id, v_gate); END;
  DO RELEASE_LOCK(CONCAT('seq_gate_', v_id ^ v_gate));
ELSE
  -- Other waiters, and callers who pass a gate on every draw, share those that were made in advance.
  {{ pass("v_gate >> 24 << 24") }}
END IF;
{%- endmacro %}
