{% import "parts/sql.sql" as sql %}
{% import "parts/definition.sql" as definition %}

{# Takes the definition's exclusive lock, which waits for every transaction that has drawn from it.
   New callers queue behind that wait, so it is kept short and tried again. #}
CREATE PROCEDURE seq_lock(p_name {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  DECLARE v_id, v_blocker BIGINT;
  DECLARE v_callers_timeout BIGINT DEFAULT @@innodb_lock_wait_timeout;
  DECLARE v_tries_left INT DEFAULT 6;
  DECLARE v_busy BOOLEAN;
  {{ sql::allow_empty_reads() }}

  REPEAT
    BEGIN
      DECLARE CONTINUE HANDLER FOR 1205 SET v_busy = TRUE;
      DECLARE EXIT HANDLER FOR SQLEXCEPTION
      BEGIN
        SET innodb_lock_wait_timeout = v_callers_timeout;
        RESIGNAL;
      END;
      SET v_busy = FALSE, v_tries_left = v_tries_left - 1, innodb_lock_wait_timeout = 1;
      SELECT id INTO v_id FROM seq_definition WHERE name_key = {{ sql::name_key() }} LIMIT 1 FOR UPDATE;
      SET innodb_lock_wait_timeout = v_callers_timeout;
    END;
    -- With innodb_rollback_on_timeout the transaction is gone, and a retry would run outside it.
    IF v_busy AND (v_tries_left = 0 OR @@global.innodb_rollback_on_timeout) THEN
      BEGIN
        -- No PROCESS privilege, or on MySQL 9 an emoji or raw bytes in anyone's statement.
        DECLARE CONTINUE HANDLER FOR 1227, 3854 BEGIN END;
        SELECT trx_mysql_thread_id INTO v_blocker FROM information_schema.INNODB_TRX
        WHERE trx_mysql_thread_id <> CONNECTION_ID() AND trx_rows_locked > 0 ORDER BY trx_started LIMIT 1;
      END;
      CALL seq_fail('busy', p_name, CONCAT('is held by an open transaction',
        IFNULL(CONCAT(', likely on connection ', v_blocker), ''), ': end it and try again'));
    ELSEIF v_busy THEN
      DO SLEEP(0.9);
    END IF;
  UNTIL NOT v_busy END REPEAT;

  {{ definition::must_exist() }}
END
