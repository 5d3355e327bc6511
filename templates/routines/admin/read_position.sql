{% import "parts/sql.sql" as sql %}
{% import "parts/counter.sql" as counter %}
{% import "parts/definition.sql" as definition %}
{% import "parts/math.sql" as math %}
{% import "parts/range.sql" as range %}
{% import "parts/slot.sql" as slot %}

{# Gives the last value issued or, if there is none (p_issued is false), the first to issue. It spends
   nothing, and is exact while the caller holds the definition's exclusive lock. #}
CREATE PROCEDURE seq_read_position(p_name {{ sql::text() }}, p_key {{ sql::text() }},
  OUT p_value BIGINT, OUT p_issued BOOLEAN)
{{ sql::administering() }}
BEGIN
  {{ definition::declare() }}
  DECLARE v_ticket, v_opened, v_expiry BIGINT;
  {{ sql::allow_empty_reads() }}

  {{ definition::read() }}
  IF v_slot IS NULL THEN
    {{ counter::check_period() }}
    SELECT counter_value, issued INTO p_value, p_issued FROM seq_counter
    WHERE {{ counter::is_row("p_key") }} LIMIT 1 LOCK IN SHARE MODE;
    IF p_value IS NULL THEN
      SELECT TRUE INTO v_opened FROM seq_mark WHERE {{ counter::is_row("p_key") }} LIMIT 1;
      IF v_opened OR LENGTH(p_key) = 0 AND v_period = '' THEN
        {{ range::lost() }}
      END IF;
      SET p_value = v_base, p_issued = FALSE;
    END IF;
  ELSE
    -- The counter, unlike the rows, includes tickets that were rolled back. Reading the table
    -- makes InnoDB load it, and MySQL serves a stale copy unless the expiry is 0.
    {{ slot::run("'SELECT COUNT(*) INTO @seq_ticket FROM seq_ticket_', v_slot, ' WHERE FALSE LIMIT 1'") }}
    SET v_expiry = 0 /*!80000 + @@information_schema_stats_expiry, information_schema_stats_expiry = 0 */;
    SELECT AUTO_INCREMENT INTO v_ticket FROM information_schema.TABLES
    WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = {{ slot::table() }} LIMIT 1;
    SET /*!80000 information_schema_stats_expiry = v_expiry, */ v_expiry = NULL;

    IF {{ math::is_sound("v_ticket") }} IS NOT TRUE THEN
      {{ range::lost() }}
    ELSEIF v_ticket = v_base_ticket THEN
      SELECT base_value - base_issued * step, base_issued INTO p_value, p_issued FROM seq_definition
      WHERE name_key = {{ sql::name_key() }} LIMIT 1 LOCK IN SHARE MODE;
    ELSE
      SET v_value = {{ math::unwrapped("v_ticket - 1", "v_base") }};
      SET v_value = IFNULL({{ math::wrapped("v_value", "v_step * v_cache_size") }}, v_value);
      SET p_value = {{ math::block_end("v_value") }}, p_issued = TRUE;
    END IF;
  END IF;
END
