{% import "parts/sql.sql" as sql %}
{% import "parts/options.sql" as options %}

{# Checks the form of each option. A null stands for the option's default. Integers may be quoted,
   for clients whose numbers stop at 2^53. #}
CREATE PROCEDURE seq_check_options(p_name {{ sql::text() }}, INOUT p_options {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  DECLARE v_index INT DEFAULT 0;
  DECLARE v_key, v_json, v_text, v_expected {{ sql::text() }};
  SET p_options = IFNULL(NULLIF(p_options, ''), '{}');
  IF LENGTH(p_options) > 32000 THEN
    CALL seq_fail('bad argument', p_name, 'has more than 32000 bytes of options: shorten them');
  ELSEIF IF(JSON_VALID(p_options), JSON_TYPE(p_options), '') <> 'OBJECT' THEN
    CALL seq_fail('bad argument', p_name, 'needs its options as a JSON object, such as {"start": 100}');
  ELSEIF JSON_LENGTH(p_options) <> JSON_LENGTH(JSON_KEYS(p_options)) THEN
    -- MariaDB keeps both, and its functions disagree on which counts. MySQL has dropped the first by now.
    CALL seq_fail('bad argument', p_name, 'has an option twice: keep one');
  END IF;

  WHILE v_index < JSON_LENGTH(p_options) DO
    SET v_key = JSON_UNQUOTE(JSON_EXTRACT(JSON_KEYS(p_options), CONCAT('$[', v_index, ']'))), v_index = v_index + 1;
    SET v_expected = CASE
      WHEN v_key LIKE '% ' THEN NULL
      WHEN v_key IN ({{ crate::schema::OptionType::Integer.sql_names() }}, 'restart') THEN 'a signed 64-bit integer'
      WHEN v_key IN ({{ crate::schema::OptionType::Flag.sql_names() }}, 'all_keys', 'force_format') THEN 'true or false'
      WHEN v_key IN ({{ crate::schema::OptionType::Text.sql_names() }}, 'key') THEN 'a string'
      WHEN v_key IN ({{ crate::schema::OptionType::Date.sql_names() }}, 'on') THEN 'a date such as 2027-01-31' END;
    IF v_expected IS NULL THEN
      CALL seq_fail('bad argument', p_name, CONCAT('has no option ''', LEFT(v_key, 30), ''': check it against seqdb create --help'));
    END IF;

    SET v_json = JSON_EXTRACT(p_options, CONCAT('$.', v_key)), v_text = JSON_UNQUOTE(v_json);
    IF v_json <> 'null' AND NOT CASE v_expected
      WHEN 'a string' THEN JSON_TYPE(v_json) = 'STRING'
      WHEN 'a date such as 2027-01-31' THEN {{ options::is_date("v_text") }}
      WHEN 'true or false' THEN v_json IN ('true', 'false', '1', '0')
      ELSE IF(v_json REGEXP '^"?-?[0-9]{1,19}"?$',
        CAST(v_text AS DECIMAL(19)) BETWEEN -9223372036854775808 AND 9223372036854775807, FALSE) END THEN
      CALL seq_fail('bad argument', p_name, CONCAT('needs ', v_key, ' to be ', v_expected));
    END IF;
  END WHILE;
END
