{% import "parts/sql.sql" as sql %}
{% import "parts/document.sql" as document %}

{% let line_end = "CHAR(10 USING utf8mb4)" %}

{% macro line(min, width, pattern) -%}
CONCAT(IF({{ min }} < 0, '-', '+'), LPAD({{ width }}, 3, '0'), {{ pattern }})
{%- endmacro %}

{% macro outgrows_padding(min, max, width) -%}
({{ min }} < 0 OR LENGTH({{ max }}) > GREATEST({{ width }}, 1))
{%- endmacro %}

{% macro places(mask) -%}
REGEXP_REPLACE(REPLACE({{ mask }}, 'S', 'N'), '[0-9]', 'D')
{%- endmacro %}

CREATE PROCEDURE seq_check_codes(p_name {{ sql::text() }}, p_pattern {{ sql::text() }}, p_number_width INT,
  p_min BIGINT, p_max BIGINT, p_reset {{ sql::text() }}, p_options {{ sql::text() }},
  OUT p_past {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  -- Refuses a format that could give a code twice. p_past gets a line for each pattern so far:
  -- '-' if it could have negative values or else '+', three digits for its padding, and the pattern.
  DECLARE v_key_runs_on {{ sql::text() }} DEFAULT 'K[0-9D]*N|K[0-9D-]*S|[NS][0-9D]*K';
  DECLARE v_rest, v_line, v_old_line, v_format, v_old_format, v_mask, v_old_mask {{ sql::text() }};
  DECLARE v_old_width, v_outgrew, v_overlap INT;
  DECLARE v_since DATE;
  {{ sql::allow_empty_reads() }}
  SELECT IFNULL(past_patterns, ''), {{ line("min_value", "number_width", "code_pattern") }},
    {{ outgrows_padding("min_value", "max_value", "number_width") }}, since
  INTO p_past, v_old_line, v_outgrew, v_since FROM seq_definition WHERE name_key = {{ sql::name_key() }} LIMIT 1 LOCK IN SHARE MODE;
  SET p_options = JSON_MERGE_PATCH('{}', p_options), v_line = {{ line("p_min", "p_number_width", "p_pattern") }};
  CALL seq_mask_format(v_line, v_format, v_mask);

  -- Key 1 at 11 spells key 11 at 1. A sequence that was stored with this fault may keep it.
  IF v_mask REGEXP v_key_runs_on AND {{ outgrows_padding("p_min", "p_max", "p_number_width") }}
    AND NOT (v_line <=> v_old_line AND v_outgrew) THEN
    CALL seq_fail('bad argument', p_name, 'could give two keys one code: put a / between {key} and {n}, or keep max within the padding of {n}');
  -- Dates may lie ten years ahead, and the sequence should last a while.
  ELSEIF p_reset IS NOT NULL AND IFNULL({{ sql::option("since") }}, v_since) < UTC_DATE() - INTERVAL 70 YEAR
    AND REPLACE(p_pattern, '%%', '') NOT REGEXP CONCAT('%[Yx]|', {{ document::mark("fy") }}, '|', {{ document::mark("fy_end") }}) THEN
    CALL seq_fail('bad argument', p_name, 'has a two-digit year, which repeats: use four digits, or a since within the last 70 years');
  END IF;

  IF {{ sql::option("restart") }} IS NOT NULL AND NOT v_line <=> v_old_line THEN
    SET p_past = NULL;   -- A restart under a new format accepts repeats, and so forgets the earlier ones.
  ELSEIF NOT v_line <=> v_old_line AND NOT LOCATE(CONCAT({{ line_end }}, v_old_line, {{ line_end }}), CONCAT({{ line_end }}, p_past)) THEN
    SET p_past = CONCAT(p_past, v_old_line, {{ line_end }});
  END IF;

  SET v_rest = IF(v_line IS NULL OR v_line = v_old_line OR {{ sql::flag("force_format") }}, '', p_past);
  WHILE LENGTH(v_rest) > 0 DO
    SET v_old_line = SUBSTRING_INDEX(v_rest, {{ line_end }}, 1), v_rest = SUBSTRING(v_rest, CHAR_LENGTH(v_old_line) + 2);
    SET v_old_width = SUBSTRING(v_old_line, 2, 3), v_overlap = FALSE;
    CALL seq_mask_format(v_old_line, v_old_format, v_old_mask);
    -- Where the number, the key and the period keep their places, equal codes would need one value twice.
    IF {{ places("v_mask") }} <> {{ places("v_old_mask") }}
      OR p_reset IS NOT NULL AND LOWER(v_format) <> LOWER(v_old_format)
      OR v_old_mask REGEXP v_key_runs_on AND GREATEST(p_number_width, 1) <> GREATEST(v_old_width, 1) THEN
      CALL seq_match_masks(v_old_mask, v_old_width, v_mask, p_number_width, v_overlap);
    END IF;
    IF v_overlap THEN
      SET v_old_format = IF(v_old_width, REPLACE(v_old_format, '{n}', CONCAT('{n:', v_old_width, '}')), v_old_format);
      CALL seq_fail('bad argument', p_name, CONCAT('could repeat a code of ', LEFT(v_old_format, 36), ': if not, use seqdb alter --force-format'));
    END IF;
  END WHILE;
END
