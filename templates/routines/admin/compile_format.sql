{% import "parts/sql.sql" as sql %}
{% import "parts/code.sql" as code %}

{# Turns a format into a DATE_FORMAT pattern with marks for the number and the key. #}
CREATE PROCEDURE seq_compile_format(p_name {{ sql::text() }}, p_format {{ sql::text() }},
  p_reset {{ sql::text() }}, OUT p_pattern {{ sql::text() }}, OUT p_number_width INT)
{{ sql::administering() }}
BEGIN
  DECLARE v_rest {{ sql::text() }} DEFAULT IFNULL(p_format, '{n}');
  DECLARE v_part, v_compiled, v_fields {{ sql::text() }} DEFAULT '';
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

    SET v_compiled = CASE v_part
      WHEN '{n}' THEN {{ code::number_mark() }}
      WHEN '{key}' THEN {{ code::key_mark() }}
      WHEN '{yyyy}' THEN '%Y' WHEN '{yy}' THEN '%y' WHEN '{mm}' THEN '%m' WHEN '{dd}' THEN '%d'
      {% raw %}WHEN '{{' THEN '{' WHEN '}}' THEN '}'{% endraw %} WHEN '%' THEN '%%'
      ELSE IF(LEFT(v_part, 1) IN ('{', '}'), NULL, v_part) END;
    IF v_compiled IS NULL THEN
      CALL seq_fail('bad argument', p_name, CONCAT('has ', LEFT(v_part, 12),
        ' in its format: use {n} {n:8} {key} {yyyy} {yy} {mm} {dd}, or double a brace'));
    ELSEIF v_part IN ('{n}', '{key}') AND LOCATE(v_part, v_fields) THEN
      CALL seq_fail('bad argument', p_name, CONCAT('has ', v_part, ' twice in its format: keep one'));
    END IF;
    SET p_pattern = CONCAT(p_pattern, v_compiled), v_fields = CONCAT(v_fields, IF(CHAR_LENGTH(v_part) > 2, v_part, ''));
  END WHILE;

  IF NOT LOCATE('{n}', v_fields) THEN
    CALL seq_fail('bad argument', p_name, 'would repeat codes: put {n} in its format');
  ELSEIF p_reset IS NOT NULL AND p_format IS NULL THEN
    SET p_pattern = NULL;   -- The bare number repeats each period, so it is no code.
  ELSEIF p_reset IS NOT NULL AND NOT (LOCATE('{yy', v_fields)
    AND (p_reset = 'yearly' OR LOCATE('{mm}', v_fields)) AND (p_reset <> 'daily' OR LOCATE('{dd}', v_fields))) THEN
    CALL seq_fail('bad argument', p_name, CONCAT('would repeat codes after a ', p_reset, ' reset: its format needs ',
      CASE p_reset WHEN 'yearly' THEN '{yyyy}' WHEN 'monthly' THEN '{yyyy} and {mm}' ELSE '{yyyy}, {mm} and {dd}' END));
  END IF;
END
