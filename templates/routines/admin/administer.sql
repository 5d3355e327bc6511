{% import "parts/sql.sql" as sql %}
{% import "parts/session.sql" as session %}

{# Every change, from SQL or from the tool, comes through here. It happens as a whole or not at all:
   in the caller's transaction if there is one, or else in its own. p_outcome is JSON, with its
   integers as text. #}
CREATE PROCEDURE seq_administer(p_action {{ sql::text() }}, p_name {{ sql::text() }},
  p_key {{ sql::text() }}, p_options {{ sql::text() }}, p_number BIGINT, p_dry_run BOOLEAN,
  OUT p_outcome {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  DECLARE v_own_transaction BOOLEAN DEFAULT FALSE;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION
  BEGIN
    IF v_own_transaction THEN
      ROLLBACK AND NO CHAIN NO RELEASE;
    ELSE
      BEGIN
        -- A deadlock has already rolled back past the savepoint.
        DECLARE CONTINUE HANDLER FOR 1305 BEGIN END;
        ROLLBACK TO SAVEPOINT seq_administer;
      END;
    END IF;
    RESIGNAL;
  END;

  -- In autocommit, a savepoint is gone as soon as it is made.
  BEGIN
    DECLARE CONTINUE HANDLER FOR 1305 SET v_own_transaction = TRUE;
    SAVEPOINT seq_administer;
    ROLLBACK TO SAVEPOINT seq_administer;
  END;
  IF v_own_transaction THEN
    START TRANSACTION;
  END IF;

  IF NOT p_dry_run THEN
    {{ session::check() }}
    IF p_action IN ('alter', 'drop', 'setval', 'advance') THEN
      {{ sql::on_newest_rows() }}
      CALL seq_lock(p_name);
    END IF;
    IF p_action IN ('create', 'alter', 'declare', 'import', 'drop') THEN
      {{ sql::on_newest_rows() }}
      UPDATE seq_install SET changes = changes + 1 WHERE id = 1;
    END IF;
  END IF;

  IF p_action IN ('create', 'alter', 'declare') THEN
    {{ sql::on_newest_rows() }}
    CALL seq_define(p_action, p_name, p_key, p_options, p_dry_run, p_outcome);
  ELSEIF p_action IN ('setval', 'setval_for') THEN
    {{ sql::on_newest_rows() }}
    CALL seq_pass_value(p_name, p_action = 'setval_for', p_key, p_number, p_dry_run, p_outcome);
  ELSEIF p_action = 'advance' THEN
    {{ sql::on_newest_rows() }}
    CALL seq_pass_count(p_name, p_number, p_dry_run, p_outcome);
  ELSEIF p_action = 'import' THEN
    {{ sql::on_newest_rows() }}
    CALL seq_import(p_name, p_key, p_options, p_number, p_dry_run, p_outcome);
  ELSEIF p_action = 'drop' THEN
    {{ sql::on_newest_rows() }}
    CALL seq_remove(p_name, p_dry_run, p_outcome);
  ELSE
    CALL seq_fail('bad argument', p_name, 'got an action that this install does not know: run seqdb migrate');
  END IF;

  IF NOT p_dry_run AND {{ sql::option("change", of="p_outcome") }} IN ('created', 'altered') THEN
    {{ sql::on_newest_rows() }}
    CALL seq_make_gates({{ sql::name_key() }});
  END IF;
  SET p_outcome = JSON_SET(p_outcome, '$.name_key', HEX({{ sql::name_key() }}));
  IF v_own_transaction THEN
    COMMIT AND NO CHAIN NO RELEASE;
  END IF;
END
