{% import "parts/sql.sql" as sql %}
{% import "parts/sequence.sql" as sequence %}
{% import "parts/session.sql" as session %}

CREATE PROCEDURE seq_administer(p_action {{ sql::text() }}, p_name {{ sql::text() }},
  p_key {{ sql::text() }}, p_details {{ sql::text() }}, p_number BIGINT, p_dry_run BOOLEAN,
  OUT p_outcome {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  -- Every change, from SQL or from the tool, comes through here. It happens as a whole or not at all:
  -- in the caller's transaction if there is one, or else in its own. p_details and p_outcome are JSON.
  DECLARE v_own_transaction BOOLEAN DEFAULT FALSE;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION
  BEGIN
    -- A deadlock has already rolled back past the savepoint.
    DECLARE CONTINUE HANDLER FOR 1305 BEGIN END;
    IF v_own_transaction THEN
      ROLLBACK AND NO CHAIN NO RELEASE;
    ELSE
      ROLLBACK TO SAVEPOINT seq_administer;
    END IF;
    RESIGNAL;
  END;

  -- In autocommit, a savepoint is gone as soon as it is made.
  BEGIN
    DECLARE CONTINUE HANDLER FOR 1305 SET v_own_transaction = TRUE;
    SAVEPOINT seq_administer;
    ROLLBACK TO SAVEPOINT seq_administer;
  END;
  IF NOT p_dry_run AND ({{ session::is_unsafe() }}) THEN
    CALL seq_fail('unsafe', p_name, NULL);
  ELSEIF v_own_transaction THEN
    {{ sequence::begin() }}
  END IF;
  {{ sql::on_newest_rows() }}
  CALL seq_carry_out(p_action, p_name, p_key, p_details, p_number, p_dry_run, v_own_transaction, p_outcome);
  SET p_outcome = JSON_SET(p_outcome, '$.name_key', HEX({{ sql::name_key() }}));
  IF v_own_transaction THEN COMMIT AND NO CHAIN NO RELEASE; END IF;
END
