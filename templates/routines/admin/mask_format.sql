{% import "parts/sql.sql" as sql %}
{% import "parts/format.sql" as format %}

CREATE PROCEDURE seq_mask_format(p_line {{ sql::text() }},
  OUT p_format {{ sql::text() }}, OUT p_mask {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  -- Reads a line of past_patterns as a format without its padding, and as a mask of its codes.
  -- Text is in lower case, D is a digit, L a letter, K the key, and N the number (S if it may have a sign).
  DECLARE v_rest {{ sql::text() }} DEFAULT RTRIM(SUBSTRING(p_line, 5));
  DECLARE v_part {{ sql::text() }};
  DECLARE v_field INT;
  SET p_format = '', p_mask = '';

  WHILE LENGTH(v_rest) > 0 DO
    SET v_part = LEFT(v_rest, IF(LEFT(v_rest, 1) = '%', 2, 1)), v_rest = SUBSTRING(v_rest, CHAR_LENGTH(v_part) + 1);
    SET v_field = FIELD(v_part, {{ format::compiled() }});
    SET p_format = CONCAT(p_format, IFNULL(ELT(v_field, {{ format::fields() }}),
      REPEAT(v_part, IF(v_part IN ('{', '}'), 2, 1))));
    SET p_mask = CONCAT(p_mask, IFNULL(ELT(v_field, {{ format::masks() }}), LOWER(v_part)));
  END WHILE;
  SET p_mask = IF(LEFT(p_line, 1) = '-', REPLACE(p_mask, 'N', 'S'), p_mask);
END
