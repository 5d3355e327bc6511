{% import "parts/sql.sql" as sql %}

{# Inside a function MySQL ignores SKIP LOCKED, so nothing can test a row lock without waiting for it.
   Instead each connection owns a lane, and locks only rows of that lane. No value depends on this:
   two connections in one lane merely wait for each other. #}

{# Starting among the first 64 keeps the lanes few, yet rarely reuses one that was just left. #}
{% macro claim() -%}
IF v_lane IS NULL THEN
  -- A user lock keeps a lane for this connection. Primaries share out the lanes as they do the tickets.
  SET v_lane = CONNECTION_ID() MOD 64 * @@global.auto_increment_increment + @@global.auto_increment_offset;
  WHILE GET_LOCK(CONCAT('seq_lane_', v_lane), 0) = 0 DO
    SET v_lane = v_lane + @@global.auto_increment_increment;
  END WHILE;
  SET @seq_lane = v_lane;
END IF;
{%- endmacro %}

{# Sets v_kept to the ticket that the last sweep kept, if there was one. #}
{% macro note_sweep(subject) -%}
-- The note of where a sweep ends commits or rolls back with the sweep.
{{ sql::on_newest_rows() }} INSERT INTO seq_lane (lane, subject, kept) VALUES (v_lane, {{ subject }}, v_ticket)
ON DUPLICATE KEY UPDATE kept_before = kept, kept = v_ticket;
{{ sql::on_newest_rows() }} SELECT kept_before INTO v_kept FROM seq_lane
WHERE lane = v_lane AND subject = {{ subject }} AND kept_before < kept LIMIT 1 LOCK IN SHARE MODE;
-- The caller may have released its user locks, or the cluster may have changed.
SET @seq_lane = IF(IS_USED_LOCK(CONCAT('seq_lane_', v_lane)) = CONNECTION_ID()
  AND v_lane MOD @@global.auto_increment_increment = @@global.auto_increment_offset MOD @@global.auto_increment_increment, v_lane, NULL);
{%- endmacro %}
