{% import "parts/sql.sql" as sql %}
{% import "parts/position.sql" as position %}
{% import "parts/sequence.sql" as sequence %}
{% import "parts/slot.sql" as slot %}

CREATE PROCEDURE seq_read_position(p_name {{ sql::text() }}, p_key {{ sql::text() }}, p_date DATE,
  OUT p_value BIGINT, OUT p_issued BOOLEAN, OUT p_lost BOOLEAN)
{{ sql::administering() }}
BEGIN
  -- Gives the last value issued or, if there is none, the first to issue. For a lost counter it gives
  -- the last position known. It is exact while the caller holds the definition's exclusive lock.
  {{ sequence::declare() }}
  DECLARE v_next_ticket, v_expiry BIGINT;
  {{ sql::allow_empty_reads() }}
  {{ sequence::read("p_key", "p_date") }}
  IF v_slot IS NULL THEN
    SELECT counter_value, issued, FALSE INTO p_value, p_issued, p_lost FROM seq_counter
    WHERE {{ sequence::is_counter() }} LIMIT 1 LOCK IN SHARE MODE;
    IF p_value IS NULL THEN
      SELECT v_base, FALSE, COUNT(*) > 0 OR v_key = '' AND v_period = '' INTO p_value, p_issued, p_lost FROM seq_mark
      WHERE {{ sequence::is_counter() }} LIMIT 1;
    END IF;
  ELSE
    -- The counter, unlike the rows, includes tickets that were rolled back. Reading the table
    -- makes InnoDB load it, and MySQL serves a stale copy unless the expiry is 0.
    {{ slot::run("'SELECT COUNT(*) INTO @seq_ticket FROM # WHERE FALSE LIMIT 1'") }}
    SET v_expiry = 0 /*!80000 + @@information_schema_stats_expiry, information_schema_stats_expiry = 0 */;
    SELECT AUTO_INCREMENT INTO v_next_ticket FROM information_schema.TABLES
    WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = {{ slot::table() }} LIMIT 1;
    SET /*!80000 information_schema_stats_expiry = v_expiry, */ v_expiry = NULL;

    SELECT ticket_value, ticket_issued, NOT ticket_sound INTO p_value, p_issued, p_lost FROM (
      {% call position::of_tickets() -%}
      SELECT base_ticket, base_value, base_issued, step, cache_size, cycles, min_value, max_value, v_next_ticket - 1 AS ticket
      FROM seq_definition WHERE name_key = {{ sql::name_key() }} LIMIT 1 LOCK IN SHARE MODE
      {%- endcall %}
    ) AS positions LIMIT 1;
  END IF;
END
