{% import "parts/sql.sql" as sql %}
{% import "parts/code.sql" as code %}

{% let line_end = "CHAR(10 USING utf8mb4)" %}

{# A pattern as a mask, with one character for each of the code's. Text is in lower case, 0 is any
   digit, CCYY, MM and DD are the date, and N and K are the number and the key, of any length. #}
{% macro mask(pattern) -%}
REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(
  REGEXP_REPLACE(LOWER(REPLACE(REPLACE({{ pattern }}, '%%', '_'), '%Y', '%c%y')), IF(v_signed, '[0-9-]', '[0-9]'), '0'),
  '%c', 'CC'), '%y', 'YY'), '%m', 'MM'), '%d', 'DD'), {{ code::number_mark() }}, 'N'), {{ code::key_mark() }}, 'K')
{%- endmacro %}

{% macro undated(mask) %}REGEXP_REPLACE({{ mask }}, '[CYMD]', '0'){% endmacro %}

{# The text alone. A key may be digits too. #}
{% macro text(mask) %}REGEXP_REPLACE({{ mask }}, '[0CYMDNK]+', '0'){% endmacro %}

{# The mask without the digits that run into the number or the key. #}
{% macro frame(mask) %}REGEXP_REPLACE({{ undated(mask) }}, '(?<!0)0+(?=[NK])|(?<=[NK])0+', ''){% endmacro %}

{# Refuses a pattern that could spell a code of an earlier one, as A{n} at 11 spells A1{n} at 1.
   p_past gets a line for each pattern so far: '-' if it could have negative values or else '+',
   three digits for its padding, and the pattern. #}
CREATE PROCEDURE seq_check_codes(p_name {{ sql::text() }}, p_pattern {{ sql::text() }}, p_number_width INT,
  p_min BIGINT, p_step BIGINT, OUT p_past {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  DECLARE v_rest, v_line, v_old, v_new {{ sql::text() }};
  DECLARE v_resets, v_signed, v_could_repeat BOOLEAN;

  SELECT IFNULL(past_patterns, ''), reset_period IS NOT NULL,
    CONCAT(IF(min_value < 0, '-', '+'), LPAD(number_width, 3, '0'), code_pattern, {{ line_end }})
  INTO p_past, v_resets, v_line FROM seq_definition WHERE name_key = {{ sql::name_key() }} LIMIT 1 LOCK IN SHARE MODE;
  IF NOT LOCATE(CONCAT({{ line_end }}, v_line), CONCAT({{ line_end }}, p_past)) THEN
    SET p_past = CONCAT(p_past, v_line);
  END IF;

  SET v_rest = p_past;
  WHILE LENGTH(v_rest) > 0 AND p_pattern IS NOT NULL DO
    SET v_line = SUBSTRING_INDEX(v_rest, {{ line_end }}, 1), v_rest = SUBSTRING(v_rest, CHAR_LENGTH(v_line) + 2);
    SET v_signed = LEFT(v_line, 1) = '-' OR p_min < 0 AND p_step < 0;
    SET v_old = {{ mask("SUBSTRING(v_line, 5)") }};
    SET v_new = {{ mask("p_pattern") }};
    -- Without a reset, the number alone tells codes apart.
    IF NOT v_resets THEN
      SET v_old = {{ undated("v_old") }}, v_new = {{ undated("v_new") }};
    END IF;

    SET v_could_repeat = CASE
      -- The text differs.
      WHEN {{ text("v_old") }} <> {{ text("v_new") }} THEN FALSE
      -- Only the count of digits tells where the key ends and the number begins.
      WHEN v_old REGEXP 'K[0CYMD]*N|N[0CYMD]*K' THEN v_old <> v_new OR SUBSTRING(v_line, 2, 3) <> p_number_width
      -- Equal codes would need the same number and period.
      WHEN v_old = v_new THEN FALSE
      -- The number or the key stands where other digits stood.
      WHEN REGEXP_REPLACE({{ frame("v_old") }}, '0+', '0')
        <> REGEXP_REPLACE({{ frame("v_new") }}, '0+', '0') THEN TRUE
      -- Some other run of digits has another length.
      WHEN {{ frame("v_old") }}
        <> {{ frame("v_new") }} THEN FALSE
      -- Digits added to a bare, rising number only make it greater.
      ELSE v_signed OR p_step < 0 OR v_old <> REGEXP_REPLACE(v_new, '(?<!0)0*N0*', 'N') END;
    IF v_could_repeat THEN
      CALL seq_fail('bad argument', p_name, 'could repeat a code of an earlier format: add a letter to the new one, or use seqdb alter --restart');
    END IF;
  END WHILE;
END
