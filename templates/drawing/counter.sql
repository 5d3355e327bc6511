{% import "parts/sql.sql" as sql %}
{% import "parts/document.sql" as document %}
{% import "parts/gate.sql" as gate %}

{# A gapless sequence counts in a row, inside the caller's transaction. There is one row for each
   key and period, so a reset is a new row and cannot race. #}

{% macro is_row(key) -%}
sequence_id = v_id AND period = v_period AND counter_key = {{ key }}
{%- endmacro %}

{# Columns for v_key, v_reset_period and v_too_early, from p_key and p_date. `since` is NULL only in mid-upgrade. #}
{% macro choice() -%}
LEFT({{ document::counter_key("p_key") }}, 512),
  reset_period, reset_period IS NOT NULL AND p_date < IFNULL(since, UTC_DATE())
{%- endmacro %}

{# Sets v_period from v_date. #}
{% macro find_period() -%}
SET v_period = {{ document::period("v_date", of="v_") }};
IF v_too_early THEN
  -- A date before `since` is good where its counter has been set.
  SELECT COUNT(*) = 0 INTO v_too_early FROM seq_mark WHERE {{ is_row("v_key") }} AND was_set LIMIT 1;
END IF;
{%- endmacro %}

{% macro wrap(last) -%}
IF v_cycles AND ({{ last }} - v_end) * v_step > 0 THEN SET v_value = v_origin; END IF;
{%- endmacro %}

{# Sets v_value to the first of the values taken, of which `last` is the last. It is NULL if the
   counter is lost. Past the end, nothing is taken. With a key, it stands in a block labelled `take`. #}
{% macro take(key, last) -%}
{%- let own_counter = *key == *"''" -%}
REPEAT
  IF v_period <> ''{% if !own_counter %} OR {{ key }} <> ''{% endif %} THEN
    -- A counter is opened on first use. Its mark stays, so that a deleted counter is not opened again.
    IF {{ gate::reads_take_no_locks() }} THEN
      -- However old its snapshot, a caller sees a counter that it has drawn from, and so passes the gate only once.
      SELECT COUNT(*) AND v_seen IS NULL INTO v_seen FROM seq_counter WHERE {{ is_row(key) }} LIMIT 1;
    END IF;
    IF v_seen IS NOT TRUE THEN
      BEGIN
        DECLARE EXIT HANDLER FOR 1062 BEGIN END;
        {% if own_counter %}{{ gate::pass("0") }}{% else %}{{ gate::pass_for(key) }}{% endif %}
        {{ sql::on_newest_rows() }} INSERT INTO seq_mark (sequence_id, period, counter_key, was_set) VALUES (v_id, v_period, {{ key }}, FALSE);
        {%- if own_counter %}
        INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued) VALUES (v_id, v_period, '', v_base, FALSE);
        {%- else %}
        {%- let first_last = last.replace("v_value", "v_base") %}
        {%- let fits = "({} - v_end) * v_step <= 0"|format(first_last) %}
        -- The row goes in already drawn. Locking it would, once its page splits, lock the gap where other keys go.
        INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued) VALUES (v_id, v_period, {{ key }}, IF({{ fits }}, {{ first_last }}, v_base), {{ fits }});
        SET v_value = v_base;
        IF {{ fits }} THEN LEAVE take; END IF;
        {%- endif %}
      END;
    END IF;
  END IF;
  -- This function also writes the table, so the lock is exclusive: the next caller waits for our commit.
  {{ sql::on_newest_rows() }} SELECT counter_value + issued * v_step INTO v_value FROM seq_counter WHERE {{ is_row(key) }} LIMIT 1 LOCK IN SHARE MODE;
  -- Under READ UNCOMMITTED, a mark that was seen may since have been rolled back.
UNTIL v_value IS NOT NULL OR v_seen IS NOT TRUE END REPEAT;
{{ wrap(last) }}
{{ sql::on_newest_rows() }} UPDATE seq_counter SET counter_value = {{ last }}, issued = TRUE
WHERE {{ is_row(key) }} AND ({{ last }} - v_end) * v_step <= 0;
{%- endmacro %}
