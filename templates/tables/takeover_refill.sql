INSERT IGNORE INTO seq_takeover (function_name, finished)
SELECT ROUTINE_NAME, TRUE FROM information_schema.ROUTINES
WHERE ROUTINE_SCHEMA = DATABASE() AND ROUTINE_COMMENT = 'calls seqdb';
