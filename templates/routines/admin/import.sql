{% import "parts/sql.sql" as sql %}
{% import "parts/options.sql" as options %}

CREATE PROCEDURE seq_import(p_name {{ sql::text() }}, p_details {{ sql::text() }}, p_margin BIGINT, p_dry_run BOOLEAN,
  OUT p_outcome {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  -- One part of an import. p_details has the sequence's `options`, some of its `rows`, and `more` if
  -- other parts follow. A sequence that is made here refuses draws until the last part is in.
  DECLARE v_name_key VARBINARY(1024) DEFAULT LEFT({{ sql::name_key() }}, 1024);
  DECLARE v_options {{ sql::text() }} DEFAULT JSON_EXTRACT(p_details, '$.options');
  DECLARE v_stored, v_creation {{ sql::text() }};
  {{ sql::allow_empty_reads() }}
  CALL seq_check_options(p_name, v_options);
  SELECT JSON_MERGE_PATCH(JSON_OBJECT('increment', step, 'min', min_value, 'max', max_value, 'cache', cache_size),
    IF(exact_keys, '{"exact_keys": true}', '{"exact_keys": false}'), options)
  INTO v_stored FROM seq_definition WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;
  IF v_stored IS NULL THEN
    IF {{ sql::flag("function", of="p_details") }} AND {{ options::is_function_name() }}
      AND NOT {{ sql::flag("gapless", of="v_options") }} AND NOT {{ sql::flag("sparse", of="v_options") }} THEN
      SET v_options = JSON_MERGE_PATCH('{"function": true}', v_options);
    END IF;
    CALL seq_define('declare', p_name, v_options, p_dry_run, v_creation);
  ELSEIF NOT JSON_CONTAINS(v_stored, v_options) AND NOT EXISTS (SELECT 1 FROM seq_imported WHERE name_key = v_name_key) THEN
    CALL seq_fail('bad argument', p_name, 'already exists with other options: leave them out of the query, or import under another name');
  END IF;

  CALL seq_pass_rows(p_name, IF(v_stored IS NULL, v_options, NULL), JSON_EXTRACT(p_details, '$.rows'), p_margin, p_dry_run, p_outcome);
  SET p_outcome = IF(v_creation IS NULL, p_outcome, JSON_MERGE_PATCH(p_outcome, v_creation));
  IF NOT p_dry_run THEN
    UPDATE seq_definition SET importing = (importing OR v_stored IS NULL) AND {{ sql::flag("more", of="p_details") }} WHERE name_key = v_name_key;
  END IF;
END
