{% import "parts/sql.sql" as sql %}
{% import "parts/document.sql" as document %}
{% import "parts/math.sql" as math %}
{% import "drawing/counter.sql" as counter %}
{% import "drawing/definition.sql" as definition %}
{% import "drawing/lane.sql" as lane %}
{% import "drawing/memory.sql" as memory %}
{% import "drawing/pool.sql" as pool %}
{% import "drawing/refusals.sql" as refuse %}
{% import "drawing/ticket.sql" as ticket %}

{# The body of seq_nextval and, with `ranged`, of seq_reserve, which takes p_count values at once. #}
{% set last %}{% if ranged %}(v_value + (p_count - 1) * v_step){% else %}v_value{% endif %}{% endset %}

CREATE FUNCTION seq_draw{% if ranged %}_range{% endif %}(p_name {{ sql::text() }}{% if ranged %}, p_count BIGINT{% endif %})
RETURNS BIGINT
{{ sql::drawing() }}
BEGIN
  {{ definition::declare_name() }}
  DECLARE v_id, v_slot, v_cycles, v_cache_size, v_epoch, v_floor, v_base_ticket, v_ticket, v_kept, v_lane, v_seen BIGINT;
  DECLARE v_origin, v_end, v_step, v_base, v_value DECIMAL(60);
  DECLARE v_period, v_last, v_block{% if ranged %}, v_problem{% endif %} VARBINARY(128);
  {%- if ranged %}
  DECLARE v_tries INT DEFAULT 0;
  {%- endif %}
  {{ sql::allow_empty_reads() }}

  {% call memory::bring_out_record() %}{{ definition::forget_unknown_name() }}{% endcall %}

  -- The shared lock sees the newest definition, and holds off a change until this caller commits.
  {{ sql::on_newest_rows() }} SELECT {{ definition::rules() }}, cache_size, epoch, floor_value, base_ticket,
    @seq_lane, IF(cache_size > 1, @seq_last, NULL), {{ document::current_period() }}
  INTO {{ definition::rule_variables() }}, v_cache_size, v_epoch, v_floor, v_base_ticket,
    v_lane, v_last, v_period
  FROM {{ definition::locked_row() }};
  {%- if ranged %}
  {% call refuse::if_bad_arguments() -%}
    WHEN v_id IS NULL THEN NULL
    WHEN p_count > v_cache_size AND v_slot IS NOT NULL
      THEN CONCAT('reserves at most its cache of ', v_cache_size, ': ask for less, or raise cache')
    {{ refuse::bad_count() }}
  {%- endcall %}
  {%- endif %}

  -- Cached: go on in this connection's block, unless a change has renewed the epoch.
  IF LOCATE(v_epoch, v_last) THEN
    SET v_value = {{ memory::field("v_last", "value") }};
    -- Of the block, setval spends only the part up to the floor.
    SET v_value = v_value + v_step * IF((v_floor - v_value) * v_step > 0, FLOOR((v_floor - v_value) / v_step) + 1, 1);
    -- If the block's ticket was rolled back, so was the lane's note of it. No replica has seen such a
    -- ticket, and a promoted one would give the block out again.
    {{ sql::on_newest_rows() }} SELECT SUBSTRING_INDEX(v_last, ' ', -3) INTO v_block FROM seq_lane
    WHERE lane = v_lane AND ticket_table = v_slot
      AND kept >= {{ memory::field("v_last", "ticket") }}
      AND ({{ last }} - {{ memory::field("v_last", "first") }}) / v_step < v_cache_size
      AND ({{ last }} - v_end) * v_step <= 0
    LIMIT 1 LOCK IN SHARE MODE;
  END IF;

  IF v_block IS NULL THEN
    {{ refuse::if_unable_to_write() }}

    IF v_slot IS NOT NULL THEN
      {{ lane::claim() }}
      {%- if ranged %}
      -- The last block of a lap may be too short for the range. The next ticket starts a new lap.
      REPEAT
      {%- endif %}
      -- AUTO_INCREMENT lives outside transactions: nobody waits, and a rollback gives no ticket back.
      -- The row is what carries the counter to replicas, dumps and the binary log.
      {% call(table) pool::on_ticket_table() %}{{ ticket::insert(table) }}{% endcall %}
      -- The value follows from the ticket alone, so nothing else is written and nothing can race.
      -- A table that was emptied gives tickets of another era, which stand for no value.
      SET v_ticket = LAST_INSERT_ID(), v_value = IF({{ math::is_sound("v_ticket") }},
        v_base + (v_ticket - v_base_ticket) * v_step * v_cache_size, NULL);
      IF v_cycles AND (v_value - v_end) * v_step > 0 THEN
        SET v_value = {{ math::in_a_later_lap("v_value", "v_origin", "v_end", "(v_step * v_cache_size)") }};
      END IF;
      {%- if ranged %}
      SET v_tries = v_tries + 1;
      UNTIL NOT v_cycles OR v_tries = 64 OR ({{ last }} - v_end) * v_step <= 0 END REPEAT;
      {%- endif %}

      -- For each block, and otherwise for about one ticket in 64, note the ticket and sweep the lane.
      IF v_cache_size > 1 OR CRC32(v_ticket) MOD 64 = 0 THEN
        {{ sql::on_newest_rows() }} INSERT INTO seq_lane (lane, ticket_table, kept) VALUES (v_lane, v_slot, v_ticket)
        ON DUPLICATE KEY UPDATE kept_before = kept, kept = v_ticket;
        {{ sql::on_newest_rows() }} SELECT kept_before, IF(v_cache_size > 1, CONCAT_WS(' ', v_epoch, v_ticket, v_value), NULL)
        INTO v_kept, v_block FROM seq_lane WHERE lane = v_lane AND ticket_table = v_slot LIMIT 1 LOCK IN SHARE MODE;
        -- Both ends of the range exist and are ours, so no lock reaches another lane. The newest row stays.
        {% call(table) pool::on_ticket_table() %}{{ ticket::sweep(table) }}{% endcall %}
        {{ lane::leave_unless_ours() }}
      END IF;
    ELSE
      -- Gapless: the counter is a row, which changes in the caller's transaction.
      {{ counter::take("''", last) }}
    END IF;

    {{ refuse::if_lost_or_past_the_end(last) }}
  END IF;

  -- One assignment, so that no error can leave a block with another block's place.
  SET @seq_last = CONCAT_WS(' ', v_id, {{ last }}, v_block);
  RETURN v_value;
END
