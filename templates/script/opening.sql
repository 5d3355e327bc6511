-- Stops before any change if this script does not suit the server or the database. Outside a
-- routine there is no SIGNAL, so the reason is raised as a bad value for sql_mode.
SET @seq_callers_mode = @@sql_mode, @seq_callers_wait = @@lock_wait_timeout, @seq_callers_selects = @@sql_big_selects;
SET sql_big_selects = 1, @seq_outgrown = FALSE;
SET @seq_locked = GET_LOCK({{ crate::schema::INSTALL_LOCK }}, 600);
SET @seq_installed = EXISTS (SELECT 1 FROM information_schema.TABLES
  WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'seq_migration' AND TABLE_COMMENT = 'seqdb');
SET @seq_statement = IF(EXISTS (SELECT 1 FROM information_schema.TABLES
  WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'seq_install' AND TABLE_COMMENT = 'seqdb'),
  'SET @seq_outgrown = (SELECT MAX(routines_version) FROM seq_install) > {{ version }}
    OR (SELECT MAX(version) FROM seq_migration) > {{ last_migration }}', 'DO 0');
PREPARE seq_statement FROM @seq_statement;
EXECUTE seq_statement;
DEALLOCATE PREPARE seq_statement;
SET @seq_refusal = CASE
  WHEN DATABASE() IS NULL THEN 'seqdb: no database is selected; name one'
  WHEN SUBSTRING_INDEX(VERSION(), '.', 1) * 100 + SUBSTRING_INDEX(SUBSTRING_INDEX(VERSION(), '.', 2), '.', -1)
    < IF(VERSION() LIKE '%MariaDB%', 1006, 800) THEN 'seqdb: this server is too old; use MySQL 8.0 or MariaDB 10.6 or later'
  WHEN @@global.read_only THEN 'seqdb: this server is read-only; connect to the primary'
  WHEN @@global.log_bin AND @@binlog_format = 'STATEMENT' THEN 'seqdb: statement logging is unsafe; set binlog_format to ROW'
  WHEN @seq_locked IS NOT TRUE THEN 'seqdb: another install is still running; try again'
  WHEN @seq_outgrown OR EXISTS (SELECT 1 FROM information_schema.TABLES
    WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'seq_ticket_{{ pool_size + 1 }}')
    THEN 'seqdb: this database has outgrown the script; run seqdb migrate or render a newer script with a larger --pool-size'
  WHEN NOT @seq_installed AND EXISTS (
    SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME IN ({{ names }})
    UNION ALL
    SELECT 1 FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE() AND ROUTINE_NAME IN ({{ names }}))
    THEN 'seqdb: a table or routine here has a name that seqdb needs; seqdb migrate --dry-run names it'
  END;
DO IF(@seq_refusal IS NULL, NULL, RELEASE_LOCK({{ crate::schema::INSTALL_LOCK }}));
SET sql_mode = IFNULL(@seq_refusal, '{{ crate::schema::SQL_MODE }}');
SET NAMES utf8mb4 COLLATE utf8mb4_bin;
SET lock_wait_timeout = 1;
