-- This needs only PROCESS, but MySQL 9 fails it while any statement holds an emoji or raw bytes.
SELECT ID AS id, CONCAT_WS('@', USER, HOST) AS account, TIMESTAMPDIFF(SECOND, trx_started, NOW()) AS seconds
FROM information_schema.INNODB_TRX JOIN information_schema.PROCESSLIST ON ID = trx_mysql_thread_id
WHERE ID <> CONNECTION_ID() ORDER BY DB <=> DATABASE() DESC, trx_started LIMIT 1
