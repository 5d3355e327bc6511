{% import "parts/sql.sql" as sql %}
{% import "parts/document.sql" as document %}

{# Spells a value in its sequence's format. #}

{% macro declare() -%}
DECLARE v_width, v_year, v_sum, v_place INT;
DECLARE v_date DATE;
DECLARE v_code, v_shown_key, v_digits {{ sql::text("TEXT") }};
DECLARE v_fiscal_start CHAR(5) CHARACTER SET ascii;
{%- endmacro %}

{% macro columns(pattern="code_pattern") -%}
{{ pattern }}, number_width, fiscal_start, {{ document::shown_key("p_key") }},
  IFNULL(p_date, {{ document::today() }})
{%- endmacro %}

{% macro variables() -%}
v_code, v_width, v_fiscal_start, v_shown_key, v_date
{%- endmacro %}

{# Reads seq_definition's columns. #}
{% macro is_impossible(key) -%}
(code_pattern IS NULL OR LOCATE({{ document::mark("key") }}, code_pattern) AND LENGTH({{ key }}) = 0)
{%- endmacro %}

{% macro missing_key() -%}
WHEN LENGTH(v_shown_key) = 0 AND LOCATE({{ document::mark("key") }}, v_code)
  THEN 'has {key} in its format: call seq_nextcode_for with a key'
{%- endmacro %}

{# Reads the variables above, and returns. #}
{% macro return_spelt(value) -%}
-- The format was compiled to a DATE_FORMAT pattern, with control characters for the other fields.
SET v_code = REPLACE(DATE_FORMAT(v_date, v_code), {{ document::mark("n") }},
  CONCAT(IF({{ value }} < 0, '-', ''), REPEAT('0', v_width - LENGTH(ABS({{ value }}))), ABS({{ value }})));
IF v_code REGEXP CONCAT('[', {{ document::mark("fy") }}, '-', {{ document::mark("mod97") }}, ']') THEN
  SET v_year = {{ document::fiscal_year("v_date", start="v_fiscal_start") }},
    v_code = REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(v_code,
      {{ document::mark("fy") }}, LPAD(v_year, 4, '0')), {{ document::mark("fy:2") }}, RIGHT(v_year + 100, 2)),
      {{ document::mark("fy_end") }}, LPAD(v_year + (IFNULL(v_fiscal_start, '01-01') <> '01-01'), 4, '0')),
      {{ document::mark("fy_end:2") }}, RIGHT(v_year + (IFNULL(v_fiscal_start, '01-01') <> '01-01') + 100, 2)),
      {{ document::mark("mon") }}, SUBSTRING('JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC', MONTH(v_date) * 3 - 2, 3));
  -- A check digit covers the digits before it, the key's included.
  SET v_place = LOCATE({{ document::mark("luhn") }}, v_code) + LOCATE({{ document::mark("mod97") }}, v_code), v_sum = 0,
    v_digits = REGEXP_REPLACE(REPLACE(LEFT(v_code, v_place), {{ document::mark("key") }}, v_shown_key), '[^0-9]', '');
  WHILE LENGTH(v_digits) > 0 DO
    SET v_sum = IF(LOCATE({{ document::mark("mod97") }}, v_code), (v_sum * 10 + LEFT(v_digits, 1)) MOD 97,
        v_sum + IF(LENGTH(v_digits) MOD 2, SUBSTRING('0246813579', LEFT(v_digits, 1) + 1, 1), LEFT(v_digits, 1))),
      v_digits = SUBSTRING(v_digits, 2);
  END WHILE;
  SET v_code = REPLACE(REPLACE(v_code, {{ document::mark("luhn") }}, (10 - v_sum MOD 10) MOD 10),
    {{ document::mark("mod97") }}, LPAD(98 - v_sum * 100 MOD 97, 2, '0'));
END IF;
-- The key goes in last, so that nothing in it is taken for a field.
RETURN REPLACE(v_code, {{ document::mark("key") }}, v_shown_key);
{%- endmacro %}
