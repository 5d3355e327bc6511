{% import "parts/sql.sql" as sql %}
{% import "parts/code.sql" as code %}
{% import "parts/error.sql" as error %}
{% import "parts/gate.sql" as gate %}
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
      {{ gate::pass("IF(LENGTH({0}) = 0, 0, CRC32(CONCAT(v_period, {0})) >> 24 << 24)"|format(key)) }}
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

{# For procedures, which read a counter and may then move it. #}
{% macro lock(key) -%}
{{ open(key) }}
UPDATE seq_counter SET issued = issued WHERE {{ is_row(key) }};
{%- endmacro %}
