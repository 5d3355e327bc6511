-- Installs seqdb in the current database. Made by `seqdb render`: do not edit.
-- Run it on one connection, and stop at the first error. It is safe to apply again.
--
-- It makes the tables
--   seq_migration, seq_install, seq_definition, seq_dropped, seq_counter, seq_mark,
--   seq_gate, seq_lane, seq_imported, seq_takeover, seq_saved_grant, seq_grant
--   and seq_ticket_0 to seq_ticket_8, with room for 8 standard and cached sequences,
-- the views seq_sequences, seq_counters, the functions
--   seq_nextval, seq_nextcode, seq_nextval_for, seq_nextcode_for, seq_reserve, seq_currval,
--   seq_nextval_on, seq_nextcode_on, seq_reserve_on, seq_peek, seq_format,
-- the procedures
--   seq_create, seq_alter, seq_drop, seq_setval, seq_setval_for, seq_setval_on,
--   seq_advance, seq_reset_for_tests, seq_inspect, seq_check_declaration,
-- and the routines behind those. Every name starts with seq_, and nothing else is touched.
--
-- It needs these rights on the database:
--   SELECT, INSERT, UPDATE, DELETE, CREATE, DROP,
--   CREATE VIEW, CREATE ROUTINE, ALTER ROUTINE, EXECUTE.
-- With the binary log on, it also needs SUPER or log_bin_trust_function_creators = 1. The functions
-- and the procedures that seqdb grant gives out run with the rights of the account that applies it,
-- and the other procedures with their caller's.
--
-- The script leaves its connection on utf8mb4, and puts back the other settings that it changes.
-- It and the routines use the variables named @seq_..., and the prepared statement seq_statement.
-- A connection that draws holds one user lock, named seq_lane_..., until it ends.

DELIMITER //

SET @seq_callers_mode = @@sql_mode, @seq_callers_wait = @@lock_wait_timeout, @seq_callers_selects = @@sql_big_selects,
  @seq_callers_row_wait = @@innodb_lock_wait_timeout //
SET sql_big_selects = 1, @seq_routines_version = 0, @seq_tables_version = 0 //
SET @seq_turn = CONCAT('seqdb_', LEFT(SHA2(IFNULL(DATABASE(), ''), 256), 32)) //
SET @seq_locked = IF(IS_USED_LOCK(@seq_turn) = CONNECTION_ID(), TRUE, GET_LOCK(@seq_turn, 600)) //
SET @seq_statement = IF(EXISTS (SELECT 1 FROM information_schema.TABLES
  WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'seq_install' AND TABLE_COMMENT = 'seqdb'),
  'SET @seq_routines_version = (SELECT IFNULL(MAX(routines_version), 0) FROM seq_install)', 'DO 0') //
PREPARE seq_statement FROM @seq_statement //
EXECUTE seq_statement //
SET @seq_statement = IF(EXISTS (SELECT 1 FROM information_schema.TABLES
  WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'seq_migration' AND TABLE_COMMENT = 'seqdb'),
  'SET @seq_tables_version = (SELECT IFNULL(MAX(version), 0) FROM seq_migration)', 'DO 0') //
PREPARE seq_statement FROM @seq_statement //
EXECUTE seq_statement //
DEALLOCATE PREPARE seq_statement //

-- Stops before any change if this script does not suit the server or the database. Outside a
-- routine there is no SIGNAL, so the reason is raised as a bad value for sql_mode.
SET @seq_refusal = CASE
  WHEN DATABASE() IS NULL THEN 'seqdb: no database is selected; name one'
  WHEN LOWER(@@version) LIKE '%tidb%' OR LOWER(@@version) LIKE '%vitess%'
    THEN 'seqdb: TiDB and Vitess cannot create stored functions; use MySQL or MariaDB'
  WHEN SUBSTRING_INDEX(VERSION(), '.', 1) * 100 + SUBSTRING_INDEX(SUBSTRING_INDEX(VERSION(), '.', 2), '.', -1)
    < IF(VERSION() LIKE '%MariaDB%', 1006, 800) THEN 'seqdb: this server is too old; use MySQL 8.0 or MariaDB 10.6 or later'
  WHEN VERSION() LIKE '%MariaDB%' /*M! AND FALSE */
    THEN 'seqdb: this client strips the comments that MariaDB needs; use the mariadb client or mysql --comments'
  /*M! WHEN EXISTS (SELECT 1 FROM information_schema.SESSION_VARIABLES WHERE VARIABLE_NAME = 'INNODB_SNAPSHOT_ISOLATION') */
    /*M! <> (FALSE */ /*M!101108 OR TRUE */ /*M! ) THEN 'seqdb: no script suits this patch release of MariaDB; run seqdb migrate' */
  WHEN CONCAT(@@global.read_only) NOT IN ('0', 'OFF') OR @@global.innodb_read_only
    THEN 'seqdb: this server is read-only; connect to the primary'
  WHEN @@global.log_bin AND @@binlog_format = 'STATEMENT' THEN 'seqdb: statement logging is unsafe; set binlog_format to ROW'
  WHEN @seq_locked IS NOT TRUE THEN 'seqdb: another install is still running; try again'
  WHEN @seq_routines_version > 2 OR @seq_tables_version > 2
    THEN 'seqdb: this database has outgrown the script; use the newer seqdb that upgraded it'
  WHEN EXISTS (SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'seq_ticket_9')
    THEN 'seqdb: this database has outgrown the script; run seqdb migrate or render a script with a larger --pool-size'
  WHEN EXISTS (SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_COMMENT LIKE 'seqdb%'
    AND LEFT(TABLE_NAME, 8) = 'seq_own_' AND TABLE_NAME NOT IN (''))
    THEN 'seqdb: this database has own functions that the script lacks; run seqdb migrate or render with --config'
  WHEN @seq_routines_version BETWEEN 1 AND 1
    THEN 'seqdb: an older seqdb is installed here; run seqdb migrate or the script of seqdb render --from VERSION'
  WHEN @seq_tables_version > 0 AND (SELECT COUNT(*) FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE()
    AND TABLE_NAME IN ('seq_definition', 'seq_dropped', 'seq_counter', 'seq_mark')) < 4
    THEN 'seqdb: one of its tables is missing and a new one could repeat values; seqdb migrate --dry-run says what is lost'
  WHEN EXISTS (SELECT 1 FROM (
      SELECT CONVERT(TABLE_NAME USING utf8mb4) COLLATE utf8mb4_bin AS name FROM information_schema.TABLES
      WHERE TABLE_SCHEMA = DATABASE() AND TABLE_COMMENT NOT LIKE 'seqdb%' AND (TABLE_TYPE <> 'VIEW' OR @seq_tables_version = 0
        AND NOT EXISTS (SELECT 1 FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE() AND ROUTINE_COMMENT LIKE 'seqdb %'))
      UNION ALL SELECT LOWER(CONVERT(ROUTINE_NAME USING utf8mb4)) COLLATE utf8mb4_bin FROM information_schema.ROUTINES
      WHERE ROUTINE_SCHEMA = DATABASE() AND ROUTINE_COMMENT NOT LIKE 'seqdb %'
    ) AS unstamped WHERE name IN (
      'seq_migration', 'seq_install', 'seq_definition', 'seq_dropped', 'seq_counter', 'seq_mark', 'seq_gate', 'seq_lane', 'seq_imported', 'seq_takeover',
      'seq_saved_grant', 'seq_grant', 'seq_ticket_0', 'seq_ticket_1', 'seq_ticket_2', 'seq_ticket_3', 'seq_ticket_4', 'seq_ticket_5', 'seq_ticket_6', 'seq_ticket_7',
      'seq_ticket_8', 'seq_sequences', 'seq_counters', 'seq_recall', 'seq_recall_standby', 'seq_draw_code', 'seq_draw_code_standby', 'seq_draw', 'seq_draw_standby', 'seq_draw_range',
      'seq_draw_range_standby', 'seq_draw_keyed', 'seq_draw_keyed_standby', 'seq_draw_dated', 'seq_draw_dated_standby', 'seq_draw_own', 'seq_draw_own_standby', 'seq_spell', 'seq_spell_standby', 'seq_preview',
      'seq_preview_standby', 'seq_fail', 'seq_fill_format', 'seq_make_gates', 'seq_run', 'seq_lock', 'seq_fence', 'seq_check_sole_writer', 'seq_check_bounds', 'seq_check_options',
      'seq_compile_format', 'seq_mask_format', 'seq_match_masks', 'seq_check_codes', 'seq_resolve', 'seq_find_slot', 'seq_read_definition', 'seq_open_counter', 'seq_open_periods', 'seq_read_position',
      'seq_write_position', 'seq_erase_position', 'seq_redefine', 'seq_define', 'seq_remove', 'seq_pass_value', 'seq_pass_count', 'seq_pass_rows', 'seq_import', 'seq_carry_out',
      'seq_administer', 'seq_nextval', 'seq_nextcode', 'seq_nextval_for', 'seq_nextcode_for', 'seq_reserve', 'seq_currval', 'seq_nextval_on', 'seq_nextcode_on', 'seq_reserve_on',
      'seq_peek', 'seq_format', 'seq_create', 'seq_alter', 'seq_drop', 'seq_setval', 'seq_setval_for', 'seq_setval_on', 'seq_advance', 'seq_reset_for_tests',
      'seq_inspect', 'seq_check_declaration'))
    THEN 'seqdb: something here has a name that seqdb needs but not its stamp; seqdb migrate --dry-run says what to do'
  WHEN EXISTS (SELECT 1 FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE()
    AND ROUTINE_NAME IN ('seq_recall', 'seq_draw_code', 'seq_draw', 'seq_draw_range', 'seq_draw_keyed', 'seq_draw_dated', 'seq_draw_own', 'seq_spell', 'seq_preview')
    AND RIGHT(ROUTINE_COMMENT, 12) NOT IN ('b51f3bc7d080', 'b81877c1ce8e', '43fa94fd5b8f', 'd8a1ade761a8', '705eb3ecaa3b', 'fa577fb22d45', '44d25ba873a8', '563a921eeb80', '5108e30d30c0'))
    THEN 'seqdb: another script or pool size is installed here; run seqdb migrate or the script of seqdb render --from current'
  END //
DO IF(@seq_refusal IS NULL, NULL, RELEASE_LOCK(@seq_turn)) //
SET sql_mode = IFNULL(@seq_refusal, 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION') //
SET NAMES utf8mb4 COLLATE utf8mb4_bin //
SET lock_wait_timeout = 1, innodb_lock_wait_timeout = 1 //

-- The migrations that have been applied, as refinery records them.
CREATE TABLE IF NOT EXISTS seq_migration (
  version INT NOT NULL PRIMARY KEY,
  name VARCHAR(255),
  applied_on VARCHAR(255),
  checksum VARCHAR(255)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb' //

-- One row. Creating, altering and dropping a sequence update it, and so take turns.
CREATE TABLE IF NOT EXISTS seq_install (
  id TINYINT NOT NULL PRIMARY KEY,
  routines_version INT NOT NULL DEFAULT 0,    -- raised before routines are replaced
  views_checksum VARCHAR(64) NOT NULL DEFAULT '',
  pool_size SMALLINT NOT NULL DEFAULT 0,      -- raised once the routines reach the new tables
  changes BIGINT NOT NULL DEFAULT 0,
  tables_version INT NOT NULL DEFAULT 0       -- raised once an upgrade has finished
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb' //
INSERT INTO seq_install (id) VALUES (1) ON DUPLICATE KEY UPDATE id = id //

-- One row for each sequence.
CREATE TABLE IF NOT EXISTS seq_definition (
  name_key VARBINARY(256) NOT NULL PRIMARY KEY,   -- the name with its case folded
  name VARCHAR(64) NOT NULL,
  id BIGINT NOT NULL,                 -- random, so a re-created name is another sequence
  options TEXT NOT NULL,              -- JSON, as given; the columns below are what it means
  kind VARCHAR(8) NOT NULL,
  start_value BIGINT NOT NULL,
  min_value BIGINT NOT NULL,
  max_value BIGINT NOT NULL,
  step BIGINT NOT NULL,
  cycles BOOLEAN NOT NULL,
  cache_size INT NOT NULL,
  format TEXT,
  code_pattern TEXT,                  -- the format, compiled for DATE_FORMAT
  past_patterns MEDIUMTEXT,           -- earlier code_patterns, whose codes a new one must not spell
  number_width TINYINT NOT NULL,
  reset_period VARCHAR(7),
  time_zone VARCHAR(64) NOT NULL,
  slot SMALLINT,                      -- which ticket table: 0 if sparse, NULL if gapless
  base_ticket BIGINT NOT NULL DEFAULT 0,
  base_value DECIMAL(20) NOT NULL,    -- what base_ticket stands for, were there no end
  base_issued BOOLEAN NOT NULL DEFAULT FALSE,   -- the value before base_value counts as issued
  epoch BIGINT NOT NULL DEFAULT 0,    -- random; renewing it revokes every cached block
  floor_value BIGINT,                 -- cached blocks may give only values past this one
  fiscal_start CHAR(5),               -- MM-DD, the day on which a year begins
  since DATE,                         -- with a reset, the first date that may be drawn for
  exact_keys BOOLEAN NOT NULL DEFAULT TRUE,
  importing BOOLEAN NOT NULL DEFAULT FALSE,     -- refuses draws until an import has set the last key
  KEY by_slot (slot)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb' //

-- Names that a file or an import must not start afresh.
CREATE TABLE IF NOT EXISTS seq_dropped (
  name_key VARBINARY(256) NOT NULL PRIMARY KEY
) ENGINE = InnoDB COMMENT = 'seqdb' //

-- Gapless positions. The empty key is the sequence's own counter.
CREATE TABLE IF NOT EXISTS seq_counter (
  sequence_id BIGINT NOT NULL,
  period VARBINARY(10) NOT NULL,
  counter_key VARBINARY(512) NOT NULL,
  counter_value DECIMAL(19) NOT NULL,   -- the last value issued, or else the first to issue
  issued BOOLEAN NOT NULL,
  PRIMARY KEY (sequence_id, period, counter_key)
) ENGINE = InnoDB COMMENT = 'seqdb' //

-- One row for each counter that was ever opened, so that a deleted one is not taken for a new one.
CREATE TABLE IF NOT EXISTS seq_mark (
  sequence_id BIGINT NOT NULL,
  period VARBINARY(10) NOT NULL,
  counter_key VARBINARY(512) NOT NULL,
  was_set BOOLEAN NOT NULL DEFAULT TRUE,    -- false if only draws have moved it
  PRIMARY KEY (sequence_id, period, counter_key)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb' //

-- Rows that exist only to be locked. Callers that open the same counter queue at its gate, and the
-- gates of sequence 0 stand for names.
CREATE TABLE IF NOT EXISTS seq_gate (
  sequence_id BIGINT NOT NULL,
  gate INT UNSIGNED NOT NULL,         -- a hash
  PRIMARY KEY (sequence_id, gate)
) ENGINE = InnoDB COMMENT = 'seqdb' //
INSERT IGNORE INTO seq_gate
WITH RECURSIVE gates (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM gates WHERE n < 255) SELECT 0, n << 24 FROM gates //

-- What a lane has noted of a ticket table or a sequence. A lane has one connection at a time.
CREATE TABLE IF NOT EXISTS seq_lane (
  lane INT NOT NULL,
  subject BIGINT NOT NULL,            -- the slot of a table in the pool, or the id of a sequence
  kept BIGINT,                        -- the ticket that the last sweep kept
  kept_before BIGINT,
  block VARBINARY(64),                -- stands for the cached block that the connection holds
  block_end BIGINT,                   -- no value of that block is past this one
  PRIMARY KEY (lane, subject)
) ENGINE = InnoDB COMMENT = 'seqdb' //

-- Each lane starts with one row, so that a lock on a missing row's gap reaches no other lane.
INSERT IGNORE INTO seq_lane (lane, subject)
WITH RECURSIVE digits (digit) AS (SELECT 0 UNION ALL SELECT digit + 1 FROM digits WHERE digit < 63)
SELECT high.digit * 64 + low.digit, 0 FROM digits AS high CROSS JOIN digits AS low
WHERE NOT EXISTS (SELECT 1 FROM seq_lane WHERE lane = high.digit * 64 + low.digit AND subject = 0) //

-- What each import last read, so that the next one can tell what has moved.
CREATE TABLE IF NOT EXISTS seq_imported (
  name_key VARBINARY(256) NOT NULL,
  counter_key VARBINARY(512) NOT NULL,
  first_value_read DECIMAL(20) NOT NULL,
  margin BIGINT NOT NULL,
  PRIMARY KEY (name_key, counter_key)
) ENGINE = InnoDB COMMENT = 'seqdb' //

-- Users' functions that seqdb has begun to replace.
CREATE TABLE IF NOT EXISTS seq_takeover (
  function_name VARCHAR(64) NOT NULL PRIMARY KEY,
  finished BOOLEAN NOT NULL,          -- the old table has been read for the last time
  old_query MEDIUMTEXT,               -- with the next two, what it takes to run the takeover again, if known
  old_skip BIGINT,
  return_type TEXT
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb' //

-- DROP takes a routine's grants with it. They wait here until the routine is back.
CREATE TABLE IF NOT EXISTS seq_saved_grant (
  routine_name VARCHAR(64) NOT NULL,
  user_name VARCHAR(128) NOT NULL,
  host_name VARCHAR(255) NOT NULL,
  privileges VARCHAR(64) NOT NULL,
  PRIMARY KEY (routine_name, user_name, host_name)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb' //

-- What seqdb has granted, so that those accounts also get what is made later. The server's own
-- list counts for more, but few accounts may read that.
CREATE TABLE IF NOT EXISTS seq_grant (
  account VARCHAR(400) NOT NULL,
  kind VARCHAR(9) NOT NULL,
  object_name VARCHAR(64) NOT NULL,
  PRIMARY KEY (account, kind, object_name)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb' //
INSERT IGNORE INTO seq_migration VALUES (1, 'tables', DATE_FORMAT(UTC_TIMESTAMP(), '%Y-%m-%dT%H:%i:%sZ'), '10995418530887042654') //
INSERT IGNORE INTO seq_migration VALUES (2, 'documents', DATE_FORMAT(UTC_TIMESTAMP(), '%Y-%m-%dT%H:%i:%sZ'), '14601841843596706979') //
UPDATE seq_install SET tables_version = 2 WHERE id = 1 AND pool_size = 0 //

CREATE TABLE IF NOT EXISTS seq_ticket_0 (
  lane INT NOT NULL,
  ticket BIGINT NOT NULL AUTO_INCREMENT,
  unindexed BOOLEAN,              -- always NULL: naming it keeps a sweep from scanning an index
  PRIMARY KEY (lane, ticket),
  UNIQUE KEY by_ticket (ticket)   -- unique, so that a cluster refuses one ticket from two nodes
) ENGINE = InnoDB STATS_AUTO_RECALC = 0 COMMENT = 'seqdb' //
CREATE TABLE IF NOT EXISTS seq_ticket_1 LIKE seq_ticket_0 //
CREATE TABLE IF NOT EXISTS seq_ticket_2 LIKE seq_ticket_0 //
CREATE TABLE IF NOT EXISTS seq_ticket_3 LIKE seq_ticket_0 //
CREATE TABLE IF NOT EXISTS seq_ticket_4 LIKE seq_ticket_0 //
CREATE TABLE IF NOT EXISTS seq_ticket_5 LIKE seq_ticket_0 //
CREATE TABLE IF NOT EXISTS seq_ticket_6 LIKE seq_ticket_0 //
CREATE TABLE IF NOT EXISTS seq_ticket_7 LIKE seq_ticket_0 //
CREATE TABLE IF NOT EXISTS seq_ticket_8 LIKE seq_ticket_0 //
UPDATE seq_install SET routines_version = 2 WHERE id = 1 //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_recall(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS BIGINT NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum b51f3bc7d080'
BEGIN
  DECLARE v_name_key VARBINARY(1024) DEFAULT LEFT(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY), 1024);
  DECLARE v_tag BIGINT DEFAULT CRC32(CONCAT(DATABASE(), v_name_key)) << 28 | CRC32(REVERSE(v_name_key)) >> 4;
  DECLARE v_id, v_slot BIGINT;
  DECLARE v_record LONGBLOB DEFAULT IF(v_tag <=> CAST(@seq_tag AS SIGNED), @seq_last,
    SUBSTRING_INDEX(SUBSTRING_INDEX(IFNULL(@seq_earlier, ''), CONCAT('#', v_tag, ' '), -1), '#', 1));
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  IF NOT v_tag <=> CAST(@seq_tag AS SIGNED) THEN
    SELECT id INTO v_id FROM seq_definition WHERE name_key = v_name_key LIMIT 1;
    IF v_id IS NULL THEN
      /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT IF(COUNT(*), v_name_key, NULL) INTO v_name_key
        FROM seq_gate WHERE sequence_id = 0 AND gate = CRC32(v_name_key) LIMIT 1 LOCK IN SHARE MODE;
    END IF;
    SET v_id = NULL;
  END IF;
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT id, slot INTO v_id, v_slot FROM seq_definition WHERE name_key = v_name_key /*M! AND v_name_key IS NOT NULL */ LIMIT 1 LOCK IN SHARE MODE;
  IF v_id IS NULL THEN CALL seq_fail('unknown', p_name, 'does not exist: check the name, or create it'); END IF;
  IF v_slot < 0 THEN
    SET v_record = CONCAT_WS('', @seq_own_0, @seq_own_1, @seq_own_2, @seq_own_3, @seq_own_4, @seq_own_5, @seq_own_6, @seq_own_7, @seq_own_8, @seq_own_9, @seq_own_10, @seq_own_11, @seq_own_12, @seq_own_13, @seq_own_14, @seq_own_15);
  ELSEIF LOCATE(v_id, v_record) THEN
    RETURN CAST(SUBSTRING_INDEX(v_record, ' ', -1) AS SIGNED);
  ELSE
    -- A connection that has stayed open since release 0.1.0 has its values in that release's pages.
    SET v_record = CONCAT_WS('', @seq_memory,
      @seq_page_0, @seq_page_1, @seq_page_2, @seq_page_3, @seq_page_4, @seq_page_5, @seq_page_6, @seq_page_7, @seq_page_8, @seq_page_9, @seq_page_10,
      @seq_page_11, @seq_page_12, @seq_page_13, @seq_page_14, @seq_page_15, @seq_page_16, @seq_page_17, @seq_page_18, @seq_page_19, @seq_page_20, @seq_page_21,
      @seq_page_22, @seq_page_23, @seq_page_24, @seq_page_25, @seq_page_26, @seq_page_27, @seq_page_28, @seq_page_29, @seq_page_30, @seq_page_31, @seq_page_32,
      @seq_page_33, @seq_page_34, @seq_page_35, @seq_page_36, @seq_page_37, @seq_page_38, @seq_page_39, @seq_page_40, @seq_page_41, @seq_page_42, @seq_page_43,
      @seq_page_44, @seq_page_45, @seq_page_46, @seq_page_47, @seq_page_48, @seq_page_49, @seq_page_50, @seq_page_51, @seq_page_52, @seq_page_53, @seq_page_54,
      @seq_page_55, @seq_page_56, @seq_page_57, @seq_page_58, @seq_page_59, @seq_page_60, @seq_page_61, @seq_page_62, @seq_page_63);
  END IF;
  SET v_record = TRIM(SUBSTRING(v_record, NULLIF(LOCATE(v_id ^ CRC32(DATABASE()), v_record), 0) + 19, 20));
  IF v_record <> '' THEN RETURN v_record; END IF;
  CALL seq_fail('no value yet', p_name, 'has no value on this connection yet: draw one first');
END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_recall_standby(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS BIGINT NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum c3c7941b1170' RETURN NULL //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_draw_code(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum b81877c1ce8e'
BEGIN
  DECLARE v_name_key VARBINARY(1024) DEFAULT LEFT(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY), 1024);
  DECLARE v_tag BIGINT DEFAULT CRC32(CONCAT(DATABASE(), v_name_key)) << 28 | CRC32(REVERSE(v_name_key)) >> 4;
  DECLARE v_id BIGINT;
  DECLARE v_problem VARBINARY(128);
  DECLARE v_pattern, v_shown_key TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE v_width INT;
  DECLARE v_fiscal_start CHAR(5) CHARACTER SET ascii;
  DECLARE v_date DATE;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  IF NOT v_tag <=> CAST(@seq_tag AS SIGNED) THEN
    SELECT id INTO v_id FROM seq_definition WHERE name_key = v_name_key LIMIT 1;
    IF v_id IS NULL THEN
      /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT IF(COUNT(*), v_name_key, NULL) INTO v_name_key
        FROM seq_gate WHERE sequence_id = 0 AND gate = CRC32(v_name_key) LIMIT 1 LOCK IN SHARE MODE;
    END IF;
    SET v_id = NULL;
  END IF;
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT id, code_pattern, number_width, fiscal_start, LEFT(IF(exact_keys, '', TRIM('')), 128),
    IFNULL(NULL, DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)))
    INTO v_id, v_pattern, v_width, v_fiscal_start, v_shown_key, v_date FROM seq_definition WHERE name_key = v_name_key /*M! AND v_name_key IS NOT NULL */ LIMIT 1 LOCK IN SHARE MODE;
  IF v_date IS NULL THEN
    CALL seq_fail(IF(v_id IS NULL, 'unknown', 'unsafe'), p_name,
      IF(v_id IS NULL, 'does not exist: check the name, or create it', 'has a time_zone that this server does not know: load its time zone tables'));
  END IF;
  SET v_problem = CASE
    WHEN v_pattern IS NULL THEN 'resets without a format, so its codes would repeat: alter it to add one'
    WHEN LENGTH(v_shown_key) = 0 AND LOCATE(CHAR(2 USING utf8mb4), v_pattern)
    THEN 'has {key} in its format: call seq_nextcode_for with a key' END;
  IF v_problem IS NOT NULL THEN CALL seq_fail('bad argument', p_name, v_problem); END IF;
  RETURN seq_fill_format(v_pattern, v_width, v_fiscal_start, v_shown_key, v_date, seq_nextval(p_name));
END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_draw_code_standby(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum e5479d29cd46' RETURN NULL //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_draw(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS BIGINT NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum 43fa94fd5b8f'
BEGIN
  DECLARE v_name_key VARBINARY(1024) DEFAULT LEFT(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY), 1024);
  DECLARE v_tag BIGINT DEFAULT CRC32(CONCAT(DATABASE(), v_name_key)) << 28 | CRC32(REVERSE(v_name_key)) >> 4;
  DECLARE v_id, v_slot, v_cycles, v_cache_size, v_epoch, v_floor, v_base_ticket, v_ticket, v_kept, v_lane BIGINT;
  DECLARE v_origin, v_end, v_step, v_base, v_value DECIMAL(60);
  DECLARE v_last, v_block VARBINARY(128);
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  IF NOT v_tag <=> CAST(@seq_tag AS SIGNED) THEN
    -- Another sequence was drawn from last. Put its record away, and bring out this one's.
    BEGIN
      DECLARE v_record VARBINARY(128) DEFAULT SUBSTRING_INDEX(SUBSTRING_INDEX(IFNULL(@seq_earlier, ''), CONCAT('#', v_tag, ' '), -1), '#', 1);
      IF v_record = '' THEN
        -- Locking a missing name would hold up seq_create. A name newer than the caller's snapshot has a gate.
        SELECT id INTO v_id FROM seq_definition WHERE name_key = v_name_key LIMIT 1;
        IF v_id IS NULL THEN
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT IF(COUNT(*), v_name_key, NULL) INTO v_name_key
            FROM seq_gate WHERE sequence_id = 0 AND gate = CRC32(v_name_key) LIMIT 1 LOCK IN SHARE MODE;
        END IF;
      END IF;
      SET @seq_earlier = CONCAT_WS('', CONCAT('#', @seq_tag, ' ', @seq_last), REPLACE(@seq_earlier, CONCAT('#', v_tag, ' ', v_record), '')),
        @seq_last = NULLIF(v_record, ''), @seq_tag = IF(v_name_key IS NULL, NULL, v_tag);
    END;
  END IF;

  -- The shared lock sees the newest definition, and holds off a change until this caller commits.
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT IF(importing, NULL, id), slot, IF(step > 0, min_value, max_value), IF(step > 0, max_value, min_value), step, cycles, base_value, cache_size, epoch, floor_value, base_ticket,
    @seq_lane, IF(cache_size > 1 AND slot >= 0, @seq_last, NULL)
    INTO v_id, v_slot, v_origin, v_end, v_step, v_cycles, v_base, v_cache_size, v_epoch, v_floor, v_base_ticket, v_lane, v_last
    FROM seq_definition WHERE name_key = v_name_key /*M! AND v_name_key IS NOT NULL */ LIMIT 1 LOCK IN SHARE MODE;

  -- Cached: go on in this connection's block, unless a change has renewed the epoch.
  IF LOCATE(v_epoch, v_last) AND v_lane IS NOT NULL THEN
    SET v_value = CAST(SUBSTRING_INDEX(v_last, ' ', -1) AS SIGNED) + v_step;
    IF (v_floor - v_value) * v_step >= 0 THEN
      -- Of the block, setval spends only the part up to the floor.
      SET v_value = v_floor - (v_floor - v_value) MOD v_step + v_step;
    END IF;
    -- If the block's ticket was rolled back, so was the note. A promoted replica would give that block out again.
    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT block INTO v_block FROM seq_lane
      WHERE lane = v_lane AND subject = v_id AND LOCATE(block, v_last) AND (block_end - v_value) * v_step >= 0 LIMIT 1;
  END IF;

  IF v_block IS NULL THEN
    IF v_step IS NULL OR v_id IS NULL OR v_slot < 0 OR @@insert_id <> 0 OR CONCAT(@@global.read_only) NOT IN ('0', 'OFF') OR @@global.innodb_read_only
        OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
      CALL seq_fail(IF(v_step IS NULL, 'unknown', IF(v_slot < 0, 'bad argument', 'unsafe')), p_name, CASE
        WHEN v_step IS NULL THEN 'does not exist: check the name, or create it'
        WHEN v_slot < 0 THEN CONCAT('has a function of its own: call seq_next_', v_name_key)
        WHEN v_id IS NULL THEN 'is half imported: run the same seqdb import again' END);
    END IF;

    IF v_slot IS NOT NULL THEN
      IF v_lane IS NULL THEN
        -- A user lock keeps a lane for this connection. Primaries share out the lanes as they do the tickets.
        SET v_lane = CONNECTION_ID() MOD 64 * @@global.auto_increment_increment + @@global.auto_increment_offset;
        WHILE GET_LOCK(CONCAT('seq_lane_', v_lane), 0) = 0 DO
          SET v_lane = v_lane + @@global.auto_increment_increment;
        END WHILE;
        SET @seq_lane = v_lane;
      END IF;
      -- AUTO_INCREMENT lives outside transactions: nobody waits, and a rollback gives no ticket back.
      -- The row is what carries the counter to replicas, dumps and the binary log.
      CASE
        WHEN v_slot = 1 THEN INSERT INTO seq_ticket_1 (lane) VALUES (v_lane);
        WHEN v_slot = 2 THEN INSERT INTO seq_ticket_2 (lane) VALUES (v_lane);
        WHEN v_slot = 3 THEN INSERT INTO seq_ticket_3 (lane) VALUES (v_lane);
        WHEN v_slot = 4 THEN INSERT INTO seq_ticket_4 (lane) VALUES (v_lane);
        WHEN v_slot = 5 THEN INSERT INTO seq_ticket_5 (lane) VALUES (v_lane);
        WHEN v_slot = 6 THEN INSERT INTO seq_ticket_6 (lane) VALUES (v_lane);
        WHEN v_slot = 7 THEN INSERT INTO seq_ticket_7 (lane) VALUES (v_lane);
        WHEN v_slot = 8 THEN INSERT INTO seq_ticket_8 (lane) VALUES (v_lane);
        WHEN v_slot = 0 THEN INSERT INTO seq_ticket_0 (lane) VALUES (v_lane);
      END CASE;
      -- The value follows from the ticket alone, so nothing else is written and nothing can race.
      -- A table that was emptied gives tickets of another era, which stand for no value.
      SET v_ticket = LAST_INSERT_ID(), v_value = IF((v_ticket BETWEEN v_base_ticket AND v_base_ticket | 281474976710655),
        v_base + (v_ticket - v_base_ticket) * v_step * v_cache_size, NULL);
      IF v_cycles AND (v_value - v_end) * v_step > 0 THEN
        SET v_value = v_origin + ((v_value - v_end - SIGN((v_step * v_cache_size))) - (v_value - v_end - SIGN((v_step * v_cache_size))) MOD (v_step * v_cache_size))
          MOD (v_end - v_origin - (v_end - v_origin) MOD (v_step * v_cache_size) + (v_step * v_cache_size));
      END IF;

      IF v_cache_size > 1 THEN
        -- The block is noted in the ticket's transaction, in words that no other block on any server has.
        BEGIN
          DECLARE v_block_end DECIMAL(60) DEFAULT v_value + (v_cache_size - 1) * v_step;
          SET v_block = CONCAT(v_epoch, UUID()), v_block_end = IF((v_block_end - v_end) * v_step > 0, v_end, v_block_end);
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ INSERT INTO seq_lane (lane, subject, block, block_end) VALUES (v_lane, v_id, v_block, v_block_end)
            ON DUPLICATE KEY UPDATE block = v_block, block_end = v_block_end;
        END;
      END IF;
      IF (CRC32(v_ticket) MOD 64 = 0) THEN
        -- The note of where a sweep ends commits or rolls back with the sweep.
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ INSERT INTO seq_lane (lane, subject, kept) VALUES (v_lane, v_slot, v_ticket)
          ON DUPLICATE KEY UPDATE kept_before = kept, kept = v_ticket;
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT kept_before INTO v_kept FROM seq_lane
          WHERE lane = v_lane AND subject = v_slot AND kept_before < kept LIMIT 1 LOCK IN SHARE MODE;
        -- The caller may have released its user locks, or the cluster may have changed.
        SET @seq_lane = IF(IS_USED_LOCK(CONCAT('seq_lane_', v_lane)) = CONNECTION_ID()
          AND v_lane MOD @@global.auto_increment_increment = @@global.auto_increment_offset MOD @@global.auto_increment_increment, v_lane, NULL);
        IF v_kept IS NOT NULL THEN
          -- Delete old tickets. Both ends of the range exist and are ours, so no lock reaches another lane.
          CASE
            WHEN v_slot = 1 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF, sql_safe_updates = OFF FOR */ DELETE seq_ticket_1 FROM seq_ticket_1 FORCE INDEX (PRIMARY) WHERE lane = v_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
            WHEN v_slot = 2 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF, sql_safe_updates = OFF FOR */ DELETE seq_ticket_2 FROM seq_ticket_2 FORCE INDEX (PRIMARY) WHERE lane = v_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
            WHEN v_slot = 3 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF, sql_safe_updates = OFF FOR */ DELETE seq_ticket_3 FROM seq_ticket_3 FORCE INDEX (PRIMARY) WHERE lane = v_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
            WHEN v_slot = 4 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF, sql_safe_updates = OFF FOR */ DELETE seq_ticket_4 FROM seq_ticket_4 FORCE INDEX (PRIMARY) WHERE lane = v_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
            WHEN v_slot = 5 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF, sql_safe_updates = OFF FOR */ DELETE seq_ticket_5 FROM seq_ticket_5 FORCE INDEX (PRIMARY) WHERE lane = v_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
            WHEN v_slot = 6 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF, sql_safe_updates = OFF FOR */ DELETE seq_ticket_6 FROM seq_ticket_6 FORCE INDEX (PRIMARY) WHERE lane = v_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
            WHEN v_slot = 7 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF, sql_safe_updates = OFF FOR */ DELETE seq_ticket_7 FROM seq_ticket_7 FORCE INDEX (PRIMARY) WHERE lane = v_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
            WHEN v_slot = 8 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF, sql_safe_updates = OFF FOR */ DELETE seq_ticket_8 FROM seq_ticket_8 FORCE INDEX (PRIMARY) WHERE lane = v_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
            WHEN v_slot = 0 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF, sql_safe_updates = OFF FOR */ DELETE seq_ticket_0 FROM seq_ticket_0 FORCE INDEX (PRIMARY) WHERE lane = v_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
          END CASE;
        END IF;
      END IF;
    ELSE
      -- Gapless: the counter is a row, which changes in the caller's transaction.
      BEGIN
        DECLARE v_period VARBINARY(10);
        DECLARE v_seen BOOLEAN;
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT CASE WHEN reset_period IS NULL THEN ''
          WHEN fiscal_start IS NOT NULL THEN CONCAT('FY', (CAST(YEAR(DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone))) AS SIGNED) - (DATE_FORMAT(DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)), '%m-%d') < IFNULL(fiscal_start, '01-01'))))
          ELSE DATE_FORMAT(DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)), CASE reset_period
          WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' WHEN 'weekly' THEN '%x-W%v' ELSE '%Y-%m-%d' END) END INTO v_period FROM seq_definition WHERE name_key = v_name_key /*M! AND v_name_key IS NOT NULL */ LIMIT 1 LOCK IN SHARE MODE;
        IF v_period IS NULL THEN CALL seq_fail('unsafe', p_name, 'has a time_zone that this server does not know: load its time zone tables'); END IF;
        REPEAT
          IF v_period <> '' THEN
            -- A counter is opened on first use. Its mark stays, so that a deleted counter is not opened again.
            IF /*!80000 @@transaction_isolation */ /*M! @@tx_isolation */ <> 'SERIALIZABLE' AND (@@binlog_format = 'ROW' OR NOT @@global.log_bin) THEN
              -- However old its snapshot, a caller sees a counter that it has drawn from, and so passes the gate only once.
              SELECT COUNT(*) AND v_seen IS NULL INTO v_seen FROM seq_counter WHERE sequence_id = v_id AND period = v_period AND counter_key = '' LIMIT 1;
            END IF;
            IF v_seen IS NOT TRUE THEN
              BEGIN
                DECLARE EXIT HANDLER FOR 1062 BEGIN END;
                /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ INSERT INTO seq_gate VALUES (v_id, 0) ON DUPLICATE KEY UPDATE gate = gate;
                /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ INSERT INTO seq_mark (sequence_id, period, counter_key, was_set) VALUES (v_id, v_period, '', FALSE);
                INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued) VALUES (v_id, v_period, '', v_base, FALSE);
              END;
            END IF;
          END IF;
          -- This function also writes the table, so the lock is exclusive: the next caller waits for our commit.
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT counter_value + issued * v_step INTO v_value FROM seq_counter WHERE sequence_id = v_id AND period = v_period AND counter_key = '' LIMIT 1 LOCK IN SHARE MODE;
          -- Under READ UNCOMMITTED, a mark that was seen may since have been rolled back.
        UNTIL v_value IS NOT NULL OR v_seen IS NOT TRUE END REPEAT;
        IF v_cycles AND (v_value - v_end) * v_step > 0 THEN SET v_value = v_origin; END IF;
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ UPDATE seq_counter SET counter_value = v_value, issued = TRUE
          WHERE sequence_id = v_id AND period = v_period AND counter_key = '' AND (v_value - v_end) * v_step <= 0;
      END;
    END IF;

    IF v_value IS NULL OR (v_value - v_end) * v_step > 0 THEN
      CALL seq_fail(IF(v_value IS NULL, 'unsafe', 'exhausted'), p_name, IF(v_value IS NULL, 'has lost its counter: seqdb doctor says how to set it',
        CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), v_end, IF(v_step > 0, ': raise it', ': lower it'))));
    END IF;
  END IF;

  -- One assignment, so that no error can leave a block with another block's place.
  SET @seq_last = CONCAT_WS(' ', v_id, v_block, v_value);
  RETURN v_value;
END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_draw_standby(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS BIGINT NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum c3c7941b1170' RETURN NULL //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_draw_range(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_count BIGINT)
  RETURNS BIGINT NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum d8a1ade761a8'
BEGIN
  DECLARE v_name_key VARBINARY(1024) DEFAULT LEFT(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY), 1024);
  DECLARE v_tag BIGINT DEFAULT CRC32(CONCAT(DATABASE(), v_name_key)) << 28 | CRC32(REVERSE(v_name_key)) >> 4;
  DECLARE v_id, v_slot, v_cycles, v_cache_size, v_epoch, v_floor, v_base_ticket, v_ticket, v_kept, v_lane BIGINT;
  DECLARE v_origin, v_end, v_step, v_base, v_value DECIMAL(60);
  DECLARE v_last, v_block, v_problem VARBINARY(128);
  DECLARE v_tries INT DEFAULT 0;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  IF NOT v_tag <=> CAST(@seq_tag AS SIGNED) THEN
    BEGIN
      DECLARE v_record VARBINARY(128) DEFAULT SUBSTRING_INDEX(SUBSTRING_INDEX(IFNULL(@seq_earlier, ''), CONCAT('#', v_tag, ' '), -1), '#', 1);
      IF v_record = '' THEN
        SELECT id INTO v_id FROM seq_definition WHERE name_key = v_name_key LIMIT 1;
        IF v_id IS NULL THEN
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT IF(COUNT(*), v_name_key, NULL) INTO v_name_key
            FROM seq_gate WHERE sequence_id = 0 AND gate = CRC32(v_name_key) LIMIT 1 LOCK IN SHARE MODE;
        END IF;
      END IF;
      SET @seq_earlier = CONCAT_WS('', CONCAT('#', @seq_tag, ' ', @seq_last), REPLACE(@seq_earlier, CONCAT('#', v_tag, ' ', v_record), '')),
        @seq_last = NULLIF(v_record, ''), @seq_tag = IF(v_name_key IS NULL, NULL, v_tag);
    END;
  END IF;

  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT IF(importing, NULL, id), slot, IF(step > 0, min_value, max_value), IF(step > 0, max_value, min_value), step, cycles, base_value, cache_size, epoch, floor_value, base_ticket,
    @seq_lane, IF(cache_size > 1 AND slot >= 0, @seq_last, NULL)
    INTO v_id, v_slot, v_origin, v_end, v_step, v_cycles, v_base, v_cache_size, v_epoch, v_floor, v_base_ticket, v_lane, v_last
    FROM seq_definition WHERE name_key = v_name_key /*M! AND v_name_key IS NOT NULL */ LIMIT 1 LOCK IN SHARE MODE;
  SET v_problem = CASE
    WHEN v_id IS NULL OR v_slot < 0 THEN NULL
    WHEN p_count > v_cache_size AND v_slot IS NOT NULL THEN CONCAT('reserves at most its cache of ', v_cache_size, ': ask for less, or raise cache')
    WHEN p_count >= 1 IS NOT TRUE THEN 'cannot reserve fewer than 1 value'
    WHEN v_cycles AND (p_count - 1) * ABS(v_step) > ABS(v_end - v_origin) THEN 'has fewer values in a whole lap: ask for less' END;
  IF v_problem IS NOT NULL THEN CALL seq_fail('bad argument', p_name, v_problem); END IF;

  IF LOCATE(v_epoch, v_last) AND v_lane IS NOT NULL THEN
    SET v_value = CAST(SUBSTRING_INDEX(v_last, ' ', -1) AS SIGNED) + v_step;
    IF (v_floor - v_value) * v_step >= 0 THEN
      SET v_value = v_floor - (v_floor - v_value) MOD v_step + v_step;
    END IF;
    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT block INTO v_block FROM seq_lane
      WHERE lane = v_lane AND subject = v_id AND LOCATE(block, v_last) AND (block_end - (v_value + (p_count - 1) * v_step)) * v_step >= 0 LIMIT 1;
  END IF;

  IF v_block IS NULL THEN
    IF v_step IS NULL OR v_id IS NULL OR v_slot < 0 OR @@insert_id <> 0 OR CONCAT(@@global.read_only) NOT IN ('0', 'OFF') OR @@global.innodb_read_only
        OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
      CALL seq_fail(IF(v_step IS NULL, 'unknown', IF(v_slot < 0, 'bad argument', 'unsafe')), p_name, CASE
        WHEN v_step IS NULL THEN 'does not exist: check the name, or create it'
        WHEN v_slot < 0 THEN CONCAT('has a function of its own: call seq_range_', v_name_key)
        WHEN v_id IS NULL THEN 'is half imported: run the same seqdb import again' END);
    END IF;

    IF v_slot IS NOT NULL THEN
      IF v_lane IS NULL THEN
        SET v_lane = CONNECTION_ID() MOD 64 * @@global.auto_increment_increment + @@global.auto_increment_offset;
        WHILE GET_LOCK(CONCAT('seq_lane_', v_lane), 0) = 0 DO
          SET v_lane = v_lane + @@global.auto_increment_increment;
        END WHILE;
        SET @seq_lane = v_lane;
      END IF;
      -- The last block of a lap may be too short for the range. The next ticket starts a new lap.
      REPEAT
        CASE
          WHEN v_slot = 1 THEN INSERT INTO seq_ticket_1 (lane) VALUES (v_lane);
          WHEN v_slot = 2 THEN INSERT INTO seq_ticket_2 (lane) VALUES (v_lane);
          WHEN v_slot = 3 THEN INSERT INTO seq_ticket_3 (lane) VALUES (v_lane);
          WHEN v_slot = 4 THEN INSERT INTO seq_ticket_4 (lane) VALUES (v_lane);
          WHEN v_slot = 5 THEN INSERT INTO seq_ticket_5 (lane) VALUES (v_lane);
          WHEN v_slot = 6 THEN INSERT INTO seq_ticket_6 (lane) VALUES (v_lane);
          WHEN v_slot = 7 THEN INSERT INTO seq_ticket_7 (lane) VALUES (v_lane);
          WHEN v_slot = 8 THEN INSERT INTO seq_ticket_8 (lane) VALUES (v_lane);
          WHEN v_slot = 0 THEN INSERT INTO seq_ticket_0 (lane) VALUES (v_lane);
        END CASE;
        SET v_ticket = LAST_INSERT_ID(), v_value = IF((v_ticket BETWEEN v_base_ticket AND v_base_ticket | 281474976710655),
          v_base + (v_ticket - v_base_ticket) * v_step * v_cache_size, NULL);
        IF v_cycles AND (v_value - v_end) * v_step > 0 THEN
          SET v_value = v_origin + ((v_value - v_end - SIGN((v_step * v_cache_size))) - (v_value - v_end - SIGN((v_step * v_cache_size))) MOD (v_step * v_cache_size))
            MOD (v_end - v_origin - (v_end - v_origin) MOD (v_step * v_cache_size) + (v_step * v_cache_size));
        END IF;
        SET v_tries = v_tries + 1;
      UNTIL NOT v_cycles OR v_tries = 64 OR ((v_value + (p_count - 1) * v_step) - v_end) * v_step <= 0 END REPEAT;

      IF v_cache_size > 1 THEN
        BEGIN
          DECLARE v_block_end DECIMAL(60) DEFAULT v_value + (v_cache_size - 1) * v_step;
          SET v_block = CONCAT(v_epoch, UUID()), v_block_end = IF((v_block_end - v_end) * v_step > 0, v_end, v_block_end);
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ INSERT INTO seq_lane (lane, subject, block, block_end) VALUES (v_lane, v_id, v_block, v_block_end)
            ON DUPLICATE KEY UPDATE block = v_block, block_end = v_block_end;
        END;
      END IF;
      IF (CRC32(v_ticket) MOD 64 = 0) THEN
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ INSERT INTO seq_lane (lane, subject, kept) VALUES (v_lane, v_slot, v_ticket)
          ON DUPLICATE KEY UPDATE kept_before = kept, kept = v_ticket;
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT kept_before INTO v_kept FROM seq_lane
          WHERE lane = v_lane AND subject = v_slot AND kept_before < kept LIMIT 1 LOCK IN SHARE MODE;
        SET @seq_lane = IF(IS_USED_LOCK(CONCAT('seq_lane_', v_lane)) = CONNECTION_ID()
          AND v_lane MOD @@global.auto_increment_increment = @@global.auto_increment_offset MOD @@global.auto_increment_increment, v_lane, NULL);
        IF v_kept IS NOT NULL THEN
          CASE
            WHEN v_slot = 1 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF, sql_safe_updates = OFF FOR */ DELETE seq_ticket_1 FROM seq_ticket_1 FORCE INDEX (PRIMARY) WHERE lane = v_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
            WHEN v_slot = 2 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF, sql_safe_updates = OFF FOR */ DELETE seq_ticket_2 FROM seq_ticket_2 FORCE INDEX (PRIMARY) WHERE lane = v_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
            WHEN v_slot = 3 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF, sql_safe_updates = OFF FOR */ DELETE seq_ticket_3 FROM seq_ticket_3 FORCE INDEX (PRIMARY) WHERE lane = v_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
            WHEN v_slot = 4 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF, sql_safe_updates = OFF FOR */ DELETE seq_ticket_4 FROM seq_ticket_4 FORCE INDEX (PRIMARY) WHERE lane = v_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
            WHEN v_slot = 5 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF, sql_safe_updates = OFF FOR */ DELETE seq_ticket_5 FROM seq_ticket_5 FORCE INDEX (PRIMARY) WHERE lane = v_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
            WHEN v_slot = 6 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF, sql_safe_updates = OFF FOR */ DELETE seq_ticket_6 FROM seq_ticket_6 FORCE INDEX (PRIMARY) WHERE lane = v_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
            WHEN v_slot = 7 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF, sql_safe_updates = OFF FOR */ DELETE seq_ticket_7 FROM seq_ticket_7 FORCE INDEX (PRIMARY) WHERE lane = v_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
            WHEN v_slot = 8 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF, sql_safe_updates = OFF FOR */ DELETE seq_ticket_8 FROM seq_ticket_8 FORCE INDEX (PRIMARY) WHERE lane = v_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
            WHEN v_slot = 0 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF, sql_safe_updates = OFF FOR */ DELETE seq_ticket_0 FROM seq_ticket_0 FORCE INDEX (PRIMARY) WHERE lane = v_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
          END CASE;
        END IF;
      END IF;
    ELSE
      BEGIN
        DECLARE v_period VARBINARY(10);
        DECLARE v_seen BOOLEAN;
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT CASE WHEN reset_period IS NULL THEN ''
          WHEN fiscal_start IS NOT NULL THEN CONCAT('FY', (CAST(YEAR(DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone))) AS SIGNED) - (DATE_FORMAT(DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)), '%m-%d') < IFNULL(fiscal_start, '01-01'))))
          ELSE DATE_FORMAT(DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)), CASE reset_period
          WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' WHEN 'weekly' THEN '%x-W%v' ELSE '%Y-%m-%d' END) END INTO v_period FROM seq_definition WHERE name_key = v_name_key /*M! AND v_name_key IS NOT NULL */ LIMIT 1 LOCK IN SHARE MODE;
        IF v_period IS NULL THEN CALL seq_fail('unsafe', p_name, 'has a time_zone that this server does not know: load its time zone tables'); END IF;
        REPEAT
          IF v_period <> '' THEN
            IF /*!80000 @@transaction_isolation */ /*M! @@tx_isolation */ <> 'SERIALIZABLE' AND (@@binlog_format = 'ROW' OR NOT @@global.log_bin) THEN
              SELECT COUNT(*) AND v_seen IS NULL INTO v_seen FROM seq_counter WHERE sequence_id = v_id AND period = v_period AND counter_key = '' LIMIT 1;
            END IF;
            IF v_seen IS NOT TRUE THEN
              BEGIN
                DECLARE EXIT HANDLER FOR 1062 BEGIN END;
                /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ INSERT INTO seq_gate VALUES (v_id, 0) ON DUPLICATE KEY UPDATE gate = gate;
                /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ INSERT INTO seq_mark (sequence_id, period, counter_key, was_set) VALUES (v_id, v_period, '', FALSE);
                INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued) VALUES (v_id, v_period, '', v_base, FALSE);
              END;
            END IF;
          END IF;
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT counter_value + issued * v_step INTO v_value FROM seq_counter WHERE sequence_id = v_id AND period = v_period AND counter_key = '' LIMIT 1 LOCK IN SHARE MODE;
        UNTIL v_value IS NOT NULL OR v_seen IS NOT TRUE END REPEAT;
        IF v_cycles AND ((v_value + (p_count - 1) * v_step) - v_end) * v_step > 0 THEN SET v_value = v_origin; END IF;
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ UPDATE seq_counter SET counter_value = (v_value + (p_count - 1) * v_step), issued = TRUE
          WHERE sequence_id = v_id AND period = v_period AND counter_key = '' AND ((v_value + (p_count - 1) * v_step) - v_end) * v_step <= 0;
      END;
    END IF;

    IF v_value IS NULL OR ((v_value + (p_count - 1) * v_step) - v_end) * v_step > 0 THEN
      CALL seq_fail(IF(v_value IS NULL, 'unsafe', 'exhausted'), p_name, IF(v_value IS NULL, 'has lost its counter: seqdb doctor says how to set it',
        CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), v_end, IF(v_step > 0, ': raise it', ': lower it'))));
    END IF;
  END IF;

  SET @seq_last = CONCAT_WS(' ', v_id, v_block, (v_value + (p_count - 1) * v_step));
  RETURN v_value;
END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_draw_range_standby(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_count BIGINT)
  RETURNS BIGINT NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum 4da7f4619e9b' RETURN NULL //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_draw_keyed(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_as_code BOOLEAN)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum 705eb3ecaa3b'
BEGIN DECLARE CONTINUE HANDLER FOR 1305 BEGIN END; BEGIN
  DECLARE v_result VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT seq_draw_dated(p_name, p_key, NULL, 1, p_as_code);
  IF v_result IS NULL THEN SET v_result = seq_draw_dated_standby(p_name, p_key, NULL, 1, p_as_code);
    IF v_result IS NULL THEN SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate'; END IF;
  END IF;
  RETURN v_result;
END; END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_draw_keyed_standby(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_as_code BOOLEAN)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum fb73b3ffe220' RETURN NULL //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_draw_dated(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  p_date DATE, p_count BIGINT, p_as_code BOOLEAN)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum fa577fb22d45'
BEGIN
  DECLARE v_name_key VARBINARY(1024) DEFAULT LEFT(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY), 1024);
  DECLARE v_tag BIGINT DEFAULT CRC32(CONCAT(DATABASE(), v_name_key)) << 28 | CRC32(REVERSE(v_name_key)) >> 4;
  DECLARE v_id, v_slot, v_cycles, v_too_early, v_gate, v_seen BIGINT;
  DECLARE v_origin, v_end, v_step, v_base, v_value DECIMAL(60);
  DECLARE v_period, v_key, v_reset_period, v_problem VARBINARY(512);
  DECLARE v_pattern, v_shown_key TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE v_width INT;
  DECLARE v_fiscal_start CHAR(5) CHARACTER SET ascii;
  DECLARE v_date DATE;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  IF NOT v_tag <=> CAST(@seq_tag AS SIGNED) THEN
    BEGIN
      DECLARE v_record VARBINARY(128) DEFAULT SUBSTRING_INDEX(SUBSTRING_INDEX(IFNULL(@seq_earlier, ''), CONCAT('#', v_tag, ' '), -1), '#', 1);
      IF v_record = '' THEN
        SELECT id INTO v_id FROM seq_definition WHERE name_key = v_name_key LIMIT 1;
        IF v_id IS NULL THEN
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT IF(COUNT(*), v_name_key, NULL) INTO v_name_key
            FROM seq_gate WHERE sequence_id = 0 AND gate = CRC32(v_name_key) LIMIT 1 LOCK IN SHARE MODE;
        END IF;
      END IF;
      SET @seq_earlier = CONCAT_WS('', CONCAT('#', @seq_tag, ' ', @seq_last), REPLACE(@seq_earlier, CONCAT('#', v_tag, ' ', v_record), '')),
        @seq_last = NULLIF(v_record, ''), @seq_tag = IF(v_name_key IS NULL, NULL, v_tag);
    END;
  END IF;

  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT IF(importing, NULL, id), slot, IF(step > 0, min_value, max_value), IF(step > 0, max_value, min_value), step, cycles, base_value, LEFT(IF(exact_keys, CAST(p_key AS BINARY), CAST(LOWER(UPPER(TRIM(p_key) COLLATE utf8mb4_unicode_520_ci)) AS BINARY)), 512),
    reset_period, reset_period IS NOT NULL AND p_date < IFNULL(since, UTC_DATE()),
    code_pattern, number_width, fiscal_start, LEFT(IF(exact_keys, p_key, TRIM(p_key)), 128),
    IFNULL(p_date, DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)))
    INTO v_id, v_slot, v_origin, v_end, v_step, v_cycles, v_base, v_key, v_reset_period, v_too_early, v_pattern, v_width, v_fiscal_start, v_shown_key, v_date
    FROM seq_definition WHERE name_key = v_name_key /*M! AND v_name_key IS NOT NULL */ LIMIT 1 LOCK IN SHARE MODE;
  SET v_period = CASE WHEN v_reset_period IS NULL THEN ''
    WHEN v_fiscal_start IS NOT NULL THEN CONCAT('FY', (CAST(YEAR(v_date) AS SIGNED) - (DATE_FORMAT(v_date, '%m-%d') < IFNULL(v_fiscal_start, '01-01'))))
    ELSE DATE_FORMAT(v_date, CASE v_reset_period
    WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' WHEN 'weekly' THEN '%x-W%v' ELSE '%Y-%m-%d' END) END;
  IF v_too_early THEN
    -- A date before `since` is good where its counter has been set.
    SELECT COUNT(*) = 0 INTO v_too_early FROM seq_mark WHERE sequence_id = v_id AND period = v_period AND counter_key = v_key AND was_set LIMIT 1;
  END IF;
  SET v_problem = CASE
    WHEN v_id IS NULL OR v_slot IS NOT NULL THEN NULL
    WHEN CHAR_LENGTH(p_key) <= 128 IS NOT TRUE THEN 'needs a key that is not NULL and has at most 128 characters'
    WHEN YEAR(p_date) * MONTH(p_date) * DAY(p_date) = 0 THEN 'needs a real date, not NULL or a zero date'
    WHEN p_date > UTC_DATE() + INTERVAL 10 YEAR THEN 'takes no date more than ten years ahead: check the date'
    WHEN v_too_early THEN 'was numbered by something else at that date: set its last number there, with setval --on'
    WHEN p_count >= 1 IS NOT TRUE THEN 'cannot reserve fewer than 1 value'
    WHEN v_cycles AND (p_count - 1) * ABS(v_step) > ABS(v_end - v_origin) THEN 'has fewer values in a whole lap: ask for less'
    WHEN NOT p_as_code THEN NULL
    WHEN v_pattern IS NULL THEN 'resets without a format, so its codes would repeat: alter it to add one'
    WHEN LENGTH(v_shown_key) = 0 AND LOCATE(CHAR(2 USING utf8mb4), v_pattern)
    THEN 'has {key} in its format: call seq_nextcode_for with a key' END;
  IF v_problem IS NOT NULL THEN CALL seq_fail('bad argument', p_name, v_problem); END IF;
  IF v_step IS NULL OR v_id IS NULL OR v_slot IS NOT NULL OR @@insert_id <> 0 OR CONCAT(@@global.read_only) NOT IN ('0', 'OFF') OR @@global.innodb_read_only
      OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
    CALL seq_fail(IF(v_step IS NULL, 'unknown', IF(v_slot IS NOT NULL, 'bad argument', 'unsafe')), p_name, CASE
      WHEN v_step IS NULL THEN 'does not exist: check the name, or create it'
      WHEN v_slot IS NOT NULL THEN 'is not gapless, so it has no keys or dates: leave them out, or alter it'
      WHEN v_id IS NULL THEN 'is half imported: run the same seqdb import again' END);
  END IF;
  IF v_period IS NULL OR p_as_code AND v_date IS NULL THEN CALL seq_fail('unsafe', p_name, 'has a time_zone that this server does not know: load its time zone tables'); END IF;

  take: BEGIN
    REPEAT
      IF v_period <> '' OR v_key <> '' THEN
        IF /*!80000 @@transaction_isolation */ /*M! @@tx_isolation */ <> 'SERIALIZABLE' AND (@@binlog_format = 'ROW' OR NOT @@global.log_bin) THEN
          SELECT COUNT(*) AND v_seen IS NULL INTO v_seen FROM seq_counter WHERE sequence_id = v_id AND period = v_period AND counter_key = v_key LIMIT 1;
        END IF;
        IF v_seen IS NOT TRUE THEN
          BEGIN
            DECLARE EXIT HANDLER FOR 1062 BEGIN END;
            SET v_gate = IF(v_key = '', 0, CRC32(CONCAT(v_period, v_key)) | 1);
            IF IF(v_seen IS NULL OR v_gate = 0, FALSE, GET_LOCK(CONCAT('seq_gate_', v_id ^ v_gate), 1)) THEN
              -- The counter gets a gate of its own. A rollback removes that, so the user lock lets only one caller wait there.
              BEGIN DECLARE CONTINUE HANDLER FOR 1062 BEGIN END; /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ INSERT IGNORE INTO seq_gate VALUES (v_id, v_gate); END;
              DO RELEASE_LOCK(CONCAT('seq_gate_', v_id ^ v_gate));
            ELSE
              -- Other waiters, and callers who pass a gate on every draw, share those that were made in advance.
              /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ INSERT INTO seq_gate VALUES (v_id, v_gate >> 24 << 24) ON DUPLICATE KEY UPDATE gate = gate;
            END IF;
            /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ INSERT INTO seq_mark (sequence_id, period, counter_key, was_set) VALUES (v_id, v_period, v_key, FALSE);
            -- The row goes in already drawn. Locking it would, once its page splits, lock the gap where other keys go.
            INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued) VALUES (v_id, v_period, v_key, IF(((v_base + (p_count - 1) * v_step) - v_end) * v_step <= 0, (v_base + (p_count - 1) * v_step), v_base), ((v_base + (p_count - 1) * v_step) - v_end) * v_step <= 0);
            SET v_value = v_base;
            IF ((v_base + (p_count - 1) * v_step) - v_end) * v_step <= 0 THEN LEAVE take; END IF;
          END;
        END IF;
      END IF;
      /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT counter_value + issued * v_step INTO v_value FROM seq_counter WHERE sequence_id = v_id AND period = v_period AND counter_key = v_key LIMIT 1 LOCK IN SHARE MODE;
    UNTIL v_value IS NOT NULL OR v_seen IS NOT TRUE END REPEAT;
    IF v_cycles AND ((v_value + (p_count - 1) * v_step) - v_end) * v_step > 0 THEN SET v_value = v_origin; END IF;
    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ UPDATE seq_counter SET counter_value = (v_value + (p_count - 1) * v_step), issued = TRUE
      WHERE sequence_id = v_id AND period = v_period AND counter_key = v_key AND ((v_value + (p_count - 1) * v_step) - v_end) * v_step <= 0;
  END;
  IF v_value IS NULL OR ((v_value + (p_count - 1) * v_step) - v_end) * v_step > 0 THEN
    CALL seq_fail(IF(v_value IS NULL, 'unsafe', 'exhausted'), p_name, IF(v_value IS NULL, 'has lost its counter: seqdb doctor says how to set it',
      CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), v_end, IF(v_step > 0, ': raise it', ': lower it'))));
  END IF;

  SET @seq_last = CONCAT_WS(' ', v_id, (v_value + (p_count - 1) * v_step));
  RETURN IF(p_as_code, seq_fill_format(v_pattern, v_width, v_fiscal_start, v_shown_key, v_date, v_value), v_value);
END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_draw_dated_standby(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  p_date DATE, p_count BIGINT, p_as_code BOOLEAN)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum 396c7806d9e2' RETURN NULL //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_draw_own(p_name VARCHAR(50) CHARACTER SET ascii, p_count BIGINT,
  INOUT v_lane INT, INOUT p_tries INT, OUT p_first BIGINT, OUT p_tag BIGINT, OUT v_kept BIGINT,
  INOUT p_last BIGINT, INOUT p_block VARBINARY(128))
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 44d25ba873a8'
BEGIN draw: BEGIN
  -- Every call of an own function but the usual one. v_lane is the lane of the ticket just drawn, if any.
  -- Without p_tag, the function is to draw a ticket in v_lane and call again.
  DECLARE v_name_key VARBINARY(50) DEFAULT p_name;
  DECLARE v_has_ticket BOOLEAN DEFAULT v_lane IS NOT NULL;
  DECLARE v_id, v_slot, v_cycles, v_cache_size, v_epoch, v_floor, v_base_ticket, v_ticket BIGINT;
  DECLARE v_origin, v_end, v_step, v_base, v_value DECIMAL(60);
  DECLARE v_last, v_block VARBINARY(128);
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT IF(importing, NULL, id), slot, IF(step > 0, min_value, max_value), IF(step > 0, max_value, min_value), step, cycles, base_value, cache_size, epoch, floor_value, base_ticket,
    IF(v_has_ticket, NULL, CONCAT(p_block, ' ', p_last)), IFNULL(v_lane, @seq_lane)
    INTO v_id, v_slot, v_origin, v_end, v_step, v_cycles, v_base, v_cache_size, v_epoch, v_floor, v_base_ticket, v_last, v_lane
    FROM seq_definition WHERE name_key = v_name_key /*M! AND v_name_key IS NOT NULL */ LIMIT 1 LOCK IN SHARE MODE;
  IF p_count = 1 IS NOT TRUE THEN
    BEGIN
      DECLARE v_problem VARBINARY(128);
      SET v_problem = CASE
        WHEN p_count > v_cache_size AND v_slot IS NOT NULL THEN CONCAT('reserves at most its cache of ', v_cache_size, ': ask for less, or raise cache')
        WHEN p_count >= 1 IS NOT TRUE THEN 'cannot reserve fewer than 1 value'
        WHEN v_cycles AND (p_count - 1) * ABS(v_step) > ABS(v_end - v_origin) THEN 'has fewer values in a whole lap: ask for less' END;
      IF v_problem IS NOT NULL THEN CALL seq_fail('bad argument', p_name, v_problem); END IF;
    END;
  END IF;
  IF LOCATE(v_epoch, v_last) AND v_lane IS NOT NULL THEN
    SET v_value = CAST(SUBSTRING_INDEX(v_last, ' ', -1) AS SIGNED) + v_step;
    IF (v_floor - v_value) * v_step >= 0 THEN
      SET v_value = v_floor - (v_floor - v_value) MOD v_step + v_step;
    END IF;
    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT block INTO v_block FROM seq_lane
      WHERE lane = v_lane AND subject = v_id AND LOCATE(block, v_last) AND (block_end - (v_value + (p_count - 1) * v_step)) * v_step >= 0 LIMIT 1;
  END IF;

  IF v_block IS NULL THEN
    IF v_step IS NULL OR v_id IS NULL OR NOT v_slot <=> -1 OR @@insert_id <> 0 OR CONCAT(@@global.read_only) NOT IN ('0', 'OFF') OR @@global.innodb_read_only
        OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
      CALL seq_fail(IF(v_step IS NULL, 'unknown', IF(NOT v_slot <=> -1, 'bad argument', 'unsafe')), p_name, CASE
        WHEN v_step IS NULL THEN 'does not exist: check the name, or create it'
        WHEN NOT v_slot <=> -1 THEN 'has no function of its own: call seq_nextval'
        WHEN v_id IS NULL THEN 'is half imported: run the same seqdb import again' END);
    END IF;
    IF NOT v_has_ticket THEN
      IF v_lane IS NULL THEN
        SET v_lane = CONNECTION_ID() MOD 64 * @@global.auto_increment_increment + @@global.auto_increment_offset;
        WHILE GET_LOCK(CONCAT('seq_lane_', v_lane), 0) = 0 DO
          SET v_lane = v_lane + @@global.auto_increment_increment;
        END WHILE;
        SET @seq_lane = v_lane;
      END IF;
      LEAVE draw;
    END IF;
    SET v_ticket = LAST_INSERT_ID(), v_value = IF((v_ticket BETWEEN v_base_ticket AND v_base_ticket | 281474976710655),
      v_base + (v_ticket - v_base_ticket) * v_step * v_cache_size, NULL);
    IF v_cycles AND (v_value - v_end) * v_step > 0 THEN
      SET v_value = v_origin + ((v_value - v_end - SIGN((v_step * v_cache_size))) - (v_value - v_end - SIGN((v_step * v_cache_size))) MOD (v_step * v_cache_size))
        MOD (v_end - v_origin - (v_end - v_origin) MOD (v_step * v_cache_size) + (v_step * v_cache_size));
    END IF;
    -- A change may have passed a ticket that was drawn before the lock. The last block of a lap may be
    -- too short for a range.
    IF (v_value IS NULL OR v_cycles AND ((v_value + (p_count - 1) * v_step) - v_end) * v_step > 0) AND IFNULL(p_tries, 0) < 64 THEN
      SET p_tries = IFNULL(p_tries, 0) + IF(v_value IS NULL, 64, 1);
      LEAVE draw;
    END IF;
    IF v_value IS NULL OR ((v_value + (p_count - 1) * v_step) - v_end) * v_step > 0 THEN
      CALL seq_fail(IF(v_value IS NULL, 'unsafe', 'exhausted'), p_name, IF(v_value IS NULL, 'has lost its counter: seqdb doctor says how to set it',
        CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), v_end, IF(v_step > 0, ': raise it', ': lower it'))));
    END IF;
    IF v_cache_size > 1 THEN
      BEGIN
        DECLARE v_block_end DECIMAL(60) DEFAULT v_value + (v_cache_size - 1) * v_step;
        SET v_block = CONCAT(v_epoch, UUID()), v_block_end = IF((v_block_end - v_end) * v_step > 0, v_end, v_block_end);
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ INSERT INTO seq_lane (lane, subject, block, block_end) VALUES (v_lane, v_id, v_block, v_block_end)
          ON DUPLICATE KEY UPDATE block = v_block, block_end = v_block_end;
      END;
    END IF;
    IF (CRC32(v_ticket) MOD 64 = 0) THEN
      /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ INSERT INTO seq_lane (lane, subject, kept) VALUES (v_lane, v_id, v_ticket)
        ON DUPLICATE KEY UPDATE kept_before = kept, kept = v_ticket;
      /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT kept_before INTO v_kept FROM seq_lane
        WHERE lane = v_lane AND subject = v_id AND kept_before < kept LIMIT 1 LOCK IN SHARE MODE;
      SET @seq_lane = IF(IS_USED_LOCK(CONCAT('seq_lane_', v_lane)) = CONNECTION_ID()
        AND v_lane MOD @@global.auto_increment_increment = @@global.auto_increment_offset MOD @@global.auto_increment_increment, v_lane, NULL);
    END IF;
  END IF;

  SET p_first = v_value, p_last = (v_value + (p_count - 1) * v_step), p_block = v_block, p_tag = v_id ^ CRC32(DATABASE());
END; END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_draw_own_standby(p_name VARCHAR(50) CHARACTER SET ascii, p_count BIGINT,
  INOUT v_lane INT, INOUT p_tries INT, OUT p_first BIGINT, OUT p_tag BIGINT, OUT v_kept BIGINT,
  INOUT p_last BIGINT, INOUT p_block VARBINARY(128))
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 0e83fbde27a7' SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate' //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_spell(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_date DATE, p_value DECIMAL(19))
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum 563a921eeb80'
BEGIN
  DECLARE v_name_key VARBINARY(1024) DEFAULT LEFT(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY), 1024);
  DECLARE v_tag BIGINT DEFAULT CRC32(CONCAT(DATABASE(), v_name_key)) << 28 | CRC32(REVERSE(v_name_key)) >> 4;
  DECLARE v_id BIGINT;
  DECLARE v_problem VARBINARY(128);
  DECLARE v_pattern, v_shown_key TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE v_width INT;
  DECLARE v_fiscal_start CHAR(5) CHARACTER SET ascii;
  DECLARE v_date DATE;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  IF NOT v_tag <=> CAST(@seq_tag AS SIGNED) THEN
    SELECT id INTO v_id FROM seq_definition WHERE name_key = v_name_key LIMIT 1;
    IF v_id IS NULL THEN
      /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT IF(COUNT(*), v_name_key, NULL) INTO v_name_key
        FROM seq_gate WHERE sequence_id = 0 AND gate = CRC32(v_name_key) LIMIT 1 LOCK IN SHARE MODE;
    END IF;
    SET v_id = NULL;
  END IF;
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ SELECT id, code_pattern, number_width, fiscal_start, LEFT(IF(exact_keys, p_key, TRIM(p_key)), 128),
    IFNULL(p_date, DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)))
    INTO v_id, v_pattern, v_width, v_fiscal_start, v_shown_key, v_date FROM seq_definition WHERE name_key = v_name_key /*M! AND v_name_key IS NOT NULL */ LIMIT 1 LOCK IN SHARE MODE;
  IF v_date IS NULL THEN
    CALL seq_fail(IF(v_id IS NULL, 'unknown', 'unsafe'), p_name,
      IF(v_id IS NULL, 'does not exist: check the name, or create it', 'has a time_zone that this server does not know: load its time zone tables'));
  END IF;
  SET v_problem = CASE
    WHEN CHAR_LENGTH(p_key) <= 128 IS NOT TRUE THEN 'needs a key that is not NULL and has at most 128 characters'
    WHEN YEAR(p_date) * MONTH(p_date) * DAY(p_date) = 0 THEN 'needs a real date, not NULL or a zero date'
    WHEN p_value IS NULL THEN 'needs a value that is not NULL'
    WHEN v_pattern IS NULL THEN 'resets without a format, so its codes would repeat: alter it to add one'
    WHEN LENGTH(v_shown_key) = 0 AND LOCATE(CHAR(2 USING utf8mb4), v_pattern)
    THEN 'has {key} in its format: call seq_nextcode_for with a key' END;
  IF v_problem IS NOT NULL THEN CALL seq_fail('bad argument', p_name, v_problem); END IF;
  RETURN seq_fill_format(v_pattern, v_width, v_fiscal_start, v_shown_key, v_date, p_value);
END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_spell_standby(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_date DATE, p_value DECIMAL(19))
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum fe82da786d4a' RETURN NULL //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_preview(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_date DATE)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum 5108e30d30c0'
BEGIN
  DECLARE v_id, v_slot, v_cycles, v_too_early BIGINT;
  DECLARE v_origin, v_end, v_step, v_base, v_value DECIMAL(60);
  DECLARE v_period, v_key, v_reset_period, v_problem VARBINARY(512);
  DECLARE v_pattern, v_shown_key TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE v_width INT;
  DECLARE v_fiscal_start CHAR(5) CHARACTER SET ascii;
  DECLARE v_date DATE;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  SELECT IF(importing, NULL, id), slot, IF(step > 0, min_value, max_value), IF(step > 0, max_value, min_value), step, cycles, base_value, LEFT(IF(exact_keys, CAST(p_key AS BINARY), CAST(LOWER(UPPER(TRIM(p_key) COLLATE utf8mb4_unicode_520_ci)) AS BINARY)), 512),
    reset_period, reset_period IS NOT NULL AND p_date < IFNULL(since, UTC_DATE()),
    code_pattern, number_width, fiscal_start, LEFT(IF(exact_keys, p_key, TRIM(p_key)), 128),
    IFNULL(p_date, DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)))
    INTO v_id, v_slot, v_origin, v_end, v_step, v_cycles, v_base, v_key, v_reset_period, v_too_early, v_pattern, v_width, v_fiscal_start, v_shown_key, v_date
    FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1;
  IF v_id IS NULL AND v_step IS NOT NULL THEN
    CALL seq_fail('unsafe', p_name, 'is half imported: run the same seqdb import again');
  END IF;
  IF v_date IS NULL THEN
    CALL seq_fail(IF(v_id IS NULL, 'unknown', 'unsafe'), p_name,
      IF(v_id IS NULL, 'does not exist: check the name, or create it', 'has a time_zone that this server does not know: load its time zone tables'));
  END IF;
  SET v_period = CASE WHEN v_reset_period IS NULL THEN ''
    WHEN v_fiscal_start IS NOT NULL THEN CONCAT('FY', (CAST(YEAR(v_date) AS SIGNED) - (DATE_FORMAT(v_date, '%m-%d') < IFNULL(v_fiscal_start, '01-01'))))
    ELSE DATE_FORMAT(v_date, CASE v_reset_period
    WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' WHEN 'weekly' THEN '%x-W%v' ELSE '%Y-%m-%d' END) END;
  IF v_too_early THEN
    SELECT COUNT(*) = 0 INTO v_too_early FROM seq_mark WHERE sequence_id = v_id AND period = v_period AND counter_key = v_key AND was_set LIMIT 1;
  END IF;
  SET v_problem = CASE
    WHEN v_slot IS NOT NULL THEN 'is not gapless, so it has no keys or dates: leave them out, or alter it'
    WHEN CHAR_LENGTH(p_key) <= 128 IS NOT TRUE THEN 'needs a key that is not NULL and has at most 128 characters'
    WHEN YEAR(p_date) * MONTH(p_date) * DAY(p_date) = 0 THEN 'needs a real date, not NULL or a zero date'
    WHEN p_date > UTC_DATE() + INTERVAL 10 YEAR THEN 'takes no date more than ten years ahead: check the date'
    WHEN v_too_early THEN 'was numbered by something else at that date: set its last number there, with setval --on'
    WHEN LENGTH(v_shown_key) = 0 AND LOCATE(CHAR(2 USING utf8mb4), v_pattern)
    THEN 'has {key} in its format: call seq_nextcode_for with a key' END;
  IF v_problem IS NOT NULL THEN CALL seq_fail('bad argument', p_name, v_problem); END IF;

  -- A counter with no mark has yet to be opened. One statement, so that both are seen at one instant.
  SELECT IFNULL((SELECT counter_value + issued * v_step FROM seq_counter WHERE sequence_id = v_id AND period = v_period AND counter_key = v_key),
    IF(COUNT(*) OR v_period = '' AND v_key = '', NULL, v_base))
    INTO v_value FROM seq_mark WHERE sequence_id = v_id AND period = v_period AND counter_key = v_key LIMIT 1;
  IF v_cycles AND (v_value - v_end) * v_step > 0 THEN SET v_value = v_origin; END IF;
  IF v_value IS NULL OR (v_value - v_end) * v_step > 0 THEN
    CALL seq_fail(IF(v_value IS NULL, 'unsafe', 'exhausted'), p_name, IF(v_value IS NULL, 'has lost its counter: seqdb doctor says how to set it',
      CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), v_end, IF(v_step > 0, ': raise it', ': lower it'))));
  END IF;
  RETURN seq_fill_format(IFNULL(v_pattern, CHAR(1 USING utf8mb4)), v_width, v_fiscal_start, v_shown_key, v_date, v_value);
END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_preview_standby(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_date DATE)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum 795a3e35ef9b' RETURN NULL //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_fail(p_error VARBINARY(16), p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_problem LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  NO SQL SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 97eff828f606'
BEGIN
  DECLARE v_is_name BOOLEAN DEFAULT CHAR_LENGTH(p_name) BETWEEN 1 AND 64;
  -- Without p_problem, it is the session that is unsafe.
  DECLARE v_problem LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT CASE WHEN v_is_name IS NOT TRUE THEN 'needs a name of 1 to 64 characters'
    WHEN p_problem IS NOT NULL THEN p_problem
    WHEN CONCAT(@@global.read_only) NOT IN ('0', 'OFF') OR @@global.innodb_read_only THEN 'is on a read-only server: connect to the primary'
    WHEN @@insert_id <> 0 THEN 'is unsafe while insert_id is set: SET insert_id = 0'
    WHEN NOT @@sql_log_bin THEN 'is unsafe while sql_log_bin is off: SET sql_log_bin = 1'
    ELSE 'is unsafe under statement logging: SET binlog_format = ROW' END;
  -- A message holds 128 characters, so a long name gives way to the remedy. It holds no emoji or NUL.
  DECLARE v_message VARCHAR(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT REGEXP_REPLACE(LEFT(IFNULL(
    CONCAT('sequence ''', INSERT(p_name, GREATEST(14, 114 - CHAR_LENGTH(v_problem)), 1 << 30, '...'), ''' ', v_problem),
    'the sequence name is NULL: give a name of 1 to 64 characters'), 128),
    CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');

  IF p_error = 'bad argument' OR v_is_name IS NOT TRUE THEN
    SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = v_message;
  ELSEIF p_error = 'unknown' THEN
    SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = v_message;
  ELSEIF p_error = 'exhausted' THEN
    SIGNAL SQLSTATE '2200H' SET MYSQL_ERRNO = 30002, MESSAGE_TEXT = v_message;
  ELSEIF p_error = 'no value yet' THEN
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30004, MESSAGE_TEXT = v_message;
  ELSEIF p_error = 'busy' THEN
    SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1205, MESSAGE_TEXT = v_message;
  END IF;
  SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = v_message;
END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_fill_format(p_pattern TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_width INT, p_fiscal_start CHAR(5) CHARACTER SET ascii,
  p_key TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_date DATE, p_value DECIMAL(19))
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NO SQL SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 41a512aeb0a1'
BEGIN
  -- The format was compiled to a DATE_FORMAT pattern, with control characters for the other fields.
  DECLARE v_code TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT REPLACE(DATE_FORMAT(p_date, p_pattern), CHAR(1 USING utf8mb4),
    CONCAT(IF(p_value < 0, '-', ''), REPEAT('0', p_width - LENGTH(ABS(p_value))), ABS(p_value)));

  -- Few formats have these fields, and a REGEXP would be compiled for every call.
  IF LOCATE(CHAR(3 USING utf8mb4), v_code) OR LOCATE(CHAR(4 USING utf8mb4), v_code) OR LOCATE(CHAR(5 USING utf8mb4), v_code) OR LOCATE(CHAR(6 USING utf8mb4), v_code)
      OR LOCATE(CHAR(7 USING utf8mb4), v_code) OR LOCATE(CHAR(14 USING utf8mb4), v_code) OR LOCATE(CHAR(15 USING utf8mb4), v_code) THEN
    BEGIN
      DECLARE v_year INT DEFAULT (CAST(YEAR(p_date) AS SIGNED) - (DATE_FORMAT(p_date, '%m-%d') < IFNULL(p_fiscal_start, '01-01')));
      DECLARE v_end_year INT DEFAULT v_year + (IFNULL(p_fiscal_start, '01-01') <> '01-01');
      DECLARE v_digits TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
      DECLARE v_sum INT DEFAULT 0;
      SET v_code = REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(v_code,
        CHAR(3 USING utf8mb4), LPAD(v_year, 4, '0')), CHAR(4 USING utf8mb4), RIGHT(v_year + 100, 2)),
        CHAR(5 USING utf8mb4), LPAD(v_end_year, 4, '0')), CHAR(6 USING utf8mb4), RIGHT(v_end_year + 100, 2)),
        CHAR(7 USING utf8mb4), SUBSTRING('JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC', MONTH(p_date) * 3 - 2, 3)),
        -- A check digit covers the digits before it, the key's included.
      v_digits = REGEXP_REPLACE(REPLACE(LEFT(v_code, LOCATE(CHAR(14 USING utf8mb4), v_code) + LOCATE(CHAR(15 USING utf8mb4), v_code)),
        CHAR(2 USING utf8mb4), p_key), '[^0-9]', '');
      WHILE LENGTH(v_digits) > 0 DO
        SET v_sum = IF(LOCATE(CHAR(15 USING utf8mb4), v_code), (v_sum * 10 + LEFT(v_digits, 1)) MOD 97,
          v_sum + IF(LENGTH(v_digits) MOD 2, SUBSTRING('0246813579', LEFT(v_digits, 1) + 1, 1), LEFT(v_digits, 1))),
          v_digits = SUBSTRING(v_digits, 2);
      END WHILE;
      SET v_code = REPLACE(REPLACE(v_code, CHAR(14 USING utf8mb4), (10 - v_sum MOD 10) MOD 10),
        CHAR(15 USING utf8mb4), LPAD(98 - v_sum * 100 MOD 97, 2, '0'));
    END;
  END IF;
  -- The key goes in last, so that nothing in it is taken for a field.
  RETURN REPLACE(v_code, CHAR(2 USING utf8mb4), p_key);
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_make_gates(p_name_key VARBINARY(256))
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 8079a2adf759'
BEGIN
  DECLARE v_id BIGINT DEFAULT (SELECT id FROM seq_definition WHERE name_key = p_name_key AND slot IS NULL);
  INSERT IGNORE INTO seq_gate VALUES (0, CRC32(p_name_key));
  IF v_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM seq_gate WHERE sequence_id = v_id AND gate = 255 << 24) THEN
    INSERT IGNORE INTO seq_gate
      WITH RECURSIVE gates (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM gates WHERE n < 255)
      SELECT v_id, n << 24 FROM gates;
  END IF;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_run(p_statement LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 6dc04997f90c'
BEGIN
  SET @seq_statement = p_statement;
  PREPARE seq_statement FROM @seq_statement;
  EXECUTE seq_statement;
  DEALLOCATE PREPARE seq_statement;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_lock(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_own_transaction BOOLEAN, OUT p_id BIGINT)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum b51d91049d61'
BEGIN
  -- Takes the definition's exclusive lock, which waits for every transaction that has drawn from it.
  -- New callers queue behind that wait, so it is kept to a second. A session whose own timeout is
  -- that short, such as the tool's, gets one try and decides for itself whether to go on.
  DECLARE v_callers_timeout BIGINT DEFAULT @@innodb_lock_wait_timeout;
  DECLARE v_tries_left DECIMAL(3, 2) DEFAULT IF(v_callers_timeout > 1, 6, 1);
  DECLARE v_busy, v_blocker BIGINT;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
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
      SELECT id INTO p_id FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 FOR UPDATE;
    END;
    -- Where callers draw from two sequences in either order, most tries deadlock. That ends the try
    -- at once and stalls nobody, so it hardly counts.
    SET innodb_lock_wait_timeout = v_callers_timeout, v_tries_left = v_tries_left - IF(v_busy = 1213, 0.01, 1);
    IF v_busy AND v_tries_left <= 0 THEN
      BEGIN
        DECLARE CONTINUE HANDLER FOR SQLEXCEPTION BEGIN END;
        SELECT id INTO v_blocker FROM (
          -- This needs only PROCESS, but MySQL 9 fails it while any statement holds an emoji or raw bytes.
        SELECT ID AS id, CONCAT_WS('@', USER, HOST) AS account, TIMESTAMPDIFF(SECOND, trx_started, NOW()) AS seconds
          FROM information_schema.INNODB_TRX JOIN information_schema.PROCESSLIST ON ID = trx_mysql_thread_id
          WHERE ID <> CONNECTION_ID() ORDER BY DB <=> DATABASE() DESC, trx_started LIMIT 1
          ) AS oldest LIMIT 1;
      END;
      CALL seq_fail('busy', p_name, CONCAT('is held by an open transaction',
        IFNULL(CONCAT(', likely on connection ', v_blocker), ''), ': let it end and try again'));
    ELSEIF v_busy THEN
      DO SLEEP(IF(v_busy = 1213, 0.01, 0.9));
      IF p_own_transaction THEN
        ROLLBACK AND NO CHAIN NO RELEASE;
        SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
        START TRANSACTION;
      END IF;
    END IF;
  UNTIL NOT v_busy END REPEAT;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_fence(p_id BIGINT, p_up BOOLEAN)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum c699b8723700'
BEGIN
  -- A caller's transaction may lock the gaps around the rows that it reads, and the next sequence's
  -- first use would wait there. A row on either side, for the length of the change, keeps those gaps ours.
  IF p_up THEN
    INSERT INTO seq_gate VALUES (p_id, 0);
    INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (p_id, '', '');
    INSERT INTO seq_counter VALUES (p_id, '', '', 0, FALSE);
  ELSE
    DELETE FROM seq_gate WHERE sequence_id = p_id AND gate = 0;
    DELETE FROM seq_mark WHERE sequence_id = p_id AND period = '' AND counter_key = '';
    DELETE FROM seq_counter WHERE sequence_id = p_id AND period = '' AND counter_key = '';
  END IF;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_check_sole_writer(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 3c5e9dbbe17e'
BEGIN
  -- Row locks do not span primaries, so another one could go on drawing by the old definition.
  IF @seq_sole_writer IS NOT TRUE AND (@@global.auto_increment_increment > 1
      /*M! OR (SELECT VARIABLE_VALUE FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'WSREP_CLUSTER_SIZE') > 1 */) THEN
    CALL seq_fail('unsafe', p_name, 'may be in use on other primaries: stop them, then --sole-writer or SET @seq_sole_writer=1');
  ELSEIF FALSE /*M! OR (SELECT VARIABLE_VALUE FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'WSREP_CLUSTER_SIZE') > 1
      AND (SELECT VARIABLE_VALUE FROM information_schema.SESSION_VARIABLES WHERE VARIABLE_NAME = 'WSREP_SYNC_WAIT') MOD 2 = 0 */ THEN
    -- A node that has yet to apply the others' last draws would go on from an old position.
    CALL seq_fail('unsafe', p_name, 'may lag behind other nodes: SET wsrep_sync_wait = 1 first');
  END IF;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_check_bounds(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_what LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_value BIGINT, p_min BIGINT, p_max BIGINT)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum fb4f8ffc50ff'
BEGIN
  IF p_value NOT BETWEEN p_min AND p_max THEN
    CALL seq_fail('bad argument', p_name, CONCAT('needs ', p_what, ' (', p_value,
      IF(p_value < p_min, CONCAT(') at or above min (', p_min), CONCAT(') at or below max (', p_max)), ')'));
  END IF;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_check_options(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, INOUT p_options LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum a233aa02c7e9'
BEGIN
  DECLARE v_index INT DEFAULT 0;
  DECLARE v_key, v_json, v_text, v_expected LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  SET p_options = IFNULL(NULLIF(p_options, ''), '{}');
  IF LENGTH(p_options) > 32000 THEN
    CALL seq_fail('bad argument', p_name, 'has more than 32000 bytes of options: shorten them');
  ELSEIF IF(JSON_VALID(p_options), JSON_TYPE(p_options), '') <> 'OBJECT' THEN
    CALL seq_fail('bad argument', p_name, 'needs its options as a JSON object, such as {"start": 100}');
  ELSEIF JSON_LENGTH(p_options) <> JSON_LENGTH(JSON_KEYS(p_options)) THEN
    -- MariaDB keeps both, and its functions disagree on which counts. MySQL has dropped the first by now.
    CALL seq_fail('bad argument', p_name, 'has an option twice: keep one');
  END IF;

  WHILE v_index < JSON_LENGTH(p_options) DO
    SET v_key = JSON_UNQUOTE(JSON_EXTRACT(JSON_KEYS(p_options), CONCAT('$[', v_index, ']'))), v_index = v_index + 1;
    SET v_expected = CASE
      WHEN v_key LIKE '% ' THEN NULL
      WHEN v_key IN ('start', 'min', 'max', 'increment', 'cache', 'restart') THEN 'a signed 64-bit integer'
      WHEN v_key IN ('cycle', 'sparse', 'gapless', 'function', 'exact_keys', 'all_keys', 'force_format') THEN 'true or false'
      WHEN v_key IN ('format', 'reset', 'fiscal_start', 'time_zone', 'key') THEN 'a string'
      WHEN v_key IN ('since', 'on') THEN 'a date such as 2027-01-31' END;
    IF v_expected IS NULL THEN
      CALL seq_fail('bad argument', p_name, CONCAT('has no option ''', LEFT(v_key, 30), ''': check it against seqdb create --help'));
    END IF;

    SET v_json = JSON_EXTRACT(p_options, CONCAT('$.', v_key)), v_text = JSON_UNQUOTE(v_json);
    IF v_json <> 'null' AND NOT CASE v_expected
        WHEN 'a string' THEN JSON_TYPE(v_json) = 'STRING'
        WHEN 'a date such as 2027-01-31' THEN IF(v_text REGEXP '^[1-9][0-9]{3}-(0[1-9]|1[0-2])-[0-3][0-9]$' AND LENGTH(v_text) = 10,
        RIGHT(v_text, 2) + 0 BETWEEN 1 AND DAY(LAST_DAY(CONCAT(LEFT(v_text, 8), '01'))), FALSE)
        WHEN 'true or false' THEN v_json IN ('true', 'false', '1', '0')
        ELSE IF(v_json REGEXP '^"?-?[0-9]{1,19}"?$',
        CAST(v_text AS DECIMAL(19)) BETWEEN -9223372036854775808 AND 9223372036854775807, FALSE) END THEN
      CALL seq_fail('bad argument', p_name, CONCAT('needs ', v_key, ' to be ', v_expected));
    END IF;
  END WHILE;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_compile_format(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_format LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  p_reset LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_fiscal_start LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  OUT p_pattern LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, OUT p_number_width INT)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum e941db7ade23'
BEGIN
  -- Turns a format into a DATE_FORMAT pattern, with a mark for each field that is filled otherwise.
  DECLARE v_rest LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT IFNULL(p_format, '{n}');
  DECLARE v_part, v_compiled, v_fields, v_needed LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT '';
  DECLARE v_has_year BOOLEAN;
  SET p_pattern = '', p_number_width = 0;

  IF CHAR_LENGTH(v_rest) > 2000 OR v_rest REGEXP '[[:cntrl:]]' THEN
    CALL seq_fail('bad argument', p_name, 'needs a format of at most 2000 characters, with no control characters');
  END IF;

  WHILE LENGTH(v_rest) > 0 DO
    SET v_part = LEFT(v_rest, CASE
      WHEN LEFT(v_rest, 2) IN ('{{', '}}') THEN 2
      WHEN LEFT(v_rest, 1) = '{' THEN GREATEST(LOCATE('}', v_rest), 1)
      ELSE 1 END);
    SET v_rest = SUBSTRING(v_rest, CHAR_LENGTH(v_part) + 1);
    IF v_part REGEXP '^[{]n:([0-9]{1,2}|100)[}]$' THEN
      SET p_number_width = SUBSTRING(v_part, 4, LENGTH(v_part) - 4), v_part = '{n}';
    END IF;

    SET v_compiled = IFNULL(ELT(FIELD(v_part, '{n}', '{key}', '{yyyy}', '{yy}', '{mm}', '{dd}', '{iso_year}', '{ww}', '%',
      '{fy}', '{fy:2}', '{fy_end}', '{fy_end:2}', '{mon}', '{luhn}', '{mod97}'),
      CHAR(1 USING utf8mb4), CHAR(2 USING utf8mb4), '%Y', '%y', '%m', '%d', '%x', '%v', '%%',
      CHAR(3 USING utf8mb4), CHAR(4 USING utf8mb4), CHAR(5 USING utf8mb4), CHAR(6 USING utf8mb4),
      CHAR(7 USING utf8mb4), CHAR(14 USING utf8mb4), CHAR(15 USING utf8mb4)),
      IF(v_part IN ('{{', '}}') OR LEFT(v_part, 1) NOT IN ('{', '}'), LEFT(v_part, 1), NULL));
    IF v_compiled IS NULL THEN
      CALL seq_fail('bad argument', p_name, CONCAT('has ', LEFT(v_part, 12),
        ' in its format: use a field such as {n:8} {key} {yyyy} {mm} {fy}, or double a brace'));
    ELSEIF v_part IN ('{n}', '{key}') AND LOCATE(v_part, v_fields) THEN
      CALL seq_fail('bad argument', p_name, CONCAT('has ', v_part, ' twice in its format: keep one'));
    ELSEIF v_part IN ('{luhn}', '{mod97}') AND v_fields REGEXP 'luhn|mod97' THEN
      CALL seq_fail('bad argument', p_name, 'has two check digits in its format: keep one');
    END IF;
    SET p_pattern = CONCAT(p_pattern, v_compiled), v_fields = CONCAT(v_fields, IF(CHAR_LENGTH(v_part) > 2, v_part, ''));
  END WHILE;

  -- The number starts again in each period, so the code must name the period.
  SET v_has_year = v_fields REGEXP '[{](yy|fy)';
  SET v_needed = CASE
    WHEN p_fiscal_start <> '01-01' AND NOT LOCATE('{fy', v_fields) THEN '{fy} or {fy_end}'
    WHEN p_reset = 'yearly' AND NOT v_has_year THEN '{yyyy}'
    WHEN p_reset = 'monthly' AND NOT (v_has_year AND v_fields REGEXP '[{](mm|mon)[}]') THEN '{yyyy} and {mm}'
    WHEN p_reset = 'weekly' AND NOT (LOCATE('{iso_year}', v_fields) AND LOCATE('{ww}', v_fields)) THEN '{iso_year} and {ww}'
    WHEN p_reset = 'daily' AND NOT (v_has_year AND v_fields REGEXP '[{](mm|mon)[}]' AND LOCATE('{dd}', v_fields))
    THEN '{yyyy}, {mm} and {dd}' END;
  IF NOT LOCATE('{n}', v_fields) THEN
    CALL seq_fail('bad argument', p_name, 'would repeat codes: put {n} in its format');
  ELSEIF p_reset IS NOT NULL AND p_format IS NULL THEN
    SET p_pattern = NULL;   -- The bare number repeats each period, so it is no code.
  ELSEIF v_needed IS NOT NULL THEN
    CALL seq_fail('bad argument', p_name, CONCAT('would repeat codes after a ', p_reset, ' reset: its format needs ', v_needed));
  END IF;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_mask_format(p_line LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  OUT p_format LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, OUT p_mask LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 8b88ddc2c1d5'
BEGIN
  -- Reads a line of past_patterns as a format without its padding, and as a mask of its codes.
  -- Text is in lower case, D is a digit, L a letter, K the key, and N the number (S if it may have a sign).
  DECLARE v_rest LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT RTRIM(SUBSTRING(p_line, 5));
  DECLARE v_part LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE v_field INT;
  SET p_format = '', p_mask = '';

  WHILE LENGTH(v_rest) > 0 DO
    SET v_part = LEFT(v_rest, IF(LEFT(v_rest, 1) = '%', 2, 1)), v_rest = SUBSTRING(v_rest, CHAR_LENGTH(v_part) + 1);
    SET v_field = FIELD(v_part, CHAR(1 USING utf8mb4), CHAR(2 USING utf8mb4), '%Y', '%y', '%m', '%d', '%x', '%v', '%%',
      CHAR(3 USING utf8mb4), CHAR(4 USING utf8mb4), CHAR(5 USING utf8mb4), CHAR(6 USING utf8mb4),
      CHAR(7 USING utf8mb4), CHAR(14 USING utf8mb4), CHAR(15 USING utf8mb4));
    SET p_format = CONCAT(p_format, IFNULL(ELT(v_field, '{n}', '{key}', '{yyyy}', '{yy}', '{mm}', '{dd}', '{iso_year}', '{ww}', '%',
      '{fy}', '{fy:2}', '{fy_end}', '{fy_end:2}', '{mon}', '{luhn}', '{mod97}'),
      REPEAT(v_part, IF(v_part IN ('{', '}'), 2, 1))));
    SET p_mask = CONCAT(p_mask, IFNULL(ELT(v_field, 'N', 'K', 'DDDD', 'DD', 'DD', 'DD', 'DDDD', 'DD', '%', 'DDDD', 'DD', 'DDDD', 'DD', 'LLL', 'D', 'DD'), LOWER(v_part)));
  END WHILE;
  SET p_mask = IF(LEFT(p_line, 1) = '-', REPLACE(p_mask, 'N', 'S'), p_mask);
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_match_masks(p_old LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_old_width INT,
  p_new LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_new_width INT, OUT p_overlap BOOLEAN)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum c2e7ff415b49'
BEGIN
  -- Whether some code fits both masks. It reads them side by side, in every way that they allow.
  -- A place is a position in each, such as ',00010001'.
  DECLARE v_open, v_tried, v_place LONGBLOB DEFAULT '';
  DECLARE v_old_at, v_new_at, v_old_runs, v_new_runs, v_agree INT;
  DECLARE v_old, v_new, v_pair LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  -- From here on, K, N and S are runs that may be empty, and A is any one character.
  SET p_old = REPLACE(REPLACE(REPLACE(p_old, 'K', 'KA'),
    'N', RPAD('ND', GREATEST(p_old_width, 1) + 1, 'D')), 'S', RPAD('SD', GREATEST(p_old_width, 1) + 1, 'D'));
  SET p_new = REPLACE(REPLACE(REPLACE(p_new, 'K', 'KA'),
    'N', RPAD('ND', GREATEST(p_new_width, 1) + 1, 'D')), 'S', RPAD('SD', GREATEST(p_new_width, 1) + 1, 'D'));
  SET v_open = ',00010001', p_overlap = FALSE;

  WHILE LENGTH(v_open) > 0 AND NOT p_overlap DO
    SET v_place = LEFT(v_open, 9), v_open = SUBSTRING(v_open, 10);
    IF NOT LOCATE(v_place, v_tried) THEN
      SET v_tried = CONCAT(v_tried, v_place), v_old_at = SUBSTRING(v_place, 2, 4), v_new_at = RIGHT(v_place, 4);
      SET v_old = SUBSTRING(p_old, v_old_at, 1), v_new = SUBSTRING(p_new, v_new_at, 1);
      SET v_old_runs = v_old IN ('K', 'N', 'S'), v_new_runs = v_new IN ('K', 'N', 'S');
      SET v_pair = IF(v_old < v_new, CONCAT(v_old, v_new), CONCAT(v_new, v_old));
      -- Text is compared as the usual column compares it, without case or accents.
      SET v_agree = CHAR_LENGTH(v_pair) = 2 AND IF(v_pair REGEXP '[ADKLNS]',
        v_pair REGEXP '[AK]|[0-9DNS][DNS]|-S|L[La-z]', v_old = v_new COLLATE utf8mb4_unicode_520_ci);
      SET v_open = CONCAT(
        IF(v_agree, CONCAT(',', LPAD(v_old_at + 1 - v_old_runs, 4, '0'), LPAD(v_new_at + 1 - v_new_runs, 4, '0')), ''),
        IF(v_old_runs, CONCAT(',', LPAD(v_old_at + 1, 4, '0'), LPAD(v_new_at, 4, '0')), ''),
        IF(v_new_runs, CONCAT(',', LPAD(v_old_at, 4, '0'), LPAD(v_new_at + 1, 4, '0')), ''), v_open);
      -- Both have ended. After 5,000 places it gives up, in doubt.
      SET p_overlap = LENGTH(v_pair) = 0 OR LENGTH(v_tried) > 9 * 5000;
    END IF;
  END WHILE;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_check_codes(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_pattern LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_number_width INT,
  p_min BIGINT, p_max BIGINT, p_reset LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_options LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  OUT p_past LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum fe3de0942f79'
BEGIN
  -- Refuses a format that could give a code twice. p_past gets a line for each pattern so far:
  -- '-' if it could have negative values or else '+', three digits for its padding, and the pattern.
  DECLARE v_key_runs_on LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT 'K[0-9D]*N|K[0-9D-]*S|[NS][0-9D]*K';
  DECLARE v_rest, v_line, v_old_line, v_format, v_old_format, v_mask, v_old_mask LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE v_old_width, v_outgrew, v_overlap INT;
  DECLARE v_since DATE;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
  SELECT IFNULL(past_patterns, ''), CONCAT(IF(min_value < 0, '-', '+'), LPAD(number_width, 3, '0'), code_pattern),
    (min_value < 0 OR LENGTH(max_value) > GREATEST(number_width, 1)), since
    INTO p_past, v_old_line, v_outgrew, v_since FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  SET p_options = JSON_MERGE_PATCH('{}', p_options), v_line = CONCAT(IF(p_min < 0, '-', '+'), LPAD(p_number_width, 3, '0'), p_pattern);
  CALL seq_mask_format(v_line, v_format, v_mask);

  -- Key 1 at 11 spells key 11 at 1. A sequence that was stored with this fault may keep it.
  IF v_mask REGEXP v_key_runs_on AND (p_min < 0 OR LENGTH(p_max) > GREATEST(p_number_width, 1))
      AND NOT (v_line <=> v_old_line AND v_outgrew) THEN
    CALL seq_fail('bad argument', p_name, 'could give two keys one code: put a / between {key} and {n}, or keep max within the padding of {n}');
    -- Dates may lie ten years ahead, and the sequence should last a while.
  ELSEIF p_reset IS NOT NULL AND IFNULL(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.since')), v_since) < UTC_DATE() - INTERVAL 70 YEAR
      AND REPLACE(p_pattern, '%%', '') NOT REGEXP CONCAT('%[Yx]|', CHAR(3 USING utf8mb4), '|', CHAR(5 USING utf8mb4)) THEN
    CALL seq_fail('bad argument', p_name, 'has a two-digit year, which repeats: use four digits, or a since within the last 70 years');
  END IF;

  IF JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.restart')) IS NOT NULL AND NOT v_line <=> v_old_line THEN
    SET p_past = NULL;   -- A restart under a new format accepts repeats, and so forgets the earlier ones.
  ELSEIF NOT v_line <=> v_old_line AND NOT LOCATE(CONCAT(CHAR(10 USING utf8mb4), v_old_line, CHAR(10 USING utf8mb4)), CONCAT(CHAR(10 USING utf8mb4), p_past)) THEN
    SET p_past = CONCAT(p_past, v_old_line, CHAR(10 USING utf8mb4));
  END IF;

  SET v_rest = IF(v_line IS NULL OR v_line = v_old_line OR IFNULL(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.force_format')) IN ('true', '1'), FALSE), '', p_past);
  WHILE LENGTH(v_rest) > 0 DO
    SET v_old_line = SUBSTRING_INDEX(v_rest, CHAR(10 USING utf8mb4), 1), v_rest = SUBSTRING(v_rest, CHAR_LENGTH(v_old_line) + 2);
    SET v_old_width = SUBSTRING(v_old_line, 2, 3), v_overlap = FALSE;
    CALL seq_mask_format(v_old_line, v_old_format, v_old_mask);
    -- Where the number, the key and the period keep their places, equal codes would need one value twice.
    IF REGEXP_REPLACE(REPLACE(v_mask, 'S', 'N'), '[0-9]', 'D') <> REGEXP_REPLACE(REPLACE(v_old_mask, 'S', 'N'), '[0-9]', 'D')
        OR p_reset IS NOT NULL AND LOWER(v_format) <> LOWER(v_old_format)
        OR v_old_mask REGEXP v_key_runs_on AND GREATEST(p_number_width, 1) <> GREATEST(v_old_width, 1) THEN
      CALL seq_match_masks(v_old_mask, v_old_width, v_mask, p_number_width, v_overlap);
    END IF;
    IF v_overlap THEN
      SET v_old_format = IF(v_old_width, REPLACE(v_old_format, '{n}', CONCAT('{n:', v_old_width, '}')), v_old_format);
      CALL seq_fail('bad argument', p_name, CONCAT('could repeat a code of ', LEFT(v_old_format, 36), ': if not, use seqdb alter --force-format'));
    END IF;
  END WHILE;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_resolve(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_options LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  OUT p_kind LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, OUT p_step BIGINT, OUT p_min BIGINT, OUT p_max BIGINT,
  OUT p_cycles BOOLEAN, OUT p_cache BIGINT,
  OUT p_format LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, OUT p_pattern LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, OUT p_number_width INT,
  OUT p_reset LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, OUT p_fiscal_start LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, OUT p_zone LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum b2e86c08e8ed'
BEGIN
  DECLARE v_lowest BIGINT DEFAULT -9223372036854775808;
  DECLARE v_highest BIGINT DEFAULT 9223372036854775807;
  DECLARE v_sparse BOOLEAN DEFAULT IFNULL(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.sparse')) IN ('true', '1'), FALSE);
  DECLARE v_gapless BOOLEAN DEFAULT IFNULL(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.gapless')) IN ('true', '1'), FALSE);
  DECLARE v_problem LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  SET p_step = IFNULL(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.increment')), '1'),
    p_min = IFNULL(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.min')), IF(p_step > 0, 1, v_lowest)),
    p_max = IFNULL(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.max')), IF(p_step > 0, v_highest, -1)),
    p_cycles = IFNULL(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.cycle')) IN ('true', '1'), FALSE),
    p_cache = IFNULL(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.cache')), '1'),
    p_format = JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.format')),
    p_reset = LOWER(TRIM(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.reset')))),
    p_fiscal_start = TRIM(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.fiscal_start'))),
    p_zone = IFNULL(TRIM(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.time_zone'))), 'UTC'),
    p_zone = IF(UPPER(p_zone) = 'UTC', '+00:00', p_zone),
    p_kind = CASE WHEN v_gapless THEN 'gapless' WHEN v_sparse THEN 'sparse' WHEN p_cache > 1 THEN 'cached' ELSE 'standard' END;

  SET v_problem = CASE
    WHEN p_step = 0 THEN 'needs an increment other than 0'
    WHEN p_min >= p_max THEN CONCAT('needs min (', p_min, ') below max (', p_max, ')')
    WHEN p_cache NOT BETWEEN 1 AND 2147483647 THEN 'needs a cache from 1 to 2147483647'
    WHEN v_gapless AND v_sparse THEN 'cannot be both gapless and sparse: choose one'
    WHEN v_gapless AND p_cache > 1 THEN 'cannot have a cache and be gapless: choose one'
    WHEN IFNULL(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.function')) IN ('true', '1'), FALSE) AND (v_gapless OR v_sparse) THEN 'can have a function only if it is standard or cached: choose one'
    WHEN IFNULL(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.function')) IN ('true', '1'), FALSE) AND NOT p_name REGEXP '^[A-Za-z0-9_]{1,50}$' THEN 'can have a function only with a name of up to 50 ASCII letters, digits and underscores'
    WHEN v_sparse AND p_cycles THEN 'cannot cycle and be sparse: choose one'
    WHEN v_sparse AND p_step > 0 AND p_max < v_highest THEN 'cannot have a max and be sparse: choose one'
    WHEN v_sparse AND p_step < 0 AND p_min > v_lowest THEN 'cannot count down to a min and be sparse: choose one'
    WHEN p_reset NOT IN ('daily', 'weekly', 'monthly', 'yearly') THEN 'needs reset to be daily, weekly, monthly or yearly'
    WHEN p_reset IS NOT NULL AND NOT v_gapless THEN 'can reset only if it is gapless: add gapless'
    WHEN p_fiscal_start IS NOT NULL AND NOT p_reset <=> 'yearly' THEN 'can have a fiscal_start only with a yearly reset'
    WHEN p_fiscal_start IS NOT NULL AND NOT IF(CONCAT('2001-', p_fiscal_start) REGEXP '^[1-9][0-9]{3}-(0[1-9]|1[0-2])-[0-3][0-9]$' AND LENGTH(CONCAT('2001-', p_fiscal_start)) = 10,
    RIGHT(CONCAT('2001-', p_fiscal_start), 2) + 0 BETWEEN 1 AND DAY(LAST_DAY(CONCAT(LEFT(CONCAT('2001-', p_fiscal_start), 8), '01'))), FALSE)
    THEN 'needs fiscal_start to be a month and day that every year has, such as 04-01'
    WHEN p_reset IS NULL AND JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.since')) IS NOT NULL THEN 'can have since only with a reset'
    WHEN UPPER(p_zone) = 'SYSTEM' THEN 'needs a time_zone that is the same on every server, not SYSTEM'
    WHEN CHAR_LENGTH(p_zone) > 64 OR CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', p_zone) IS NULL
    THEN 'has a time_zone unknown to the server: use an offset like +08:00, or load its zone tables' END;
  IF v_problem IS NOT NULL THEN CALL seq_fail('bad argument', p_name, v_problem); END IF;

  CALL seq_compile_format(p_name, p_format, p_reset, p_fiscal_start, p_pattern, p_number_width);
  IF NOT v_gapless AND LOCATE(CHAR(2 USING utf8mb4), p_pattern) THEN
    CALL seq_fail('bad argument', p_name, 'has {key} in its format, but only a gapless sequence has keys: add gapless');
  END IF;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_find_slot(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_kind LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, INOUT p_slot INT)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 689c27a17997'
BEGIN
  DECLARE v_pool_size, v_taken INT;
  IF p_kind = 'sparse' THEN
    SET p_slot = 0;
  ELSEIF p_kind <> 'gapless' AND p_slot IS NULL THEN
    SET p_slot = 0;
    REPEAT
      SET p_slot = p_slot + 1;
      SELECT COUNT(*) INTO v_taken FROM seq_definition WHERE slot = p_slot LIMIT 1 LOCK IN SHARE MODE;
    UNTIL v_taken = 0 END REPEAT;

    SELECT pool_size INTO v_pool_size FROM seq_install WHERE id = 1 LIMIT 1 LOCK IN SHARE MODE;
    IF p_slot > 256 THEN
      CALL seq_fail('bad argument', p_name, 'would pass the limit of 256 standard and cached sequences: give it a function, or make it sparse');
    ELSEIF p_slot > v_pool_size THEN
      CALL seq_fail('unsafe', p_name, 'needs a spare ticket table and none is left: run seqdb migrate, or use seqdb create');
    END IF;
  END IF;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_read_definition(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_date DATE,
  OUT p_id BIGINT, OUT p_slot INT, OUT p_cycles BOOLEAN, OUT p_cache_size INT, OUT p_base_ticket BIGINT, OUT p_step BIGINT,
  OUT p_min BIGINT, OUT p_max BIGINT, OUT p_base DECIMAL(20), OUT p_counter_key BLOB, OUT p_period BLOB)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum f1809c07a1a9'
BEGIN
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
  SELECT id, slot, cycles, cache_size, base_ticket, step, min_value, max_value, base_value,
    IF(exact_keys, CAST(p_key AS BINARY), CAST(LOWER(UPPER(TRIM(p_key) COLLATE utf8mb4_unicode_520_ci)) AS BINARY)),
    CASE WHEN reset_period IS NULL THEN ''
    WHEN fiscal_start IS NOT NULL THEN CONCAT('FY', (CAST(YEAR(IFNULL(p_date, DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)))) AS SIGNED) - (DATE_FORMAT(IFNULL(p_date, DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone))), '%m-%d') < IFNULL(fiscal_start, '01-01'))))
    ELSE DATE_FORMAT(IFNULL(p_date, DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone))), CASE reset_period
    WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' WHEN 'weekly' THEN '%x-W%v' ELSE '%Y-%m-%d' END) END
    INTO p_id, p_slot, p_cycles, p_cache_size, p_base_ticket, p_step, p_min, p_max, p_base, p_counter_key, p_period
    FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  IF p_id IS NULL THEN
    CALL seq_fail('unknown', p_name, 'does not exist: check the name, or create it');
  ELSEIF CHAR_LENGTH(p_key) <= 128 IS NOT TRUE THEN
    CALL seq_fail('bad argument', p_name, 'needs a key that is not NULL and has at most 128 characters');
  ELSEIF p_period IS NULL THEN
    CALL seq_fail('unsafe', p_name, 'has a time_zone that this server does not know: load its time zone tables');
  END IF;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_open_counter(v_id BIGINT, v_period VARBINARY(10), v_key VARBINARY(512), v_base BIGINT)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 7e0c3c1426d2'
BEGIN
  -- Makes a counter as a draw would, while callers may be making it too, and locks it. A lost one stays lost.
  DECLARE v_seen, v_gate BIGINT;
  IF /*!80000 @@transaction_isolation */ /*M! @@tx_isolation */ <> 'SERIALIZABLE' AND (@@binlog_format = 'ROW' OR NOT @@global.log_bin) THEN
    SELECT COUNT(*) INTO v_seen FROM seq_mark WHERE sequence_id = v_id AND period = v_period AND counter_key = v_key LIMIT 1;
  END IF;
  IF v_seen IS NOT TRUE THEN
    BEGIN
      DECLARE EXIT HANDLER FOR 1062 BEGIN END;
      SET v_gate = IF(v_key = '', 0, CRC32(CONCAT(v_period, v_key)) | 1);
      IF IF(v_seen IS NULL OR v_gate = 0, FALSE, GET_LOCK(CONCAT('seq_gate_', v_id ^ v_gate), 1)) THEN
        BEGIN DECLARE CONTINUE HANDLER FOR 1062 BEGIN END; /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ INSERT IGNORE INTO seq_gate VALUES (v_id, v_gate); END;
        DO RELEASE_LOCK(CONCAT('seq_gate_', v_id ^ v_gate));
      ELSE
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ INSERT INTO seq_gate VALUES (v_id, v_gate >> 24 << 24) ON DUPLICATE KEY UPDATE gate = gate;
      END IF;
      INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, v_key);
      INSERT INTO seq_counter SELECT v_id, v_period, v_key, v_base, FALSE FROM DUAL WHERE v_period <> '' OR v_key <> '';
    END;
  END IF;
  UPDATE seq_mark SET was_set = TRUE WHERE sequence_id = v_id AND period = v_period AND counter_key = v_key;
  UPDATE seq_counter SET issued = issued WHERE sequence_id = v_id AND period = v_period AND counter_key = v_key;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_open_periods(p_id BIGINT, p_first BIGINT, p_periods LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 17eddfd091c5'
BEGIN
  -- Gives the sequence, and every key that it has ever had, a counter in each of these periods. A lost
  -- one stays lost. The caller holds the definition's exclusive lock, so no gate is needed.
  -- INSERT ... SELECT reads the newest rows, whatever the caller's snapshot.
  INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
    SELECT p_id, CAST(wanted AS BINARY), known.counter_key, p_first, FALSE FROM (
    SELECT counter_key FROM seq_mark FORCE INDEX (PRIMARY) WHERE sequence_id = p_id UNION SELECT ''
    ) AS known CROSS JOIN JSON_TABLE(p_periods, '$[*]' COLUMNS (wanted VARCHAR(10) PATH '$')) AS periods
    LEFT JOIN seq_mark FORCE INDEX (PRIMARY) ON sequence_id = p_id AND period = CAST(wanted AS BINARY) AND seq_mark.counter_key = known.counter_key
    WHERE seq_mark.sequence_id IS NULL
    ON DUPLICATE KEY UPDATE seq_counter.sequence_id = p_id;

  INSERT INTO seq_mark (sequence_id, period, counter_key)
    SELECT p_id, period, counter_key FROM seq_counter FORCE INDEX (PRIMARY) WHERE sequence_id = p_id
    ON DUPLICATE KEY UPDATE seq_mark.sequence_id = p_id;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_read_position(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_date DATE,
  OUT p_value BIGINT, OUT p_issued BOOLEAN, OUT p_lost BOOLEAN)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum ff58ae5dd50f'
BEGIN
  -- Gives the last value issued or, if there is none, the first to issue. For a lost counter it gives
  -- the last position known. It is exact while the caller holds the definition's exclusive lock.
  DECLARE v_id, v_slot, v_cycles, v_cache_size, v_base_ticket BIGINT;
  DECLARE v_step, v_min_value, v_max_value, v_base DECIMAL(60);
  DECLARE v_key, v_period VARBINARY(512);
  DECLARE v_next_ticket, v_expiry BIGINT;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
  CALL seq_read_definition(p_name, p_key, p_date,
    v_id, v_slot, v_cycles, v_cache_size, v_base_ticket, v_step, v_min_value, v_max_value, v_base, v_key, v_period);
  IF v_slot IS NULL THEN
    SELECT counter_value, issued, FALSE INTO p_value, p_issued, p_lost FROM seq_counter
      WHERE sequence_id = v_id AND period = v_period AND counter_key = v_key LIMIT 1 LOCK IN SHARE MODE;
    IF p_value IS NULL THEN
      SELECT v_base, FALSE, COUNT(*) > 0 OR v_key = '' AND v_period = '' INTO p_value, p_issued, p_lost FROM seq_mark
        WHERE sequence_id = v_id AND period = v_period AND counter_key = v_key LIMIT 1;
    END IF;
  ELSE
    -- The counter, unlike the rows, includes tickets that were rolled back. Reading the table
    -- makes InnoDB load it, and MySQL serves a stale copy unless the expiry is 0.
    CALL seq_run(REPLACE('SELECT COUNT(*) INTO @seq_ticket FROM # WHERE FALSE LIMIT 1', '#', IF(v_slot < 0, CONCAT('seq_own_', CONVERT(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) USING utf8mb4)), CONCAT('seq_ticket_', v_slot))));
    SET v_expiry = 0 /*!80000 + @@information_schema_stats_expiry, information_schema_stats_expiry = 0 */;
    SELECT AUTO_INCREMENT INTO v_next_ticket FROM information_schema.TABLES
      WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = IF(v_slot < 0, CONCAT('seq_own_', CONVERT(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) USING utf8mb4)), CONCAT('seq_ticket_', v_slot)) LIMIT 1;
    SET /*!80000 information_schema_stats_expiry = v_expiry, */ v_expiry = NULL;

    SELECT ticket_value, ticket_issued, NOT ticket_sound INTO p_value, p_issued, p_lost FROM (
      SELECT blocks.*, base_issued OR ticket_sound AND ticket >= base_ticket AS ticket_issued,
      IF(ticket_sound AND ticket >= base_ticket, IF((block_start + CAST(cache_size - 1 AS DECIMAL(19)) * step) BETWEEN min_value AND max_value, (block_start + CAST(cache_size - 1 AS DECIMAL(19)) * step),
      IF(step > 0, max_value, min_value) + (((block_start + CAST(cache_size - 1 AS DECIMAL(19)) * step) - IF(step > 0, max_value, min_value)) MOD step - step) MOD step),
      base_value - base_issued * step) AS ticket_value
      FROM (
      SELECT tickets.*, (ticket + 1 BETWEEN base_ticket AND base_ticket | 281474976710655) IS TRUE AS ticket_sound,
      IFNULL(IF(unwrapped BETWEEN min_value AND max_value, unwrapped, IF(cycles,
      IF(step > 0, min_value, max_value) + ((unwrapped - CAST(IF(step > 0, max_value, min_value) AS DECIMAL(19)) - SIGN((CAST(step AS DECIMAL(19)) * cache_size))) - (unwrapped - CAST(IF(step > 0, max_value, min_value) AS DECIMAL(19)) - SIGN((CAST(step AS DECIMAL(19)) * cache_size))) MOD (CAST(step AS DECIMAL(19)) * cache_size))
      MOD (CAST(IF(step > 0, max_value, min_value) AS DECIMAL(19)) - IF(step > 0, min_value, max_value) - (CAST(IF(step > 0, max_value, min_value) AS DECIMAL(19)) - IF(step > 0, min_value, max_value)) MOD (CAST(step AS DECIMAL(19)) * cache_size) + (CAST(step AS DECIMAL(19)) * cache_size)), NULL)), unwrapped) AS block_start
      FROM (SELECT sequences.*, (base_value + (CAST(ticket AS DECIMAL(19)) - base_ticket) * step * cache_size) AS unwrapped FROM (
      SELECT base_ticket, base_value, base_issued, step, cache_size, cycles, min_value, max_value, v_next_ticket - 1 AS ticket
      FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE
      ) AS sequences) AS tickets
      ) AS blocks
      ) AS positions LIMIT 1;
  END IF;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_write_position(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_date DATE,
  p_value BIGINT, p_issued BOOLEAN)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 92ed8d4d277d'
BEGIN
  -- Puts a counter at a position, forwards or back: the callers decide what is safe.
  -- A NULL key stands for every key of a gapless sequence.
  DECLARE v_id, v_slot, v_cycles, v_cache_size, v_base_ticket BIGINT;
  DECLARE v_step, v_min_value, v_max_value, v_base DECIMAL(60);
  DECLARE v_key, v_period VARBINARY(512);
  DECLARE v_ticket, v_newest BIGINT;
  DECLARE v_callers_insert_id BIGINT UNSIGNED DEFAULT LAST_INSERT_ID();
  CALL seq_read_definition(p_name, IFNULL(p_key, ''), p_date,
    v_id, v_slot, v_cycles, v_cache_size, v_base_ticket, v_step, v_min_value, v_max_value, v_base, v_key, v_period);
  IF v_slot IS NULL AND p_key IS NULL THEN
    CALL seq_open_periods(v_id, v_base, JSON_ARRAY(CONVERT(v_period USING utf8mb4)));
    INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
      SELECT v_id, v_period, counter_key, p_value, p_issued FROM seq_mark FORCE INDEX (PRIMARY)
      WHERE sequence_id = v_id AND period = v_period LOCK IN SHARE MODE
      ON DUPLICATE KEY UPDATE counter_value = p_value, issued = p_issued;
    UPDATE seq_mark FORCE INDEX (PRIMARY) SET was_set = TRUE WHERE sequence_id = v_id AND period = v_period;
  ELSEIF v_slot IS NULL THEN
    INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, v_key) ON DUPLICATE KEY UPDATE was_set = TRUE;
    INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued) VALUES (v_id, v_period, v_key, p_value, p_issued)
      ON DUPLICATE KEY UPDATE counter_value = p_value, issued = p_issued;
  ELSE
    -- Rebase on a ticket of our own. Its row stays, so that replicas and dumps carry the counter.
    CALL seq_run(REPLACE('INSERT INTO # (lane) VALUES (-1)', '#', IF(v_slot < 0, CONCAT('seq_own_', CONVERT(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) USING utf8mb4)), CONCAT('seq_ticket_', v_slot))));
    SET v_ticket = LAST_INSERT_ID();
    DO LAST_INSERT_ID(v_callers_insert_id);

    -- A new or emptied table gets an era that no sequence has used, so that the other sparse
    -- sequences on it stay refused until they are mended too.
    IF (v_ticket >> 48) = 0 OR v_ticket < v_base_ticket THEN
      SELECT GREATEST(IFNULL(MAX(base_ticket), 0), v_base_ticket, v_ticket) INTO v_newest FROM seq_definition
        WHERE slot = 0 AND v_slot = 0 LIMIT 1 LOCK IN SHARE MODE;
      CALL seq_run(REPLACE(CONCAT('DELETE FROM # WHERE lane = -1 AND ticket = ', v_ticket), '#', IF(v_slot < 0, CONCAT('seq_own_', CONVERT(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) USING utf8mb4)), CONCAT('seq_ticket_', v_slot))));
      SET v_ticket = (((v_newest >> 48) + 1) << 48);
      CALL seq_run(REPLACE(CONCAT('INSERT INTO # (lane, ticket) VALUES (-1, ', v_ticket, ')'), '#', IF(v_slot < 0, CONCAT('seq_own_', CONVERT(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) USING utf8mb4)), CONCAT('seq_ticket_', v_slot))));
    ELSEIF v_base_ticket > 0 THEN
      CALL seq_run(REPLACE(CONCAT('DELETE FROM # WHERE lane = -1 AND ticket = ', v_base_ticket - 1), '#', IF(v_slot < 0, CONCAT('seq_own_', CONVERT(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) USING utf8mb4)), CONCAT('seq_ticket_', v_slot))));
    END IF;

    UPDATE seq_definition SET base_ticket = v_ticket + 1, base_value = p_value + p_issued * v_step, base_issued = p_issued,
      epoch = (CAST(CONV(LEFT(SHA2(UUID(), 256), 15), 16, 10) AS SIGNED) | 1 << 61), floor_value = NULL
      WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY);
  END IF;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_erase_position(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum a627576fb8f9'
BEGIN
  -- Clears away a sequence's counters, when it is dropped or becomes another kind.
  DECLARE v_id, v_slot, v_base_ticket, v_lane BIGINT;
  -- A plain read, since a DELETE that scanned the lanes would wait for every caller.
  DECLARE c_lanes CURSOR FOR SELECT lane FROM seq_lane WHERE subject = v_id LIMIT 1000000;
  SELECT id, slot, base_ticket INTO v_id, v_slot, v_base_ticket FROM seq_definition
    WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  IF v_slot IS NULL THEN
    DELETE seq_counter FROM seq_counter FORCE INDEX (PRIMARY) WHERE sequence_id = v_id;
    DELETE seq_mark FROM seq_mark FORCE INDEX (PRIMARY) WHERE sequence_id = v_id;
    DELETE seq_gate FROM seq_gate FORCE INDEX (PRIMARY) WHERE sequence_id = v_id;
  ELSE
    CALL seq_run(REPLACE(CONCAT('DELETE FROM # WHERE lane = -1 AND ticket = ', v_base_ticket - 1), '#', IF(v_slot < 0, CONCAT('seq_own_', CONVERT(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) USING utf8mb4)), CONCAT('seq_ticket_', v_slot))));
    UPDATE seq_definition SET base_ticket = 0 WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY);
    OPEN c_lanes;
    BEGIN
      DECLARE EXIT HANDLER FOR NOT FOUND CLOSE c_lanes;
      WHILE TRUE DO
        FETCH c_lanes INTO v_lane;
        DELETE FROM seq_lane WHERE lane = v_lane AND subject = v_id;
      END WHILE;
    END;
  END IF;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_redefine(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_options LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_replace_all BOOLEAN,
  p_dry_run BOOLEAN, OUT p_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 029e402d63d1'
BEGIN redefine: BEGIN
  -- Changes an existing sequence. It goes on from its last value by the new rules.
  DECLARE v_name_key VARBINARY(1024) DEFAULT LEFT(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY), 1024);
  DECLARE v_given LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT JSON_MERGE_PATCH('{}', p_options);
  DECLARE v_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT JSON_UNQUOTE(JSON_EXTRACT(v_given, '$.key'));
  DECLARE v_date DATE DEFAULT JSON_UNQUOTE(JSON_EXTRACT(v_given, '$.on'));
  DECLARE v_restart BIGINT DEFAULT JSON_UNQUOTE(JSON_EXTRACT(v_given, '$.restart'));
  DECLARE v_id, v_start, v_value, v_slot, v_old_slot, v_issued, v_lost, v_exact_keys, v_unchanged, v_narrows, v_turns, v_changes_functions BIGINT;
  DECLARE v_has_keys, v_has_other_periods, v_had_other_reset BOOLEAN DEFAULT FALSE;
  DECLARE v_options, v_new_periods, v_past, v_problem LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE v_since, v_old_since, v_stated_since, v_today, v_old_today DATE;
  DECLARE v_period VARBINARY(10);
  DECLARE v_step, v_min_value, v_max_value, v_cache_size DECIMAL(19);
  DECLARE v_cycles, v_number_width INT;
  DECLARE v_kind, v_format, v_pattern, v_reset, v_fiscal_start, v_zone LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
  -- Default bounds depend on the direction. A change of direction keeps the old ones.
  SELECT id, start_value, slot, exact_keys, since, JSON_UNQUOTE(JSON_EXTRACT(options, '$.since')), DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)),
    IF(SIGN(step) <> SIGN(IFNULL(JSON_UNQUOTE(JSON_EXTRACT(JSON_MERGE_PATCH(options, p_options), '$.increment')), 1)) AND kind <> 'sparse',
    JSON_SET(options, '$.min', min_value, '$.max', max_value), options)
    INTO v_id, v_start, v_old_slot, v_exact_keys, v_old_since, v_stated_since, v_old_today, v_options
    FROM seq_definition WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;
  SET v_options = JSON_MERGE_PATCH(IF(p_replace_all, '{}', JSON_REMOVE(v_options, '$.since')), p_options);
  CALL seq_resolve(p_name, v_options, v_kind, v_step, v_min_value, v_max_value, v_cycles, v_cache_size,
    v_format, v_pattern, v_number_width, v_reset, v_fiscal_start, v_zone);
  SET v_slot = IF(IFNULL(JSON_UNQUOTE(JSON_EXTRACT(v_options, '$.function')) IN ('true', '1'), FALSE), -1, IF(v_kind IN ('standard', 'cached') AND v_old_slot > 0, v_old_slot, NULL)),
    v_changes_functions = (v_slot <=> -1) <> (v_old_slot <=> -1);
  SELECT today, CASE WHEN reset_period IS NULL THEN ''
    WHEN fiscal_start IS NOT NULL THEN CONCAT('FY', (CAST(YEAR(IFNULL(v_date, today)) AS SIGNED) - (DATE_FORMAT(IFNULL(v_date, today), '%m-%d') < IFNULL(fiscal_start, '01-01'))))
    ELSE DATE_FORMAT(IFNULL(v_date, today), CASE reset_period
    WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' WHEN 'weekly' THEN '%x-W%v' ELSE '%Y-%m-%d' END) END
    INTO v_today, v_period FROM (SELECT resolved.*, DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)) AS today FROM (SELECT v_reset AS reset_period, v_fiscal_start AS fiscal_start, v_zone AS time_zone, FALSE AS exact_keys) AS resolved) AS dated LIMIT 1;
  SELECT SIGN(step) <> SIGN(v_step), v_min_value > min_value OR v_max_value < max_value,
    CASE WHEN NOT reset_period <=> v_reset THEN 'reset' WHEN NOT fiscal_start <=> v_fiscal_start THEN 'fiscal_start' END
    INTO v_turns, v_narrows, v_new_periods FROM seq_definition WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;

  IF NOT p_replace_all AND JSON_CONTAINS_PATH(p_options, 'one', '$.start') THEN
    SET v_value = v_start, v_start = IFNULL(JSON_UNQUOTE(JSON_EXTRACT(v_given, '$.start')), IF(v_step > 0, v_min_value, v_max_value));
    CALL seq_check_bounds(p_name, 'start', v_start, v_min_value, v_max_value);
    IF v_reset IS NOT NULL AND NULLIF(v_start, IF(v_new_periods IS NULL, v_value, NULL)) <> IF(v_step > 0, v_min_value, v_max_value) THEN
      CALL seq_fail('bad argument', p_name, CONCAT('resets, so it takes no start: use ', IF(v_step > 0, 'min', 'max'), ' for every period, or setval for this one'));
    END IF;
  ELSEIF NOT v_start BETWEEN v_min_value AND v_max_value OR v_reset IS NOT NULL AND (v_turns OR v_new_periods IS NOT NULL) THEN
    SET v_start = IF(v_step > 0, v_min_value, v_max_value);
  END IF;
  CALL seq_check_bounds(p_name, 'restart', v_restart, v_min_value, v_max_value);

  -- seqdb moves `since` up to keep old codes away, so a file that merely states it again leaves it there.
  -- A zone in which it is still yesterday must not shut out today.
  SET v_since = CASE WHEN v_reset IS NULL THEN NULL
    WHEN NOT JSON_UNQUOTE(JSON_EXTRACT(v_given, '$.since')) <=> IF(p_replace_all, CONCAT(v_stated_since), NULL) AND JSON_UNQUOTE(JSON_EXTRACT(v_given, '$.since')) IS NOT NULL THEN JSON_UNQUOTE(JSON_EXTRACT(v_given, '$.since'))
    WHEN v_new_periods IS NOT NULL THEN v_today
    WHEN v_old_since <= v_old_today THEN LEAST(v_old_since, v_today) ELSE v_old_since END;
  IF v_reset IS NOT NULL AND v_stated_since IS NOT NULL THEN
    SET v_options = JSON_INSERT(v_options, '$.since', CONCAT(v_stated_since));
  END IF;

  SELECT (kind, start_value, min_value, max_value, step, cycles, cache_size, HEX(format), reset_period, fiscal_start, since, time_zone)
    <=> (v_kind, v_start, v_min_value, v_max_value, v_step, v_cycles, v_cache_size, HEX(v_format), v_reset, v_fiscal_start, v_since, v_zone)
    AND NOT v_changes_functions
    INTO v_unchanged FROM seq_definition WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;
  -- The periods of each kind of reset have names of a length of their own.
  IF v_old_slot IS NULL AND (v_restart IS NOT NULL OR v_kind <> 'gapless' OR v_since < v_old_since) THEN
    SELECT MAX(counter_key <> ''), MAX(LENGTH(period) = LENGTH(v_period) AND period <> v_period), MAX(LENGTH(period) <> LENGTH(v_period))
      INTO v_has_keys, v_has_other_periods, v_had_other_reset FROM seq_mark FORCE INDEX (PRIMARY) WHERE sequence_id = v_id LIMIT 1 LOCK IN SHARE MODE;
  END IF;

  SET v_problem = CASE
    WHEN NOT p_replace_all AND JSON_UNQUOTE(JSON_EXTRACT(v_given, '$.exact_keys')) IS NOT NULL AND IFNULL(JSON_UNQUOTE(JSON_EXTRACT(v_given, '$.exact_keys')) IN ('true', '1'), FALSE) <> v_exact_keys
    THEN 'keeps the exact_keys that it was created with: create another sequence'
    WHEN (v_key IS NOT NULL OR v_date IS NOT NULL) AND (v_restart IS NULL OR NOT v_unchanged OR v_old_slot IS NOT NULL)
    THEN 'takes a key or a date only if gapless, and with restart alone'
    WHEN p_replace_all AND v_changes_functions THEN 'would gain or lose a function, so its callers must change: use seqdb alter --function'
    WHEN CHAR_LENGTH(v_key) > 128 THEN 'needs a key of at most 128 characters'
    WHEN IFNULL(JSON_UNQUOTE(JSON_EXTRACT(v_given, '$.all_keys')) IN ('true', '1'), FALSE) AND (v_restart IS NULL OR v_key IS NOT NULL) THEN 'takes all_keys only with restart, and without a key'
    WHEN v_restart IS NULL AND (v_turns OR v_new_periods IS NOT NULL) THEN CONCAT('could repeat values with another ',
    IFNULL(v_new_periods, 'direction'), ': create a new sequence, or accept that with --restart')
    WHEN v_has_keys AND v_kind <> 'gapless' THEN 'has keys, so it must stay gapless: create another sequence'
    WHEN v_has_keys AND v_restart IS NOT NULL AND v_key IS NULL AND NOT IFNULL(JSON_UNQUOTE(JSON_EXTRACT(v_given, '$.all_keys')) IN ('true', '1'), FALSE)
    THEN 'has keys: say which to restart, with --key or --all-keys (in SQL, "key" or "all_keys")'
    WHEN v_turns AND v_has_other_periods THEN 'has counters in other periods, which would run back: create another sequence'
    WHEN v_had_other_reset AND v_since < LEAST(v_today, IF(v_new_periods IS NULL, v_old_since, v_today))
    THEN 'numbered earlier dates under another reset, so since cannot go back: setval --on opens one period' END;
  IF v_problem IS NOT NULL THEN
    CALL seq_fail('bad argument', p_name, v_problem);
  ELSEIF v_unchanged AND v_restart IS NULL THEN
    SET p_outcome = JSON_OBJECT('change', 'unchanged');
    LEAVE redefine;
  END IF;
  -- A restart excuses a new format only if it leaves no period's codes standing.
  CALL seq_check_codes(p_name, v_pattern, v_number_width, v_min_value, v_max_value, v_reset,
    IF(v_has_other_periods, JSON_REMOVE(p_options, '$.restart'), p_options), v_past);
  CALL seq_check_sole_writer(p_name);
  IF NOT p_dry_run AND v_changes_functions AND @seq_tool IS NOT TRUE THEN
    CALL seq_fail('bad argument', p_name, 'would gain or lose a function, which SQL cannot do: use the seqdb command');
  END IF;

  -- Where it goes on from. Gapless counters stay as they are, so only one out of bounds is read.
  SET v_value = NULL;
  IF v_old_slot IS NULL AND v_kind = 'gapless' AND v_narrows THEN
    -- A dry run has not locked callers out, so it could deadlock with them if it locked their counters.
    IF p_dry_run THEN
      SELECT counter_value INTO v_value FROM seq_counter FORCE INDEX (PRIMARY) WHERE sequence_id = v_id AND LENGTH(period) = LENGTH(v_period)
        AND (v_restart IS NULL OR period <> v_period) AND NOT counter_value BETWEEN v_min_value AND v_max_value LIMIT 1;
    ELSE
      SELECT counter_value INTO v_value FROM seq_counter FORCE INDEX (PRIMARY) WHERE sequence_id = v_id AND LENGTH(period) = LENGTH(v_period)
        AND (v_restart IS NULL OR period <> v_period) AND NOT counter_value BETWEEN v_min_value AND v_max_value LIMIT 1 LOCK IN SHARE MODE;
    END IF;
  ELSEIF v_restart IS NULL AND (v_old_slot IS NOT NULL OR v_kind <> 'gapless') THEN
    CALL seq_read_position(p_name, '', NULL, v_value, v_issued, v_lost);
  END IF;
  IF v_lost THEN
    CALL seq_fail('unsafe', p_name, 'has lost its counter: seqdb doctor prints the setval that mends it');
  ELSEIF NOT v_value BETWEEN v_min_value AND v_max_value THEN
    CALL seq_fail('bad argument', p_name, CONCAT('stands at ', v_value, ', outside the new ', IF(v_value < v_min_value, 'min', 'max'),
      ': widen it', IF((v_value < v_min_value) = (v_step > 0), ', or first setval each counter that far', '')));
  END IF;

  SET p_outcome = JSON_OBJECT('change', 'altered', 'frees_function', v_changes_functions AND v_old_slot <=> -1,
    'needs', IF(v_changes_functions AND v_slot < 0, 'function', IF(v_kind IN ('standard', 'cached') AND v_slot IS NULL, 'table', NULL)));
  IF p_dry_run THEN LEAVE redefine; END IF;
  CALL seq_find_slot(p_name, v_kind, v_slot);
  IF NOT v_slot <=> v_old_slot THEN CALL seq_erase_position(p_name); END IF;
  -- Connections remember an own function's values in another place. A new id keeps seq_currval from a stale one.
  UPDATE seq_definition SET base_issued = FALSE, past_patterns = v_past, id = IF(v_changes_functions, (CAST(CONV(LEFT(SHA2(UUID(), 256), 15), 16, 10) AS SIGNED) | 1 << 61), id),
    options = JSON_REMOVE(v_options, '$.start', '$.exact_keys', '$.force_format', '$.restart', '$.key', '$.all_keys', '$.on'),
    kind = v_kind, slot = v_slot, start_value = v_start, base_value = v_start, min_value = v_min_value, max_value = v_max_value,
    step = v_step, cycles = v_cycles, cache_size = v_cache_size, format = v_format, code_pattern = v_pattern,
    number_width = v_number_width, reset_period = v_reset, fiscal_start = v_fiscal_start, since = v_since, time_zone = v_zone
    WHERE name_key = v_name_key;
  IF v_restart IS NOT NULL OR v_value IS NOT NULL THEN
    CALL seq_write_position(p_name, v_key, v_date, IFNULL(v_restart, v_value), v_restart IS NULL AND v_issued);
  END IF;
END; END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_define(p_action LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_options LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  p_dry_run BOOLEAN, OUT p_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 3ba5ae73d611'
BEGIN
  -- 'create' and 'alter' are what they say. 'declare' makes the sequence match the options, whether
  -- or not it exists, as a file wants: options left out take their defaults.
  DECLARE v_name_key VARBINARY(1024) DEFAULT LEFT(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY), 1024);
  DECLARE v_id, v_start, v_slot, v_dropped BIGINT;
  DECLARE v_past LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE v_since DATE;
  DECLARE v_step, v_min_value, v_max_value, v_cache_size DECIMAL(19);
  DECLARE v_cycles, v_number_width INT;
  DECLARE v_kind, v_format, v_pattern, v_reset, v_fiscal_start, v_zone LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
  CALL seq_check_options(p_name, p_options);
  SELECT id INTO v_id FROM seq_definition WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;
  SELECT TRUE INTO v_dropped FROM seq_dropped WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;

  IF p_action <> 'alter' AND JSON_CONTAINS_PATH(p_options, 'one', '$.restart', '$.key', '$.all_keys', '$.on') THEN
    CALL seq_fail('bad argument', p_name, 'takes restart, key, all_keys and on only through alter: use start, or setval');
  ELSEIF p_action = 'create' AND v_id IS NOT NULL THEN
    CALL seq_fail('bad argument', p_name, 'already exists: alter it, or choose another name');
  ELSEIF v_id IS NOT NULL THEN
    CALL seq_redefine(p_name, p_options, p_action = 'declare', p_dry_run, p_outcome);
  ELSEIF p_action = 'declare' AND v_dropped THEN
    CALL seq_fail('bad argument', p_name, 'was dropped and could repeat values: leave it out, or create it and setval its last values');
  ELSEIF (CHAR_LENGTH(p_name) BETWEEN 1 AND 64) IS NOT TRUE OR p_name REGEXP '^ | $|[[:cntrl:]]' THEN
    CALL seq_fail('bad argument', p_name, 'needs a name without control characters or outer spaces');
  ELSE
    SET p_options = JSON_MERGE_PATCH('{}', p_options);
    CALL seq_resolve(p_name, p_options, v_kind, v_step, v_min_value, v_max_value, v_cycles, v_cache_size,
      v_format, v_pattern, v_number_width, v_reset, v_fiscal_start, v_zone);
    SET v_start = IFNULL(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.start')), IF(v_step > 0, v_min_value, v_max_value));
    CALL seq_check_bounds(p_name, 'start', v_start, v_min_value, v_max_value);
    IF v_reset IS NOT NULL AND v_start <> IF(v_step > 0, v_min_value, v_max_value) THEN
      CALL seq_fail('bad argument', p_name, CONCAT('resets, so it takes no start: use ', IF(v_step > 0, 'min', 'max'), ' for every period, or setval for this one'));
    END IF;
    CALL seq_check_codes(p_name, v_pattern, v_number_width, v_min_value, v_max_value, v_reset, p_options, v_past);
    SET v_slot = IF(IFNULL(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.function')) IN ('true', '1'), FALSE), -1, NULL);
    IF NOT p_dry_run AND v_slot < 0 AND @seq_tool IS NOT TRUE THEN
      CALL seq_fail('bad argument', p_name, 'would gain or lose a function, which SQL cannot do: use the seqdb command');
    END IF;
    SET p_outcome = JSON_OBJECT('change', 'created', 'needs', IF(v_slot < 0, 'function', IF(v_kind IN ('standard', 'cached'), 'table', NULL)));

    IF NOT p_dry_run THEN
      -- Earlier periods were numbered by something else.
      SELECT CASE reset_period WHEN 'daily' THEN today WHEN 'weekly' THEN today - INTERVAL WEEKDAY(today) DAY
        WHEN 'monthly' THEN today - INTERVAL DAY(today) - 1 DAY
        WHEN 'yearly' THEN DATE(CONCAT((CAST(YEAR(today) AS SIGNED) - (DATE_FORMAT(today, '%m-%d') < IFNULL(fiscal_start, '01-01'))), '-', IFNULL(fiscal_start, '01-01'))) END
        INTO v_since FROM (SELECT resolved.*, DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)) AS today FROM (SELECT v_reset AS reset_period, v_fiscal_start AS fiscal_start, v_zone AS time_zone, FALSE AS exact_keys) AS resolved) AS dated LIMIT 1;
      CALL seq_find_slot(p_name, v_kind, v_slot);
      SET v_id = (CAST(CONV(LEFT(SHA2(UUID(), 256), 15), 16, 10) AS SIGNED) | 1 << 61), v_since = IFNULL(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.since')), v_since);
      INSERT INTO seq_definition SET name_key = v_name_key, name = p_name, id = v_id, exact_keys = IFNULL(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.exact_keys')) IN ('true', '1'), FALSE),
        options = JSON_REMOVE(p_options, '$.start', '$.exact_keys', '$.force_format', '$.restart', '$.key', '$.all_keys', '$.on'),
        kind = v_kind, slot = v_slot, start_value = v_start, base_value = v_start, min_value = v_min_value, max_value = v_max_value,
        step = v_step, cycles = v_cycles, cache_size = v_cache_size, format = v_format, code_pattern = v_pattern,
        number_width = v_number_width, reset_period = v_reset, fiscal_start = v_fiscal_start, since = v_since, time_zone = v_zone;
      DELETE FROM seq_dropped WHERE name_key = v_name_key;
      CALL seq_write_position(p_name, '', NULL, v_start, FALSE);
    END IF;
  END IF;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_remove(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_dry_run BOOLEAN, OUT p_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum e5e4c71da4ae'
BEGIN
  DECLARE v_id, v_slot, v_cycles, v_cache_size, v_base_ticket BIGINT;
  DECLARE v_step, v_min_value, v_max_value, v_base DECIMAL(60);
  DECLARE v_key, v_period VARBINARY(512);
  -- Any date will do, and with one it needs no time zone.
  CALL seq_read_definition(p_name, '', UTC_DATE(),
    v_id, v_slot, v_cycles, v_cache_size, v_base_ticket, v_step, v_min_value, v_max_value, v_base, v_key, v_period);
  IF NOT p_dry_run AND v_slot < 0 AND @seq_tool IS NOT TRUE THEN
    CALL seq_fail('bad argument', p_name, 'would gain or lose a function, which SQL cannot do: use the seqdb command');
  END IF;
  SET p_outcome = JSON_OBJECT('change', 'dropped', 'frees_function', v_slot <=> -1);
  IF NOT p_dry_run THEN
    CALL seq_erase_position(p_name);
    DELETE FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY);
    DELETE FROM seq_imported WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY);
    INSERT INTO seq_dropped (name_key) VALUES (CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY)) ON DUPLICATE KEY UPDATE name_key = name_key;
  END IF;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_pass_value(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_keyed BOOLEAN, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  p_details LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_value BIGINT, p_dry_run BOOLEAN, OUT p_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum bbf247dcc178'
BEGIN
  -- setval: treats a value as issued. It never moves a counter back, and it mends a lost one.
  DECLARE v_id, v_slot, v_cycles, v_cache_size, v_base_ticket BIGINT;
  DECLARE v_step, v_min_value, v_max_value, v_base DECIMAL(60);
  DECLARE v_key, v_period VARBINARY(512);
  DECLARE v_date LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT JSON_UNQUOTE(JSON_EXTRACT(p_details, '$.on'));
  DECLARE v_value, v_issued, v_lost, v_moves, v_epoch, v_floor DECIMAL(20);
  IF p_value IS NULL THEN
    CALL seq_fail('bad argument', p_name, 'needs a value that is not NULL');
  ELSEIF v_date IS NOT NULL AND NOT IF(v_date REGEXP '^[1-9][0-9]{3}-(0[1-9]|1[0-2])-[0-3][0-9]$' AND LENGTH(v_date) = 10,
      RIGHT(v_date, 2) + 0 BETWEEN 1 AND DAY(LAST_DAY(CONCAT(LEFT(v_date, 8), '01'))), FALSE) THEN
    CALL seq_fail('bad argument', p_name, 'needs a date that exists, and is not NULL or zero');
  END IF;
  SET p_key = IF(p_keyed, p_key, '');
  CALL seq_read_definition(p_name, p_key, v_date,
    v_id, v_slot, v_cycles, v_cache_size, v_base_ticket, v_step, v_min_value, v_max_value, v_base, v_key, v_period);
  -- A value before the first bound has been passed, unless the sequence cycles.
  IF v_cycles OR ((p_value - CAST(v_base AS DECIMAL(20))) * v_step > 0) THEN
    CALL seq_check_bounds(p_name, 'the value', p_value, v_min_value, v_max_value);
  END IF;

  IF v_slot IS NOT NULL AND p_keyed THEN
    CALL seq_fail('bad argument', p_name, 'is not gapless, so it has no keys or periods: leave out the key and the date');
  ELSEIF v_slot IS NOT NULL THEN
    CALL seq_check_sole_writer(p_name);
  ELSEIF NOT p_dry_run THEN
    CALL seq_open_counter(v_id, v_period, v_key, v_base);
  END IF;
  CALL seq_read_position(p_name, p_key, v_date, v_value, v_issued, v_lost);
  SET v_moves = ((p_value - v_value) * SIGN(v_step) > IF(TRUE, v_issued - 1, v_issued * ABS(v_step))) OR v_lost AND v_cycles;
  SET p_outcome = JSON_OBJECT('change', CASE WHEN v_lost THEN 'mended' WHEN v_moves THEN 'moved' ELSE 'unchanged' END);

  IF p_dry_run THEN
    BEGIN END;
  ELSEIF v_moves OR v_lost THEN
    CALL seq_write_position(p_name, p_key, v_date, IF(v_moves, p_value, v_value), v_moves OR v_issued);
  ELSEIF v_slot IS NOT NULL THEN
    -- The value may have been passed only by tickets that were rolled back, which no replica has seen.
    SELECT epoch, floor_value INTO v_epoch, v_floor FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
    CALL seq_write_position(p_name, '', NULL, v_value, v_issued);
    -- Cached blocks stay good past the value, unless they can be of different laps.
    UPDATE seq_definition SET epoch = v_epoch, floor_value = IF(((v_floor - CAST(p_value AS DECIMAL(20))) * v_step > 0), v_floor, p_value)
      WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) AND (cache_size = 1 OR NOT cycles);
  END IF;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_pass_count(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_count BIGINT, p_dry_run BOOLEAN, OUT p_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 3052c93cb092'
BEGIN
  -- advance: treats the next p_count values as issued, for every key and in every period.
  DECLARE v_id, v_slot, v_cycles, v_cache_size, v_base_ticket BIGINT;
  DECLARE v_step, v_min_value, v_max_value, v_base DECIMAL(60);
  DECLARE v_key, v_period VARBINARY(512);
  DECLARE v_value, v_issued, v_lost, v_keys, v_overshoots DECIMAL(20);
  DECLARE v_periods LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT '[]';
  DECLARE v_day, v_since DATE;
  CALL seq_read_definition(p_name, '', NULL,
    v_id, v_slot, v_cycles, v_cache_size, v_base_ticket, v_step, v_min_value, v_max_value, v_base, v_key, v_period);
  CALL seq_check_sole_writer(p_name);
  CALL seq_read_position(p_name, '', NULL, v_value, v_issued, v_lost);
  IF v_slot IS NULL THEN
    IF p_dry_run THEN
      SELECT COUNT(DISTINCT counter_key), MAX(LENGTH(period) = LENGTH(v_period) AND counter_value + issued * v_step BETWEEN v_min_value AND v_max_value
        AND NOT (counter_value + (issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step) BETWEEN v_min_value AND v_max_value) INTO v_keys, v_overshoots FROM seq_counter FORCE INDEX (PRIMARY) WHERE sequence_id = v_id LIMIT 1;
    ELSE
      SELECT COUNT(DISTINCT counter_key), MAX(LENGTH(period) = LENGTH(v_period) AND counter_value + issued * v_step BETWEEN v_min_value AND v_max_value
        AND NOT (counter_value + (issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step) BETWEEN v_min_value AND v_max_value) INTO v_keys, v_overshoots FROM seq_counter FORCE INDEX (PRIMARY) WHERE sequence_id = v_id LIMIT 1 LOCK IN SHARE MODE;
    END IF;
  END IF;
  IF p_count >= 1 IS NOT TRUE THEN
    CALL seq_fail('bad argument', p_name, 'can advance only by 1 or more');
  ELSEIF v_lost THEN
    CALL seq_fail('unsafe', p_name, 'has lost its counter: seqdb doctor prints the setval that mends it');
  ELSEIF NOT v_cycles AND (v_overshoots OR v_value + v_issued * v_step BETWEEN v_min_value AND v_max_value
      AND NOT (v_value + (v_issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step) BETWEEN v_min_value AND v_max_value) THEN
    CALL seq_fail('exhausted', p_name, CONCAT('would pass its end at ', IF(v_step > 0, v_max_value, v_min_value), ': widen its bounds first'));
  END IF;
  SET p_outcome = JSON_OBJECT('change', 'moved');

  IF v_slot IS NULL THEN
    -- Lost commits may have made the first draw of any period from `since` to today, so each gets its
    -- counters. Where those would be too many to make in a moment, `since` moves up to shut out the rest.
    SELECT DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)) INTO v_day FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
    REPEAT
      SELECT JSON_ARRAY_APPEND(v_periods, '$', CASE WHEN reset_period IS NULL THEN ''
        WHEN fiscal_start IS NOT NULL THEN CONCAT('FY', (CAST(YEAR(v_day) AS SIGNED) - (DATE_FORMAT(v_day, '%m-%d') < IFNULL(fiscal_start, '01-01'))))
        ELSE DATE_FORMAT(v_day, CASE reset_period
        WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' WHEN 'weekly' THEN '%x-W%v' ELSE '%Y-%m-%d' END) END),
        CASE reset_period WHEN 'daily' THEN v_day WHEN 'weekly' THEN v_day - INTERVAL WEEKDAY(v_day) DAY
        WHEN 'monthly' THEN v_day - INTERVAL DAY(v_day) - 1 DAY
        WHEN 'yearly' THEN DATE(CONCAT((CAST(YEAR(v_day) AS SIGNED) - (DATE_FORMAT(v_day, '%m-%d') < IFNULL(fiscal_start, '01-01'))), '-', IFNULL(fiscal_start, '01-01'))) END - INTERVAL 1 DAY, since
        INTO v_periods, v_day, v_since FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
    UNTIL (v_day >= v_since AND JSON_LENGTH(v_periods) < LEAST(1000, GREATEST(2, 20000 DIV (v_keys + 1)))) IS NOT TRUE END REPEAT;
    SET v_since = IF(v_day >= v_since, v_day + INTERVAL 1 DAY, NULL), p_outcome = JSON_SET(p_outcome, '$.since', CONCAT(v_since));
  END IF;

  IF p_dry_run THEN
    BEGIN END;
  ELSEIF v_slot IS NULL THEN
    CALL seq_open_periods(v_id, v_base, v_periods);
    UPDATE seq_definition SET since = IFNULL(v_since, since) WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY);
    UPDATE seq_counter FORCE INDEX (PRIMARY) SET counter_value = IFNULL(IF((counter_value + (issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step) BETWEEN v_min_value AND v_max_value, (counter_value + (issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step), IF(v_cycles,
      IF(v_step > 0, v_min_value, v_max_value) + (((counter_value + (issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step) - CAST(IF(v_step > 0, v_max_value, v_min_value) AS DECIMAL(19)) - SIGN((v_step))) - ((counter_value + (issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step) - CAST(IF(v_step > 0, v_max_value, v_min_value) AS DECIMAL(19)) - SIGN((v_step))) MOD (v_step))
      MOD (CAST(IF(v_step > 0, v_max_value, v_min_value) AS DECIMAL(19)) - IF(v_step > 0, v_min_value, v_max_value) - (CAST(IF(v_step > 0, v_max_value, v_min_value) AS DECIMAL(19)) - IF(v_step > 0, v_min_value, v_max_value)) MOD (v_step) + (v_step)), NULL)), counter_value), issued = TRUE
      WHERE sequence_id = v_id;
  ELSE
    CALL seq_write_position(p_name, '', NULL, IFNULL(IF((v_value + (v_issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step) BETWEEN v_min_value AND v_max_value, (v_value + (v_issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step), IF(v_cycles,
      IF(v_step > 0, v_min_value, v_max_value) + (((v_value + (v_issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step) - CAST(IF(v_step > 0, v_max_value, v_min_value) AS DECIMAL(19)) - SIGN((v_step))) - ((v_value + (v_issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step) - CAST(IF(v_step > 0, v_max_value, v_min_value) AS DECIMAL(19)) - SIGN((v_step))) MOD (v_step))
      MOD (CAST(IF(v_step > 0, v_max_value, v_min_value) AS DECIMAL(19)) - IF(v_step > 0, v_min_value, v_max_value) - (CAST(IF(v_step > 0, v_max_value, v_min_value) AS DECIMAL(19)) - IF(v_step > 0, v_min_value, v_max_value)) MOD (v_step) + (v_step)), NULL)), v_value), TRUE);
  END IF;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_pass_rows(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_options LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_rows LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  p_margin BIGINT, p_dry_run BOOLEAN, OUT p_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 3d0d6b242fae'
BEGIN
  -- Moves many counters forward at once. Each row has a `value`, and perhaps a `key` and a `date`. For an
  -- import that is the first safe value, and p_margin more are skipped. Without a margin it is the last
  -- one used. p_options are those of a sequence that the import has just made, or in a dry run would make.
  DECLARE v_name_key VARBINARY(1024) DEFAULT LEFT(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY), 1024);
  DECLARE v_catching_up BOOLEAN DEFAULT p_margin IS NULL;
  DECLARE v_exact_keys, v_value, v_issued, v_lost, v_target, v_moves, v_changed DECIMAL(20);
  DECLARE v_id BIGINT;
  DECLARE v_plan, v_problem LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE v_step, v_min_value, v_max_value, v_cache_size DECIMAL(19);
  DECLARE v_cycles, v_number_width INT;
  DECLARE v_kind, v_format, v_pattern, v_reset, v_fiscal_start, v_zone LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
  SELECT id, kind, step, min_value, max_value, cycles, reset_period, fiscal_start, time_zone, exact_keys, start_value, FALSE, FALSE
    INTO v_id, v_kind, v_step, v_min_value, v_max_value, v_cycles, v_reset, v_fiscal_start, v_zone, v_exact_keys, v_value, v_issued, v_lost
    FROM seq_definition WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;
  IF v_id IS NULL AND NOT v_catching_up THEN
    CALL seq_resolve(p_name, p_options, v_kind, v_step, v_min_value, v_max_value, v_cycles, v_cache_size,
      v_format, v_pattern, v_number_width, v_reset, v_fiscal_start, v_zone);
    SET v_exact_keys = IFNULL(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.exact_keys')) IN ('true', '1'), FALSE), v_value = IF(v_step > 0, v_min_value, v_max_value), v_issued = FALSE, v_lost = FALSE;
  ELSEIF NOT v_kind <=> 'gapless' THEN
    CALL seq_read_position(p_name, '', NULL, v_value, v_issued, v_lost);
  END IF;

  -- An import moves a counter only if its row has changed since the last one. An old counter that is back
  -- by more than half a lap has wrapped; by less, it has lost a race. If ours has not wrapped yet,
  -- forward then means into the next lap. The plain reads are exact in a transaction of the tool's.
  /*M! SET STATEMENT group_concat_max_len = 67108864 FOR */
  SELECT JSON_ARRAYAGG(JSON_OBJECT('row', row_id, 'key', HEX(wanted_key), 'period', wanted_period, 'record', HEX(record_key),
    'read', CONCAT(value_read), 'read_before', CONCAT(read_before), 'changed', is_changed + 0, 'lost', is_lost + 0, 'target', CONCAT(target),
    'moves', IF(moves, 1, 0), 'last', CONCAT(IF(is_issued, place, NULL)), 'next', CONCAT(IF(next_value BETWEEN v_min_value AND v_max_value, next_value, IF(v_cycles,
    IF(v_step > 0, v_min_value, v_max_value) + ((next_value - CAST(IF(v_step > 0, v_max_value, v_min_value) AS DECIMAL(19)) - SIGN((v_step))) - (next_value - CAST(IF(v_step > 0, v_max_value, v_min_value) AS DECIMAL(19)) - SIGN((v_step))) MOD (v_step))
    MOD (CAST(IF(v_step > 0, v_max_value, v_min_value) AS DECIMAL(19)) - IF(v_step > 0, v_min_value, v_max_value) - (CAST(IF(v_step > 0, v_max_value, v_min_value) AS DECIMAL(19)) - IF(v_step > 0, v_min_value, v_max_value)) MOD (v_step) + (v_step)), NULL))), 'problem', CASE
    WHEN CHAR_LENGTH(given_key) > 128 THEN 'has a key of more than 128 characters: shorten it'
    WHEN v_kind <> 'gapless' AND (given_key <> '' OR given_date IS NOT NULL AND NOT v_catching_up) THEN 'has keys or dates, so it must be gapless'
    WHEN wanted_period IS NULL THEN 'has a time_zone that this server does not know: load its time zone tables'
    WHEN is_lost AND NOT v_catching_up THEN 'has lost its counter: seqdb doctor prints the setval that mends it'
    WHEN NOT value_read BETWEEN v_min_value AND v_max_value AND (moves OR NOT v_catching_up)
    THEN CONCAT('needs ', IF(v_catching_up, 'the value', 'start'), ' (', value_read, ') between min and max')
    WHEN NOT target BETWEEN v_min_value AND v_max_value AND NOT v_catching_up THEN CONCAT('needs start plus the skip (', target, ') between min and max') END))
    INTO v_plan FROM (
    SELECT placed.*, place + is_issued * v_step AS next_value, is_changed AND (((target - place) * SIGN(v_step) > IF(v_catching_up, is_issued - 1, is_issued * ABS(v_step)))
    OR has_wrapped AND NOT ((IFNULL(read_before, value_read) - CAST((place + is_issued * v_step) AS DECIMAL(20))) * v_step > 0)) AS moves
    FROM (
    SELECT wanted.*, IFNULL(counter_value, v_value) AS place, IFNULL(issued, v_issued) AS is_issued, first_value_read AS read_before,
    v_lost OR counter_value IS NULL AND seq_mark.period IS NOT NULL AS is_lost,
    (value_read = first_value_read AND p_margin <= margin) IS NOT TRUE AS is_changed,
    IF(v_catching_up, value_read, IFNULL(IF(skipped BETWEEN v_min_value AND v_max_value, skipped, IF(v_cycles,
    IF(v_step > 0, v_min_value, v_max_value) + ((skipped - CAST(IF(v_step > 0, v_max_value, v_min_value) AS DECIMAL(19)) - SIGN((v_step))) - (skipped - CAST(IF(v_step > 0, v_max_value, v_min_value) AS DECIMAL(19)) - SIGN((v_step))) MOD (v_step))
    MOD (CAST(IF(v_step > 0, v_max_value, v_min_value) AS DECIMAL(19)) - IF(v_step > 0, v_min_value, v_max_value) - (CAST(IF(v_step > 0, v_max_value, v_min_value) AS DECIMAL(19)) - IF(v_step > 0, v_min_value, v_max_value)) MOD (v_step) + (v_step)), NULL)), skipped)) AS target,
    v_cycles AND NOT v_catching_up AND (NOT skipped BETWEEN v_min_value AND v_max_value
    OR (first_value_read - value_read) * SIGN(v_step) * 2 > (CAST(v_max_value AS DECIMAL(19)) - v_min_value)) AS has_wrapped
    FROM (
    SELECT keyed.*, value_read + p_margin * v_step AS skipped,
    IF(given_date IS NULL, wanted_key, UNHEX(SHA2(CONCAT(CAST(wanted_period AS BINARY), ' ', wanted_key), 256))) AS record_key
    FROM (
    SELECT given.*, CAST(LEFT(IF(exact_keys, CAST(IFNULL(given_key, '') AS BINARY), CAST(LOWER(UPPER(TRIM(IFNULL(given_key, '')) COLLATE utf8mb4_unicode_520_ci)) AS BINARY)), 512) AS BINARY) AS wanted_key,
    CASE WHEN reset_period IS NULL THEN ''
    WHEN fiscal_start IS NOT NULL THEN CONCAT('FY', (CAST(YEAR(IFNULL(given_date, today)) AS SIGNED) - (DATE_FORMAT(IFNULL(given_date, today), '%m-%d') < IFNULL(fiscal_start, '01-01'))))
    ELSE DATE_FORMAT(IFNULL(given_date, today), CASE reset_period
    WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' WHEN 'weekly' THEN '%x-W%v' ELSE '%Y-%m-%d' END) END AS wanted_period
    FROM (SELECT resolved.*, DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)) AS today FROM (SELECT v_reset AS reset_period, v_fiscal_start AS fiscal_start, v_zone AS time_zone, v_exact_keys AS exact_keys) AS resolved) AS dated
    CROSS JOIN JSON_TABLE(p_rows, '$[*]' COLUMNS (row_id INT PATH '$.row', value_read DECIMAL(20) PATH '$.value',
    given_key VARCHAR(129) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$.key', given_date DATE PATH '$.date')) AS given
    -- The limits keep the server from merging these tables, and so working each column out many times.
  LIMIT 1000000
    ) AS keyed
    ) AS wanted
    LEFT JOIN seq_mark FORCE INDEX (PRIMARY) ON seq_mark.sequence_id = v_id AND seq_mark.period = CAST(wanted_period AS BINARY) AND seq_mark.counter_key = wanted_key
    LEFT JOIN seq_counter FORCE INDEX (PRIMARY) ON seq_counter.sequence_id = v_id AND seq_counter.period = CAST(wanted_period AS BINARY) AND seq_counter.counter_key = wanted_key
    LEFT JOIN seq_imported FORCE INDEX (PRIMARY) ON name_key = v_name_key AND seq_imported.counter_key = record_key LIMIT 1000000
    ) AS placed
    ) AS planned LIMIT 1;

  SELECT problem, row_id INTO v_problem, @seq_row FROM JSON_TABLE(v_plan, '$[*]' COLUMNS (problem TEXT PATH '$.problem', row_id INT PATH '$.row')) AS plan
    WHERE problem <> 'null' LIMIT 1;
  IF v_problem IS NOT NULL THEN
    CALL seq_fail(IF(v_problem = 'has lost its counter: seqdb doctor prints the setval that mends it', 'unsafe', 'bad argument'), p_name, v_problem);
  END IF;
  SELECT MAX(moves), MAX(changed), MAX(IF(moves, target * SIGN(v_step), NULL)) * SIGN(v_step) INTO v_moves, v_changed, v_target
    FROM JSON_TABLE(v_plan, '$[*]' COLUMNS (target DECIMAL(20) PATH '$.target', moves INT PATH '$.moves', changed INT PATH '$.changed')) AS plan LIMIT 1;
  SET p_outcome = CONCAT('{"change": "', IF(v_moves, 'moved', 'unchanged'), '", "plan": ', v_plan, '}');

  IF v_kind <> 'gapless' AND v_changed AND p_options IS NULL THEN CALL seq_check_sole_writer(p_name); END IF;
  IF p_dry_run THEN
    BEGIN END;
  ELSEIF v_kind = 'gapless' THEN
    -- The caller holds the definition's exclusive lock, so no gate is needed. Two rows may name one
    -- counter, so each is held against it again.
    INSERT INTO seq_mark (sequence_id, period, counter_key) SELECT v_id, plan_period, UNHEX(hex_key)
      FROM JSON_TABLE(v_plan, '$[*]' COLUMNS (hex_key TEXT PATH '$.key', plan_period VARCHAR(10) PATH '$.period')) AS plan ON DUPLICATE KEY UPDATE was_set = TRUE;
    INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
      SELECT v_id, plan_period, UNHEX(hex_key), IF(moves, target, v_value), moves AND v_catching_up
      FROM JSON_TABLE(v_plan, '$[*]' COLUMNS (hex_key TEXT PATH '$.key', plan_period VARCHAR(10) PATH '$.period', target DECIMAL(20) PATH '$.target', moves INT PATH '$.moves')) AS plan
      ON DUPLICATE KEY UPDATE issued = IF(moves AND (v_cycles AND NOT v_catching_up OR ((target - counter_value) * SIGN(v_step) > IF(v_catching_up, issued - 1, issued * ABS(v_step)))), v_catching_up, issued),
      counter_value = IF(moves AND (v_cycles AND NOT v_catching_up OR ((target - counter_value) * SIGN(v_step) > IF(v_catching_up, issued - 1, issued * ABS(v_step)))), target, counter_value);
  ELSEIF v_changed THEN
    -- Even without a move, this revokes cached blocks, which may hold values that have since been used
    -- elsewhere, and commits a position that may rest on tickets that were rolled back.
    CALL seq_write_position(p_name, '', NULL, IFNULL(v_target, v_value), IF(v_moves, v_catching_up, v_issued));
  END IF;
  IF NOT p_dry_run AND NOT v_catching_up THEN
    INSERT INTO seq_imported (name_key, counter_key, first_value_read, margin) SELECT v_name_key, UNHEX(record_key), value_read, p_margin
      FROM JSON_TABLE(v_plan, '$[*]' COLUMNS (record_key TEXT PATH '$.record', value_read DECIMAL(20) PATH '$.read')) AS plan
      ON DUPLICATE KEY UPDATE margin = IF(first_value_read = value_read, GREATEST(margin, p_margin), p_margin), first_value_read = value_read;
  END IF;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_import(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_details LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_margin BIGINT, p_dry_run BOOLEAN,
  OUT p_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 8cfe5d0f6630'
BEGIN
  -- One part of an import. p_details has the sequence's `options`, some of its `rows`, and `more` if
  -- other parts follow. A sequence that is made here refuses draws until the last part is in.
  DECLARE v_name_key VARBINARY(1024) DEFAULT LEFT(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY), 1024);
  DECLARE v_options LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT JSON_EXTRACT(p_details, '$.options');
  DECLARE v_stored, v_creation LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
  CALL seq_check_options(p_name, v_options);
  SELECT JSON_MERGE_PATCH(JSON_OBJECT('increment', step, 'min', min_value, 'max', max_value, 'cache', cache_size),
    IF(exact_keys, '{"exact_keys": true}', '{"exact_keys": false}'), options)
    INTO v_stored FROM seq_definition WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;
  IF v_stored IS NULL THEN
    IF IFNULL(JSON_UNQUOTE(JSON_EXTRACT(p_details, '$.function')) IN ('true', '1'), FALSE) AND p_name REGEXP '^[A-Za-z0-9_]{1,50}$'
        AND NOT IFNULL(JSON_UNQUOTE(JSON_EXTRACT(v_options, '$.gapless')) IN ('true', '1'), FALSE) AND NOT IFNULL(JSON_UNQUOTE(JSON_EXTRACT(v_options, '$.sparse')) IN ('true', '1'), FALSE) THEN
      SET v_options = JSON_MERGE_PATCH('{"function": true}', v_options);
    END IF;
    CALL seq_define('declare', p_name, v_options, p_dry_run, v_creation);
  ELSEIF NOT JSON_CONTAINS(v_stored, v_options) AND NOT EXISTS (SELECT 1 FROM seq_imported WHERE name_key = v_name_key) THEN
    CALL seq_fail('bad argument', p_name, 'already exists with other options: leave them out of the query, or import under another name');
  END IF;

  CALL seq_pass_rows(p_name, IF(v_stored IS NULL, v_options, NULL), JSON_EXTRACT(p_details, '$.rows'), p_margin, p_dry_run, p_outcome);
  SET p_outcome = IF(v_creation IS NULL, p_outcome, JSON_MERGE_PATCH(p_outcome, v_creation));
  IF NOT p_dry_run THEN
    UPDATE seq_definition SET importing = (importing OR v_stored IS NULL) AND IFNULL(JSON_UNQUOTE(JSON_EXTRACT(p_details, '$.more')) IN ('true', '1'), FALSE) WHERE name_key = v_name_key;
  END IF;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_carry_out(p_action LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_details LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_number BIGINT, p_dry_run BOOLEAN,
  p_own_transaction BOOLEAN, OUT p_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum ea2330995316'
BEGIN
  DECLARE v_id BIGINT;
  -- The sequence's lock comes first. Should waiting for it deadlock with callers, the server then
  -- rolls back this transaction, which has done the least, and none of theirs.
  IF NOT p_dry_run AND p_action NOT IN ('create', 'setval_for') THEN
    CALL seq_lock(p_name, p_own_transaction, v_id);
  END IF;
  IF p_action IN ('alter', 'setval', 'advance', 'catch_up', 'drop') AND v_id IS NULL
      AND NOT (p_dry_run AND EXISTS (SELECT 1 FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY))) THEN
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
    CALL seq_make_gates(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY));
  END IF;
  IF v_id IS NOT NULL AND NOT p_own_transaction THEN
    CALL seq_fence(v_id - 1, FALSE);
    CALL seq_fence(v_id + 1, FALSE);
  END IF;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_administer(p_action LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_details LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_number BIGINT, p_dry_run BOOLEAN,
  OUT p_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 41ac70d26bd7'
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
  IF NOT p_dry_run AND (@@insert_id <> 0 OR CONCAT(@@global.read_only) NOT IN ('0', 'OFF') OR @@global.innodb_read_only
      OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin) THEN
    CALL seq_fail('unsafe', p_name, NULL);
  ELSEIF v_own_transaction THEN
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    START TRANSACTION;
  END IF;
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  CALL seq_carry_out(p_action, p_name, p_key, p_details, p_number, p_dry_run, v_own_transaction, p_outcome);
  SET p_outcome = JSON_SET(p_outcome, '$.name_key', HEX(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY)));
  IF v_own_transaction THEN COMMIT AND NO CHAIN NO RELEASE; END IF;
END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_nextval(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS BIGINT NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum f8c5a97311a4'
BEGIN DECLARE CONTINUE HANDLER FOR 1305 BEGIN END; BEGIN
  DECLARE v_result BIGINT DEFAULT seq_draw(p_name);
  IF v_result IS NULL THEN SET v_result = seq_draw_standby(p_name);
    IF v_result IS NULL THEN SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate'; END IF;
  END IF;
  RETURN v_result;
END; END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_nextcode(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum 44cb5ed837f0'
BEGIN DECLARE CONTINUE HANDLER FOR 1305 BEGIN END; BEGIN
  DECLARE v_result VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT seq_draw_code(p_name);
  IF v_result IS NULL THEN SET v_result = seq_draw_code_standby(p_name);
    IF v_result IS NULL THEN SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate'; END IF;
  END IF;
  RETURN v_result;
END; END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_nextval_for(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS BIGINT NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum a81664ea826f'
BEGIN DECLARE CONTINUE HANDLER FOR 1305 BEGIN END; BEGIN
  DECLARE v_result BIGINT DEFAULT seq_draw_keyed(p_name, p_key, FALSE);
  IF v_result IS NULL THEN SET v_result = seq_draw_keyed_standby(p_name, p_key, FALSE);
    IF v_result IS NULL THEN SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate'; END IF;
  END IF;
  RETURN v_result;
END; END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_nextcode_for(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum 476fb7ca67b8'
BEGIN DECLARE CONTINUE HANDLER FOR 1305 BEGIN END; BEGIN
  DECLARE v_result VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT seq_draw_keyed(p_name, p_key, TRUE);
  IF v_result IS NULL THEN SET v_result = seq_draw_keyed_standby(p_name, p_key, TRUE);
    IF v_result IS NULL THEN SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate'; END IF;
  END IF;
  RETURN v_result;
END; END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_reserve(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_count BIGINT)
  RETURNS BIGINT NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum f0940616a959'
BEGIN DECLARE CONTINUE HANDLER FOR 1305 BEGIN END; BEGIN
  DECLARE v_result BIGINT DEFAULT seq_draw_range(p_name, p_count);
  IF v_result IS NULL THEN SET v_result = seq_draw_range_standby(p_name, p_count);
    IF v_result IS NULL THEN SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate'; END IF;
  END IF;
  RETURN v_result;
END; END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_currval(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS BIGINT NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum c4ae9c04c268'
BEGIN DECLARE CONTINUE HANDLER FOR 1305 BEGIN END; BEGIN
  DECLARE v_result BIGINT DEFAULT seq_recall(p_name);
  IF v_result IS NULL THEN SET v_result = seq_recall_standby(p_name);
    IF v_result IS NULL THEN SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate'; END IF;
  END IF;
  RETURN v_result;
END; END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_nextval_on(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_date DATE)
  RETURNS BIGINT NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum 36bb283d6ced'
BEGIN DECLARE CONTINUE HANDLER FOR 1305 BEGIN END; BEGIN
  DECLARE v_result BIGINT DEFAULT seq_draw_dated(p_name, p_key, IFNULL(p_date, DATE '0000-00-00'), 1, FALSE);
  IF v_result IS NULL THEN SET v_result = seq_draw_dated_standby(p_name, p_key, IFNULL(p_date, DATE '0000-00-00'), 1, FALSE);
    IF v_result IS NULL THEN SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate'; END IF;
  END IF;
  RETURN v_result;
END; END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_nextcode_on(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_date DATE)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum fc112d997b59'
BEGIN DECLARE CONTINUE HANDLER FOR 1305 BEGIN END; BEGIN
  DECLARE v_result VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT seq_draw_dated(p_name, p_key, IFNULL(p_date, DATE '0000-00-00'), 1, TRUE);
  IF v_result IS NULL THEN SET v_result = seq_draw_dated_standby(p_name, p_key, IFNULL(p_date, DATE '0000-00-00'), 1, TRUE);
    IF v_result IS NULL THEN SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate'; END IF;
  END IF;
  RETURN v_result;
END; END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_reserve_on(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_date DATE, p_count BIGINT)
  RETURNS BIGINT NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum 18f9bf2df24f'
BEGIN DECLARE CONTINUE HANDLER FOR 1305 BEGIN END; BEGIN
  DECLARE v_result BIGINT DEFAULT seq_draw_dated(p_name, p_key, IFNULL(p_date, DATE '0000-00-00'), p_count, FALSE);
  IF v_result IS NULL THEN SET v_result = seq_draw_dated_standby(p_name, p_key, IFNULL(p_date, DATE '0000-00-00'), p_count, FALSE);
    IF v_result IS NULL THEN SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate'; END IF;
  END IF;
  RETURN v_result;
END; END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_peek(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_date DATE)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum 6aa3a3bfcef2'
BEGIN DECLARE CONTINUE HANDLER FOR 1305 BEGIN END; BEGIN
  DECLARE v_result VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT seq_preview(p_name, p_key, p_date);
  IF v_result IS NULL THEN SET v_result = seq_preview_standby(p_name, p_key, p_date);
    IF v_result IS NULL THEN SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate'; END IF;
  END IF;
  RETURN v_result;
END; END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_format(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_date DATE, p_value BIGINT)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum 8f662760814c'
BEGIN DECLARE CONTINUE HANDLER FOR 1305 BEGIN END; BEGIN
  DECLARE v_result VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT seq_spell(p_name, p_key, p_date, p_value);
  IF v_result IS NULL THEN SET v_result = seq_spell_standby(p_name, p_key, p_date, p_value);
    IF v_result IS NULL THEN SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate'; END IF;
  END IF;
  RETURN v_result;
END; END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_create(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_options LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum bd40e6573c2f'
BEGIN
  DECLARE v_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  CALL seq_administer('create', p_name, NULL, p_options, NULL, FALSE, v_outcome);
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_alter(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_options LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 8c67b367dca1'
BEGIN
  DECLARE v_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  CALL seq_administer('alter', p_name, NULL, p_options, NULL, FALSE, v_outcome);
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_drop(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum f0414ff64038'
BEGIN
  DECLARE v_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  CALL seq_administer('drop', p_name, NULL, NULL, NULL, FALSE, v_outcome);
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_setval(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_value BIGINT)
  MODIFIES SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum bb2fa986a624'
BEGIN
  DECLARE v_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  CALL seq_administer('setval', p_name, NULL, NULL, p_value, FALSE, v_outcome);
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_setval_for(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_value BIGINT)
  MODIFIES SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum 73fec3c8735e'
BEGIN
  DECLARE v_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  CALL seq_administer('setval_for', p_name, p_key, NULL, p_value, FALSE, v_outcome);
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_setval_on(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_date DATE, p_value BIGINT)
  MODIFIES SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum e21d82a6d2aa'
BEGIN
  DECLARE v_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  CALL seq_administer('setval_for', p_name, p_key, JSON_OBJECT('on', CONCAT_WS('', p_date)), p_value, FALSE, v_outcome);
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_advance(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_count BIGINT)
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 0dba6689a76c'
BEGIN
  DECLARE v_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  CALL seq_administer('advance', p_name, NULL, NULL, p_count, FALSE, v_outcome);
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_reset_for_tests()
  MODIFIES SQL DATA SQL SECURITY INVOKER COMMENT 'seqdb version 2 checksum 5be48955ad7f'
BEGIN
  DECLARE v_name, v_options LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE c_sequences CURSOR FOR SELECT name, JSON_OBJECT('restart', start_value) FROM seq_definition;
  -- Every value will come again, so a test run that is pointed at the wrong database must stop here.
  IF LOWER(DATABASE()) NOT REGEXP '(^|[^a-z])test(s|ing)?([^a-z]|$)' THEN
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005,
      MESSAGE_TEXT = 'seqdb resets only a database with the word test in its name, such as shop_test';
  END IF;
  DELETE FROM seq_counter;
  DELETE FROM seq_mark WHERE sequence_id <> 0;
  DELETE FROM seq_imported;
  OPEN c_sequences;
  BEGIN
    DECLARE EXIT HANDLER FOR NOT FOUND CLOSE c_sequences;
    LOOP
      FETCH c_sequences INTO v_name, v_options;
    CALL seq_alter(v_name, v_options);
    END LOOP;
  END;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_inspect()
  READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum 3e842b7af957'
BEGIN
  -- For seqdb doctor. The server shows a routine only to those who may run it, and a monitor may not.
  SELECT ROUTINE_TYPE, ROUTINE_NAME, ROUTINE_COMMENT, DEFINER, IF(ROUTINE_NAME LIKE 'seq\_%', ROUTINE_DEFINITION, NULL),
    SECURITY_TYPE = 'DEFINER', SQL_MODE = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION' AND IS_DETERMINISTIC = 'NO',
    LOWER(ROUTINE_DEFINITION) REGEXP '(^|[^_])seq_next(val|code|_)' IS TRUE
    FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE();
  SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_COMMENT LIKE 'seqdb%';
  BEGIN
    -- A NULL name draws nothing, but shows whether the functions' definers still have their rights.
    DECLARE v_none BIGINT;
    DECLARE EXIT HANDLER FOR 1142, 1370, 1449 RESIGNAL;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN END;
    SET v_none = seq_nextval(NULL);
  END;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_check_declaration(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_options LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  OUT p_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  READS SQL DATA SQL SECURITY DEFINER COMMENT 'seqdb version 2 checksum d1139f2d0981'
BEGIN
  -- For seqdb migrate --check: says what a declaration in seqdb.toml would change, and changes nothing.
  CALL seq_administer('declare', p_name, NULL, p_options, NULL, TRUE, p_outcome);
END //

CREATE OR REPLACE SQL SECURITY INVOKER VIEW seq_sequences AS
  SELECT name, kind, start_value, min_value, max_value, step AS increment, cycles, cache_size,
  format, reset_period, time_zone,
  CAST(IF(sound AND is_issued, place, NULL) AS SIGNED) AS last_issued,
  IF(sound, CAST(IF((place + is_issued * step) BETWEEN min_value AND max_value, (place + is_issued * step), IF(cycles,
  IF(step > 0, min_value, max_value) + (((place + is_issued * step) - CAST(IF(step > 0, max_value, min_value) AS DECIMAL(19)) - SIGN((CAST(step AS DECIMAL(19))))) - ((place + is_issued * step) - CAST(IF(step > 0, max_value, min_value) AS DECIMAL(19)) - SIGN((CAST(step AS DECIMAL(19))))) MOD (CAST(step AS DECIMAL(19))))
  MOD (CAST(IF(step > 0, max_value, min_value) AS DECIMAL(19)) - IF(step > 0, min_value, max_value) - (CAST(IF(step > 0, max_value, min_value) AS DECIMAL(19)) - IF(step > 0, min_value, max_value)) MOD (CAST(step AS DECIMAL(19))) + (CAST(step AS DECIMAL(19)))), NULL)) AS SIGNED), NULL) AS next_value,
  sound IS NOT TRUE AS damaged,
  fiscal_start, since, exact_keys, importing, slot <=> -1 AS own_function
  FROM (
  SELECT positions.*,
  IF(slot IS NULL, IFNULL(counter_value, base_value), ticket_value) AS place,
  IF(slot IS NULL, IFNULL(issued, FALSE), ticket_issued) AS is_issued,
  IF(slot IS NULL, counter_value IS NOT NULL OR reset_period IS NOT NULL AND seq_mark.period IS NULL, ticket_sound) AS sound
  FROM (
  SELECT blocks.*, base_issued OR ticket_sound AND ticket >= base_ticket AS ticket_issued,
  IF(ticket_sound AND ticket >= base_ticket, IF((block_start + CAST(cache_size - 1 AS DECIMAL(19)) * step) BETWEEN min_value AND max_value, (block_start + CAST(cache_size - 1 AS DECIMAL(19)) * step),
  IF(step > 0, max_value, min_value) + (((block_start + CAST(cache_size - 1 AS DECIMAL(19)) * step) - IF(step > 0, max_value, min_value)) MOD step - step) MOD step),
  base_value - base_issued * step) AS ticket_value
  FROM (
  SELECT tickets.*, (ticket + 1 BETWEEN base_ticket AND base_ticket | 281474976710655) IS TRUE AS ticket_sound,
  IFNULL(IF(unwrapped BETWEEN min_value AND max_value, unwrapped, IF(cycles,
  IF(step > 0, min_value, max_value) + ((unwrapped - CAST(IF(step > 0, max_value, min_value) AS DECIMAL(19)) - SIGN((CAST(step AS DECIMAL(19)) * cache_size))) - (unwrapped - CAST(IF(step > 0, max_value, min_value) AS DECIMAL(19)) - SIGN((CAST(step AS DECIMAL(19)) * cache_size))) MOD (CAST(step AS DECIMAL(19)) * cache_size))
  MOD (CAST(IF(step > 0, max_value, min_value) AS DECIMAL(19)) - IF(step > 0, min_value, max_value) - (CAST(IF(step > 0, max_value, min_value) AS DECIMAL(19)) - IF(step > 0, min_value, max_value)) MOD (CAST(step AS DECIMAL(19)) * cache_size) + (CAST(step AS DECIMAL(19)) * cache_size)), NULL)), unwrapped) AS block_start
  FROM (SELECT sequences.*, (base_value + (CAST(ticket AS DECIMAL(19)) - base_ticket) * step * cache_size) AS unwrapped FROM (
  SELECT seq_definition.*, ticket, CAST(CASE WHEN reset_period IS NULL THEN ''
  WHEN fiscal_start IS NOT NULL THEN CONCAT('FY', (CAST(YEAR(DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone))) AS SIGNED) - (DATE_FORMAT(DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)), '%m-%d') < IFNULL(fiscal_start, '01-01'))))
  ELSE DATE_FORMAT(DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)), CASE reset_period
  WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' WHEN 'weekly' THEN '%x-W%v' ELSE '%Y-%m-%d' END) END AS BINARY) AS present_period
  FROM seq_definition LEFT JOIN (
  SELECT _binary'seq_ticket_0' AS ticket_table, MAX(ticket) AS ticket FROM seq_ticket_0
  UNION ALL SELECT _binary'seq_ticket_1' AS ticket_table, MAX(ticket) AS ticket FROM seq_ticket_1
  UNION ALL SELECT _binary'seq_ticket_2' AS ticket_table, MAX(ticket) AS ticket FROM seq_ticket_2
  UNION ALL SELECT _binary'seq_ticket_3' AS ticket_table, MAX(ticket) AS ticket FROM seq_ticket_3
  UNION ALL SELECT _binary'seq_ticket_4' AS ticket_table, MAX(ticket) AS ticket FROM seq_ticket_4
  UNION ALL SELECT _binary'seq_ticket_5' AS ticket_table, MAX(ticket) AS ticket FROM seq_ticket_5
  UNION ALL SELECT _binary'seq_ticket_6' AS ticket_table, MAX(ticket) AS ticket FROM seq_ticket_6
  UNION ALL SELECT _binary'seq_ticket_7' AS ticket_table, MAX(ticket) AS ticket FROM seq_ticket_7
  UNION ALL SELECT _binary'seq_ticket_8' AS ticket_table, MAX(ticket) AS ticket FROM seq_ticket_8
  ) AS newest ON ticket_table = CAST(IF(slot < 0, CONCAT('seq_own_', CONVERT(name_key USING utf8mb4)), CONCAT('seq_ticket_', slot)) AS BINARY)
  ) AS sequences) AS tickets
  ) AS blocks
  ) AS positions
  LEFT JOIN seq_counter ON seq_counter.sequence_id = id AND seq_counter.period = present_period AND seq_counter.counter_key = ''
  LEFT JOIN seq_mark ON seq_mark.sequence_id = id AND seq_mark.period = present_period AND seq_mark.counter_key = ''
  ) AS places //

CREATE OR REPLACE SQL SECURITY INVOKER VIEW seq_counters AS
  SELECT name,
  CONVERT(seq_mark.counter_key USING utf8mb4) COLLATE utf8mb4_bin AS counter_key,
  CONVERT(seq_mark.period USING utf8mb4) COLLATE utf8mb4_bin AS period,
  seq_mark.period = CAST(CASE WHEN reset_period IS NULL THEN ''
  WHEN fiscal_start IS NOT NULL THEN CONCAT('FY', (CAST(YEAR(DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone))) AS SIGNED) - (DATE_FORMAT(DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)), '%m-%d') < IFNULL(fiscal_start, '01-01'))))
  ELSE DATE_FORMAT(DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)), CASE reset_period
  WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' WHEN 'weekly' THEN '%x-W%v' ELSE '%Y-%m-%d' END) END AS BINARY) AS is_current,
  CAST(IF(issued, counter_value, NULL) AS SIGNED) AS last_issued,
  CAST(IF((counter_value + issued * step) BETWEEN min_value AND max_value, (counter_value + issued * step), IF(cycles,
  IF(step > 0, min_value, max_value) + (((counter_value + issued * step) - CAST(IF(step > 0, max_value, min_value) AS DECIMAL(19)) - SIGN((CAST(step AS DECIMAL(19))))) - ((counter_value + issued * step) - CAST(IF(step > 0, max_value, min_value) AS DECIMAL(19)) - SIGN((CAST(step AS DECIMAL(19))))) MOD (CAST(step AS DECIMAL(19))))
  MOD (CAST(IF(step > 0, max_value, min_value) AS DECIMAL(19)) - IF(step > 0, min_value, max_value) - (CAST(IF(step > 0, max_value, min_value) AS DECIMAL(19)) - IF(step > 0, min_value, max_value)) MOD (CAST(step AS DECIMAL(19))) + (CAST(step AS DECIMAL(19)))), NULL)) AS SIGNED) AS next_value,
  counter_value IS NULL AS damaged
  FROM seq_definition
  JOIN seq_mark ON seq_mark.sequence_id = id
  LEFT JOIN seq_counter USING (sequence_id, period, counter_key) //

-- Lets seqdb migrate tell if a view is edited.
SET @seq_views = (SELECT IF(MIN(LENGTH(VIEW_DEFINITION)) > 0,
    SUM(CRC32(CONCAT(SECURITY_TYPE, REPLACE(VIEW_DEFINITION, CONCAT('`', TABLE_SCHEMA, '`.'), '')))), NULL)
  FROM information_schema.VIEWS WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME IN ('seq_sequences', 'seq_counters')) //
UPDATE seq_install SET pool_size = 8, views_checksum = CONCAT_WS(' ', 'c258dbde050b', @seq_views) WHERE id = 1 //
COMMIT //
SET sql_mode = @seq_callers_mode, lock_wait_timeout = @seq_callers_wait, sql_big_selects = @seq_callers_selects,
  innodb_lock_wait_timeout = @seq_callers_row_wait //
DO RELEASE_LOCK(@seq_turn) //

DELIMITER ;
