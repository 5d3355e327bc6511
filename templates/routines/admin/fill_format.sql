{% import "parts/sql.sql" as sql %}
{% import "parts/document.sql" as document %}
{% import "parts/public.sql" as public %}

{% macro place_of(field) %}LOCATE({{ document::mark(field) }}, v_code){% endmacro %}

{# Draws call this with no standby, so once released it never changes: a new body takes a new name. #}
CREATE FUNCTION seq_fill_format(p_pattern {{ sql::text("TEXT") }}, p_width INT, p_fiscal_start CHAR(5) CHARACTER SET ascii,
  p_key {{ sql::text("TEXT") }}, p_date DATE, p_value DECIMAL(19))
RETURNS {{ public::code_type() }} NO SQL SQL SECURITY INVOKER
BEGIN
  -- The format was compiled to a DATE_FORMAT pattern, with control characters for the other fields.
  DECLARE v_code {{ sql::text("TEXT") }} DEFAULT REPLACE(DATE_FORMAT(p_date, p_pattern), {{ document::mark("n") }},
    CONCAT(IF(p_value < 0, '-', ''), REPEAT('0', p_width - LENGTH(ABS(p_value))), ABS(p_value)));

  -- Few formats have these fields, and a REGEXP would be compiled for every call.
  IF {{ place_of("fy") }} OR {{ place_of("fy:2") }} OR {{ place_of("fy_end") }} OR {{ place_of("fy_end:2") }}
    OR {{ place_of("mon") }} OR {{ place_of("luhn") }} OR {{ place_of("mod97") }} THEN
    BEGIN
      DECLARE v_year INT DEFAULT {{ document::fiscal_year("p_date", of="p_") }};
      DECLARE v_end_year INT DEFAULT v_year + (IFNULL(p_fiscal_start, '01-01') <> '01-01');
      DECLARE v_digits {{ sql::text("TEXT") }};
      DECLARE v_sum INT DEFAULT 0;
      SET v_code = REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(v_code,
        {{ document::mark("fy") }}, LPAD(v_year, 4, '0')), {{ document::mark("fy:2") }}, RIGHT(v_year + 100, 2)),
        {{ document::mark("fy_end") }}, LPAD(v_end_year, 4, '0')), {{ document::mark("fy_end:2") }}, RIGHT(v_end_year + 100, 2)),
        {{ document::mark("mon") }}, SUBSTRING('JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC', MONTH(p_date) * 3 - 2, 3)),
        -- A check digit covers the digits before it, the key's included.
        v_digits = REGEXP_REPLACE(REPLACE(LEFT(v_code, {{ place_of("luhn") }} + {{ place_of("mod97") }}),
        {{ document::mark("key") }}, p_key), '[^0-9]', '');
      WHILE LENGTH(v_digits) > 0 DO
        SET v_sum = IF({{ place_of("mod97") }}, (v_sum * 10 + LEFT(v_digits, 1)) MOD 97,
            v_sum + IF(LENGTH(v_digits) MOD 2, SUBSTRING('0246813579', LEFT(v_digits, 1) + 1, 1), LEFT(v_digits, 1))),
          v_digits = SUBSTRING(v_digits, 2);
      END WHILE;
      SET v_code = REPLACE(REPLACE(v_code, {{ document::mark("luhn") }}, (10 - v_sum MOD 10) MOD 10),
        {{ document::mark("mod97") }}, LPAD(98 - v_sum * 100 MOD 97, 2, '0'));
    END;
  END IF;
  -- The key goes in last, so that nothing in it is taken for a field.
  RETURN REPLACE(v_code, {{ document::mark("key") }}, p_key);
END
