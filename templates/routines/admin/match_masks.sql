{% import "parts/sql.sql" as sql %}

{# K, N and S each stand for any number of characters, and so get those that they have at least. #}
{% macro spelt_out(mask, width) -%}
REPLACE(REPLACE(REPLACE({{ mask }}, 'K', 'KA'),
  'N', RPAD('ND', GREATEST({{ width }}, 1) + 1, 'D')), 'S', RPAD('SD', GREATEST({{ width }}, 1) + 1, 'D'))
{%- endmacro %}

CREATE PROCEDURE seq_match_masks(p_old {{ sql::text() }}, p_old_width INT,
  p_new {{ sql::text() }}, p_new_width INT, OUT p_overlap BOOLEAN)
{{ sql::administering() }}
BEGIN
  -- Whether some code fits both masks. It reads them side by side, in every way that they allow.
  -- A place is a position in each, such as ',00010001'.
  DECLARE v_open, v_tried, v_place LONGBLOB DEFAULT '';
  DECLARE v_old_at, v_new_at, v_old_runs, v_new_runs, v_agree INT;
  DECLARE v_old, v_new, v_pair {{ sql::text() }};
  -- From here on, K, N and S are runs that may be empty, and A is any one character.
  SET p_old = {{ spelt_out("p_old", "p_old_width") }};
  SET p_new = {{ spelt_out("p_new", "p_new_width") }};
  SET v_open = ',00010001', p_overlap = FALSE;

  WHILE LENGTH(v_open) > 0 AND NOT p_overlap DO
    SET v_place = LEFT(v_open, 9), v_open = SUBSTRING(v_open, 10);
    IF NOT LOCATE(v_place, v_tried) THEN
      SET v_tried = CONCAT(v_tried, v_place), v_old_at = SUBSTRING(v_place, 2, 4), v_new_at = RIGHT(v_place, 4);
      SET v_old = SUBSTRING(p_old, v_old_at, 1), v_new = SUBSTRING(p_new, v_new_at, 1);
      SET v_old_runs = v_old IN ('K', 'N', 'S'), v_new_runs = v_new IN ('K', 'N', 'S');
      SET v_pair = IF(v_old < v_new, CONCAT(v_old, v_new), CONCAT(v_new, v_old));
      -- Text is compared as the usual column compares it, without case or accents.
      SET v_agree = CHAR_LENGTH(v_pair) = 2 AND IF(v_pair REGEXP '[ADKLNS]',
        v_pair REGEXP '[AK]|[0-9DNS][DNS]|-S|L[La-z]', v_old = v_new COLLATE utf8mb4_unicode_520_ci);
      SET v_open = CONCAT(
        IF(v_agree, CONCAT(',', LPAD(v_old_at + 1 - v_old_runs, 4, '0'), LPAD(v_new_at + 1 - v_new_runs, 4, '0')), ''),
        IF(v_old_runs, CONCAT(',', LPAD(v_old_at + 1, 4, '0'), LPAD(v_new_at, 4, '0')), ''),
        IF(v_new_runs, CONCAT(',', LPAD(v_old_at, 4, '0'), LPAD(v_new_at + 1, 4, '0')), ''), v_open);
      -- Both have ended. After 5,000 places it gives up, in doubt.
      SET p_overlap = LENGTH(v_pair) = 0 OR LENGTH(v_tried) > 9 * 5000;
    END IF;
  END WHILE;
END
