{% import "parts/sql.sql" as sql %}
{% import "parts/code.sql" as code %}
{% import "parts/error.sql" as error %}
{% import "parts/mark.sql" as mark %}
{% import "parts/math.sql" as math %}
{% import "parts/range.sql" as range %}
{% import "parts/session.sql" as session %}

{# A gapless sequence counts in a row, inside the caller's transaction: one row a key and period,
   so that a reset is a new row and cannot race. #}

{% macro is_row(key) -%}
sequence_id = v_id AND period = v_period AND counter_key = CAST({{ key }} AS BINARY)
{%- endmacro %}

{% macro check_key() -%}
IF CHAR_LENGTH(p_key) <= 128 IS NOT TRUE THEN
  {% call error::raise("bad argument") %}'needs a key that is not NULL and has at most 128 characters'{% endcall %}
ELSEIF v_slot IS NOT NULL THEN
  {% call error::raise("bad argument") %}'is not gapless, so it has no keys: leave out the key, or alter it'{% endcall %}
END IF;
{%- endmacro %}

{% macro check_period() -%}
IF v_period IS NULL THEN
  {{ code::unknown_zone() }}
END IF;
{%- endmacro %}

{# Makes the counter on first use. Waiting for a row that is then rolled back, or looking for a
   missing one with a lock, leaves gap locks that deadlock. So those who see no counter queue at a
   gate row instead. Where a plain read locks (SERIALIZABLE, MIXED logging), everyone does. #}
{% macro open(key, look_first=true) -%}
{%- if look_first %}{{ check_period() }}
{% endif -%}
IF LENGTH({{ key }}) > 0 OR v_period <> '' THEN
  BEGIN
    DECLARE v_opened BOOLEAN DEFAULT FALSE;
    DECLARE CONTINUE HANDLER FOR 1062 SET v_opened = TRUE;
    {%- if look_first %}
    IF /*!80000 @@transaction_isolation */ /*M! @@tx_isolation */ <> 'SERIALIZABLE'
      AND (@@binlog_format = 'ROW' OR NOT @@global.log_bin) THEN
      SELECT TRUE INTO v_opened FROM seq_mark WHERE {{ is_row(key) }} LIMIT 1;
    END IF;
    {%- endif %}
    IF NOT v_opened THEN
      -- Changes nothing, but locks the gate.
      {{ sql::on_newest_rows() }}
      UPDATE seq_mark SET leases = NULL WHERE {{ mark::is_row("gate", "(v_id + CRC32({})) MOD 1024"|format(key)) }};
      {{ sql::on_newest_rows() }}
      INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, {{ key }});
    END IF;
    IF NOT v_opened THEN
      INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
      VALUES (v_id, v_period, {{ key }}, v_base, FALSE);
    END IF;
  END;
END IF;
{%- endmacro %}

{# The lock is exclusive, because a drawing function also writes the table. FOR UPDATE would say so,
   but can fail the prepared statements of an account that has only EXECUTE (error 1142). #}
{% macro read_next(key) -%}
{{ sql::on_newest_rows() }}
SELECT counter_value + issued * v_step INTO v_value FROM seq_counter
WHERE {{ is_row(key) }} LIMIT 1 LOCK IN SHARE MODE;
{%- endmacro %}

{% macro draw(key, count) -%}
{{ open(key) }}
{{ read_next(key) }}

IF ({{ range::fits(count) }}) IS NOT TRUE THEN
  IF v_value IS NULL THEN
    -- Under READ UNCOMMITTED, the counter that was seen may since have been rolled back.
    {{ open(key, look_first=false) }}
    {{ read_next(key) }}
  END IF;
  IF v_value IS NULL THEN
    {{ range::lost() }}
  ELSEIF NOT {{ range::fits(count) }} THEN
    IF NOT v_cycles THEN
      {{ range::exhausted() }}
    END IF;
    SET v_value = {{ math::origin() }};
  END IF;
END IF;

{{ sql::on_newest_rows() }}
UPDATE seq_counter SET counter_value = {{ range::last(count) }}, issued = TRUE WHERE {{ is_row(key) }};
{%- endmacro %}

{# Returns `result` if the sequence is gapless. #}
{% macro try_give(count, result) -%}
IF v_slot IS NULL THEN
  {{ session::check() }}
  {{ draw("''", count) }}
  {{ range::give(count, result) }}
END IF;
{%- endmacro %}

{# For procedures, which read a counter and may then move it. #}
{% macro lock(key) -%}
{{ open(key) }}
UPDATE seq_counter SET issued = issued WHERE {{ is_row(key) }};
{%- endmacro %}
