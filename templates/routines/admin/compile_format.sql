{% import "parts/sql.sql" as sql %}
{% import "parts/format.sql" as format %}

CREATE PROCEDURE seq_compile_format(p_name {{ sql::text() }}, p_format {{ sql::text() }},
  p_reset {{ sql::text() }}, p_fiscal_start {{ sql::text() }},
  OUT p_pattern {{ sql::text() }}, OUT p_number_width INT)
{{ sql::administering() }}
BEGIN
  -- Turns a format into a DATE_FORMAT pattern, with a mark for each field that is filled otherwise.
  DECLARE v_rest {{ sql::text() }} DEFAULT IFNULL(p_format, '{n}');
  DECLARE v_part, v_compiled, v_fields, v_needed {{ sql::text() }} DEFAULT '';
  DECLARE v_has_year BOOLEAN;
  SET p_pattern = '', p_number_width = 0;

  IF CHAR_LENGTH(v_rest) > 2000 OR v_rest REGEXP '[[:cntrl:]]' THEN
    CALL seq_fail('bad argument', p_name, 'needs a format of at most 2000 characters, with no control characters');
  END IF;

  WHILE LENGTH(v_rest) > 0 DO
    SET v_part = LEFT(v_rest, CASE
      WHEN LEFT(v_rest, 2) IN ({% raw %}'{{', '}}'{% endraw %}) THEN 2
      WHEN LEFT(v_rest, 1) = '{' THEN GREATEST(LOCATE('}', v_rest), 1)
      ELSE 1 END);
    SET v_rest = SUBSTRING(v_rest, CHAR_LENGTH(v_part) + 1);
    IF v_part REGEXP '^[{]n:([0-9]{1,2}|100)[}]$' THEN
      SET p_number_width = SUBSTRING(v_part, 4, LENGTH(v_part) - 4), v_part = '{n}';
    END IF;

    SET v_compiled = IFNULL(ELT(FIELD(v_part, {{ format::fields() }}),
      {{ format::compiled() }}),
      IF(v_part IN ({% raw %}'{{', '}}'{% endraw %}) OR LEFT(v_part, 1) NOT IN ('{', '}'), LEFT(v_part, 1), NULL));
    IF v_compiled IS NULL THEN
      CALL seq_fail('bad argument', p_name, CONCAT('has ', LEFT(v_part, 12),
        ' in its format: use a field such as {n:8} {key} {yyyy} {mm} {fy}, or double a brace'));
    ELSEIF v_part IN ('{n}', '{key}') AND LOCATE(v_part, v_fields) THEN
      CALL seq_fail('bad argument', p_name, CONCAT('has ', v_part, ' twice in its format: keep one'));
    ELSEIF v_part IN ('{luhn}', '{mod97}') AND v_fields REGEXP 'luhn|mod97' THEN
      CALL seq_fail('bad argument', p_name, 'has two check digits in its format: keep one');
    END IF;
    SET p_pattern = CONCAT(p_pattern, v_compiled), v_fields = CONCAT(v_fields, IF(CHAR_LENGTH(v_part) > 2, v_part, ''));
  END WHILE;

  -- The number starts again in each period, so the code must name the period.
  SET v_has_year = v_fields REGEXP '[{](yy|fy)';
  SET v_needed = CASE
    WHEN p_fiscal_start <> '01-01' AND NOT LOCATE('{fy', v_fields) THEN '{fy} or {fy_end}'
    WHEN p_reset = 'yearly' AND NOT v_has_year THEN '{yyyy}'
    WHEN p_reset = 'monthly' AND NOT (v_has_year AND v_fields REGEXP '[{](mm|mon)[}]') THEN '{yyyy} and {mm}'
    WHEN p_reset = 'weekly' AND NOT (LOCATE('{iso_year}', v_fields) AND LOCATE('{ww}', v_fields)) THEN '{iso_year} and {ww}'
    WHEN p_reset = 'daily' AND NOT (v_has_year AND v_fields REGEXP '[{](mm|mon)[}]' AND LOCATE('{dd}', v_fields))
      THEN '{yyyy}, {mm} and {dd}' END;
  IF NOT LOCATE('{n}', v_fields) THEN
    CALL seq_fail('bad argument', p_name, 'would repeat codes: put {n} in its format');
  ELSEIF p_reset IS NOT NULL AND p_format IS NULL THEN
    SET p_pattern = NULL;   -- The bare number repeats each period, so it is no code.
  ELSEIF v_needed IS NOT NULL THEN
    CALL seq_fail('bad argument', p_name, CONCAT('would repeat codes after a ', p_reset, ' reset: its format needs ', v_needed));
  END IF;
END
