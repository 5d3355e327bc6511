-- MySQL can tell who has seqdb's objects open.
SELECT PROCESSLIST_ID AS id, CONCAT_WS('@', PROCESSLIST_USER, PROCESSLIST_HOST) AS account, IFNULL(TIMER_WAIT DIV 1e12, 0) AS seconds
FROM performance_schema.threads JOIN performance_schema.events_transactions_current USING (THREAD_ID)
JOIN performance_schema.metadata_locks ON OWNER_THREAD_ID = THREAD_ID
WHERE OBJECT_SCHEMA = DATABASE() AND LEFT(OBJECT_NAME, 4) = 'seq_' AND LOCK_STATUS = 'GRANTED'
  AND STATE = 'ACTIVE' AND PROCESSLIST_ID <> CONNECTION_ID() ORDER BY TIMER_WAIT DESC LIMIT 1
