{% import "parts/sql.sql" as sql %}
{% import "parts/document.sql" as document %}
{% import "drawing/block.sql" as block %}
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
RETURNS BIGINT {{ sql::drawing() }}
BEGIN
  {{ definition::declare_name() }}
  DECLARE v_id, v_slot, v_cycles, v_cache_size, v_epoch, v_floor, v_base_ticket, v_ticket, v_kept, v_lane BIGINT;
  DECLARE v_origin, v_end, v_step, v_base, v_value DECIMAL(60);
  DECLARE v_last, v_block{% if ranged %}, v_problem{% endif %} VARBINARY(128);
  {%- if ranged %}
  DECLARE v_tries INT DEFAULT 0;
  {%- endif %}
  {{ sql::allow_empty_reads() }}

  {% call memory::bring_out_record() %}{{ definition::forget_unknown_name() }}{% endcall %}

  -- The shared lock sees the newest definition, and holds off a change until this caller commits.
  {{ sql::on_newest_rows() }} SELECT {{ definition::rules() }}, cache_size, epoch, floor_value, base_ticket,
    @seq_lane, IF(cache_size > 1 AND slot >= 0, @seq_last, NULL)
  INTO {{ definition::rule_variables() }}, v_cache_size, v_epoch, v_floor, v_base_ticket, v_lane, v_last
  FROM {{ definition::locked_row() }};
  {%- if ranged %}
  {% call refuse::if_bad_arguments() -%}
    WHEN v_id IS NULL OR v_slot < 0 THEN NULL
    {{ refuse::more_than_a_block() }}
    {{ refuse::bad_count() }}
  {%- endcall %}
  {%- endif %}

  {{ block::go_on(last) }}

  IF v_block IS NULL THEN
    {% call refuse::if_unable_to_write("v_slot < 0") -%}
      CONCAT('has a function of its own: call seq_{% if ranged %}range{% else %}next{% endif %}_', v_name_key)
    {%- endcall %}

    IF v_slot IS NOT NULL THEN
      {{ lane::claim() }}
      {%- if ranged %}
      -- The last block of a lap may be too short for the range. The next ticket starts a new lap.
      REPEAT
      {%- endif %}
      -- AUTO_INCREMENT lives outside transactions: nobody waits, and a rollback gives no ticket back.
      -- The row is what carries the counter to replicas, dumps and the binary log.
      {% call(table) pool::on_ticket_table() %}{{ ticket::insert(table) }}{% endcall %}
      {{ ticket::set_value() }}
      {%- if ranged %}
      SET v_tries = v_tries + 1;
      UNTIL NOT v_cycles OR v_tries = 64 OR ({{ last }} - v_end) * v_step <= 0 END REPEAT;
      {%- endif %}

      {{ block::begin() }}
      IF {{ ticket::is_sweep_due("v_ticket") }} THEN
        {{ lane::note_sweep("v_slot") }}
        IF v_kept IS NOT NULL THEN
          -- Delete old tickets. Both ends of the range exist and are ours, so no lock reaches another lane.
          {% call(table) pool::on_ticket_table() %}{{ ticket::sweep(table, "v_ticket") }}{% endcall %}
        END IF;
      END IF;
    ELSE
      -- Gapless: the counter is a row, which changes in the caller's transaction.
      BEGIN
        DECLARE v_period VARBINARY(10);
        DECLARE v_seen BOOLEAN;
        {{ sql::on_newest_rows() }} SELECT {{ document::current_period() }} INTO v_period FROM {{ definition::locked_row() }};
        {{ refuse::if_zoneless("v_period IS NULL") }}
        {{ counter::take("''", last) }}
      END;
    END IF;

    {{ refuse::if_lost_or_past_the_end(last) }}
  END IF;

  {{ memory::remember(last) }}
  RETURN v_value;
END
