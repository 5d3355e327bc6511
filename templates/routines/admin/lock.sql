{% import "parts/sql.sql" as sql %}
{% import "parts/sequence.sql" as sequence %}

CREATE PROCEDURE seq_lock(p_name {{ sql::text() }}, p_own_transaction BOOLEAN, OUT p_id BIGINT)
{{ sql::administering() }}
BEGIN
  -- Takes the definition's exclusive lock, which waits for every transaction that has drawn from it.
  -- New callers queue behind that wait, so it is kept to a second. A session whose own timeout is
  -- that short, such as the tool's, gets one try and decides for itself whether to go on.
  DECLARE v_callers_timeout BIGINT DEFAULT @@innodb_lock_wait_timeout;
  DECLARE v_tries_left DECIMAL(3, 2) DEFAULT IF(v_callers_timeout > 1, 6, 1);
  DECLARE v_busy, v_blocker BIGINT;
  {{ sql::allow_empty_reads() }}
  REPEAT
    BEGIN
      DECLARE EXIT HANDLER FOR SQLEXCEPTION
      BEGIN
        GET DIAGNOSTICS CONDITION 1 v_busy = MYSQL_ERRNO;
        -- After a deadlock, or with innodb_rollback_on_timeout, the caller's transaction is gone.
        IF v_busy NOT IN (1205, 1213) OR NOT p_own_transaction AND (v_busy = 1213 OR @@global.innodb_rollback_on_timeout) THEN
          SET innodb_lock_wait_timeout = v_callers_timeout;
          RESIGNAL;
        END IF;
      END;
      SET v_busy = FALSE, innodb_lock_wait_timeout = 1;
      SELECT id INTO p_id FROM seq_definition WHERE name_key = {{ sql::name_key() }} LIMIT 1 FOR UPDATE;
    END;
    -- Where callers draw from two sequences in either order, most tries deadlock. That ends the try
    -- at once and stalls nobody, so it hardly counts.
    SET innodb_lock_wait_timeout = v_callers_timeout, v_tries_left = v_tries_left - IF(v_busy = 1213, 0.01, 1);
    IF v_busy AND v_tries_left <= 0 THEN
      BEGIN
        DECLARE CONTINUE HANDLER FOR SQLEXCEPTION BEGIN END;
        SELECT id INTO v_blocker FROM (
          {% include "blocker/oldest.sql" %}
        ) AS oldest LIMIT 1;
      END;
      CALL seq_fail('busy', p_name, CONCAT('is held by an open transaction',
        IFNULL(CONCAT(', likely on connection ', v_blocker), ''), ': let it end and try again'));
    ELSEIF v_busy THEN
      DO SLEEP(IF(v_busy = 1213, 0.01, 0.9));
      IF p_own_transaction THEN
        ROLLBACK AND NO CHAIN NO RELEASE;
        {{ sequence::begin() }}
      END IF;
    END IF;
  UNTIL NOT v_busy END REPEAT;
END
