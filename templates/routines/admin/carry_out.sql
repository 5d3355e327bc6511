{% import "parts/sql.sql" as sql %}

CREATE PROCEDURE seq_carry_out(p_action {{ sql::text() }}, p_name {{ sql::text() }},
  p_key {{ sql::text() }}, p_details {{ sql::text() }}, p_number BIGINT, p_dry_run BOOLEAN,
  p_own_transaction BOOLEAN, OUT p_outcome {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  DECLARE v_id BIGINT;
  -- The sequence's lock comes first. Should waiting for it deadlock with callers, the server then
  -- rolls back this transaction, which has done the least, and none of theirs.
  IF NOT p_dry_run AND p_action NOT IN ('create', 'setval_for') THEN
    CALL seq_lock(p_name, p_own_transaction, v_id);
  END IF;
  IF p_action IN ('alter', 'setval', 'advance', 'catch_up', 'drop') AND v_id IS NULL
    AND NOT (p_dry_run AND EXISTS (SELECT 1 FROM seq_definition WHERE name_key = {{ sql::name_key() }})) THEN
    CALL seq_fail('unknown', p_name, 'does not exist: check the name, or create it');
  ELSEIF NOT p_dry_run AND p_action IN ('create', 'alter', 'declare', 'import', 'drop') THEN
    UPDATE seq_install SET changes = changes + 1 WHERE id = 1;
    -- Someone else may just have made it.
    IF v_id IS NULL AND p_action <> 'create' THEN CALL seq_lock(p_name, FALSE, v_id); END IF;
  END IF;
  IF v_id IS NOT NULL AND NOT p_own_transaction THEN
    CALL seq_fence(v_id - 1, TRUE);
    CALL seq_fence(v_id + 1, TRUE);
  END IF;

  CASE
    WHEN p_action IN ('create', 'alter', 'declare') THEN CALL seq_define(p_action, p_name, p_details, p_dry_run, p_outcome);
    WHEN p_action IN ('setval', 'setval_for') THEN CALL seq_pass_value(p_name, p_action = 'setval_for', p_key, p_details, p_number, p_dry_run, p_outcome);
    WHEN p_action = 'advance' THEN CALL seq_pass_count(p_name, p_number, p_dry_run, p_outcome);
    WHEN p_action = 'catch_up' THEN CALL seq_pass_rows(p_name, NULL, p_details, NULL, p_dry_run, p_outcome);
    WHEN p_action = 'import' THEN CALL seq_import(p_name, p_details, p_number, p_dry_run, p_outcome);
    WHEN p_action = 'drop' THEN CALL seq_remove(p_name, p_dry_run, p_outcome);
    ELSE CALL seq_fail('bad argument', p_name, 'got an action that this install does not know: run seqdb migrate');
  END CASE;

  IF NOT p_dry_run AND p_action IN ('create', 'alter', 'declare', 'import') THEN
    CALL seq_make_gates({{ sql::name_key() }});
  END IF;
  IF v_id IS NOT NULL AND NOT p_own_transaction THEN
    CALL seq_fence(v_id - 1, FALSE);
    CALL seq_fence(v_id + 1, FALSE);
  END IF;
END
