-- Installs seqdb in the current database. Made by `seqdb render`: do not edit.

DELIMITER //

-- Stops before any change if this script does not suit the server or the database. Outside a
-- routine there is no SIGNAL, so the reason is raised as a bad value for sql_mode.
SET @seq_callers_mode = @@sql_mode, @seq_callers_wait = @@lock_wait_timeout, @seq_callers_selects = @@sql_big_selects //

SET sql_big_selects = 1, @seq_outgrown = FALSE //

SET @seq_locked = GET_LOCK(CONCAT('seqdb_', LEFT(SHA2(IFNULL(DATABASE(), ''), 256), 32)), 600) //

SET @seq_installed = EXISTS (SELECT 1 FROM information_schema.TABLES
  WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'seq_migration' AND TABLE_COMMENT = 'seqdb') //

SET @seq_statement = IF(EXISTS (SELECT 1 FROM information_schema.TABLES
  WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'seq_install' AND TABLE_COMMENT = 'seqdb'),
  'SET @seq_outgrown = (SELECT MAX(routines_version) FROM seq_install) > 2
    OR (SELECT MAX(version) FROM seq_migration) > 2', 'DO 0') //

PREPARE seq_statement FROM @seq_statement //

EXECUTE seq_statement //

DEALLOCATE PREPARE seq_statement //

SET @seq_refusal = CASE
  WHEN DATABASE() IS NULL THEN 'seqdb: no database is selected; name one'
  WHEN SUBSTRING_INDEX(VERSION(), '.', 1) * 100 + SUBSTRING_INDEX(SUBSTRING_INDEX(VERSION(), '.', 2), '.', -1)
    < IF(VERSION() LIKE '%MariaDB%', 1006, 800) THEN 'seqdb: this server is too old; use MySQL 8.0 or MariaDB 10.6 or later'
  WHEN @@global.read_only THEN 'seqdb: this server is read-only; connect to the primary'
  WHEN @@global.log_bin AND @@binlog_format = 'STATEMENT' THEN 'seqdb: statement logging is unsafe; set binlog_format to ROW'
  WHEN @seq_locked IS NOT TRUE THEN 'seqdb: another install is still running; try again'
  WHEN @seq_outgrown OR EXISTS (SELECT 1 FROM information_schema.TABLES
    WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'seq_ticket_9')
    THEN 'seqdb: this database has outgrown the script; run seqdb migrate or render a newer script with a larger --pool-size'
  WHEN NOT @seq_installed AND EXISTS (
    SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME IN (
      'seq_install', 'seq_definition', 'seq_dropped', 'seq_counter', 'seq_mark',
      'seq_imported', 'seq_takeover', 'seq_saved_grant', 'seq_migration', 'seq_ticket_0',
      'seq_ticket_1', 'seq_ticket_2', 'seq_ticket_3', 'seq_ticket_4', 'seq_ticket_5',
      'seq_ticket_6', 'seq_ticket_7', 'seq_ticket_8', 'seq_sequences', 'seq_counters',
      'seq_fail', 'seq_lock', 'seq_check_options', 'seq_compile_format', 'seq_check_codes',
      'seq_resolve', 'seq_find_slot', 'seq_open_counters', 'seq_read_position', 'seq_write_position',
      'seq_erase_position', 'seq_redefine', 'seq_define', 'seq_remove', 'seq_pass_value',
      'seq_pass_count', 'seq_import', 'seq_administer', 'seq_draw', 'seq_draw_standby',
      'seq_draw_code', 'seq_draw_code_standby', 'seq_draw_range', 'seq_draw_range_standby', 'seq_draw_keyed',
      'seq_draw_keyed_standby', 'seq_recall', 'seq_recall_standby', 'seq_nextval', 'seq_nextcode',
      'seq_nextval_for', 'seq_nextcode_for', 'seq_reserve', 'seq_currval', 'seq_create',
      'seq_alter', 'seq_drop', 'seq_setval', 'seq_setval_for', 'seq_advance')
    UNION ALL
    SELECT 1 FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE() AND ROUTINE_NAME IN (
      'seq_install', 'seq_definition', 'seq_dropped', 'seq_counter', 'seq_mark',
      'seq_imported', 'seq_takeover', 'seq_saved_grant', 'seq_migration', 'seq_ticket_0',
      'seq_ticket_1', 'seq_ticket_2', 'seq_ticket_3', 'seq_ticket_4', 'seq_ticket_5',
      'seq_ticket_6', 'seq_ticket_7', 'seq_ticket_8', 'seq_sequences', 'seq_counters',
      'seq_fail', 'seq_lock', 'seq_check_options', 'seq_compile_format', 'seq_check_codes',
      'seq_resolve', 'seq_find_slot', 'seq_open_counters', 'seq_read_position', 'seq_write_position',
      'seq_erase_position', 'seq_redefine', 'seq_define', 'seq_remove', 'seq_pass_value',
      'seq_pass_count', 'seq_import', 'seq_administer', 'seq_draw', 'seq_draw_standby',
      'seq_draw_code', 'seq_draw_code_standby', 'seq_draw_range', 'seq_draw_range_standby', 'seq_draw_keyed',
      'seq_draw_keyed_standby', 'seq_recall', 'seq_recall_standby', 'seq_nextval', 'seq_nextcode',
      'seq_nextval_for', 'seq_nextcode_for', 'seq_reserve', 'seq_currval', 'seq_create',
      'seq_alter', 'seq_drop', 'seq_setval', 'seq_setval_for', 'seq_advance'))
    THEN 'seqdb: a table or routine here has a name that seqdb needs; seqdb migrate --dry-run names it'
  END //

DO IF(@seq_refusal IS NULL, NULL, RELEASE_LOCK(CONCAT('seqdb_', LEFT(SHA2(IFNULL(DATABASE(), ''), 256), 32)))) //

SET sql_mode = IFNULL(@seq_refusal, 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION') //

SET NAMES utf8mb4 COLLATE utf8mb4_bin //

SET lock_wait_timeout = 1 //

CREATE TABLE IF NOT EXISTS seq_migration (
  version INT NOT NULL PRIMARY KEY,
  name VARCHAR(255),
  applied_on VARCHAR(255),
  checksum VARCHAR(255)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb' //

-- DDL commits at once, so every statement here can be repeated after an interruption.

-- One row. Creating, altering and dropping a sequence update it, and so take turns.
CREATE TABLE IF NOT EXISTS seq_install (
  id TINYINT NOT NULL PRIMARY KEY,
  routines_version INT NOT NULL DEFAULT 0,    -- raised before routines are replaced
  views_checksum VARCHAR(64) NOT NULL DEFAULT '',
  pool_size SMALLINT NOT NULL DEFAULT 0,      -- raised once the routines reach the new tables
  changes BIGINT NOT NULL DEFAULT 0
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb' //

INSERT INTO seq_install (id) VALUES (1) ON DUPLICATE KEY UPDATE id = id //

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

-- Three kinds of row share this table, because every table that a call can reach costs it time.
--   (id, period, key)  A counter was opened, so a deleted one is not taken for a new one.
--   (0, 'gate', n)     Locked while a counter is opened.
--   (0, 'lane', n)     Belongs to one connection at a time.
CREATE TABLE IF NOT EXISTS seq_mark (
  sequence_id BIGINT NOT NULL,
  period VARBINARY(10) NOT NULL,
  counter_key VARBINARY(512) NOT NULL,
  leases BLOB,                        -- of a lane: the 16-byte tokens of the connection's cached blocks
  swept TEXT,                         -- of a lane: JSON with, for each slot, the ticket that the last sweep kept
  PRIMARY KEY (sequence_id, period, counter_key)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb' //

-- 1024 of each are made in advance, because a locking read of a missing row locks the gap around it.
INSERT IGNORE INTO seq_mark (sequence_id, period, counter_key)
WITH RECURSIVE digits (digit) AS (SELECT 0 UNION ALL SELECT digit + 1 FROM digits WHERE digit < 31)
SELECT 0, kind, high.digit * 32 + low.digit
FROM digits AS high CROSS JOIN digits AS low CROSS JOIN (SELECT 'gate' AS kind UNION ALL SELECT 'lane') AS kinds //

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
  finished BOOLEAN NOT NULL           -- the old table has been read for the last time
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb' //

-- DROP takes a routine's grants with it. They wait here until the routine is back.
CREATE TABLE IF NOT EXISTS seq_saved_grant (
  routine_name VARCHAR(64) NOT NULL,
  user_name VARCHAR(128) NOT NULL,
  host_name VARCHAR(255) NOT NULL,
  privileges VARCHAR(64) NOT NULL,
  PRIMARY KEY (routine_name, user_name, host_name)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb' //

INSERT INTO seq_migration (version, name, applied_on, checksum)
VALUES (1, 'tables', DATE_FORMAT(UTC_TIMESTAMP(), '%Y-%m-%dT%H:%i:%sZ'), '10995418530887042654')
ON DUPLICATE KEY UPDATE version = version //

ALTER TABLE seq_definition
  ADD COLUMN fiscal_start CHAR(5),                       -- MM-DD, the day on which a year begins
  ADD COLUMN since DATE,                                 -- with a reset, the first date that may be drawn for
  ADD COLUMN exact_keys BOOLEAN NOT NULL DEFAULT TRUE,
  ADD COLUMN importing BOOLEAN NOT NULL DEFAULT FALSE;   -- refuses draws until an import has set the last key //

INSERT INTO seq_migration (version, name, applied_on, checksum)
VALUES (2, 'documents', DATE_FORMAT(UTC_TIMESTAMP(), '%Y-%m-%dT%H:%i:%sZ'), '2978528269800344694')
ON DUPLICATE KEY UPDATE version = version //

UPDATE seq_install SET routines_version = 2 WHERE id = 1 //

CREATE TABLE IF NOT EXISTS seq_ticket_0 (
  lane INT NOT NULL,
  ticket BIGINT NOT NULL AUTO_INCREMENT,
  unindexed BOOLEAN,              -- always NULL: naming it keeps a sweep from scanning an index
  PRIMARY KEY (lane, ticket),
  UNIQUE KEY by_ticket (ticket)   -- unique, so that a cluster refuses one ticket from two nodes
) ENGINE = InnoDB STATS_AUTO_RECALC = 0 COMMENT = 'seqdb' //

CREATE TABLE IF NOT EXISTS seq_ticket_1 (
  lane INT NOT NULL,
  ticket BIGINT NOT NULL AUTO_INCREMENT,
  unindexed BOOLEAN,              -- always NULL: naming it keeps a sweep from scanning an index
  PRIMARY KEY (lane, ticket),
  UNIQUE KEY by_ticket (ticket)   -- unique, so that a cluster refuses one ticket from two nodes
) ENGINE = InnoDB STATS_AUTO_RECALC = 0 COMMENT = 'seqdb' //

CREATE TABLE IF NOT EXISTS seq_ticket_2 (
  lane INT NOT NULL,
  ticket BIGINT NOT NULL AUTO_INCREMENT,
  unindexed BOOLEAN,              -- always NULL: naming it keeps a sweep from scanning an index
  PRIMARY KEY (lane, ticket),
  UNIQUE KEY by_ticket (ticket)   -- unique, so that a cluster refuses one ticket from two nodes
) ENGINE = InnoDB STATS_AUTO_RECALC = 0 COMMENT = 'seqdb' //

CREATE TABLE IF NOT EXISTS seq_ticket_3 (
  lane INT NOT NULL,
  ticket BIGINT NOT NULL AUTO_INCREMENT,
  unindexed BOOLEAN,              -- always NULL: naming it keeps a sweep from scanning an index
  PRIMARY KEY (lane, ticket),
  UNIQUE KEY by_ticket (ticket)   -- unique, so that a cluster refuses one ticket from two nodes
) ENGINE = InnoDB STATS_AUTO_RECALC = 0 COMMENT = 'seqdb' //

CREATE TABLE IF NOT EXISTS seq_ticket_4 (
  lane INT NOT NULL,
  ticket BIGINT NOT NULL AUTO_INCREMENT,
  unindexed BOOLEAN,              -- always NULL: naming it keeps a sweep from scanning an index
  PRIMARY KEY (lane, ticket),
  UNIQUE KEY by_ticket (ticket)   -- unique, so that a cluster refuses one ticket from two nodes
) ENGINE = InnoDB STATS_AUTO_RECALC = 0 COMMENT = 'seqdb' //

CREATE TABLE IF NOT EXISTS seq_ticket_5 (
  lane INT NOT NULL,
  ticket BIGINT NOT NULL AUTO_INCREMENT,
  unindexed BOOLEAN,              -- always NULL: naming it keeps a sweep from scanning an index
  PRIMARY KEY (lane, ticket),
  UNIQUE KEY by_ticket (ticket)   -- unique, so that a cluster refuses one ticket from two nodes
) ENGINE = InnoDB STATS_AUTO_RECALC = 0 COMMENT = 'seqdb' //

CREATE TABLE IF NOT EXISTS seq_ticket_6 (
  lane INT NOT NULL,
  ticket BIGINT NOT NULL AUTO_INCREMENT,
  unindexed BOOLEAN,              -- always NULL: naming it keeps a sweep from scanning an index
  PRIMARY KEY (lane, ticket),
  UNIQUE KEY by_ticket (ticket)   -- unique, so that a cluster refuses one ticket from two nodes
) ENGINE = InnoDB STATS_AUTO_RECALC = 0 COMMENT = 'seqdb' //

CREATE TABLE IF NOT EXISTS seq_ticket_7 (
  lane INT NOT NULL,
  ticket BIGINT NOT NULL AUTO_INCREMENT,
  unindexed BOOLEAN,              -- always NULL: naming it keeps a sweep from scanning an index
  PRIMARY KEY (lane, ticket),
  UNIQUE KEY by_ticket (ticket)   -- unique, so that a cluster refuses one ticket from two nodes
) ENGINE = InnoDB STATS_AUTO_RECALC = 0 COMMENT = 'seqdb' //

CREATE TABLE IF NOT EXISTS seq_ticket_8 (
  lane INT NOT NULL,
  ticket BIGINT NOT NULL AUTO_INCREMENT,
  unindexed BOOLEAN,              -- always NULL: naming it keeps a sweep from scanning an index
  PRIMARY KEY (lane, ticket),
  UNIQUE KEY by_ticket (ticket)   -- unique, so that a cluster refuses one ticket from two nodes
) ENGINE = InnoDB STATS_AUTO_RECALC = 0 COMMENT = 'seqdb' //

DROP FUNCTION IF EXISTS seq_draw_standby //

CREATE FUNCTION seq_draw_standby(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS BIGINT
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum 41ab28b03853'
BEGIN
  DECLARE v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket BIGINT;
  DECLARE v_slot, v_cycles, v_cache_size, v_at INT;
  DECLARE v_step, v_base, v_value DECIMAL(60);
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  SELECT epoch, floor_value, min_value, max_value, base_ticket, slot, cycles, cache_size, step,
    base_value, LOCATE(CAST(CONCAT('#', id ^ CRC32(DATABASE())) AS BINARY), @seq_memory)
    INTO v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket, v_slot, v_cycles, v_cache_size, v_step,
    v_base, v_at
    FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  -- Every step costs, so one test lets the usual call go straight to its ticket.
  IF v_cache_size > 1 OR v_slot IS NULL OR v_at IS NOT TRUE OR @seq_lane IS NULL OR @@insert_id <> 0 OR @@global.read_only
      OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
    IF v_slot IS NULL OR v_at IS NOT TRUE THEN
      BEGIN
        DECLARE v_id BIGINT;
        DECLARE v_period VARBINARY(10);
        -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
        SELECT epoch, floor_value, min_value, max_value, base_ticket, slot, cycles, cache_size, step,
          base_value, LOCATE(CAST(CONCAT('#', id ^ CRC32(DATABASE())) AS BINARY), @seq_memory),
          id, IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
          CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END))
          INTO v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket, v_slot, v_cycles, v_cache_size, v_step,
          v_base, v_at, v_id, v_period
          FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
        IF v_id IS NULL THEN
          IF p_name IS NULL THEN
            SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
            SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
          ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
            SET @seq_message = 'needs a name of 1 to 64 characters';
            SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
              IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
              CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
              CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
            SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
          END IF;
          SET @seq_message = 'does not exist: check the name, or create it';
          SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
            IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
            CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
            CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
          SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = @seq_message;
        END IF;
        IF v_at > 0 IS NOT TRUE THEN
          IF NOT @seq_page <=> v_id MOD 64 THEN
            CASE IFNULL(@seq_page, -1)
              WHEN 0 THEN SET @seq_page_0 = @seq_memory;
              WHEN 1 THEN SET @seq_page_1 = @seq_memory;
              WHEN 2 THEN SET @seq_page_2 = @seq_memory;
              WHEN 3 THEN SET @seq_page_3 = @seq_memory;
              WHEN 4 THEN SET @seq_page_4 = @seq_memory;
              WHEN 5 THEN SET @seq_page_5 = @seq_memory;
              WHEN 6 THEN SET @seq_page_6 = @seq_memory;
              WHEN 7 THEN SET @seq_page_7 = @seq_memory;
              WHEN 8 THEN SET @seq_page_8 = @seq_memory;
              WHEN 9 THEN SET @seq_page_9 = @seq_memory;
              WHEN 10 THEN SET @seq_page_10 = @seq_memory;
              WHEN 11 THEN SET @seq_page_11 = @seq_memory;
              WHEN 12 THEN SET @seq_page_12 = @seq_memory;
              WHEN 13 THEN SET @seq_page_13 = @seq_memory;
              WHEN 14 THEN SET @seq_page_14 = @seq_memory;
              WHEN 15 THEN SET @seq_page_15 = @seq_memory;
              WHEN 16 THEN SET @seq_page_16 = @seq_memory;
              WHEN 17 THEN SET @seq_page_17 = @seq_memory;
              WHEN 18 THEN SET @seq_page_18 = @seq_memory;
              WHEN 19 THEN SET @seq_page_19 = @seq_memory;
              WHEN 20 THEN SET @seq_page_20 = @seq_memory;
              WHEN 21 THEN SET @seq_page_21 = @seq_memory;
              WHEN 22 THEN SET @seq_page_22 = @seq_memory;
              WHEN 23 THEN SET @seq_page_23 = @seq_memory;
              WHEN 24 THEN SET @seq_page_24 = @seq_memory;
              WHEN 25 THEN SET @seq_page_25 = @seq_memory;
              WHEN 26 THEN SET @seq_page_26 = @seq_memory;
              WHEN 27 THEN SET @seq_page_27 = @seq_memory;
              WHEN 28 THEN SET @seq_page_28 = @seq_memory;
              WHEN 29 THEN SET @seq_page_29 = @seq_memory;
              WHEN 30 THEN SET @seq_page_30 = @seq_memory;
              WHEN 31 THEN SET @seq_page_31 = @seq_memory;
              WHEN 32 THEN SET @seq_page_32 = @seq_memory;
              WHEN 33 THEN SET @seq_page_33 = @seq_memory;
              WHEN 34 THEN SET @seq_page_34 = @seq_memory;
              WHEN 35 THEN SET @seq_page_35 = @seq_memory;
              WHEN 36 THEN SET @seq_page_36 = @seq_memory;
              WHEN 37 THEN SET @seq_page_37 = @seq_memory;
              WHEN 38 THEN SET @seq_page_38 = @seq_memory;
              WHEN 39 THEN SET @seq_page_39 = @seq_memory;
              WHEN 40 THEN SET @seq_page_40 = @seq_memory;
              WHEN 41 THEN SET @seq_page_41 = @seq_memory;
              WHEN 42 THEN SET @seq_page_42 = @seq_memory;
              WHEN 43 THEN SET @seq_page_43 = @seq_memory;
              WHEN 44 THEN SET @seq_page_44 = @seq_memory;
              WHEN 45 THEN SET @seq_page_45 = @seq_memory;
              WHEN 46 THEN SET @seq_page_46 = @seq_memory;
              WHEN 47 THEN SET @seq_page_47 = @seq_memory;
              WHEN 48 THEN SET @seq_page_48 = @seq_memory;
              WHEN 49 THEN SET @seq_page_49 = @seq_memory;
              WHEN 50 THEN SET @seq_page_50 = @seq_memory;
              WHEN 51 THEN SET @seq_page_51 = @seq_memory;
              WHEN 52 THEN SET @seq_page_52 = @seq_memory;
              WHEN 53 THEN SET @seq_page_53 = @seq_memory;
              WHEN 54 THEN SET @seq_page_54 = @seq_memory;
              WHEN 55 THEN SET @seq_page_55 = @seq_memory;
              WHEN 56 THEN SET @seq_page_56 = @seq_memory;
              WHEN 57 THEN SET @seq_page_57 = @seq_memory;
              WHEN 58 THEN SET @seq_page_58 = @seq_memory;
              WHEN 59 THEN SET @seq_page_59 = @seq_memory;
              WHEN 60 THEN SET @seq_page_60 = @seq_memory;
              WHEN 61 THEN SET @seq_page_61 = @seq_memory;
              WHEN 62 THEN SET @seq_page_62 = @seq_memory;
              WHEN 63 THEN SET @seq_page_63 = @seq_memory;
              ELSE BEGIN END;
            END CASE;
            SET @seq_page = v_id MOD 64, @seq_memory = CAST(IFNULL(ELT(@seq_page + 1,
              @seq_page_0, @seq_page_1, @seq_page_2, @seq_page_3, @seq_page_4, @seq_page_5,
              @seq_page_6, @seq_page_7, @seq_page_8, @seq_page_9, @seq_page_10, @seq_page_11,
              @seq_page_12, @seq_page_13, @seq_page_14, @seq_page_15, @seq_page_16, @seq_page_17,
              @seq_page_18, @seq_page_19, @seq_page_20, @seq_page_21, @seq_page_22, @seq_page_23,
              @seq_page_24, @seq_page_25, @seq_page_26, @seq_page_27, @seq_page_28, @seq_page_29,
              @seq_page_30, @seq_page_31, @seq_page_32, @seq_page_33, @seq_page_34, @seq_page_35,
              @seq_page_36, @seq_page_37, @seq_page_38, @seq_page_39, @seq_page_40, @seq_page_41,
              @seq_page_42, @seq_page_43, @seq_page_44, @seq_page_45, @seq_page_46, @seq_page_47,
              @seq_page_48, @seq_page_49, @seq_page_50, @seq_page_51, @seq_page_52, @seq_page_53,
              @seq_page_54, @seq_page_55, @seq_page_56, @seq_page_57, @seq_page_58, @seq_page_59,
              @seq_page_60, @seq_page_61, @seq_page_62, @seq_page_63), '') AS BINARY);
          END IF;
          SET v_at = LOCATE(CAST(CONCAT('#', v_id ^ CRC32(DATABASE())) AS BINARY), @seq_memory);
          IF v_at = 0 THEN
            SET v_at = LENGTH(@seq_memory) + 1, @seq_memory = CONCAT(@seq_memory, RPAD(CAST(CONCAT('#', v_id ^ CRC32(DATABASE())) AS BINARY), 112, ' '));
          END IF;
        END IF;
        IF v_slot IS NULL THEN
          IF @@insert_id <> 0 OR @@global.read_only
              OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
            SET @seq_message = CASE
              WHEN @@global.read_only THEN 'is on a read-only server: connect to the primary'
              WHEN @@insert_id <> 0 THEN 'is unsafe while insert_id is set: SET insert_id = 0'
              WHEN NOT @@sql_log_bin THEN 'is unsafe while sql_log_bin is off: SET sql_log_bin = 1'
              ELSE 'is unsafe under statement logging: SET binlog_format = ROW' END;
            SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
              IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
              CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
              CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
            SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
          END IF;
          IF v_period IS NULL THEN
            SET @seq_message = 'has a time_zone that this server does not know: load its time zone tables';
            SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
              IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
              CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
              CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
            SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
          END IF;
          IF LENGTH('') > 0 OR v_period <> '' THEN
            BEGIN
              DECLARE v_opened BOOLEAN DEFAULT FALSE;
              DECLARE CONTINUE HANDLER FOR 1062 SET v_opened = TRUE;
              IF /*!80000 @@transaction_isolation */ /*M! @@tx_isolation */ <> 'SERIALIZABLE'
                  AND (@@binlog_format = 'ROW' OR NOT @@global.log_bin) THEN
                SELECT TRUE INTO v_opened FROM seq_mark WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY) LIMIT 1;
              END IF;
              IF NOT v_opened THEN
                -- Changes nothing, but locks the gate.
                /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
                UPDATE seq_mark SET leases = NULL WHERE sequence_id = 0 AND period = 'gate' AND counter_key = CAST((v_id + CRC32('')) MOD 1024 AS BINARY);
                /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
                INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, '');
              END IF;
              IF NOT v_opened THEN
                INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
                  VALUES (v_id, v_period, '', v_base, FALSE);
              END IF;
            END;
          END IF;
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          SELECT counter_value + issued * v_step INTO v_value FROM seq_counter
            WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY) LIMIT 1 LOCK IN SHARE MODE;

          IF (v_value BETWEEN v_min_value AND v_max_value) IS NOT TRUE THEN
            IF v_value IS NULL THEN
              -- Under READ UNCOMMITTED, the counter that was seen may since have been rolled back.
              IF LENGTH('') > 0 OR v_period <> '' THEN
                BEGIN
                  DECLARE v_opened BOOLEAN DEFAULT FALSE;
                  DECLARE CONTINUE HANDLER FOR 1062 SET v_opened = TRUE;
                  IF NOT v_opened THEN
                    -- Changes nothing, but locks the gate.
                    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
                    UPDATE seq_mark SET leases = NULL WHERE sequence_id = 0 AND period = 'gate' AND counter_key = CAST((v_id + CRC32('')) MOD 1024 AS BINARY);
                    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
                    INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, '');
                  END IF;
                  IF NOT v_opened THEN
                    INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
                      VALUES (v_id, v_period, '', v_base, FALSE);
                  END IF;
                END;
              END IF;
              /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
              SELECT counter_value + issued * v_step INTO v_value FROM seq_counter
                WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
            END IF;
            IF v_value IS NULL THEN
              SET @seq_message = 'has lost its counter: find its last value in your data, then seqdb alter --restart';
              SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
                IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
                CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
                CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
              SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
            ELSEIF NOT v_value BETWEEN v_min_value AND v_max_value THEN
              IF NOT v_cycles THEN
                SET @seq_message = CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), IF(v_step > 0, v_max_value, v_min_value),
                  IF(v_step > 0, ': raise it', ': lower it'), ', or cycle');
                SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
                  IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
                  CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
                  CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
                SIGNAL SQLSTATE '2200H' SET MYSQL_ERRNO = 30002, MESSAGE_TEXT = @seq_message;
              END IF;
              SET v_value = IF(v_step > 0, v_min_value, v_max_value);
            END IF;
          END IF;

          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          UPDATE seq_counter SET counter_value = v_value, issued = TRUE WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY);
          SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD(v_value, 20, ' '));
          RETURN v_value;
        END IF;
      END;
    END IF;
    IF v_cache_size > 1 THEN
      IF SUBSTRING(@seq_memory, v_at + 40, 19) = CAST(v_epoch AS BINARY) THEN
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
        SELECT CAST(SUBSTRING(@seq_memory, v_at + 20, 20) AS DECIMAL(19)) + v_step INTO v_value FROM seq_mark
          WHERE sequence_id = 0 AND period = 'lane' AND counter_key = CAST(@seq_lane AS BINARY) AND LOCATE(UNHEX(RTRIM(SUBSTRING(@seq_memory, v_at + 60, 32))), leases) LIMIT 1;
        IF ((v_value - CAST(CAST(SUBSTRING(@seq_memory, v_at + 92, 20) AS DECIMAL(19)) AS DECIMAL(20))) * v_step > 0) OR NOT ((v_value - CAST(v_floor_value AS DECIMAL(20))) * v_step > 0) THEN
          -- Where setval has reached into the block, what lies beyond it is still this connection's.
          SET v_value = IF(((v_value - CAST(v_floor_value AS DECIMAL(20))) * v_step > 0), NULL,
            v_value + ((v_floor_value - v_value) - (v_floor_value - v_value) MOD ABS(v_step)) + v_step);
          IF ((v_value - CAST(CAST(SUBSTRING(@seq_memory, v_at + 92, 20) AS DECIMAL(19)) AS DECIMAL(20))) * v_step > 0) THEN
            SET v_value = NULL;
          END IF;
        END IF;
        IF v_value IS NOT NULL THEN
          SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD(v_value, 20, ' '));
          RETURN v_value;
        END IF;
      END IF;
    END IF;
    IF @@insert_id <> 0 OR @@global.read_only
        OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
      SET @seq_message = CASE
        WHEN @@global.read_only THEN 'is on a read-only server: connect to the primary'
        WHEN @@insert_id <> 0 THEN 'is unsafe while insert_id is set: SET insert_id = 0'
        WHEN NOT @@sql_log_bin THEN 'is unsafe while sql_log_bin is off: SET sql_log_bin = 1'
        ELSE 'is unsafe under statement logging: SET binlog_format = ROW' END;
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    END IF;
    IF @seq_lane IS NULL THEN
      BEGIN
        DECLARE v_lane INT DEFAULT CONNECTION_ID() MOD 64 * @@global.auto_increment_increment + @@global.auto_increment_offset;
        WHILE GET_LOCK(CONCAT('seq_lane_', v_lane), 0) = 0 DO
          SET v_lane = v_lane + @@global.auto_increment_increment;
        END WHILE;
        SET @seq_lane = v_lane;
      END;
    END IF;
  END IF;

  CASE
    WHEN v_slot = 1 THEN INSERT INTO seq_ticket_1 (lane) VALUES (@seq_lane);
    WHEN v_slot = 2 THEN INSERT INTO seq_ticket_2 (lane) VALUES (@seq_lane);
    WHEN v_slot = 3 THEN INSERT INTO seq_ticket_3 (lane) VALUES (@seq_lane);
    WHEN v_slot = 4 THEN INSERT INTO seq_ticket_4 (lane) VALUES (@seq_lane);
    WHEN v_slot = 5 THEN INSERT INTO seq_ticket_5 (lane) VALUES (@seq_lane);
    WHEN v_slot = 6 THEN INSERT INTO seq_ticket_6 (lane) VALUES (@seq_lane);
    WHEN v_slot = 7 THEN INSERT INTO seq_ticket_7 (lane) VALUES (@seq_lane);
    WHEN v_slot = 8 THEN INSERT INTO seq_ticket_8 (lane) VALUES (@seq_lane);
    WHEN v_slot = 0 THEN INSERT INTO seq_ticket_0 (lane) VALUES (@seq_lane);
  END CASE;

  SET v_value = (v_base + (CAST(LAST_INSERT_ID() AS DECIMAL(19)) - v_base_ticket) * v_step * v_cache_size);
  -- The usual ticket needs nothing more.
  IF v_cache_size = 1 AND v_value BETWEEN v_min_value AND v_max_value AND NOT (CRC32(LAST_INSERT_ID()) MOD 64 = 0)
      AND (LAST_INSERT_ID() BETWEEN v_base_ticket AND v_base_ticket | 281474976710655) THEN
    SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD(v_value, 20, ' '));
    RETURN v_value;
  ELSEIF NOT (LAST_INSERT_ID() BETWEEN v_base_ticket AND v_base_ticket | 281474976710655) THEN
    SET @seq_message = 'has lost its counter: find its last value in your data, then seqdb alter --restart';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
  END IF;

  SET v_value = IF(v_value BETWEEN v_min_value AND v_max_value, v_value, IF(v_cycles,
    IF(v_step > 0, v_min_value, v_max_value) + SIGN(v_step)
    * (((ABS(v_value - IF(v_step > 0, v_max_value, v_min_value)) - 1) - (ABS(v_value - IF(v_step > 0, v_max_value, v_min_value)) - 1) MOD ABS(v_step * v_cache_size))
    MOD (((CAST(v_max_value AS DECIMAL(19)) - v_min_value) - (CAST(v_max_value AS DECIMAL(19)) - v_min_value) MOD ABS(v_step * v_cache_size)) + ABS(v_step * v_cache_size))),
    NULL));
  IF v_value BETWEEN v_min_value AND v_max_value THEN
    IF v_cache_size > 1 THEN
      BEGIN
        DECLARE v_token BINARY(16) DEFAULT UNHEX(REPLACE(UUID(), '-', ''));
        -- A connection's first lease clears those of the lane's last owner. A lane keeps the newest 256.
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
        INSERT INTO seq_mark (sequence_id, period, counter_key, leases) VALUES (0, 'lane', @seq_lane, v_token)
          ON DUPLICATE KEY UPDATE leases =
          LEFT(CONCAT(v_token, IF(@seq_leased, REPLACE(IFNULL(leases, ''), UNHEX(RTRIM(SUBSTRING(@seq_memory, v_at + 60, 32))), ''), '')), 4096);
        SET @seq_leased = TRUE;
        SET @seq_memory = INSERT(@seq_memory, v_at + 20, 92,
          CONCAT(RPAD(v_value, 20, ' '), RPAD(v_epoch, 20, ' '), HEX(v_token), RPAD(IF((v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step) BETWEEN v_min_value AND v_max_value, (v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step),
          IF(v_step > 0, v_max_value, v_min_value) + (((v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step) - IF(v_step > 0, v_max_value, v_min_value)) MOD v_step - v_step) MOD v_step), 20, ' ')));
      END;
    END IF;
    IF (CRC32(LAST_INSERT_ID()) MOD 64 = 0) THEN
      IF IS_USED_LOCK(CONCAT('seq_lane_', @seq_lane)) = CONNECTION_ID()
          AND (CAST(@seq_lane AS DECIMAL) - @@global.auto_increment_offset) MOD @@global.auto_increment_increment = 0 THEN
        BEGIN
          DECLARE v_ticket BIGINT DEFAULT LAST_INSERT_ID();
          DECLARE v_kept BIGINT;
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (0, 'lane', @seq_lane)
            ON DUPLICATE KEY UPDATE swept = swept;
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          SELECT JSON_EXTRACT(swept, CONCAT('$.slot', v_slot)) INTO v_kept FROM seq_mark
            WHERE sequence_id = 0 AND period = 'lane' AND counter_key = CAST(@seq_lane AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          UPDATE seq_mark SET swept = JSON_SET(IFNULL(swept, '{}'), CONCAT('$.slot', v_slot), v_ticket)
            WHERE sequence_id = 0 AND period = 'lane' AND counter_key = CAST(@seq_lane AS BINARY);
          IF v_kept < v_ticket THEN
            CASE
              WHEN v_slot = 1 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_1 FROM seq_ticket_1 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 2 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_2 FROM seq_ticket_2 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 3 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_3 FROM seq_ticket_3 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 4 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_4 FROM seq_ticket_4 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 5 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_5 FROM seq_ticket_5 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 6 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_6 FROM seq_ticket_6 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 7 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_7 FROM seq_ticket_7 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 8 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_8 FROM seq_ticket_8 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 0 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_0 FROM seq_ticket_0 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
            END CASE;

          END IF;
        END;
      ELSE
        DO RELEASE_LOCK(CONCAT('seq_lane_', @seq_lane));
        SET @seq_lane = NULL;
      END IF;
    END IF;
    SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD(v_value, 20, ' '));
    RETURN v_value;
  END IF;
  SET @seq_message = CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), IF(v_step > 0, v_max_value, v_min_value),
    IF(v_step > 0, ': raise it', ': lower it'), ', or cycle');
  SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
    IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
    CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
    CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
  SIGNAL SQLSTATE '2200H' SET MYSQL_ERRNO = 30002, MESSAGE_TEXT = @seq_message;
END //

DROP FUNCTION IF EXISTS seq_draw //

CREATE FUNCTION seq_draw(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS BIGINT
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum 41ab28b03853'
BEGIN
  DECLARE v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket BIGINT;
  DECLARE v_slot, v_cycles, v_cache_size, v_at INT;
  DECLARE v_step, v_base, v_value DECIMAL(60);
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  SELECT epoch, floor_value, min_value, max_value, base_ticket, slot, cycles, cache_size, step,
    base_value, LOCATE(CAST(CONCAT('#', id ^ CRC32(DATABASE())) AS BINARY), @seq_memory)
    INTO v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket, v_slot, v_cycles, v_cache_size, v_step,
    v_base, v_at
    FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  -- Every step costs, so one test lets the usual call go straight to its ticket.
  IF v_cache_size > 1 OR v_slot IS NULL OR v_at IS NOT TRUE OR @seq_lane IS NULL OR @@insert_id <> 0 OR @@global.read_only
      OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
    IF v_slot IS NULL OR v_at IS NOT TRUE THEN
      BEGIN
        DECLARE v_id BIGINT;
        DECLARE v_period VARBINARY(10);
        -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
        SELECT epoch, floor_value, min_value, max_value, base_ticket, slot, cycles, cache_size, step,
          base_value, LOCATE(CAST(CONCAT('#', id ^ CRC32(DATABASE())) AS BINARY), @seq_memory),
          id, IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
          CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END))
          INTO v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket, v_slot, v_cycles, v_cache_size, v_step,
          v_base, v_at, v_id, v_period
          FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
        IF v_id IS NULL THEN
          IF p_name IS NULL THEN
            SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
            SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
          ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
            SET @seq_message = 'needs a name of 1 to 64 characters';
            SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
              IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
              CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
              CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
            SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
          END IF;
          SET @seq_message = 'does not exist: check the name, or create it';
          SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
            IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
            CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
            CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
          SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = @seq_message;
        END IF;
        IF v_at > 0 IS NOT TRUE THEN
          IF NOT @seq_page <=> v_id MOD 64 THEN
            CASE IFNULL(@seq_page, -1)
              WHEN 0 THEN SET @seq_page_0 = @seq_memory;
              WHEN 1 THEN SET @seq_page_1 = @seq_memory;
              WHEN 2 THEN SET @seq_page_2 = @seq_memory;
              WHEN 3 THEN SET @seq_page_3 = @seq_memory;
              WHEN 4 THEN SET @seq_page_4 = @seq_memory;
              WHEN 5 THEN SET @seq_page_5 = @seq_memory;
              WHEN 6 THEN SET @seq_page_6 = @seq_memory;
              WHEN 7 THEN SET @seq_page_7 = @seq_memory;
              WHEN 8 THEN SET @seq_page_8 = @seq_memory;
              WHEN 9 THEN SET @seq_page_9 = @seq_memory;
              WHEN 10 THEN SET @seq_page_10 = @seq_memory;
              WHEN 11 THEN SET @seq_page_11 = @seq_memory;
              WHEN 12 THEN SET @seq_page_12 = @seq_memory;
              WHEN 13 THEN SET @seq_page_13 = @seq_memory;
              WHEN 14 THEN SET @seq_page_14 = @seq_memory;
              WHEN 15 THEN SET @seq_page_15 = @seq_memory;
              WHEN 16 THEN SET @seq_page_16 = @seq_memory;
              WHEN 17 THEN SET @seq_page_17 = @seq_memory;
              WHEN 18 THEN SET @seq_page_18 = @seq_memory;
              WHEN 19 THEN SET @seq_page_19 = @seq_memory;
              WHEN 20 THEN SET @seq_page_20 = @seq_memory;
              WHEN 21 THEN SET @seq_page_21 = @seq_memory;
              WHEN 22 THEN SET @seq_page_22 = @seq_memory;
              WHEN 23 THEN SET @seq_page_23 = @seq_memory;
              WHEN 24 THEN SET @seq_page_24 = @seq_memory;
              WHEN 25 THEN SET @seq_page_25 = @seq_memory;
              WHEN 26 THEN SET @seq_page_26 = @seq_memory;
              WHEN 27 THEN SET @seq_page_27 = @seq_memory;
              WHEN 28 THEN SET @seq_page_28 = @seq_memory;
              WHEN 29 THEN SET @seq_page_29 = @seq_memory;
              WHEN 30 THEN SET @seq_page_30 = @seq_memory;
              WHEN 31 THEN SET @seq_page_31 = @seq_memory;
              WHEN 32 THEN SET @seq_page_32 = @seq_memory;
              WHEN 33 THEN SET @seq_page_33 = @seq_memory;
              WHEN 34 THEN SET @seq_page_34 = @seq_memory;
              WHEN 35 THEN SET @seq_page_35 = @seq_memory;
              WHEN 36 THEN SET @seq_page_36 = @seq_memory;
              WHEN 37 THEN SET @seq_page_37 = @seq_memory;
              WHEN 38 THEN SET @seq_page_38 = @seq_memory;
              WHEN 39 THEN SET @seq_page_39 = @seq_memory;
              WHEN 40 THEN SET @seq_page_40 = @seq_memory;
              WHEN 41 THEN SET @seq_page_41 = @seq_memory;
              WHEN 42 THEN SET @seq_page_42 = @seq_memory;
              WHEN 43 THEN SET @seq_page_43 = @seq_memory;
              WHEN 44 THEN SET @seq_page_44 = @seq_memory;
              WHEN 45 THEN SET @seq_page_45 = @seq_memory;
              WHEN 46 THEN SET @seq_page_46 = @seq_memory;
              WHEN 47 THEN SET @seq_page_47 = @seq_memory;
              WHEN 48 THEN SET @seq_page_48 = @seq_memory;
              WHEN 49 THEN SET @seq_page_49 = @seq_memory;
              WHEN 50 THEN SET @seq_page_50 = @seq_memory;
              WHEN 51 THEN SET @seq_page_51 = @seq_memory;
              WHEN 52 THEN SET @seq_page_52 = @seq_memory;
              WHEN 53 THEN SET @seq_page_53 = @seq_memory;
              WHEN 54 THEN SET @seq_page_54 = @seq_memory;
              WHEN 55 THEN SET @seq_page_55 = @seq_memory;
              WHEN 56 THEN SET @seq_page_56 = @seq_memory;
              WHEN 57 THEN SET @seq_page_57 = @seq_memory;
              WHEN 58 THEN SET @seq_page_58 = @seq_memory;
              WHEN 59 THEN SET @seq_page_59 = @seq_memory;
              WHEN 60 THEN SET @seq_page_60 = @seq_memory;
              WHEN 61 THEN SET @seq_page_61 = @seq_memory;
              WHEN 62 THEN SET @seq_page_62 = @seq_memory;
              WHEN 63 THEN SET @seq_page_63 = @seq_memory;
              ELSE BEGIN END;
            END CASE;
            SET @seq_page = v_id MOD 64, @seq_memory = CAST(IFNULL(ELT(@seq_page + 1,
              @seq_page_0, @seq_page_1, @seq_page_2, @seq_page_3, @seq_page_4, @seq_page_5,
              @seq_page_6, @seq_page_7, @seq_page_8, @seq_page_9, @seq_page_10, @seq_page_11,
              @seq_page_12, @seq_page_13, @seq_page_14, @seq_page_15, @seq_page_16, @seq_page_17,
              @seq_page_18, @seq_page_19, @seq_page_20, @seq_page_21, @seq_page_22, @seq_page_23,
              @seq_page_24, @seq_page_25, @seq_page_26, @seq_page_27, @seq_page_28, @seq_page_29,
              @seq_page_30, @seq_page_31, @seq_page_32, @seq_page_33, @seq_page_34, @seq_page_35,
              @seq_page_36, @seq_page_37, @seq_page_38, @seq_page_39, @seq_page_40, @seq_page_41,
              @seq_page_42, @seq_page_43, @seq_page_44, @seq_page_45, @seq_page_46, @seq_page_47,
              @seq_page_48, @seq_page_49, @seq_page_50, @seq_page_51, @seq_page_52, @seq_page_53,
              @seq_page_54, @seq_page_55, @seq_page_56, @seq_page_57, @seq_page_58, @seq_page_59,
              @seq_page_60, @seq_page_61, @seq_page_62, @seq_page_63), '') AS BINARY);
          END IF;
          SET v_at = LOCATE(CAST(CONCAT('#', v_id ^ CRC32(DATABASE())) AS BINARY), @seq_memory);
          IF v_at = 0 THEN
            SET v_at = LENGTH(@seq_memory) + 1, @seq_memory = CONCAT(@seq_memory, RPAD(CAST(CONCAT('#', v_id ^ CRC32(DATABASE())) AS BINARY), 112, ' '));
          END IF;
        END IF;
        IF v_slot IS NULL THEN
          IF @@insert_id <> 0 OR @@global.read_only
              OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
            SET @seq_message = CASE
              WHEN @@global.read_only THEN 'is on a read-only server: connect to the primary'
              WHEN @@insert_id <> 0 THEN 'is unsafe while insert_id is set: SET insert_id = 0'
              WHEN NOT @@sql_log_bin THEN 'is unsafe while sql_log_bin is off: SET sql_log_bin = 1'
              ELSE 'is unsafe under statement logging: SET binlog_format = ROW' END;
            SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
              IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
              CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
              CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
            SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
          END IF;
          IF v_period IS NULL THEN
            SET @seq_message = 'has a time_zone that this server does not know: load its time zone tables';
            SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
              IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
              CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
              CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
            SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
          END IF;
          IF LENGTH('') > 0 OR v_period <> '' THEN
            BEGIN
              DECLARE v_opened BOOLEAN DEFAULT FALSE;
              DECLARE CONTINUE HANDLER FOR 1062 SET v_opened = TRUE;
              IF /*!80000 @@transaction_isolation */ /*M! @@tx_isolation */ <> 'SERIALIZABLE'
                  AND (@@binlog_format = 'ROW' OR NOT @@global.log_bin) THEN
                SELECT TRUE INTO v_opened FROM seq_mark WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY) LIMIT 1;
              END IF;
              IF NOT v_opened THEN
                -- Changes nothing, but locks the gate.
                /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
                UPDATE seq_mark SET leases = NULL WHERE sequence_id = 0 AND period = 'gate' AND counter_key = CAST((v_id + CRC32('')) MOD 1024 AS BINARY);
                /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
                INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, '');
              END IF;
              IF NOT v_opened THEN
                INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
                  VALUES (v_id, v_period, '', v_base, FALSE);
              END IF;
            END;
          END IF;
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          SELECT counter_value + issued * v_step INTO v_value FROM seq_counter
            WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY) LIMIT 1 LOCK IN SHARE MODE;

          IF (v_value BETWEEN v_min_value AND v_max_value) IS NOT TRUE THEN
            IF v_value IS NULL THEN
              -- Under READ UNCOMMITTED, the counter that was seen may since have been rolled back.
              IF LENGTH('') > 0 OR v_period <> '' THEN
                BEGIN
                  DECLARE v_opened BOOLEAN DEFAULT FALSE;
                  DECLARE CONTINUE HANDLER FOR 1062 SET v_opened = TRUE;
                  IF NOT v_opened THEN
                    -- Changes nothing, but locks the gate.
                    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
                    UPDATE seq_mark SET leases = NULL WHERE sequence_id = 0 AND period = 'gate' AND counter_key = CAST((v_id + CRC32('')) MOD 1024 AS BINARY);
                    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
                    INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, '');
                  END IF;
                  IF NOT v_opened THEN
                    INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
                      VALUES (v_id, v_period, '', v_base, FALSE);
                  END IF;
                END;
              END IF;
              /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
              SELECT counter_value + issued * v_step INTO v_value FROM seq_counter
                WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
            END IF;
            IF v_value IS NULL THEN
              SET @seq_message = 'has lost its counter: find its last value in your data, then seqdb alter --restart';
              SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
                IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
                CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
                CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
              SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
            ELSEIF NOT v_value BETWEEN v_min_value AND v_max_value THEN
              IF NOT v_cycles THEN
                SET @seq_message = CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), IF(v_step > 0, v_max_value, v_min_value),
                  IF(v_step > 0, ': raise it', ': lower it'), ', or cycle');
                SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
                  IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
                  CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
                  CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
                SIGNAL SQLSTATE '2200H' SET MYSQL_ERRNO = 30002, MESSAGE_TEXT = @seq_message;
              END IF;
              SET v_value = IF(v_step > 0, v_min_value, v_max_value);
            END IF;
          END IF;

          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          UPDATE seq_counter SET counter_value = v_value, issued = TRUE WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY);
          SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD(v_value, 20, ' '));
          RETURN v_value;
        END IF;
      END;
    END IF;
    IF v_cache_size > 1 THEN
      IF SUBSTRING(@seq_memory, v_at + 40, 19) = CAST(v_epoch AS BINARY) THEN
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
        SELECT CAST(SUBSTRING(@seq_memory, v_at + 20, 20) AS DECIMAL(19)) + v_step INTO v_value FROM seq_mark
          WHERE sequence_id = 0 AND period = 'lane' AND counter_key = CAST(@seq_lane AS BINARY) AND LOCATE(UNHEX(RTRIM(SUBSTRING(@seq_memory, v_at + 60, 32))), leases) LIMIT 1;
        IF ((v_value - CAST(CAST(SUBSTRING(@seq_memory, v_at + 92, 20) AS DECIMAL(19)) AS DECIMAL(20))) * v_step > 0) OR NOT ((v_value - CAST(v_floor_value AS DECIMAL(20))) * v_step > 0) THEN
          -- Where setval has reached into the block, what lies beyond it is still this connection's.
          SET v_value = IF(((v_value - CAST(v_floor_value AS DECIMAL(20))) * v_step > 0), NULL,
            v_value + ((v_floor_value - v_value) - (v_floor_value - v_value) MOD ABS(v_step)) + v_step);
          IF ((v_value - CAST(CAST(SUBSTRING(@seq_memory, v_at + 92, 20) AS DECIMAL(19)) AS DECIMAL(20))) * v_step > 0) THEN
            SET v_value = NULL;
          END IF;
        END IF;
        IF v_value IS NOT NULL THEN
          SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD(v_value, 20, ' '));
          RETURN v_value;
        END IF;
      END IF;
    END IF;
    IF @@insert_id <> 0 OR @@global.read_only
        OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
      SET @seq_message = CASE
        WHEN @@global.read_only THEN 'is on a read-only server: connect to the primary'
        WHEN @@insert_id <> 0 THEN 'is unsafe while insert_id is set: SET insert_id = 0'
        WHEN NOT @@sql_log_bin THEN 'is unsafe while sql_log_bin is off: SET sql_log_bin = 1'
        ELSE 'is unsafe under statement logging: SET binlog_format = ROW' END;
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    END IF;
    IF @seq_lane IS NULL THEN
      BEGIN
        DECLARE v_lane INT DEFAULT CONNECTION_ID() MOD 64 * @@global.auto_increment_increment + @@global.auto_increment_offset;
        WHILE GET_LOCK(CONCAT('seq_lane_', v_lane), 0) = 0 DO
          SET v_lane = v_lane + @@global.auto_increment_increment;
        END WHILE;
        SET @seq_lane = v_lane;
      END;
    END IF;
  END IF;

  CASE
    WHEN v_slot = 1 THEN INSERT INTO seq_ticket_1 (lane) VALUES (@seq_lane);
    WHEN v_slot = 2 THEN INSERT INTO seq_ticket_2 (lane) VALUES (@seq_lane);
    WHEN v_slot = 3 THEN INSERT INTO seq_ticket_3 (lane) VALUES (@seq_lane);
    WHEN v_slot = 4 THEN INSERT INTO seq_ticket_4 (lane) VALUES (@seq_lane);
    WHEN v_slot = 5 THEN INSERT INTO seq_ticket_5 (lane) VALUES (@seq_lane);
    WHEN v_slot = 6 THEN INSERT INTO seq_ticket_6 (lane) VALUES (@seq_lane);
    WHEN v_slot = 7 THEN INSERT INTO seq_ticket_7 (lane) VALUES (@seq_lane);
    WHEN v_slot = 8 THEN INSERT INTO seq_ticket_8 (lane) VALUES (@seq_lane);
    WHEN v_slot = 0 THEN INSERT INTO seq_ticket_0 (lane) VALUES (@seq_lane);
  END CASE;

  SET v_value = (v_base + (CAST(LAST_INSERT_ID() AS DECIMAL(19)) - v_base_ticket) * v_step * v_cache_size);
  -- The usual ticket needs nothing more.
  IF v_cache_size = 1 AND v_value BETWEEN v_min_value AND v_max_value AND NOT (CRC32(LAST_INSERT_ID()) MOD 64 = 0)
      AND (LAST_INSERT_ID() BETWEEN v_base_ticket AND v_base_ticket | 281474976710655) THEN
    SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD(v_value, 20, ' '));
    RETURN v_value;
  ELSEIF NOT (LAST_INSERT_ID() BETWEEN v_base_ticket AND v_base_ticket | 281474976710655) THEN
    SET @seq_message = 'has lost its counter: find its last value in your data, then seqdb alter --restart';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
  END IF;

  SET v_value = IF(v_value BETWEEN v_min_value AND v_max_value, v_value, IF(v_cycles,
    IF(v_step > 0, v_min_value, v_max_value) + SIGN(v_step)
    * (((ABS(v_value - IF(v_step > 0, v_max_value, v_min_value)) - 1) - (ABS(v_value - IF(v_step > 0, v_max_value, v_min_value)) - 1) MOD ABS(v_step * v_cache_size))
    MOD (((CAST(v_max_value AS DECIMAL(19)) - v_min_value) - (CAST(v_max_value AS DECIMAL(19)) - v_min_value) MOD ABS(v_step * v_cache_size)) + ABS(v_step * v_cache_size))),
    NULL));
  IF v_value BETWEEN v_min_value AND v_max_value THEN
    IF v_cache_size > 1 THEN
      BEGIN
        DECLARE v_token BINARY(16) DEFAULT UNHEX(REPLACE(UUID(), '-', ''));
        -- A connection's first lease clears those of the lane's last owner. A lane keeps the newest 256.
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
        INSERT INTO seq_mark (sequence_id, period, counter_key, leases) VALUES (0, 'lane', @seq_lane, v_token)
          ON DUPLICATE KEY UPDATE leases =
          LEFT(CONCAT(v_token, IF(@seq_leased, REPLACE(IFNULL(leases, ''), UNHEX(RTRIM(SUBSTRING(@seq_memory, v_at + 60, 32))), ''), '')), 4096);
        SET @seq_leased = TRUE;
        SET @seq_memory = INSERT(@seq_memory, v_at + 20, 92,
          CONCAT(RPAD(v_value, 20, ' '), RPAD(v_epoch, 20, ' '), HEX(v_token), RPAD(IF((v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step) BETWEEN v_min_value AND v_max_value, (v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step),
          IF(v_step > 0, v_max_value, v_min_value) + (((v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step) - IF(v_step > 0, v_max_value, v_min_value)) MOD v_step - v_step) MOD v_step), 20, ' ')));
      END;
    END IF;
    IF (CRC32(LAST_INSERT_ID()) MOD 64 = 0) THEN
      IF IS_USED_LOCK(CONCAT('seq_lane_', @seq_lane)) = CONNECTION_ID()
          AND (CAST(@seq_lane AS DECIMAL) - @@global.auto_increment_offset) MOD @@global.auto_increment_increment = 0 THEN
        BEGIN
          DECLARE v_ticket BIGINT DEFAULT LAST_INSERT_ID();
          DECLARE v_kept BIGINT;
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (0, 'lane', @seq_lane)
            ON DUPLICATE KEY UPDATE swept = swept;
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          SELECT JSON_EXTRACT(swept, CONCAT('$.slot', v_slot)) INTO v_kept FROM seq_mark
            WHERE sequence_id = 0 AND period = 'lane' AND counter_key = CAST(@seq_lane AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          UPDATE seq_mark SET swept = JSON_SET(IFNULL(swept, '{}'), CONCAT('$.slot', v_slot), v_ticket)
            WHERE sequence_id = 0 AND period = 'lane' AND counter_key = CAST(@seq_lane AS BINARY);
          IF v_kept < v_ticket THEN
            CASE
              WHEN v_slot = 1 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_1 FROM seq_ticket_1 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 2 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_2 FROM seq_ticket_2 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 3 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_3 FROM seq_ticket_3 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 4 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_4 FROM seq_ticket_4 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 5 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_5 FROM seq_ticket_5 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 6 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_6 FROM seq_ticket_6 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 7 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_7 FROM seq_ticket_7 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 8 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_8 FROM seq_ticket_8 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 0 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_0 FROM seq_ticket_0 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
            END CASE;

          END IF;
        END;
      ELSE
        DO RELEASE_LOCK(CONCAT('seq_lane_', @seq_lane));
        SET @seq_lane = NULL;
      END IF;
    END IF;
    SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD(v_value, 20, ' '));
    RETURN v_value;
  END IF;
  SET @seq_message = CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), IF(v_step > 0, v_max_value, v_min_value),
    IF(v_step > 0, ': raise it', ': lower it'), ', or cycle');
  SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
    IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
    CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
    CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
  SIGNAL SQLSTATE '2200H' SET MYSQL_ERRNO = 30002, MESSAGE_TEXT = @seq_message;
END //

DROP FUNCTION IF EXISTS seq_draw_standby //

CREATE FUNCTION seq_draw_standby(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS BIGINT
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum 0c963d614a27'
RETURN NULL //

DROP FUNCTION IF EXISTS seq_draw_code_standby //

CREATE FUNCTION seq_draw_code_standby(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum 74ac71e4a1c5'
BEGIN
  DECLARE v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket BIGINT;
  DECLARE v_slot, v_cycles, v_cache_size, v_at INT;
  DECLARE v_step, v_base, v_value DECIMAL(60);
  DECLARE v_id BIGINT;
  DECLARE v_period VARBINARY(10);
  DECLARE v_code TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE v_number_width INT;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  SELECT epoch, floor_value, min_value, max_value, base_ticket, slot, cycles, cache_size, step,
    base_value, LOCATE(CAST(CONCAT('#', id ^ CRC32(DATABASE())) AS BINARY), @seq_memory),
    id, IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
    CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END)),
    DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone), code_pattern), number_width
    INTO v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket, v_slot, v_cycles, v_cache_size, v_step,
    v_base, v_at, v_id, v_period, v_code, v_number_width
    FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  IF v_id IS NULL THEN
    IF p_name IS NULL THEN
      SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
      SET @seq_message = 'needs a name of 1 to 64 characters';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
    SET @seq_message = 'does not exist: check the name, or create it';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = @seq_message;
  END IF;
  IF v_code IS NULL THEN
    IF v_period <> '' THEN
      SET @seq_message = 'resets without a format, so its codes would repeat: alter it to add one';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
    SET @seq_message = 'has a time_zone that this server does not know: load its time zone tables';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
  ELSEIF LENGTH('') = 0 AND LOCATE(CHAR(2 USING utf8mb4), v_code) THEN
    SET @seq_message = 'has {key} in its format: call seq_nextcode_for with a key';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
  END IF;
  IF v_at > 0 IS NOT TRUE THEN
    IF NOT @seq_page <=> v_id MOD 64 THEN
      CASE IFNULL(@seq_page, -1)
        WHEN 0 THEN SET @seq_page_0 = @seq_memory;
        WHEN 1 THEN SET @seq_page_1 = @seq_memory;
        WHEN 2 THEN SET @seq_page_2 = @seq_memory;
        WHEN 3 THEN SET @seq_page_3 = @seq_memory;
        WHEN 4 THEN SET @seq_page_4 = @seq_memory;
        WHEN 5 THEN SET @seq_page_5 = @seq_memory;
        WHEN 6 THEN SET @seq_page_6 = @seq_memory;
        WHEN 7 THEN SET @seq_page_7 = @seq_memory;
        WHEN 8 THEN SET @seq_page_8 = @seq_memory;
        WHEN 9 THEN SET @seq_page_9 = @seq_memory;
        WHEN 10 THEN SET @seq_page_10 = @seq_memory;
        WHEN 11 THEN SET @seq_page_11 = @seq_memory;
        WHEN 12 THEN SET @seq_page_12 = @seq_memory;
        WHEN 13 THEN SET @seq_page_13 = @seq_memory;
        WHEN 14 THEN SET @seq_page_14 = @seq_memory;
        WHEN 15 THEN SET @seq_page_15 = @seq_memory;
        WHEN 16 THEN SET @seq_page_16 = @seq_memory;
        WHEN 17 THEN SET @seq_page_17 = @seq_memory;
        WHEN 18 THEN SET @seq_page_18 = @seq_memory;
        WHEN 19 THEN SET @seq_page_19 = @seq_memory;
        WHEN 20 THEN SET @seq_page_20 = @seq_memory;
        WHEN 21 THEN SET @seq_page_21 = @seq_memory;
        WHEN 22 THEN SET @seq_page_22 = @seq_memory;
        WHEN 23 THEN SET @seq_page_23 = @seq_memory;
        WHEN 24 THEN SET @seq_page_24 = @seq_memory;
        WHEN 25 THEN SET @seq_page_25 = @seq_memory;
        WHEN 26 THEN SET @seq_page_26 = @seq_memory;
        WHEN 27 THEN SET @seq_page_27 = @seq_memory;
        WHEN 28 THEN SET @seq_page_28 = @seq_memory;
        WHEN 29 THEN SET @seq_page_29 = @seq_memory;
        WHEN 30 THEN SET @seq_page_30 = @seq_memory;
        WHEN 31 THEN SET @seq_page_31 = @seq_memory;
        WHEN 32 THEN SET @seq_page_32 = @seq_memory;
        WHEN 33 THEN SET @seq_page_33 = @seq_memory;
        WHEN 34 THEN SET @seq_page_34 = @seq_memory;
        WHEN 35 THEN SET @seq_page_35 = @seq_memory;
        WHEN 36 THEN SET @seq_page_36 = @seq_memory;
        WHEN 37 THEN SET @seq_page_37 = @seq_memory;
        WHEN 38 THEN SET @seq_page_38 = @seq_memory;
        WHEN 39 THEN SET @seq_page_39 = @seq_memory;
        WHEN 40 THEN SET @seq_page_40 = @seq_memory;
        WHEN 41 THEN SET @seq_page_41 = @seq_memory;
        WHEN 42 THEN SET @seq_page_42 = @seq_memory;
        WHEN 43 THEN SET @seq_page_43 = @seq_memory;
        WHEN 44 THEN SET @seq_page_44 = @seq_memory;
        WHEN 45 THEN SET @seq_page_45 = @seq_memory;
        WHEN 46 THEN SET @seq_page_46 = @seq_memory;
        WHEN 47 THEN SET @seq_page_47 = @seq_memory;
        WHEN 48 THEN SET @seq_page_48 = @seq_memory;
        WHEN 49 THEN SET @seq_page_49 = @seq_memory;
        WHEN 50 THEN SET @seq_page_50 = @seq_memory;
        WHEN 51 THEN SET @seq_page_51 = @seq_memory;
        WHEN 52 THEN SET @seq_page_52 = @seq_memory;
        WHEN 53 THEN SET @seq_page_53 = @seq_memory;
        WHEN 54 THEN SET @seq_page_54 = @seq_memory;
        WHEN 55 THEN SET @seq_page_55 = @seq_memory;
        WHEN 56 THEN SET @seq_page_56 = @seq_memory;
        WHEN 57 THEN SET @seq_page_57 = @seq_memory;
        WHEN 58 THEN SET @seq_page_58 = @seq_memory;
        WHEN 59 THEN SET @seq_page_59 = @seq_memory;
        WHEN 60 THEN SET @seq_page_60 = @seq_memory;
        WHEN 61 THEN SET @seq_page_61 = @seq_memory;
        WHEN 62 THEN SET @seq_page_62 = @seq_memory;
        WHEN 63 THEN SET @seq_page_63 = @seq_memory;
        ELSE BEGIN END;
      END CASE;
      SET @seq_page = v_id MOD 64, @seq_memory = CAST(IFNULL(ELT(@seq_page + 1,
        @seq_page_0, @seq_page_1, @seq_page_2, @seq_page_3, @seq_page_4, @seq_page_5,
        @seq_page_6, @seq_page_7, @seq_page_8, @seq_page_9, @seq_page_10, @seq_page_11,
        @seq_page_12, @seq_page_13, @seq_page_14, @seq_page_15, @seq_page_16, @seq_page_17,
        @seq_page_18, @seq_page_19, @seq_page_20, @seq_page_21, @seq_page_22, @seq_page_23,
        @seq_page_24, @seq_page_25, @seq_page_26, @seq_page_27, @seq_page_28, @seq_page_29,
        @seq_page_30, @seq_page_31, @seq_page_32, @seq_page_33, @seq_page_34, @seq_page_35,
        @seq_page_36, @seq_page_37, @seq_page_38, @seq_page_39, @seq_page_40, @seq_page_41,
        @seq_page_42, @seq_page_43, @seq_page_44, @seq_page_45, @seq_page_46, @seq_page_47,
        @seq_page_48, @seq_page_49, @seq_page_50, @seq_page_51, @seq_page_52, @seq_page_53,
        @seq_page_54, @seq_page_55, @seq_page_56, @seq_page_57, @seq_page_58, @seq_page_59,
        @seq_page_60, @seq_page_61, @seq_page_62, @seq_page_63), '') AS BINARY);
    END IF;
    SET v_at = LOCATE(CAST(CONCAT('#', v_id ^ CRC32(DATABASE())) AS BINARY), @seq_memory);
    IF v_at = 0 THEN
      SET v_at = LENGTH(@seq_memory) + 1, @seq_memory = CONCAT(@seq_memory, RPAD(CAST(CONCAT('#', v_id ^ CRC32(DATABASE())) AS BINARY), 112, ' '));
    END IF;
  END IF;

  IF v_slot IS NULL THEN
    IF @@insert_id <> 0 OR @@global.read_only
        OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
      SET @seq_message = CASE
        WHEN @@global.read_only THEN 'is on a read-only server: connect to the primary'
        WHEN @@insert_id <> 0 THEN 'is unsafe while insert_id is set: SET insert_id = 0'
        WHEN NOT @@sql_log_bin THEN 'is unsafe while sql_log_bin is off: SET sql_log_bin = 1'
        ELSE 'is unsafe under statement logging: SET binlog_format = ROW' END;
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    END IF;
    IF v_period IS NULL THEN
      SET @seq_message = 'has a time_zone that this server does not know: load its time zone tables';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    END IF;
    IF LENGTH('') > 0 OR v_period <> '' THEN
      BEGIN
        DECLARE v_opened BOOLEAN DEFAULT FALSE;
        DECLARE CONTINUE HANDLER FOR 1062 SET v_opened = TRUE;
        IF /*!80000 @@transaction_isolation */ /*M! @@tx_isolation */ <> 'SERIALIZABLE'
            AND (@@binlog_format = 'ROW' OR NOT @@global.log_bin) THEN
          SELECT TRUE INTO v_opened FROM seq_mark WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY) LIMIT 1;
        END IF;
        IF NOT v_opened THEN
          -- Changes nothing, but locks the gate.
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          UPDATE seq_mark SET leases = NULL WHERE sequence_id = 0 AND period = 'gate' AND counter_key = CAST((v_id + CRC32('')) MOD 1024 AS BINARY);
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, '');
        END IF;
        IF NOT v_opened THEN
          INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
            VALUES (v_id, v_period, '', v_base, FALSE);
        END IF;
      END;
    END IF;
    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    SELECT counter_value + issued * v_step INTO v_value FROM seq_counter
      WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY) LIMIT 1 LOCK IN SHARE MODE;

    IF (v_value BETWEEN v_min_value AND v_max_value) IS NOT TRUE THEN
      IF v_value IS NULL THEN
        -- Under READ UNCOMMITTED, the counter that was seen may since have been rolled back.
        IF LENGTH('') > 0 OR v_period <> '' THEN
          BEGIN
            DECLARE v_opened BOOLEAN DEFAULT FALSE;
            DECLARE CONTINUE HANDLER FOR 1062 SET v_opened = TRUE;
            IF NOT v_opened THEN
              -- Changes nothing, but locks the gate.
              /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
              UPDATE seq_mark SET leases = NULL WHERE sequence_id = 0 AND period = 'gate' AND counter_key = CAST((v_id + CRC32('')) MOD 1024 AS BINARY);
              /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
              INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, '');
            END IF;
            IF NOT v_opened THEN
              INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
                VALUES (v_id, v_period, '', v_base, FALSE);
            END IF;
          END;
        END IF;
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
        SELECT counter_value + issued * v_step INTO v_value FROM seq_counter
          WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
      END IF;
      IF v_value IS NULL THEN
        SET @seq_message = 'has lost its counter: find its last value in your data, then seqdb alter --restart';
        SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
          IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
          CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
          CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
        SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
      ELSEIF NOT v_value BETWEEN v_min_value AND v_max_value THEN
        IF NOT v_cycles THEN
          SET @seq_message = CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), IF(v_step > 0, v_max_value, v_min_value),
            IF(v_step > 0, ': raise it', ': lower it'), ', or cycle');
          SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
            IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
            CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
            CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
          SIGNAL SQLSTATE '2200H' SET MYSQL_ERRNO = 30002, MESSAGE_TEXT = @seq_message;
        END IF;
        SET v_value = IF(v_step > 0, v_min_value, v_max_value);
      END IF;
    END IF;

    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    UPDATE seq_counter SET counter_value = v_value, issued = TRUE WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY);
    SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD(v_value, 20, ' '));
    RETURN REPLACE(v_code, CHAR(1 USING utf8mb4),
      CONCAT(IF(v_value < 0, '-', ''), REPEAT('0', v_number_width - LENGTH(ABS(v_value))), ABS(v_value)));
  END IF;
  IF v_cache_size > 1 THEN
    IF SUBSTRING(@seq_memory, v_at + 40, 19) = CAST(v_epoch AS BINARY) THEN
      /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
      SELECT CAST(SUBSTRING(@seq_memory, v_at + 20, 20) AS DECIMAL(19)) + v_step INTO v_value FROM seq_mark
        WHERE sequence_id = 0 AND period = 'lane' AND counter_key = CAST(@seq_lane AS BINARY) AND LOCATE(UNHEX(RTRIM(SUBSTRING(@seq_memory, v_at + 60, 32))), leases) LIMIT 1;
      IF ((v_value - CAST(CAST(SUBSTRING(@seq_memory, v_at + 92, 20) AS DECIMAL(19)) AS DECIMAL(20))) * v_step > 0) OR NOT ((v_value - CAST(v_floor_value AS DECIMAL(20))) * v_step > 0) THEN
        -- Where setval has reached into the block, what lies beyond it is still this connection's.
        SET v_value = IF(((v_value - CAST(v_floor_value AS DECIMAL(20))) * v_step > 0), NULL,
          v_value + ((v_floor_value - v_value) - (v_floor_value - v_value) MOD ABS(v_step)) + v_step);
        IF ((v_value - CAST(CAST(SUBSTRING(@seq_memory, v_at + 92, 20) AS DECIMAL(19)) AS DECIMAL(20))) * v_step > 0) THEN
          SET v_value = NULL;
        END IF;
      END IF;
      IF v_value IS NOT NULL THEN
        SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD(v_value, 20, ' '));
        RETURN REPLACE(v_code, CHAR(1 USING utf8mb4),
          CONCAT(IF(v_value < 0, '-', ''), REPEAT('0', v_number_width - LENGTH(ABS(v_value))), ABS(v_value)));
      END IF;
    END IF;
  END IF;
  IF @@insert_id <> 0 OR @@global.read_only
      OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
    SET @seq_message = CASE
      WHEN @@global.read_only THEN 'is on a read-only server: connect to the primary'
      WHEN @@insert_id <> 0 THEN 'is unsafe while insert_id is set: SET insert_id = 0'
      WHEN NOT @@sql_log_bin THEN 'is unsafe while sql_log_bin is off: SET sql_log_bin = 1'
      ELSE 'is unsafe under statement logging: SET binlog_format = ROW' END;
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
  END IF;
  IF @seq_lane IS NULL THEN
    BEGIN
      DECLARE v_lane INT DEFAULT CONNECTION_ID() MOD 64 * @@global.auto_increment_increment + @@global.auto_increment_offset;
      WHILE GET_LOCK(CONCAT('seq_lane_', v_lane), 0) = 0 DO
        SET v_lane = v_lane + @@global.auto_increment_increment;
      END WHILE;
      SET @seq_lane = v_lane;
    END;
  END IF;
  CASE
    WHEN v_slot = 1 THEN INSERT INTO seq_ticket_1 (lane) VALUES (@seq_lane);
    WHEN v_slot = 2 THEN INSERT INTO seq_ticket_2 (lane) VALUES (@seq_lane);
    WHEN v_slot = 3 THEN INSERT INTO seq_ticket_3 (lane) VALUES (@seq_lane);
    WHEN v_slot = 4 THEN INSERT INTO seq_ticket_4 (lane) VALUES (@seq_lane);
    WHEN v_slot = 5 THEN INSERT INTO seq_ticket_5 (lane) VALUES (@seq_lane);
    WHEN v_slot = 6 THEN INSERT INTO seq_ticket_6 (lane) VALUES (@seq_lane);
    WHEN v_slot = 7 THEN INSERT INTO seq_ticket_7 (lane) VALUES (@seq_lane);
    WHEN v_slot = 8 THEN INSERT INTO seq_ticket_8 (lane) VALUES (@seq_lane);
    WHEN v_slot = 0 THEN INSERT INTO seq_ticket_0 (lane) VALUES (@seq_lane);
  END CASE;

  SET v_value = (v_base + (CAST(LAST_INSERT_ID() AS DECIMAL(19)) - v_base_ticket) * v_step * v_cache_size);
  -- The usual ticket needs nothing more.
  IF v_cache_size = 1 AND v_value BETWEEN v_min_value AND v_max_value AND NOT (CRC32(LAST_INSERT_ID()) MOD 64 = 0)
      AND (LAST_INSERT_ID() BETWEEN v_base_ticket AND v_base_ticket | 281474976710655) THEN
    SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD(v_value, 20, ' '));
    RETURN REPLACE(v_code, CHAR(1 USING utf8mb4),
      CONCAT(IF(v_value < 0, '-', ''), REPEAT('0', v_number_width - LENGTH(ABS(v_value))), ABS(v_value)));
  ELSEIF NOT (LAST_INSERT_ID() BETWEEN v_base_ticket AND v_base_ticket | 281474976710655) THEN
    SET @seq_message = 'has lost its counter: find its last value in your data, then seqdb alter --restart';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
  END IF;

  SET v_value = IF(v_value BETWEEN v_min_value AND v_max_value, v_value, IF(v_cycles,
    IF(v_step > 0, v_min_value, v_max_value) + SIGN(v_step)
    * (((ABS(v_value - IF(v_step > 0, v_max_value, v_min_value)) - 1) - (ABS(v_value - IF(v_step > 0, v_max_value, v_min_value)) - 1) MOD ABS(v_step * v_cache_size))
    MOD (((CAST(v_max_value AS DECIMAL(19)) - v_min_value) - (CAST(v_max_value AS DECIMAL(19)) - v_min_value) MOD ABS(v_step * v_cache_size)) + ABS(v_step * v_cache_size))),
    NULL));
  IF v_value BETWEEN v_min_value AND v_max_value THEN
    IF v_cache_size > 1 THEN
      BEGIN
        DECLARE v_token BINARY(16) DEFAULT UNHEX(REPLACE(UUID(), '-', ''));
        -- A connection's first lease clears those of the lane's last owner. A lane keeps the newest 256.
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
        INSERT INTO seq_mark (sequence_id, period, counter_key, leases) VALUES (0, 'lane', @seq_lane, v_token)
          ON DUPLICATE KEY UPDATE leases =
          LEFT(CONCAT(v_token, IF(@seq_leased, REPLACE(IFNULL(leases, ''), UNHEX(RTRIM(SUBSTRING(@seq_memory, v_at + 60, 32))), ''), '')), 4096);
        SET @seq_leased = TRUE;
        SET @seq_memory = INSERT(@seq_memory, v_at + 20, 92,
          CONCAT(RPAD(v_value, 20, ' '), RPAD(v_epoch, 20, ' '), HEX(v_token), RPAD(IF((v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step) BETWEEN v_min_value AND v_max_value, (v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step),
          IF(v_step > 0, v_max_value, v_min_value) + (((v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step) - IF(v_step > 0, v_max_value, v_min_value)) MOD v_step - v_step) MOD v_step), 20, ' ')));
      END;
    END IF;
    IF (CRC32(LAST_INSERT_ID()) MOD 64 = 0) THEN
      IF IS_USED_LOCK(CONCAT('seq_lane_', @seq_lane)) = CONNECTION_ID()
          AND (CAST(@seq_lane AS DECIMAL) - @@global.auto_increment_offset) MOD @@global.auto_increment_increment = 0 THEN
        BEGIN
          DECLARE v_ticket BIGINT DEFAULT LAST_INSERT_ID();
          DECLARE v_kept BIGINT;
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (0, 'lane', @seq_lane)
            ON DUPLICATE KEY UPDATE swept = swept;
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          SELECT JSON_EXTRACT(swept, CONCAT('$.slot', v_slot)) INTO v_kept FROM seq_mark
            WHERE sequence_id = 0 AND period = 'lane' AND counter_key = CAST(@seq_lane AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          UPDATE seq_mark SET swept = JSON_SET(IFNULL(swept, '{}'), CONCAT('$.slot', v_slot), v_ticket)
            WHERE sequence_id = 0 AND period = 'lane' AND counter_key = CAST(@seq_lane AS BINARY);
          IF v_kept < v_ticket THEN
            CASE
              WHEN v_slot = 1 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_1 FROM seq_ticket_1 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 2 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_2 FROM seq_ticket_2 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 3 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_3 FROM seq_ticket_3 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 4 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_4 FROM seq_ticket_4 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 5 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_5 FROM seq_ticket_5 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 6 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_6 FROM seq_ticket_6 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 7 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_7 FROM seq_ticket_7 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 8 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_8 FROM seq_ticket_8 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 0 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_0 FROM seq_ticket_0 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
            END CASE;

          END IF;
        END;
      ELSE
        DO RELEASE_LOCK(CONCAT('seq_lane_', @seq_lane));
        SET @seq_lane = NULL;
      END IF;
    END IF;
    SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD(v_value, 20, ' '));
    RETURN REPLACE(v_code, CHAR(1 USING utf8mb4),
      CONCAT(IF(v_value < 0, '-', ''), REPEAT('0', v_number_width - LENGTH(ABS(v_value))), ABS(v_value)));
  END IF;
  SET @seq_message = CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), IF(v_step > 0, v_max_value, v_min_value),
    IF(v_step > 0, ': raise it', ': lower it'), ', or cycle');
  SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
    IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
    CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
    CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
  SIGNAL SQLSTATE '2200H' SET MYSQL_ERRNO = 30002, MESSAGE_TEXT = @seq_message;
END //

DROP FUNCTION IF EXISTS seq_draw_code //

CREATE FUNCTION seq_draw_code(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum 74ac71e4a1c5'
BEGIN
  DECLARE v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket BIGINT;
  DECLARE v_slot, v_cycles, v_cache_size, v_at INT;
  DECLARE v_step, v_base, v_value DECIMAL(60);
  DECLARE v_id BIGINT;
  DECLARE v_period VARBINARY(10);
  DECLARE v_code TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE v_number_width INT;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  SELECT epoch, floor_value, min_value, max_value, base_ticket, slot, cycles, cache_size, step,
    base_value, LOCATE(CAST(CONCAT('#', id ^ CRC32(DATABASE())) AS BINARY), @seq_memory),
    id, IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
    CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END)),
    DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone), code_pattern), number_width
    INTO v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket, v_slot, v_cycles, v_cache_size, v_step,
    v_base, v_at, v_id, v_period, v_code, v_number_width
    FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  IF v_id IS NULL THEN
    IF p_name IS NULL THEN
      SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
      SET @seq_message = 'needs a name of 1 to 64 characters';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
    SET @seq_message = 'does not exist: check the name, or create it';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = @seq_message;
  END IF;
  IF v_code IS NULL THEN
    IF v_period <> '' THEN
      SET @seq_message = 'resets without a format, so its codes would repeat: alter it to add one';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
    SET @seq_message = 'has a time_zone that this server does not know: load its time zone tables';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
  ELSEIF LENGTH('') = 0 AND LOCATE(CHAR(2 USING utf8mb4), v_code) THEN
    SET @seq_message = 'has {key} in its format: call seq_nextcode_for with a key';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
  END IF;
  IF v_at > 0 IS NOT TRUE THEN
    IF NOT @seq_page <=> v_id MOD 64 THEN
      CASE IFNULL(@seq_page, -1)
        WHEN 0 THEN SET @seq_page_0 = @seq_memory;
        WHEN 1 THEN SET @seq_page_1 = @seq_memory;
        WHEN 2 THEN SET @seq_page_2 = @seq_memory;
        WHEN 3 THEN SET @seq_page_3 = @seq_memory;
        WHEN 4 THEN SET @seq_page_4 = @seq_memory;
        WHEN 5 THEN SET @seq_page_5 = @seq_memory;
        WHEN 6 THEN SET @seq_page_6 = @seq_memory;
        WHEN 7 THEN SET @seq_page_7 = @seq_memory;
        WHEN 8 THEN SET @seq_page_8 = @seq_memory;
        WHEN 9 THEN SET @seq_page_9 = @seq_memory;
        WHEN 10 THEN SET @seq_page_10 = @seq_memory;
        WHEN 11 THEN SET @seq_page_11 = @seq_memory;
        WHEN 12 THEN SET @seq_page_12 = @seq_memory;
        WHEN 13 THEN SET @seq_page_13 = @seq_memory;
        WHEN 14 THEN SET @seq_page_14 = @seq_memory;
        WHEN 15 THEN SET @seq_page_15 = @seq_memory;
        WHEN 16 THEN SET @seq_page_16 = @seq_memory;
        WHEN 17 THEN SET @seq_page_17 = @seq_memory;
        WHEN 18 THEN SET @seq_page_18 = @seq_memory;
        WHEN 19 THEN SET @seq_page_19 = @seq_memory;
        WHEN 20 THEN SET @seq_page_20 = @seq_memory;
        WHEN 21 THEN SET @seq_page_21 = @seq_memory;
        WHEN 22 THEN SET @seq_page_22 = @seq_memory;
        WHEN 23 THEN SET @seq_page_23 = @seq_memory;
        WHEN 24 THEN SET @seq_page_24 = @seq_memory;
        WHEN 25 THEN SET @seq_page_25 = @seq_memory;
        WHEN 26 THEN SET @seq_page_26 = @seq_memory;
        WHEN 27 THEN SET @seq_page_27 = @seq_memory;
        WHEN 28 THEN SET @seq_page_28 = @seq_memory;
        WHEN 29 THEN SET @seq_page_29 = @seq_memory;
        WHEN 30 THEN SET @seq_page_30 = @seq_memory;
        WHEN 31 THEN SET @seq_page_31 = @seq_memory;
        WHEN 32 THEN SET @seq_page_32 = @seq_memory;
        WHEN 33 THEN SET @seq_page_33 = @seq_memory;
        WHEN 34 THEN SET @seq_page_34 = @seq_memory;
        WHEN 35 THEN SET @seq_page_35 = @seq_memory;
        WHEN 36 THEN SET @seq_page_36 = @seq_memory;
        WHEN 37 THEN SET @seq_page_37 = @seq_memory;
        WHEN 38 THEN SET @seq_page_38 = @seq_memory;
        WHEN 39 THEN SET @seq_page_39 = @seq_memory;
        WHEN 40 THEN SET @seq_page_40 = @seq_memory;
        WHEN 41 THEN SET @seq_page_41 = @seq_memory;
        WHEN 42 THEN SET @seq_page_42 = @seq_memory;
        WHEN 43 THEN SET @seq_page_43 = @seq_memory;
        WHEN 44 THEN SET @seq_page_44 = @seq_memory;
        WHEN 45 THEN SET @seq_page_45 = @seq_memory;
        WHEN 46 THEN SET @seq_page_46 = @seq_memory;
        WHEN 47 THEN SET @seq_page_47 = @seq_memory;
        WHEN 48 THEN SET @seq_page_48 = @seq_memory;
        WHEN 49 THEN SET @seq_page_49 = @seq_memory;
        WHEN 50 THEN SET @seq_page_50 = @seq_memory;
        WHEN 51 THEN SET @seq_page_51 = @seq_memory;
        WHEN 52 THEN SET @seq_page_52 = @seq_memory;
        WHEN 53 THEN SET @seq_page_53 = @seq_memory;
        WHEN 54 THEN SET @seq_page_54 = @seq_memory;
        WHEN 55 THEN SET @seq_page_55 = @seq_memory;
        WHEN 56 THEN SET @seq_page_56 = @seq_memory;
        WHEN 57 THEN SET @seq_page_57 = @seq_memory;
        WHEN 58 THEN SET @seq_page_58 = @seq_memory;
        WHEN 59 THEN SET @seq_page_59 = @seq_memory;
        WHEN 60 THEN SET @seq_page_60 = @seq_memory;
        WHEN 61 THEN SET @seq_page_61 = @seq_memory;
        WHEN 62 THEN SET @seq_page_62 = @seq_memory;
        WHEN 63 THEN SET @seq_page_63 = @seq_memory;
        ELSE BEGIN END;
      END CASE;
      SET @seq_page = v_id MOD 64, @seq_memory = CAST(IFNULL(ELT(@seq_page + 1,
        @seq_page_0, @seq_page_1, @seq_page_2, @seq_page_3, @seq_page_4, @seq_page_5,
        @seq_page_6, @seq_page_7, @seq_page_8, @seq_page_9, @seq_page_10, @seq_page_11,
        @seq_page_12, @seq_page_13, @seq_page_14, @seq_page_15, @seq_page_16, @seq_page_17,
        @seq_page_18, @seq_page_19, @seq_page_20, @seq_page_21, @seq_page_22, @seq_page_23,
        @seq_page_24, @seq_page_25, @seq_page_26, @seq_page_27, @seq_page_28, @seq_page_29,
        @seq_page_30, @seq_page_31, @seq_page_32, @seq_page_33, @seq_page_34, @seq_page_35,
        @seq_page_36, @seq_page_37, @seq_page_38, @seq_page_39, @seq_page_40, @seq_page_41,
        @seq_page_42, @seq_page_43, @seq_page_44, @seq_page_45, @seq_page_46, @seq_page_47,
        @seq_page_48, @seq_page_49, @seq_page_50, @seq_page_51, @seq_page_52, @seq_page_53,
        @seq_page_54, @seq_page_55, @seq_page_56, @seq_page_57, @seq_page_58, @seq_page_59,
        @seq_page_60, @seq_page_61, @seq_page_62, @seq_page_63), '') AS BINARY);
    END IF;
    SET v_at = LOCATE(CAST(CONCAT('#', v_id ^ CRC32(DATABASE())) AS BINARY), @seq_memory);
    IF v_at = 0 THEN
      SET v_at = LENGTH(@seq_memory) + 1, @seq_memory = CONCAT(@seq_memory, RPAD(CAST(CONCAT('#', v_id ^ CRC32(DATABASE())) AS BINARY), 112, ' '));
    END IF;
  END IF;

  IF v_slot IS NULL THEN
    IF @@insert_id <> 0 OR @@global.read_only
        OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
      SET @seq_message = CASE
        WHEN @@global.read_only THEN 'is on a read-only server: connect to the primary'
        WHEN @@insert_id <> 0 THEN 'is unsafe while insert_id is set: SET insert_id = 0'
        WHEN NOT @@sql_log_bin THEN 'is unsafe while sql_log_bin is off: SET sql_log_bin = 1'
        ELSE 'is unsafe under statement logging: SET binlog_format = ROW' END;
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    END IF;
    IF v_period IS NULL THEN
      SET @seq_message = 'has a time_zone that this server does not know: load its time zone tables';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    END IF;
    IF LENGTH('') > 0 OR v_period <> '' THEN
      BEGIN
        DECLARE v_opened BOOLEAN DEFAULT FALSE;
        DECLARE CONTINUE HANDLER FOR 1062 SET v_opened = TRUE;
        IF /*!80000 @@transaction_isolation */ /*M! @@tx_isolation */ <> 'SERIALIZABLE'
            AND (@@binlog_format = 'ROW' OR NOT @@global.log_bin) THEN
          SELECT TRUE INTO v_opened FROM seq_mark WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY) LIMIT 1;
        END IF;
        IF NOT v_opened THEN
          -- Changes nothing, but locks the gate.
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          UPDATE seq_mark SET leases = NULL WHERE sequence_id = 0 AND period = 'gate' AND counter_key = CAST((v_id + CRC32('')) MOD 1024 AS BINARY);
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, '');
        END IF;
        IF NOT v_opened THEN
          INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
            VALUES (v_id, v_period, '', v_base, FALSE);
        END IF;
      END;
    END IF;
    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    SELECT counter_value + issued * v_step INTO v_value FROM seq_counter
      WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY) LIMIT 1 LOCK IN SHARE MODE;

    IF (v_value BETWEEN v_min_value AND v_max_value) IS NOT TRUE THEN
      IF v_value IS NULL THEN
        -- Under READ UNCOMMITTED, the counter that was seen may since have been rolled back.
        IF LENGTH('') > 0 OR v_period <> '' THEN
          BEGIN
            DECLARE v_opened BOOLEAN DEFAULT FALSE;
            DECLARE CONTINUE HANDLER FOR 1062 SET v_opened = TRUE;
            IF NOT v_opened THEN
              -- Changes nothing, but locks the gate.
              /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
              UPDATE seq_mark SET leases = NULL WHERE sequence_id = 0 AND period = 'gate' AND counter_key = CAST((v_id + CRC32('')) MOD 1024 AS BINARY);
              /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
              INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, '');
            END IF;
            IF NOT v_opened THEN
              INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
                VALUES (v_id, v_period, '', v_base, FALSE);
            END IF;
          END;
        END IF;
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
        SELECT counter_value + issued * v_step INTO v_value FROM seq_counter
          WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
      END IF;
      IF v_value IS NULL THEN
        SET @seq_message = 'has lost its counter: find its last value in your data, then seqdb alter --restart';
        SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
          IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
          CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
          CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
        SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
      ELSEIF NOT v_value BETWEEN v_min_value AND v_max_value THEN
        IF NOT v_cycles THEN
          SET @seq_message = CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), IF(v_step > 0, v_max_value, v_min_value),
            IF(v_step > 0, ': raise it', ': lower it'), ', or cycle');
          SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
            IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
            CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
            CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
          SIGNAL SQLSTATE '2200H' SET MYSQL_ERRNO = 30002, MESSAGE_TEXT = @seq_message;
        END IF;
        SET v_value = IF(v_step > 0, v_min_value, v_max_value);
      END IF;
    END IF;

    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    UPDATE seq_counter SET counter_value = v_value, issued = TRUE WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY);
    SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD(v_value, 20, ' '));
    RETURN REPLACE(v_code, CHAR(1 USING utf8mb4),
      CONCAT(IF(v_value < 0, '-', ''), REPEAT('0', v_number_width - LENGTH(ABS(v_value))), ABS(v_value)));
  END IF;
  IF v_cache_size > 1 THEN
    IF SUBSTRING(@seq_memory, v_at + 40, 19) = CAST(v_epoch AS BINARY) THEN
      /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
      SELECT CAST(SUBSTRING(@seq_memory, v_at + 20, 20) AS DECIMAL(19)) + v_step INTO v_value FROM seq_mark
        WHERE sequence_id = 0 AND period = 'lane' AND counter_key = CAST(@seq_lane AS BINARY) AND LOCATE(UNHEX(RTRIM(SUBSTRING(@seq_memory, v_at + 60, 32))), leases) LIMIT 1;
      IF ((v_value - CAST(CAST(SUBSTRING(@seq_memory, v_at + 92, 20) AS DECIMAL(19)) AS DECIMAL(20))) * v_step > 0) OR NOT ((v_value - CAST(v_floor_value AS DECIMAL(20))) * v_step > 0) THEN
        -- Where setval has reached into the block, what lies beyond it is still this connection's.
        SET v_value = IF(((v_value - CAST(v_floor_value AS DECIMAL(20))) * v_step > 0), NULL,
          v_value + ((v_floor_value - v_value) - (v_floor_value - v_value) MOD ABS(v_step)) + v_step);
        IF ((v_value - CAST(CAST(SUBSTRING(@seq_memory, v_at + 92, 20) AS DECIMAL(19)) AS DECIMAL(20))) * v_step > 0) THEN
          SET v_value = NULL;
        END IF;
      END IF;
      IF v_value IS NOT NULL THEN
        SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD(v_value, 20, ' '));
        RETURN REPLACE(v_code, CHAR(1 USING utf8mb4),
          CONCAT(IF(v_value < 0, '-', ''), REPEAT('0', v_number_width - LENGTH(ABS(v_value))), ABS(v_value)));
      END IF;
    END IF;
  END IF;
  IF @@insert_id <> 0 OR @@global.read_only
      OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
    SET @seq_message = CASE
      WHEN @@global.read_only THEN 'is on a read-only server: connect to the primary'
      WHEN @@insert_id <> 0 THEN 'is unsafe while insert_id is set: SET insert_id = 0'
      WHEN NOT @@sql_log_bin THEN 'is unsafe while sql_log_bin is off: SET sql_log_bin = 1'
      ELSE 'is unsafe under statement logging: SET binlog_format = ROW' END;
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
  END IF;
  IF @seq_lane IS NULL THEN
    BEGIN
      DECLARE v_lane INT DEFAULT CONNECTION_ID() MOD 64 * @@global.auto_increment_increment + @@global.auto_increment_offset;
      WHILE GET_LOCK(CONCAT('seq_lane_', v_lane), 0) = 0 DO
        SET v_lane = v_lane + @@global.auto_increment_increment;
      END WHILE;
      SET @seq_lane = v_lane;
    END;
  END IF;
  CASE
    WHEN v_slot = 1 THEN INSERT INTO seq_ticket_1 (lane) VALUES (@seq_lane);
    WHEN v_slot = 2 THEN INSERT INTO seq_ticket_2 (lane) VALUES (@seq_lane);
    WHEN v_slot = 3 THEN INSERT INTO seq_ticket_3 (lane) VALUES (@seq_lane);
    WHEN v_slot = 4 THEN INSERT INTO seq_ticket_4 (lane) VALUES (@seq_lane);
    WHEN v_slot = 5 THEN INSERT INTO seq_ticket_5 (lane) VALUES (@seq_lane);
    WHEN v_slot = 6 THEN INSERT INTO seq_ticket_6 (lane) VALUES (@seq_lane);
    WHEN v_slot = 7 THEN INSERT INTO seq_ticket_7 (lane) VALUES (@seq_lane);
    WHEN v_slot = 8 THEN INSERT INTO seq_ticket_8 (lane) VALUES (@seq_lane);
    WHEN v_slot = 0 THEN INSERT INTO seq_ticket_0 (lane) VALUES (@seq_lane);
  END CASE;

  SET v_value = (v_base + (CAST(LAST_INSERT_ID() AS DECIMAL(19)) - v_base_ticket) * v_step * v_cache_size);
  -- The usual ticket needs nothing more.
  IF v_cache_size = 1 AND v_value BETWEEN v_min_value AND v_max_value AND NOT (CRC32(LAST_INSERT_ID()) MOD 64 = 0)
      AND (LAST_INSERT_ID() BETWEEN v_base_ticket AND v_base_ticket | 281474976710655) THEN
    SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD(v_value, 20, ' '));
    RETURN REPLACE(v_code, CHAR(1 USING utf8mb4),
      CONCAT(IF(v_value < 0, '-', ''), REPEAT('0', v_number_width - LENGTH(ABS(v_value))), ABS(v_value)));
  ELSEIF NOT (LAST_INSERT_ID() BETWEEN v_base_ticket AND v_base_ticket | 281474976710655) THEN
    SET @seq_message = 'has lost its counter: find its last value in your data, then seqdb alter --restart';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
  END IF;

  SET v_value = IF(v_value BETWEEN v_min_value AND v_max_value, v_value, IF(v_cycles,
    IF(v_step > 0, v_min_value, v_max_value) + SIGN(v_step)
    * (((ABS(v_value - IF(v_step > 0, v_max_value, v_min_value)) - 1) - (ABS(v_value - IF(v_step > 0, v_max_value, v_min_value)) - 1) MOD ABS(v_step * v_cache_size))
    MOD (((CAST(v_max_value AS DECIMAL(19)) - v_min_value) - (CAST(v_max_value AS DECIMAL(19)) - v_min_value) MOD ABS(v_step * v_cache_size)) + ABS(v_step * v_cache_size))),
    NULL));
  IF v_value BETWEEN v_min_value AND v_max_value THEN
    IF v_cache_size > 1 THEN
      BEGIN
        DECLARE v_token BINARY(16) DEFAULT UNHEX(REPLACE(UUID(), '-', ''));
        -- A connection's first lease clears those of the lane's last owner. A lane keeps the newest 256.
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
        INSERT INTO seq_mark (sequence_id, period, counter_key, leases) VALUES (0, 'lane', @seq_lane, v_token)
          ON DUPLICATE KEY UPDATE leases =
          LEFT(CONCAT(v_token, IF(@seq_leased, REPLACE(IFNULL(leases, ''), UNHEX(RTRIM(SUBSTRING(@seq_memory, v_at + 60, 32))), ''), '')), 4096);
        SET @seq_leased = TRUE;
        SET @seq_memory = INSERT(@seq_memory, v_at + 20, 92,
          CONCAT(RPAD(v_value, 20, ' '), RPAD(v_epoch, 20, ' '), HEX(v_token), RPAD(IF((v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step) BETWEEN v_min_value AND v_max_value, (v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step),
          IF(v_step > 0, v_max_value, v_min_value) + (((v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step) - IF(v_step > 0, v_max_value, v_min_value)) MOD v_step - v_step) MOD v_step), 20, ' ')));
      END;
    END IF;
    IF (CRC32(LAST_INSERT_ID()) MOD 64 = 0) THEN
      IF IS_USED_LOCK(CONCAT('seq_lane_', @seq_lane)) = CONNECTION_ID()
          AND (CAST(@seq_lane AS DECIMAL) - @@global.auto_increment_offset) MOD @@global.auto_increment_increment = 0 THEN
        BEGIN
          DECLARE v_ticket BIGINT DEFAULT LAST_INSERT_ID();
          DECLARE v_kept BIGINT;
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (0, 'lane', @seq_lane)
            ON DUPLICATE KEY UPDATE swept = swept;
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          SELECT JSON_EXTRACT(swept, CONCAT('$.slot', v_slot)) INTO v_kept FROM seq_mark
            WHERE sequence_id = 0 AND period = 'lane' AND counter_key = CAST(@seq_lane AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          UPDATE seq_mark SET swept = JSON_SET(IFNULL(swept, '{}'), CONCAT('$.slot', v_slot), v_ticket)
            WHERE sequence_id = 0 AND period = 'lane' AND counter_key = CAST(@seq_lane AS BINARY);
          IF v_kept < v_ticket THEN
            CASE
              WHEN v_slot = 1 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_1 FROM seq_ticket_1 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 2 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_2 FROM seq_ticket_2 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 3 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_3 FROM seq_ticket_3 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 4 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_4 FROM seq_ticket_4 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 5 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_5 FROM seq_ticket_5 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 6 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_6 FROM seq_ticket_6 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 7 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_7 FROM seq_ticket_7 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 8 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_8 FROM seq_ticket_8 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              WHEN v_slot = 0 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_0 FROM seq_ticket_0 FORCE INDEX (PRIMARY)
                WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
            END CASE;

          END IF;
        END;
      ELSE
        DO RELEASE_LOCK(CONCAT('seq_lane_', @seq_lane));
        SET @seq_lane = NULL;
      END IF;
    END IF;
    SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD(v_value, 20, ' '));
    RETURN REPLACE(v_code, CHAR(1 USING utf8mb4),
      CONCAT(IF(v_value < 0, '-', ''), REPEAT('0', v_number_width - LENGTH(ABS(v_value))), ABS(v_value)));
  END IF;
  SET @seq_message = CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), IF(v_step > 0, v_max_value, v_min_value),
    IF(v_step > 0, ': raise it', ': lower it'), ', or cycle');
  SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
    IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
    CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
    CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
  SIGNAL SQLSTATE '2200H' SET MYSQL_ERRNO = 30002, MESSAGE_TEXT = @seq_message;
END //

DROP FUNCTION IF EXISTS seq_draw_code_standby //

CREATE FUNCTION seq_draw_code_standby(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum eb588dc757f9'
RETURN NULL //

DROP FUNCTION IF EXISTS seq_draw_range_standby //

CREATE FUNCTION seq_draw_range_standby(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_count BIGINT)
  RETURNS BIGINT
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum fe6aea742309'
BEGIN
  DECLARE v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket BIGINT;
  DECLARE v_slot, v_cycles, v_cache_size, v_at INT;
  DECLARE v_step, v_base, v_value DECIMAL(60);
  DECLARE v_id BIGINT;
  DECLARE v_period VARBINARY(10);
  DECLARE v_tries INT DEFAULT 0;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  SELECT epoch, floor_value, min_value, max_value, base_ticket, slot, cycles, cache_size, step,
    base_value, LOCATE(CAST(CONCAT('#', id ^ CRC32(DATABASE())) AS BINARY), @seq_memory),
    id, IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
    CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END))
    INTO v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket, v_slot, v_cycles, v_cache_size, v_step,
    v_base, v_at, v_id, v_period
    FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  IF v_id IS NULL THEN
    IF p_name IS NULL THEN
      SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
      SET @seq_message = 'needs a name of 1 to 64 characters';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
    SET @seq_message = 'does not exist: check the name, or create it';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = @seq_message;
  END IF;
  IF p_count >= 1 IS NOT TRUE THEN
    SET @seq_message = 'cannot reserve fewer than 1 value';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
  ELSEIF p_count > v_cache_size AND v_slot IS NOT NULL THEN
    SET @seq_message = CONCAT('reserves at most its cache of ', v_cache_size, ': ask for less, or raise cache');
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
  ELSEIF v_cycles AND (p_count - 1) * ABS(v_step) > (CAST(v_max_value AS DECIMAL(19)) - v_min_value) THEN
    SET @seq_message = 'has fewer values in a whole lap: ask for less';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
  END IF;
  IF v_at > 0 IS NOT TRUE THEN
    IF NOT @seq_page <=> v_id MOD 64 THEN
      CASE IFNULL(@seq_page, -1)
        WHEN 0 THEN SET @seq_page_0 = @seq_memory;
        WHEN 1 THEN SET @seq_page_1 = @seq_memory;
        WHEN 2 THEN SET @seq_page_2 = @seq_memory;
        WHEN 3 THEN SET @seq_page_3 = @seq_memory;
        WHEN 4 THEN SET @seq_page_4 = @seq_memory;
        WHEN 5 THEN SET @seq_page_5 = @seq_memory;
        WHEN 6 THEN SET @seq_page_6 = @seq_memory;
        WHEN 7 THEN SET @seq_page_7 = @seq_memory;
        WHEN 8 THEN SET @seq_page_8 = @seq_memory;
        WHEN 9 THEN SET @seq_page_9 = @seq_memory;
        WHEN 10 THEN SET @seq_page_10 = @seq_memory;
        WHEN 11 THEN SET @seq_page_11 = @seq_memory;
        WHEN 12 THEN SET @seq_page_12 = @seq_memory;
        WHEN 13 THEN SET @seq_page_13 = @seq_memory;
        WHEN 14 THEN SET @seq_page_14 = @seq_memory;
        WHEN 15 THEN SET @seq_page_15 = @seq_memory;
        WHEN 16 THEN SET @seq_page_16 = @seq_memory;
        WHEN 17 THEN SET @seq_page_17 = @seq_memory;
        WHEN 18 THEN SET @seq_page_18 = @seq_memory;
        WHEN 19 THEN SET @seq_page_19 = @seq_memory;
        WHEN 20 THEN SET @seq_page_20 = @seq_memory;
        WHEN 21 THEN SET @seq_page_21 = @seq_memory;
        WHEN 22 THEN SET @seq_page_22 = @seq_memory;
        WHEN 23 THEN SET @seq_page_23 = @seq_memory;
        WHEN 24 THEN SET @seq_page_24 = @seq_memory;
        WHEN 25 THEN SET @seq_page_25 = @seq_memory;
        WHEN 26 THEN SET @seq_page_26 = @seq_memory;
        WHEN 27 THEN SET @seq_page_27 = @seq_memory;
        WHEN 28 THEN SET @seq_page_28 = @seq_memory;
        WHEN 29 THEN SET @seq_page_29 = @seq_memory;
        WHEN 30 THEN SET @seq_page_30 = @seq_memory;
        WHEN 31 THEN SET @seq_page_31 = @seq_memory;
        WHEN 32 THEN SET @seq_page_32 = @seq_memory;
        WHEN 33 THEN SET @seq_page_33 = @seq_memory;
        WHEN 34 THEN SET @seq_page_34 = @seq_memory;
        WHEN 35 THEN SET @seq_page_35 = @seq_memory;
        WHEN 36 THEN SET @seq_page_36 = @seq_memory;
        WHEN 37 THEN SET @seq_page_37 = @seq_memory;
        WHEN 38 THEN SET @seq_page_38 = @seq_memory;
        WHEN 39 THEN SET @seq_page_39 = @seq_memory;
        WHEN 40 THEN SET @seq_page_40 = @seq_memory;
        WHEN 41 THEN SET @seq_page_41 = @seq_memory;
        WHEN 42 THEN SET @seq_page_42 = @seq_memory;
        WHEN 43 THEN SET @seq_page_43 = @seq_memory;
        WHEN 44 THEN SET @seq_page_44 = @seq_memory;
        WHEN 45 THEN SET @seq_page_45 = @seq_memory;
        WHEN 46 THEN SET @seq_page_46 = @seq_memory;
        WHEN 47 THEN SET @seq_page_47 = @seq_memory;
        WHEN 48 THEN SET @seq_page_48 = @seq_memory;
        WHEN 49 THEN SET @seq_page_49 = @seq_memory;
        WHEN 50 THEN SET @seq_page_50 = @seq_memory;
        WHEN 51 THEN SET @seq_page_51 = @seq_memory;
        WHEN 52 THEN SET @seq_page_52 = @seq_memory;
        WHEN 53 THEN SET @seq_page_53 = @seq_memory;
        WHEN 54 THEN SET @seq_page_54 = @seq_memory;
        WHEN 55 THEN SET @seq_page_55 = @seq_memory;
        WHEN 56 THEN SET @seq_page_56 = @seq_memory;
        WHEN 57 THEN SET @seq_page_57 = @seq_memory;
        WHEN 58 THEN SET @seq_page_58 = @seq_memory;
        WHEN 59 THEN SET @seq_page_59 = @seq_memory;
        WHEN 60 THEN SET @seq_page_60 = @seq_memory;
        WHEN 61 THEN SET @seq_page_61 = @seq_memory;
        WHEN 62 THEN SET @seq_page_62 = @seq_memory;
        WHEN 63 THEN SET @seq_page_63 = @seq_memory;
        ELSE BEGIN END;
      END CASE;
      SET @seq_page = v_id MOD 64, @seq_memory = CAST(IFNULL(ELT(@seq_page + 1,
        @seq_page_0, @seq_page_1, @seq_page_2, @seq_page_3, @seq_page_4, @seq_page_5,
        @seq_page_6, @seq_page_7, @seq_page_8, @seq_page_9, @seq_page_10, @seq_page_11,
        @seq_page_12, @seq_page_13, @seq_page_14, @seq_page_15, @seq_page_16, @seq_page_17,
        @seq_page_18, @seq_page_19, @seq_page_20, @seq_page_21, @seq_page_22, @seq_page_23,
        @seq_page_24, @seq_page_25, @seq_page_26, @seq_page_27, @seq_page_28, @seq_page_29,
        @seq_page_30, @seq_page_31, @seq_page_32, @seq_page_33, @seq_page_34, @seq_page_35,
        @seq_page_36, @seq_page_37, @seq_page_38, @seq_page_39, @seq_page_40, @seq_page_41,
        @seq_page_42, @seq_page_43, @seq_page_44, @seq_page_45, @seq_page_46, @seq_page_47,
        @seq_page_48, @seq_page_49, @seq_page_50, @seq_page_51, @seq_page_52, @seq_page_53,
        @seq_page_54, @seq_page_55, @seq_page_56, @seq_page_57, @seq_page_58, @seq_page_59,
        @seq_page_60, @seq_page_61, @seq_page_62, @seq_page_63), '') AS BINARY);
    END IF;
    SET v_at = LOCATE(CAST(CONCAT('#', v_id ^ CRC32(DATABASE())) AS BINARY), @seq_memory);
    IF v_at = 0 THEN
      SET v_at = LENGTH(@seq_memory) + 1, @seq_memory = CONCAT(@seq_memory, RPAD(CAST(CONCAT('#', v_id ^ CRC32(DATABASE())) AS BINARY), 112, ' '));
    END IF;
  END IF;

  IF v_slot IS NULL THEN
    IF @@insert_id <> 0 OR @@global.read_only
        OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
      SET @seq_message = CASE
        WHEN @@global.read_only THEN 'is on a read-only server: connect to the primary'
        WHEN @@insert_id <> 0 THEN 'is unsafe while insert_id is set: SET insert_id = 0'
        WHEN NOT @@sql_log_bin THEN 'is unsafe while sql_log_bin is off: SET sql_log_bin = 1'
        ELSE 'is unsafe under statement logging: SET binlog_format = ROW' END;
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    END IF;
    IF v_period IS NULL THEN
      SET @seq_message = 'has a time_zone that this server does not know: load its time zone tables';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    END IF;
    IF LENGTH('') > 0 OR v_period <> '' THEN
      BEGIN
        DECLARE v_opened BOOLEAN DEFAULT FALSE;
        DECLARE CONTINUE HANDLER FOR 1062 SET v_opened = TRUE;
        IF /*!80000 @@transaction_isolation */ /*M! @@tx_isolation */ <> 'SERIALIZABLE'
            AND (@@binlog_format = 'ROW' OR NOT @@global.log_bin) THEN
          SELECT TRUE INTO v_opened FROM seq_mark WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY) LIMIT 1;
        END IF;
        IF NOT v_opened THEN
          -- Changes nothing, but locks the gate.
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          UPDATE seq_mark SET leases = NULL WHERE sequence_id = 0 AND period = 'gate' AND counter_key = CAST((v_id + CRC32('')) MOD 1024 AS BINARY);
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, '');
        END IF;
        IF NOT v_opened THEN
          INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
            VALUES (v_id, v_period, '', v_base, FALSE);
        END IF;
      END;
    END IF;
    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    SELECT counter_value + issued * v_step INTO v_value FROM seq_counter
      WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY) LIMIT 1 LOCK IN SHARE MODE;

    IF ((v_value + (p_count - 1) * v_step) BETWEEN v_min_value AND v_max_value) IS NOT TRUE THEN
      IF v_value IS NULL THEN
        -- Under READ UNCOMMITTED, the counter that was seen may since have been rolled back.
        IF LENGTH('') > 0 OR v_period <> '' THEN
          BEGIN
            DECLARE v_opened BOOLEAN DEFAULT FALSE;
            DECLARE CONTINUE HANDLER FOR 1062 SET v_opened = TRUE;
            IF NOT v_opened THEN
              -- Changes nothing, but locks the gate.
              /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
              UPDATE seq_mark SET leases = NULL WHERE sequence_id = 0 AND period = 'gate' AND counter_key = CAST((v_id + CRC32('')) MOD 1024 AS BINARY);
              /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
              INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, '');
            END IF;
            IF NOT v_opened THEN
              INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
                VALUES (v_id, v_period, '', v_base, FALSE);
            END IF;
          END;
        END IF;
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
        SELECT counter_value + issued * v_step INTO v_value FROM seq_counter
          WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
      END IF;
      IF v_value IS NULL THEN
        SET @seq_message = 'has lost its counter: find its last value in your data, then seqdb alter --restart';
        SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
          IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
          CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
          CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
        SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
      ELSEIF NOT (v_value + (p_count - 1) * v_step) BETWEEN v_min_value AND v_max_value THEN
        IF NOT v_cycles THEN
          SET @seq_message = CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), IF(v_step > 0, v_max_value, v_min_value),
            IF(v_step > 0, ': raise it', ': lower it'), ', or cycle');
          SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
            IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
            CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
            CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
          SIGNAL SQLSTATE '2200H' SET MYSQL_ERRNO = 30002, MESSAGE_TEXT = @seq_message;
        END IF;
        SET v_value = IF(v_step > 0, v_min_value, v_max_value);
      END IF;
    END IF;

    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    UPDATE seq_counter SET counter_value = (v_value + (p_count - 1) * v_step), issued = TRUE WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY);
    SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD((v_value + (p_count - 1) * v_step), 20, ' '));
    RETURN v_value;
  END IF;
  IF v_cache_size > 1 THEN
    IF SUBSTRING(@seq_memory, v_at + 40, 19) = CAST(v_epoch AS BINARY) THEN
      /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
      SELECT CAST(SUBSTRING(@seq_memory, v_at + 20, 20) AS DECIMAL(19)) + v_step INTO v_value FROM seq_mark
        WHERE sequence_id = 0 AND period = 'lane' AND counter_key = CAST(@seq_lane AS BINARY) AND LOCATE(UNHEX(RTRIM(SUBSTRING(@seq_memory, v_at + 60, 32))), leases) LIMIT 1;
      IF (((v_value + (p_count - 1) * v_step) - CAST(CAST(SUBSTRING(@seq_memory, v_at + 92, 20) AS DECIMAL(19)) AS DECIMAL(20))) * v_step > 0) OR NOT ((v_value - CAST(v_floor_value AS DECIMAL(20))) * v_step > 0) THEN
        -- Where setval has reached into the block, what lies beyond it is still this connection's.
        SET v_value = IF(((v_value - CAST(v_floor_value AS DECIMAL(20))) * v_step > 0), NULL,
          v_value + ((v_floor_value - v_value) - (v_floor_value - v_value) MOD ABS(v_step)) + v_step);
        IF (((v_value + (p_count - 1) * v_step) - CAST(CAST(SUBSTRING(@seq_memory, v_at + 92, 20) AS DECIMAL(19)) AS DECIMAL(20))) * v_step > 0) THEN
          SET v_value = NULL;
        END IF;
      END IF;
      IF v_value IS NOT NULL THEN
        SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD((v_value + (p_count - 1) * v_step), 20, ' '));
        RETURN v_value;
      END IF;
    END IF;
  END IF;
  IF @@insert_id <> 0 OR @@global.read_only
      OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
    SET @seq_message = CASE
      WHEN @@global.read_only THEN 'is on a read-only server: connect to the primary'
      WHEN @@insert_id <> 0 THEN 'is unsafe while insert_id is set: SET insert_id = 0'
      WHEN NOT @@sql_log_bin THEN 'is unsafe while sql_log_bin is off: SET sql_log_bin = 1'
      ELSE 'is unsafe under statement logging: SET binlog_format = ROW' END;
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
  END IF;
  IF @seq_lane IS NULL THEN
    BEGIN
      DECLARE v_lane INT DEFAULT CONNECTION_ID() MOD 64 * @@global.auto_increment_increment + @@global.auto_increment_offset;
      WHILE GET_LOCK(CONCAT('seq_lane_', v_lane), 0) = 0 DO
        SET v_lane = v_lane + @@global.auto_increment_increment;
      END WHILE;
      SET @seq_lane = v_lane;
    END;
  END IF;
  -- The last block of a lap may be too short for the range. The next ticket starts a new lap.
  REPEAT
    CASE
      WHEN v_slot = 1 THEN INSERT INTO seq_ticket_1 (lane) VALUES (@seq_lane);
      WHEN v_slot = 2 THEN INSERT INTO seq_ticket_2 (lane) VALUES (@seq_lane);
      WHEN v_slot = 3 THEN INSERT INTO seq_ticket_3 (lane) VALUES (@seq_lane);
      WHEN v_slot = 4 THEN INSERT INTO seq_ticket_4 (lane) VALUES (@seq_lane);
      WHEN v_slot = 5 THEN INSERT INTO seq_ticket_5 (lane) VALUES (@seq_lane);
      WHEN v_slot = 6 THEN INSERT INTO seq_ticket_6 (lane) VALUES (@seq_lane);
      WHEN v_slot = 7 THEN INSERT INTO seq_ticket_7 (lane) VALUES (@seq_lane);
      WHEN v_slot = 8 THEN INSERT INTO seq_ticket_8 (lane) VALUES (@seq_lane);
      WHEN v_slot = 0 THEN INSERT INTO seq_ticket_0 (lane) VALUES (@seq_lane);
    END CASE;

    SET v_value = (v_base + (CAST(LAST_INSERT_ID() AS DECIMAL(19)) - v_base_ticket) * v_step * v_cache_size);
    -- The usual ticket needs nothing more.
    IF v_cache_size = 1 AND v_value BETWEEN v_min_value AND v_max_value AND NOT (CRC32(LAST_INSERT_ID()) MOD 64 = 0)
        AND (LAST_INSERT_ID() BETWEEN v_base_ticket AND v_base_ticket | 281474976710655) THEN
      SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD(v_value, 20, ' '));
      RETURN v_value;
    ELSEIF NOT (LAST_INSERT_ID() BETWEEN v_base_ticket AND v_base_ticket | 281474976710655) THEN
      SET @seq_message = 'has lost its counter: find its last value in your data, then seqdb alter --restart';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    END IF;

    SET v_value = IF(v_value BETWEEN v_min_value AND v_max_value, v_value, IF(v_cycles,
      IF(v_step > 0, v_min_value, v_max_value) + SIGN(v_step)
      * (((ABS(v_value - IF(v_step > 0, v_max_value, v_min_value)) - 1) - (ABS(v_value - IF(v_step > 0, v_max_value, v_min_value)) - 1) MOD ABS(v_step * v_cache_size))
      MOD (((CAST(v_max_value AS DECIMAL(19)) - v_min_value) - (CAST(v_max_value AS DECIMAL(19)) - v_min_value) MOD ABS(v_step * v_cache_size)) + ABS(v_step * v_cache_size))),
      NULL));
    IF (v_value + (p_count - 1) * v_step) BETWEEN v_min_value AND v_max_value THEN
      IF v_cache_size > 1 THEN
        BEGIN
          DECLARE v_token BINARY(16) DEFAULT UNHEX(REPLACE(UUID(), '-', ''));
          -- A connection's first lease clears those of the lane's last owner. A lane keeps the newest 256.
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          INSERT INTO seq_mark (sequence_id, period, counter_key, leases) VALUES (0, 'lane', @seq_lane, v_token)
            ON DUPLICATE KEY UPDATE leases =
            LEFT(CONCAT(v_token, IF(@seq_leased, REPLACE(IFNULL(leases, ''), UNHEX(RTRIM(SUBSTRING(@seq_memory, v_at + 60, 32))), ''), '')), 4096);
          SET @seq_leased = TRUE;
          SET @seq_memory = INSERT(@seq_memory, v_at + 20, 92,
            CONCAT(RPAD((v_value + (p_count - 1) * v_step), 20, ' '), RPAD(v_epoch, 20, ' '), HEX(v_token), RPAD(IF((v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step) BETWEEN v_min_value AND v_max_value, (v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step),
            IF(v_step > 0, v_max_value, v_min_value) + (((v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step) - IF(v_step > 0, v_max_value, v_min_value)) MOD v_step - v_step) MOD v_step), 20, ' ')));
        END;
      END IF;
      IF (CRC32(LAST_INSERT_ID()) MOD 64 = 0) THEN
        IF IS_USED_LOCK(CONCAT('seq_lane_', @seq_lane)) = CONNECTION_ID()
            AND (CAST(@seq_lane AS DECIMAL) - @@global.auto_increment_offset) MOD @@global.auto_increment_increment = 0 THEN
          BEGIN
            DECLARE v_ticket BIGINT DEFAULT LAST_INSERT_ID();
            DECLARE v_kept BIGINT;
            /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
            INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (0, 'lane', @seq_lane)
              ON DUPLICATE KEY UPDATE swept = swept;
            /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
            SELECT JSON_EXTRACT(swept, CONCAT('$.slot', v_slot)) INTO v_kept FROM seq_mark
              WHERE sequence_id = 0 AND period = 'lane' AND counter_key = CAST(@seq_lane AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
            /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
            UPDATE seq_mark SET swept = JSON_SET(IFNULL(swept, '{}'), CONCAT('$.slot', v_slot), v_ticket)
              WHERE sequence_id = 0 AND period = 'lane' AND counter_key = CAST(@seq_lane AS BINARY);
            IF v_kept < v_ticket THEN
              CASE
                WHEN v_slot = 1 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_1 FROM seq_ticket_1 FORCE INDEX (PRIMARY)
                  WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
                WHEN v_slot = 2 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_2 FROM seq_ticket_2 FORCE INDEX (PRIMARY)
                  WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
                WHEN v_slot = 3 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_3 FROM seq_ticket_3 FORCE INDEX (PRIMARY)
                  WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
                WHEN v_slot = 4 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_4 FROM seq_ticket_4 FORCE INDEX (PRIMARY)
                  WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
                WHEN v_slot = 5 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_5 FROM seq_ticket_5 FORCE INDEX (PRIMARY)
                  WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
                WHEN v_slot = 6 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_6 FROM seq_ticket_6 FORCE INDEX (PRIMARY)
                  WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
                WHEN v_slot = 7 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_7 FROM seq_ticket_7 FORCE INDEX (PRIMARY)
                  WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
                WHEN v_slot = 8 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_8 FROM seq_ticket_8 FORCE INDEX (PRIMARY)
                  WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
                WHEN v_slot = 0 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_0 FROM seq_ticket_0 FORCE INDEX (PRIMARY)
                  WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              END CASE;

            END IF;
          END;
        ELSE
          DO RELEASE_LOCK(CONCAT('seq_lane_', @seq_lane));
          SET @seq_lane = NULL;
        END IF;
      END IF;
      SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD((v_value + (p_count - 1) * v_step), 20, ' '));
      RETURN v_value;
    END IF;
    SET v_tries = v_tries + 1;
  UNTIL NOT v_cycles OR v_tries = 64 END REPEAT;
  SET @seq_message = CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), IF(v_step > 0, v_max_value, v_min_value),
    IF(v_step > 0, ': raise it', ': lower it'), ', or cycle');
  SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
    IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
    CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
    CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
  SIGNAL SQLSTATE '2200H' SET MYSQL_ERRNO = 30002, MESSAGE_TEXT = @seq_message;
END //

DROP FUNCTION IF EXISTS seq_draw_range //

CREATE FUNCTION seq_draw_range(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_count BIGINT)
  RETURNS BIGINT
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum fe6aea742309'
BEGIN
  DECLARE v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket BIGINT;
  DECLARE v_slot, v_cycles, v_cache_size, v_at INT;
  DECLARE v_step, v_base, v_value DECIMAL(60);
  DECLARE v_id BIGINT;
  DECLARE v_period VARBINARY(10);
  DECLARE v_tries INT DEFAULT 0;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  SELECT epoch, floor_value, min_value, max_value, base_ticket, slot, cycles, cache_size, step,
    base_value, LOCATE(CAST(CONCAT('#', id ^ CRC32(DATABASE())) AS BINARY), @seq_memory),
    id, IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
    CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END))
    INTO v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket, v_slot, v_cycles, v_cache_size, v_step,
    v_base, v_at, v_id, v_period
    FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  IF v_id IS NULL THEN
    IF p_name IS NULL THEN
      SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
      SET @seq_message = 'needs a name of 1 to 64 characters';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
    SET @seq_message = 'does not exist: check the name, or create it';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = @seq_message;
  END IF;
  IF p_count >= 1 IS NOT TRUE THEN
    SET @seq_message = 'cannot reserve fewer than 1 value';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
  ELSEIF p_count > v_cache_size AND v_slot IS NOT NULL THEN
    SET @seq_message = CONCAT('reserves at most its cache of ', v_cache_size, ': ask for less, or raise cache');
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
  ELSEIF v_cycles AND (p_count - 1) * ABS(v_step) > (CAST(v_max_value AS DECIMAL(19)) - v_min_value) THEN
    SET @seq_message = 'has fewer values in a whole lap: ask for less';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
  END IF;
  IF v_at > 0 IS NOT TRUE THEN
    IF NOT @seq_page <=> v_id MOD 64 THEN
      CASE IFNULL(@seq_page, -1)
        WHEN 0 THEN SET @seq_page_0 = @seq_memory;
        WHEN 1 THEN SET @seq_page_1 = @seq_memory;
        WHEN 2 THEN SET @seq_page_2 = @seq_memory;
        WHEN 3 THEN SET @seq_page_3 = @seq_memory;
        WHEN 4 THEN SET @seq_page_4 = @seq_memory;
        WHEN 5 THEN SET @seq_page_5 = @seq_memory;
        WHEN 6 THEN SET @seq_page_6 = @seq_memory;
        WHEN 7 THEN SET @seq_page_7 = @seq_memory;
        WHEN 8 THEN SET @seq_page_8 = @seq_memory;
        WHEN 9 THEN SET @seq_page_9 = @seq_memory;
        WHEN 10 THEN SET @seq_page_10 = @seq_memory;
        WHEN 11 THEN SET @seq_page_11 = @seq_memory;
        WHEN 12 THEN SET @seq_page_12 = @seq_memory;
        WHEN 13 THEN SET @seq_page_13 = @seq_memory;
        WHEN 14 THEN SET @seq_page_14 = @seq_memory;
        WHEN 15 THEN SET @seq_page_15 = @seq_memory;
        WHEN 16 THEN SET @seq_page_16 = @seq_memory;
        WHEN 17 THEN SET @seq_page_17 = @seq_memory;
        WHEN 18 THEN SET @seq_page_18 = @seq_memory;
        WHEN 19 THEN SET @seq_page_19 = @seq_memory;
        WHEN 20 THEN SET @seq_page_20 = @seq_memory;
        WHEN 21 THEN SET @seq_page_21 = @seq_memory;
        WHEN 22 THEN SET @seq_page_22 = @seq_memory;
        WHEN 23 THEN SET @seq_page_23 = @seq_memory;
        WHEN 24 THEN SET @seq_page_24 = @seq_memory;
        WHEN 25 THEN SET @seq_page_25 = @seq_memory;
        WHEN 26 THEN SET @seq_page_26 = @seq_memory;
        WHEN 27 THEN SET @seq_page_27 = @seq_memory;
        WHEN 28 THEN SET @seq_page_28 = @seq_memory;
        WHEN 29 THEN SET @seq_page_29 = @seq_memory;
        WHEN 30 THEN SET @seq_page_30 = @seq_memory;
        WHEN 31 THEN SET @seq_page_31 = @seq_memory;
        WHEN 32 THEN SET @seq_page_32 = @seq_memory;
        WHEN 33 THEN SET @seq_page_33 = @seq_memory;
        WHEN 34 THEN SET @seq_page_34 = @seq_memory;
        WHEN 35 THEN SET @seq_page_35 = @seq_memory;
        WHEN 36 THEN SET @seq_page_36 = @seq_memory;
        WHEN 37 THEN SET @seq_page_37 = @seq_memory;
        WHEN 38 THEN SET @seq_page_38 = @seq_memory;
        WHEN 39 THEN SET @seq_page_39 = @seq_memory;
        WHEN 40 THEN SET @seq_page_40 = @seq_memory;
        WHEN 41 THEN SET @seq_page_41 = @seq_memory;
        WHEN 42 THEN SET @seq_page_42 = @seq_memory;
        WHEN 43 THEN SET @seq_page_43 = @seq_memory;
        WHEN 44 THEN SET @seq_page_44 = @seq_memory;
        WHEN 45 THEN SET @seq_page_45 = @seq_memory;
        WHEN 46 THEN SET @seq_page_46 = @seq_memory;
        WHEN 47 THEN SET @seq_page_47 = @seq_memory;
        WHEN 48 THEN SET @seq_page_48 = @seq_memory;
        WHEN 49 THEN SET @seq_page_49 = @seq_memory;
        WHEN 50 THEN SET @seq_page_50 = @seq_memory;
        WHEN 51 THEN SET @seq_page_51 = @seq_memory;
        WHEN 52 THEN SET @seq_page_52 = @seq_memory;
        WHEN 53 THEN SET @seq_page_53 = @seq_memory;
        WHEN 54 THEN SET @seq_page_54 = @seq_memory;
        WHEN 55 THEN SET @seq_page_55 = @seq_memory;
        WHEN 56 THEN SET @seq_page_56 = @seq_memory;
        WHEN 57 THEN SET @seq_page_57 = @seq_memory;
        WHEN 58 THEN SET @seq_page_58 = @seq_memory;
        WHEN 59 THEN SET @seq_page_59 = @seq_memory;
        WHEN 60 THEN SET @seq_page_60 = @seq_memory;
        WHEN 61 THEN SET @seq_page_61 = @seq_memory;
        WHEN 62 THEN SET @seq_page_62 = @seq_memory;
        WHEN 63 THEN SET @seq_page_63 = @seq_memory;
        ELSE BEGIN END;
      END CASE;
      SET @seq_page = v_id MOD 64, @seq_memory = CAST(IFNULL(ELT(@seq_page + 1,
        @seq_page_0, @seq_page_1, @seq_page_2, @seq_page_3, @seq_page_4, @seq_page_5,
        @seq_page_6, @seq_page_7, @seq_page_8, @seq_page_9, @seq_page_10, @seq_page_11,
        @seq_page_12, @seq_page_13, @seq_page_14, @seq_page_15, @seq_page_16, @seq_page_17,
        @seq_page_18, @seq_page_19, @seq_page_20, @seq_page_21, @seq_page_22, @seq_page_23,
        @seq_page_24, @seq_page_25, @seq_page_26, @seq_page_27, @seq_page_28, @seq_page_29,
        @seq_page_30, @seq_page_31, @seq_page_32, @seq_page_33, @seq_page_34, @seq_page_35,
        @seq_page_36, @seq_page_37, @seq_page_38, @seq_page_39, @seq_page_40, @seq_page_41,
        @seq_page_42, @seq_page_43, @seq_page_44, @seq_page_45, @seq_page_46, @seq_page_47,
        @seq_page_48, @seq_page_49, @seq_page_50, @seq_page_51, @seq_page_52, @seq_page_53,
        @seq_page_54, @seq_page_55, @seq_page_56, @seq_page_57, @seq_page_58, @seq_page_59,
        @seq_page_60, @seq_page_61, @seq_page_62, @seq_page_63), '') AS BINARY);
    END IF;
    SET v_at = LOCATE(CAST(CONCAT('#', v_id ^ CRC32(DATABASE())) AS BINARY), @seq_memory);
    IF v_at = 0 THEN
      SET v_at = LENGTH(@seq_memory) + 1, @seq_memory = CONCAT(@seq_memory, RPAD(CAST(CONCAT('#', v_id ^ CRC32(DATABASE())) AS BINARY), 112, ' '));
    END IF;
  END IF;

  IF v_slot IS NULL THEN
    IF @@insert_id <> 0 OR @@global.read_only
        OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
      SET @seq_message = CASE
        WHEN @@global.read_only THEN 'is on a read-only server: connect to the primary'
        WHEN @@insert_id <> 0 THEN 'is unsafe while insert_id is set: SET insert_id = 0'
        WHEN NOT @@sql_log_bin THEN 'is unsafe while sql_log_bin is off: SET sql_log_bin = 1'
        ELSE 'is unsafe under statement logging: SET binlog_format = ROW' END;
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    END IF;
    IF v_period IS NULL THEN
      SET @seq_message = 'has a time_zone that this server does not know: load its time zone tables';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    END IF;
    IF LENGTH('') > 0 OR v_period <> '' THEN
      BEGIN
        DECLARE v_opened BOOLEAN DEFAULT FALSE;
        DECLARE CONTINUE HANDLER FOR 1062 SET v_opened = TRUE;
        IF /*!80000 @@transaction_isolation */ /*M! @@tx_isolation */ <> 'SERIALIZABLE'
            AND (@@binlog_format = 'ROW' OR NOT @@global.log_bin) THEN
          SELECT TRUE INTO v_opened FROM seq_mark WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY) LIMIT 1;
        END IF;
        IF NOT v_opened THEN
          -- Changes nothing, but locks the gate.
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          UPDATE seq_mark SET leases = NULL WHERE sequence_id = 0 AND period = 'gate' AND counter_key = CAST((v_id + CRC32('')) MOD 1024 AS BINARY);
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, '');
        END IF;
        IF NOT v_opened THEN
          INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
            VALUES (v_id, v_period, '', v_base, FALSE);
        END IF;
      END;
    END IF;
    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    SELECT counter_value + issued * v_step INTO v_value FROM seq_counter
      WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY) LIMIT 1 LOCK IN SHARE MODE;

    IF ((v_value + (p_count - 1) * v_step) BETWEEN v_min_value AND v_max_value) IS NOT TRUE THEN
      IF v_value IS NULL THEN
        -- Under READ UNCOMMITTED, the counter that was seen may since have been rolled back.
        IF LENGTH('') > 0 OR v_period <> '' THEN
          BEGIN
            DECLARE v_opened BOOLEAN DEFAULT FALSE;
            DECLARE CONTINUE HANDLER FOR 1062 SET v_opened = TRUE;
            IF NOT v_opened THEN
              -- Changes nothing, but locks the gate.
              /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
              UPDATE seq_mark SET leases = NULL WHERE sequence_id = 0 AND period = 'gate' AND counter_key = CAST((v_id + CRC32('')) MOD 1024 AS BINARY);
              /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
              INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, '');
            END IF;
            IF NOT v_opened THEN
              INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
                VALUES (v_id, v_period, '', v_base, FALSE);
            END IF;
          END;
        END IF;
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
        SELECT counter_value + issued * v_step INTO v_value FROM seq_counter
          WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
      END IF;
      IF v_value IS NULL THEN
        SET @seq_message = 'has lost its counter: find its last value in your data, then seqdb alter --restart';
        SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
          IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
          CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
          CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
        SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
      ELSEIF NOT (v_value + (p_count - 1) * v_step) BETWEEN v_min_value AND v_max_value THEN
        IF NOT v_cycles THEN
          SET @seq_message = CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), IF(v_step > 0, v_max_value, v_min_value),
            IF(v_step > 0, ': raise it', ': lower it'), ', or cycle');
          SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
            IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
            CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
            CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
          SIGNAL SQLSTATE '2200H' SET MYSQL_ERRNO = 30002, MESSAGE_TEXT = @seq_message;
        END IF;
        SET v_value = IF(v_step > 0, v_min_value, v_max_value);
      END IF;
    END IF;

    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    UPDATE seq_counter SET counter_value = (v_value + (p_count - 1) * v_step), issued = TRUE WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST('' AS BINARY);
    SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD((v_value + (p_count - 1) * v_step), 20, ' '));
    RETURN v_value;
  END IF;
  IF v_cache_size > 1 THEN
    IF SUBSTRING(@seq_memory, v_at + 40, 19) = CAST(v_epoch AS BINARY) THEN
      /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
      SELECT CAST(SUBSTRING(@seq_memory, v_at + 20, 20) AS DECIMAL(19)) + v_step INTO v_value FROM seq_mark
        WHERE sequence_id = 0 AND period = 'lane' AND counter_key = CAST(@seq_lane AS BINARY) AND LOCATE(UNHEX(RTRIM(SUBSTRING(@seq_memory, v_at + 60, 32))), leases) LIMIT 1;
      IF (((v_value + (p_count - 1) * v_step) - CAST(CAST(SUBSTRING(@seq_memory, v_at + 92, 20) AS DECIMAL(19)) AS DECIMAL(20))) * v_step > 0) OR NOT ((v_value - CAST(v_floor_value AS DECIMAL(20))) * v_step > 0) THEN
        -- Where setval has reached into the block, what lies beyond it is still this connection's.
        SET v_value = IF(((v_value - CAST(v_floor_value AS DECIMAL(20))) * v_step > 0), NULL,
          v_value + ((v_floor_value - v_value) - (v_floor_value - v_value) MOD ABS(v_step)) + v_step);
        IF (((v_value + (p_count - 1) * v_step) - CAST(CAST(SUBSTRING(@seq_memory, v_at + 92, 20) AS DECIMAL(19)) AS DECIMAL(20))) * v_step > 0) THEN
          SET v_value = NULL;
        END IF;
      END IF;
      IF v_value IS NOT NULL THEN
        SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD((v_value + (p_count - 1) * v_step), 20, ' '));
        RETURN v_value;
      END IF;
    END IF;
  END IF;
  IF @@insert_id <> 0 OR @@global.read_only
      OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
    SET @seq_message = CASE
      WHEN @@global.read_only THEN 'is on a read-only server: connect to the primary'
      WHEN @@insert_id <> 0 THEN 'is unsafe while insert_id is set: SET insert_id = 0'
      WHEN NOT @@sql_log_bin THEN 'is unsafe while sql_log_bin is off: SET sql_log_bin = 1'
      ELSE 'is unsafe under statement logging: SET binlog_format = ROW' END;
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
  END IF;
  IF @seq_lane IS NULL THEN
    BEGIN
      DECLARE v_lane INT DEFAULT CONNECTION_ID() MOD 64 * @@global.auto_increment_increment + @@global.auto_increment_offset;
      WHILE GET_LOCK(CONCAT('seq_lane_', v_lane), 0) = 0 DO
        SET v_lane = v_lane + @@global.auto_increment_increment;
      END WHILE;
      SET @seq_lane = v_lane;
    END;
  END IF;
  -- The last block of a lap may be too short for the range. The next ticket starts a new lap.
  REPEAT
    CASE
      WHEN v_slot = 1 THEN INSERT INTO seq_ticket_1 (lane) VALUES (@seq_lane);
      WHEN v_slot = 2 THEN INSERT INTO seq_ticket_2 (lane) VALUES (@seq_lane);
      WHEN v_slot = 3 THEN INSERT INTO seq_ticket_3 (lane) VALUES (@seq_lane);
      WHEN v_slot = 4 THEN INSERT INTO seq_ticket_4 (lane) VALUES (@seq_lane);
      WHEN v_slot = 5 THEN INSERT INTO seq_ticket_5 (lane) VALUES (@seq_lane);
      WHEN v_slot = 6 THEN INSERT INTO seq_ticket_6 (lane) VALUES (@seq_lane);
      WHEN v_slot = 7 THEN INSERT INTO seq_ticket_7 (lane) VALUES (@seq_lane);
      WHEN v_slot = 8 THEN INSERT INTO seq_ticket_8 (lane) VALUES (@seq_lane);
      WHEN v_slot = 0 THEN INSERT INTO seq_ticket_0 (lane) VALUES (@seq_lane);
    END CASE;

    SET v_value = (v_base + (CAST(LAST_INSERT_ID() AS DECIMAL(19)) - v_base_ticket) * v_step * v_cache_size);
    -- The usual ticket needs nothing more.
    IF v_cache_size = 1 AND v_value BETWEEN v_min_value AND v_max_value AND NOT (CRC32(LAST_INSERT_ID()) MOD 64 = 0)
        AND (LAST_INSERT_ID() BETWEEN v_base_ticket AND v_base_ticket | 281474976710655) THEN
      SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD(v_value, 20, ' '));
      RETURN v_value;
    ELSEIF NOT (LAST_INSERT_ID() BETWEEN v_base_ticket AND v_base_ticket | 281474976710655) THEN
      SET @seq_message = 'has lost its counter: find its last value in your data, then seqdb alter --restart';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    END IF;

    SET v_value = IF(v_value BETWEEN v_min_value AND v_max_value, v_value, IF(v_cycles,
      IF(v_step > 0, v_min_value, v_max_value) + SIGN(v_step)
      * (((ABS(v_value - IF(v_step > 0, v_max_value, v_min_value)) - 1) - (ABS(v_value - IF(v_step > 0, v_max_value, v_min_value)) - 1) MOD ABS(v_step * v_cache_size))
      MOD (((CAST(v_max_value AS DECIMAL(19)) - v_min_value) - (CAST(v_max_value AS DECIMAL(19)) - v_min_value) MOD ABS(v_step * v_cache_size)) + ABS(v_step * v_cache_size))),
      NULL));
    IF (v_value + (p_count - 1) * v_step) BETWEEN v_min_value AND v_max_value THEN
      IF v_cache_size > 1 THEN
        BEGIN
          DECLARE v_token BINARY(16) DEFAULT UNHEX(REPLACE(UUID(), '-', ''));
          -- A connection's first lease clears those of the lane's last owner. A lane keeps the newest 256.
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          INSERT INTO seq_mark (sequence_id, period, counter_key, leases) VALUES (0, 'lane', @seq_lane, v_token)
            ON DUPLICATE KEY UPDATE leases =
            LEFT(CONCAT(v_token, IF(@seq_leased, REPLACE(IFNULL(leases, ''), UNHEX(RTRIM(SUBSTRING(@seq_memory, v_at + 60, 32))), ''), '')), 4096);
          SET @seq_leased = TRUE;
          SET @seq_memory = INSERT(@seq_memory, v_at + 20, 92,
            CONCAT(RPAD((v_value + (p_count - 1) * v_step), 20, ' '), RPAD(v_epoch, 20, ' '), HEX(v_token), RPAD(IF((v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step) BETWEEN v_min_value AND v_max_value, (v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step),
            IF(v_step > 0, v_max_value, v_min_value) + (((v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step) - IF(v_step > 0, v_max_value, v_min_value)) MOD v_step - v_step) MOD v_step), 20, ' ')));
        END;
      END IF;
      IF (CRC32(LAST_INSERT_ID()) MOD 64 = 0) THEN
        IF IS_USED_LOCK(CONCAT('seq_lane_', @seq_lane)) = CONNECTION_ID()
            AND (CAST(@seq_lane AS DECIMAL) - @@global.auto_increment_offset) MOD @@global.auto_increment_increment = 0 THEN
          BEGIN
            DECLARE v_ticket BIGINT DEFAULT LAST_INSERT_ID();
            DECLARE v_kept BIGINT;
            /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
            INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (0, 'lane', @seq_lane)
              ON DUPLICATE KEY UPDATE swept = swept;
            /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
            SELECT JSON_EXTRACT(swept, CONCAT('$.slot', v_slot)) INTO v_kept FROM seq_mark
              WHERE sequence_id = 0 AND period = 'lane' AND counter_key = CAST(@seq_lane AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
            /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
            UPDATE seq_mark SET swept = JSON_SET(IFNULL(swept, '{}'), CONCAT('$.slot', v_slot), v_ticket)
              WHERE sequence_id = 0 AND period = 'lane' AND counter_key = CAST(@seq_lane AS BINARY);
            IF v_kept < v_ticket THEN
              CASE
                WHEN v_slot = 1 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_1 FROM seq_ticket_1 FORCE INDEX (PRIMARY)
                  WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
                WHEN v_slot = 2 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_2 FROM seq_ticket_2 FORCE INDEX (PRIMARY)
                  WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
                WHEN v_slot = 3 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_3 FROM seq_ticket_3 FORCE INDEX (PRIMARY)
                  WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
                WHEN v_slot = 4 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_4 FROM seq_ticket_4 FORCE INDEX (PRIMARY)
                  WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
                WHEN v_slot = 5 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_5 FROM seq_ticket_5 FORCE INDEX (PRIMARY)
                  WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
                WHEN v_slot = 6 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_6 FROM seq_ticket_6 FORCE INDEX (PRIMARY)
                  WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
                WHEN v_slot = 7 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_7 FROM seq_ticket_7 FORCE INDEX (PRIMARY)
                  WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
                WHEN v_slot = 8 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_8 FROM seq_ticket_8 FORCE INDEX (PRIMARY)
                  WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
                WHEN v_slot = 0 THEN /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */ DELETE seq_ticket_0 FROM seq_ticket_0 FORCE INDEX (PRIMARY)
                  WHERE lane = @seq_lane AND ticket >= v_kept AND ticket < v_ticket AND unindexed IS NULL;
              END CASE;

            END IF;
          END;
        ELSE
          DO RELEASE_LOCK(CONCAT('seq_lane_', @seq_lane));
          SET @seq_lane = NULL;
        END IF;
      END IF;
      SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD((v_value + (p_count - 1) * v_step), 20, ' '));
      RETURN v_value;
    END IF;
    SET v_tries = v_tries + 1;
  UNTIL NOT v_cycles OR v_tries = 64 END REPEAT;
  SET @seq_message = CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), IF(v_step > 0, v_max_value, v_min_value),
    IF(v_step > 0, ': raise it', ': lower it'), ', or cycle');
  SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
    IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
    CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
    CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
  SIGNAL SQLSTATE '2200H' SET MYSQL_ERRNO = 30002, MESSAGE_TEXT = @seq_message;
END //

DROP FUNCTION IF EXISTS seq_draw_range_standby //

CREATE FUNCTION seq_draw_range_standby(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_count BIGINT)
  RETURNS BIGINT
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum a661b1adfc63'
RETURN NULL //

DROP FUNCTION IF EXISTS seq_draw_keyed_standby //

CREATE FUNCTION seq_draw_keyed_standby(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_as_code BOOLEAN)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum 48743f465577'
BEGIN
  DECLARE v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket BIGINT;
  DECLARE v_slot, v_cycles, v_cache_size, v_at INT;
  DECLARE v_step, v_base, v_value DECIMAL(60);
  DECLARE v_id BIGINT;
  DECLARE v_period VARBINARY(10);
  DECLARE v_code TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE v_number_width INT;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  SELECT epoch, floor_value, min_value, max_value, base_ticket, slot, cycles, cache_size, step,
    base_value, LOCATE(CAST(CONCAT('#', id ^ CRC32(DATABASE())) AS BINARY), @seq_memory),
    id, IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
    CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END)),
    DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone), code_pattern), number_width
    INTO v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket, v_slot, v_cycles, v_cache_size, v_step,
    v_base, v_at, v_id, v_period, v_code, v_number_width
    FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  IF v_id IS NULL THEN
    IF p_name IS NULL THEN
      SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
      SET @seq_message = 'needs a name of 1 to 64 characters';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
    SET @seq_message = 'does not exist: check the name, or create it';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = @seq_message;
  END IF;
  IF CHAR_LENGTH(p_key) <= 128 IS NOT TRUE THEN
    SET @seq_message = 'needs a key that is not NULL and has at most 128 characters';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
  ELSEIF v_slot IS NOT NULL THEN
    SET @seq_message = 'is not gapless, so it has no keys: leave out the key, or alter it';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
  END IF;
  IF p_as_code THEN
    IF v_code IS NULL THEN
      IF v_period <> '' THEN
        SET @seq_message = 'resets without a format, so its codes would repeat: alter it to add one';
        SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
          IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
          CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
          CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
        SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
      END IF;
      SET @seq_message = 'has a time_zone that this server does not know: load its time zone tables';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    ELSEIF LENGTH(p_key) = 0 AND LOCATE(CHAR(2 USING utf8mb4), v_code) THEN
      SET @seq_message = 'has {key} in its format: call seq_nextcode_for with a key';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
  END IF;
  IF @@insert_id <> 0 OR @@global.read_only
      OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
    SET @seq_message = CASE
      WHEN @@global.read_only THEN 'is on a read-only server: connect to the primary'
      WHEN @@insert_id <> 0 THEN 'is unsafe while insert_id is set: SET insert_id = 0'
      WHEN NOT @@sql_log_bin THEN 'is unsafe while sql_log_bin is off: SET sql_log_bin = 1'
      ELSE 'is unsafe under statement logging: SET binlog_format = ROW' END;
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
  END IF;

  IF v_at > 0 IS NOT TRUE THEN
    IF NOT @seq_page <=> v_id MOD 64 THEN
      CASE IFNULL(@seq_page, -1)
        WHEN 0 THEN SET @seq_page_0 = @seq_memory;
        WHEN 1 THEN SET @seq_page_1 = @seq_memory;
        WHEN 2 THEN SET @seq_page_2 = @seq_memory;
        WHEN 3 THEN SET @seq_page_3 = @seq_memory;
        WHEN 4 THEN SET @seq_page_4 = @seq_memory;
        WHEN 5 THEN SET @seq_page_5 = @seq_memory;
        WHEN 6 THEN SET @seq_page_6 = @seq_memory;
        WHEN 7 THEN SET @seq_page_7 = @seq_memory;
        WHEN 8 THEN SET @seq_page_8 = @seq_memory;
        WHEN 9 THEN SET @seq_page_9 = @seq_memory;
        WHEN 10 THEN SET @seq_page_10 = @seq_memory;
        WHEN 11 THEN SET @seq_page_11 = @seq_memory;
        WHEN 12 THEN SET @seq_page_12 = @seq_memory;
        WHEN 13 THEN SET @seq_page_13 = @seq_memory;
        WHEN 14 THEN SET @seq_page_14 = @seq_memory;
        WHEN 15 THEN SET @seq_page_15 = @seq_memory;
        WHEN 16 THEN SET @seq_page_16 = @seq_memory;
        WHEN 17 THEN SET @seq_page_17 = @seq_memory;
        WHEN 18 THEN SET @seq_page_18 = @seq_memory;
        WHEN 19 THEN SET @seq_page_19 = @seq_memory;
        WHEN 20 THEN SET @seq_page_20 = @seq_memory;
        WHEN 21 THEN SET @seq_page_21 = @seq_memory;
        WHEN 22 THEN SET @seq_page_22 = @seq_memory;
        WHEN 23 THEN SET @seq_page_23 = @seq_memory;
        WHEN 24 THEN SET @seq_page_24 = @seq_memory;
        WHEN 25 THEN SET @seq_page_25 = @seq_memory;
        WHEN 26 THEN SET @seq_page_26 = @seq_memory;
        WHEN 27 THEN SET @seq_page_27 = @seq_memory;
        WHEN 28 THEN SET @seq_page_28 = @seq_memory;
        WHEN 29 THEN SET @seq_page_29 = @seq_memory;
        WHEN 30 THEN SET @seq_page_30 = @seq_memory;
        WHEN 31 THEN SET @seq_page_31 = @seq_memory;
        WHEN 32 THEN SET @seq_page_32 = @seq_memory;
        WHEN 33 THEN SET @seq_page_33 = @seq_memory;
        WHEN 34 THEN SET @seq_page_34 = @seq_memory;
        WHEN 35 THEN SET @seq_page_35 = @seq_memory;
        WHEN 36 THEN SET @seq_page_36 = @seq_memory;
        WHEN 37 THEN SET @seq_page_37 = @seq_memory;
        WHEN 38 THEN SET @seq_page_38 = @seq_memory;
        WHEN 39 THEN SET @seq_page_39 = @seq_memory;
        WHEN 40 THEN SET @seq_page_40 = @seq_memory;
        WHEN 41 THEN SET @seq_page_41 = @seq_memory;
        WHEN 42 THEN SET @seq_page_42 = @seq_memory;
        WHEN 43 THEN SET @seq_page_43 = @seq_memory;
        WHEN 44 THEN SET @seq_page_44 = @seq_memory;
        WHEN 45 THEN SET @seq_page_45 = @seq_memory;
        WHEN 46 THEN SET @seq_page_46 = @seq_memory;
        WHEN 47 THEN SET @seq_page_47 = @seq_memory;
        WHEN 48 THEN SET @seq_page_48 = @seq_memory;
        WHEN 49 THEN SET @seq_page_49 = @seq_memory;
        WHEN 50 THEN SET @seq_page_50 = @seq_memory;
        WHEN 51 THEN SET @seq_page_51 = @seq_memory;
        WHEN 52 THEN SET @seq_page_52 = @seq_memory;
        WHEN 53 THEN SET @seq_page_53 = @seq_memory;
        WHEN 54 THEN SET @seq_page_54 = @seq_memory;
        WHEN 55 THEN SET @seq_page_55 = @seq_memory;
        WHEN 56 THEN SET @seq_page_56 = @seq_memory;
        WHEN 57 THEN SET @seq_page_57 = @seq_memory;
        WHEN 58 THEN SET @seq_page_58 = @seq_memory;
        WHEN 59 THEN SET @seq_page_59 = @seq_memory;
        WHEN 60 THEN SET @seq_page_60 = @seq_memory;
        WHEN 61 THEN SET @seq_page_61 = @seq_memory;
        WHEN 62 THEN SET @seq_page_62 = @seq_memory;
        WHEN 63 THEN SET @seq_page_63 = @seq_memory;
        ELSE BEGIN END;
      END CASE;
      SET @seq_page = v_id MOD 64, @seq_memory = CAST(IFNULL(ELT(@seq_page + 1,
        @seq_page_0, @seq_page_1, @seq_page_2, @seq_page_3, @seq_page_4, @seq_page_5,
        @seq_page_6, @seq_page_7, @seq_page_8, @seq_page_9, @seq_page_10, @seq_page_11,
        @seq_page_12, @seq_page_13, @seq_page_14, @seq_page_15, @seq_page_16, @seq_page_17,
        @seq_page_18, @seq_page_19, @seq_page_20, @seq_page_21, @seq_page_22, @seq_page_23,
        @seq_page_24, @seq_page_25, @seq_page_26, @seq_page_27, @seq_page_28, @seq_page_29,
        @seq_page_30, @seq_page_31, @seq_page_32, @seq_page_33, @seq_page_34, @seq_page_35,
        @seq_page_36, @seq_page_37, @seq_page_38, @seq_page_39, @seq_page_40, @seq_page_41,
        @seq_page_42, @seq_page_43, @seq_page_44, @seq_page_45, @seq_page_46, @seq_page_47,
        @seq_page_48, @seq_page_49, @seq_page_50, @seq_page_51, @seq_page_52, @seq_page_53,
        @seq_page_54, @seq_page_55, @seq_page_56, @seq_page_57, @seq_page_58, @seq_page_59,
        @seq_page_60, @seq_page_61, @seq_page_62, @seq_page_63), '') AS BINARY);
    END IF;
    SET v_at = LOCATE(CAST(CONCAT('#', v_id ^ CRC32(DATABASE())) AS BINARY), @seq_memory);
    IF v_at = 0 THEN
      SET v_at = LENGTH(@seq_memory) + 1, @seq_memory = CONCAT(@seq_memory, RPAD(CAST(CONCAT('#', v_id ^ CRC32(DATABASE())) AS BINARY), 112, ' '));
    END IF;
  END IF;
  IF v_period IS NULL THEN
    SET @seq_message = 'has a time_zone that this server does not know: load its time zone tables';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
  END IF;
  IF LENGTH(p_key) > 0 OR v_period <> '' THEN
    BEGIN
      DECLARE v_opened BOOLEAN DEFAULT FALSE;
      DECLARE CONTINUE HANDLER FOR 1062 SET v_opened = TRUE;
      IF /*!80000 @@transaction_isolation */ /*M! @@tx_isolation */ <> 'SERIALIZABLE'
          AND (@@binlog_format = 'ROW' OR NOT @@global.log_bin) THEN
        SELECT TRUE INTO v_opened FROM seq_mark WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST(p_key AS BINARY) LIMIT 1;
      END IF;
      IF NOT v_opened THEN
        -- Changes nothing, but locks the gate.
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
        UPDATE seq_mark SET leases = NULL WHERE sequence_id = 0 AND period = 'gate' AND counter_key = CAST((v_id + CRC32(p_key)) MOD 1024 AS BINARY);
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
        INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, p_key);
      END IF;
      IF NOT v_opened THEN
        INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
          VALUES (v_id, v_period, p_key, v_base, FALSE);
      END IF;
    END;
  END IF;
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  SELECT counter_value + issued * v_step INTO v_value FROM seq_counter
    WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST(p_key AS BINARY) LIMIT 1 LOCK IN SHARE MODE;

  IF (v_value BETWEEN v_min_value AND v_max_value) IS NOT TRUE THEN
    IF v_value IS NULL THEN
      -- Under READ UNCOMMITTED, the counter that was seen may since have been rolled back.
      IF LENGTH(p_key) > 0 OR v_period <> '' THEN
        BEGIN
          DECLARE v_opened BOOLEAN DEFAULT FALSE;
          DECLARE CONTINUE HANDLER FOR 1062 SET v_opened = TRUE;
          IF NOT v_opened THEN
            -- Changes nothing, but locks the gate.
            /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
            UPDATE seq_mark SET leases = NULL WHERE sequence_id = 0 AND period = 'gate' AND counter_key = CAST((v_id + CRC32(p_key)) MOD 1024 AS BINARY);
            /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
            INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, p_key);
          END IF;
          IF NOT v_opened THEN
            INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
              VALUES (v_id, v_period, p_key, v_base, FALSE);
          END IF;
        END;
      END IF;
      /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
      SELECT counter_value + issued * v_step INTO v_value FROM seq_counter
        WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST(p_key AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
    END IF;
    IF v_value IS NULL THEN
      SET @seq_message = 'has lost its counter: find its last value in your data, then seqdb alter --restart';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    ELSEIF NOT v_value BETWEEN v_min_value AND v_max_value THEN
      IF NOT v_cycles THEN
        SET @seq_message = CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), IF(v_step > 0, v_max_value, v_min_value),
          IF(v_step > 0, ': raise it', ': lower it'), ', or cycle');
        SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
          IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
          CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
          CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
        SIGNAL SQLSTATE '2200H' SET MYSQL_ERRNO = 30002, MESSAGE_TEXT = @seq_message;
      END IF;
      SET v_value = IF(v_step > 0, v_min_value, v_max_value);
    END IF;
  END IF;

  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  UPDATE seq_counter SET counter_value = v_value, issued = TRUE WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST(p_key AS BINARY);
  SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD(v_value, 20, ' '));

  IF p_as_code THEN
    RETURN REPLACE(REPLACE(v_code, CHAR(1 USING utf8mb4),
      CONCAT(IF(v_value < 0, '-', ''), REPEAT('0', v_number_width - LENGTH(ABS(v_value))), ABS(v_value))), CHAR(2 USING utf8mb4), p_key);
  END IF;
  RETURN v_value;
END //

DROP FUNCTION IF EXISTS seq_draw_keyed //

CREATE FUNCTION seq_draw_keyed(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_as_code BOOLEAN)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum 48743f465577'
BEGIN
  DECLARE v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket BIGINT;
  DECLARE v_slot, v_cycles, v_cache_size, v_at INT;
  DECLARE v_step, v_base, v_value DECIMAL(60);
  DECLARE v_id BIGINT;
  DECLARE v_period VARBINARY(10);
  DECLARE v_code TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE v_number_width INT;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  SELECT epoch, floor_value, min_value, max_value, base_ticket, slot, cycles, cache_size, step,
    base_value, LOCATE(CAST(CONCAT('#', id ^ CRC32(DATABASE())) AS BINARY), @seq_memory),
    id, IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
    CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END)),
    DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone), code_pattern), number_width
    INTO v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket, v_slot, v_cycles, v_cache_size, v_step,
    v_base, v_at, v_id, v_period, v_code, v_number_width
    FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  IF v_id IS NULL THEN
    IF p_name IS NULL THEN
      SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
      SET @seq_message = 'needs a name of 1 to 64 characters';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
    SET @seq_message = 'does not exist: check the name, or create it';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = @seq_message;
  END IF;
  IF CHAR_LENGTH(p_key) <= 128 IS NOT TRUE THEN
    SET @seq_message = 'needs a key that is not NULL and has at most 128 characters';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
  ELSEIF v_slot IS NOT NULL THEN
    SET @seq_message = 'is not gapless, so it has no keys: leave out the key, or alter it';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
  END IF;
  IF p_as_code THEN
    IF v_code IS NULL THEN
      IF v_period <> '' THEN
        SET @seq_message = 'resets without a format, so its codes would repeat: alter it to add one';
        SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
          IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
          CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
          CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
        SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
      END IF;
      SET @seq_message = 'has a time_zone that this server does not know: load its time zone tables';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    ELSEIF LENGTH(p_key) = 0 AND LOCATE(CHAR(2 USING utf8mb4), v_code) THEN
      SET @seq_message = 'has {key} in its format: call seq_nextcode_for with a key';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
  END IF;
  IF @@insert_id <> 0 OR @@global.read_only
      OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
    SET @seq_message = CASE
      WHEN @@global.read_only THEN 'is on a read-only server: connect to the primary'
      WHEN @@insert_id <> 0 THEN 'is unsafe while insert_id is set: SET insert_id = 0'
      WHEN NOT @@sql_log_bin THEN 'is unsafe while sql_log_bin is off: SET sql_log_bin = 1'
      ELSE 'is unsafe under statement logging: SET binlog_format = ROW' END;
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
  END IF;

  IF v_at > 0 IS NOT TRUE THEN
    IF NOT @seq_page <=> v_id MOD 64 THEN
      CASE IFNULL(@seq_page, -1)
        WHEN 0 THEN SET @seq_page_0 = @seq_memory;
        WHEN 1 THEN SET @seq_page_1 = @seq_memory;
        WHEN 2 THEN SET @seq_page_2 = @seq_memory;
        WHEN 3 THEN SET @seq_page_3 = @seq_memory;
        WHEN 4 THEN SET @seq_page_4 = @seq_memory;
        WHEN 5 THEN SET @seq_page_5 = @seq_memory;
        WHEN 6 THEN SET @seq_page_6 = @seq_memory;
        WHEN 7 THEN SET @seq_page_7 = @seq_memory;
        WHEN 8 THEN SET @seq_page_8 = @seq_memory;
        WHEN 9 THEN SET @seq_page_9 = @seq_memory;
        WHEN 10 THEN SET @seq_page_10 = @seq_memory;
        WHEN 11 THEN SET @seq_page_11 = @seq_memory;
        WHEN 12 THEN SET @seq_page_12 = @seq_memory;
        WHEN 13 THEN SET @seq_page_13 = @seq_memory;
        WHEN 14 THEN SET @seq_page_14 = @seq_memory;
        WHEN 15 THEN SET @seq_page_15 = @seq_memory;
        WHEN 16 THEN SET @seq_page_16 = @seq_memory;
        WHEN 17 THEN SET @seq_page_17 = @seq_memory;
        WHEN 18 THEN SET @seq_page_18 = @seq_memory;
        WHEN 19 THEN SET @seq_page_19 = @seq_memory;
        WHEN 20 THEN SET @seq_page_20 = @seq_memory;
        WHEN 21 THEN SET @seq_page_21 = @seq_memory;
        WHEN 22 THEN SET @seq_page_22 = @seq_memory;
        WHEN 23 THEN SET @seq_page_23 = @seq_memory;
        WHEN 24 THEN SET @seq_page_24 = @seq_memory;
        WHEN 25 THEN SET @seq_page_25 = @seq_memory;
        WHEN 26 THEN SET @seq_page_26 = @seq_memory;
        WHEN 27 THEN SET @seq_page_27 = @seq_memory;
        WHEN 28 THEN SET @seq_page_28 = @seq_memory;
        WHEN 29 THEN SET @seq_page_29 = @seq_memory;
        WHEN 30 THEN SET @seq_page_30 = @seq_memory;
        WHEN 31 THEN SET @seq_page_31 = @seq_memory;
        WHEN 32 THEN SET @seq_page_32 = @seq_memory;
        WHEN 33 THEN SET @seq_page_33 = @seq_memory;
        WHEN 34 THEN SET @seq_page_34 = @seq_memory;
        WHEN 35 THEN SET @seq_page_35 = @seq_memory;
        WHEN 36 THEN SET @seq_page_36 = @seq_memory;
        WHEN 37 THEN SET @seq_page_37 = @seq_memory;
        WHEN 38 THEN SET @seq_page_38 = @seq_memory;
        WHEN 39 THEN SET @seq_page_39 = @seq_memory;
        WHEN 40 THEN SET @seq_page_40 = @seq_memory;
        WHEN 41 THEN SET @seq_page_41 = @seq_memory;
        WHEN 42 THEN SET @seq_page_42 = @seq_memory;
        WHEN 43 THEN SET @seq_page_43 = @seq_memory;
        WHEN 44 THEN SET @seq_page_44 = @seq_memory;
        WHEN 45 THEN SET @seq_page_45 = @seq_memory;
        WHEN 46 THEN SET @seq_page_46 = @seq_memory;
        WHEN 47 THEN SET @seq_page_47 = @seq_memory;
        WHEN 48 THEN SET @seq_page_48 = @seq_memory;
        WHEN 49 THEN SET @seq_page_49 = @seq_memory;
        WHEN 50 THEN SET @seq_page_50 = @seq_memory;
        WHEN 51 THEN SET @seq_page_51 = @seq_memory;
        WHEN 52 THEN SET @seq_page_52 = @seq_memory;
        WHEN 53 THEN SET @seq_page_53 = @seq_memory;
        WHEN 54 THEN SET @seq_page_54 = @seq_memory;
        WHEN 55 THEN SET @seq_page_55 = @seq_memory;
        WHEN 56 THEN SET @seq_page_56 = @seq_memory;
        WHEN 57 THEN SET @seq_page_57 = @seq_memory;
        WHEN 58 THEN SET @seq_page_58 = @seq_memory;
        WHEN 59 THEN SET @seq_page_59 = @seq_memory;
        WHEN 60 THEN SET @seq_page_60 = @seq_memory;
        WHEN 61 THEN SET @seq_page_61 = @seq_memory;
        WHEN 62 THEN SET @seq_page_62 = @seq_memory;
        WHEN 63 THEN SET @seq_page_63 = @seq_memory;
        ELSE BEGIN END;
      END CASE;
      SET @seq_page = v_id MOD 64, @seq_memory = CAST(IFNULL(ELT(@seq_page + 1,
        @seq_page_0, @seq_page_1, @seq_page_2, @seq_page_3, @seq_page_4, @seq_page_5,
        @seq_page_6, @seq_page_7, @seq_page_8, @seq_page_9, @seq_page_10, @seq_page_11,
        @seq_page_12, @seq_page_13, @seq_page_14, @seq_page_15, @seq_page_16, @seq_page_17,
        @seq_page_18, @seq_page_19, @seq_page_20, @seq_page_21, @seq_page_22, @seq_page_23,
        @seq_page_24, @seq_page_25, @seq_page_26, @seq_page_27, @seq_page_28, @seq_page_29,
        @seq_page_30, @seq_page_31, @seq_page_32, @seq_page_33, @seq_page_34, @seq_page_35,
        @seq_page_36, @seq_page_37, @seq_page_38, @seq_page_39, @seq_page_40, @seq_page_41,
        @seq_page_42, @seq_page_43, @seq_page_44, @seq_page_45, @seq_page_46, @seq_page_47,
        @seq_page_48, @seq_page_49, @seq_page_50, @seq_page_51, @seq_page_52, @seq_page_53,
        @seq_page_54, @seq_page_55, @seq_page_56, @seq_page_57, @seq_page_58, @seq_page_59,
        @seq_page_60, @seq_page_61, @seq_page_62, @seq_page_63), '') AS BINARY);
    END IF;
    SET v_at = LOCATE(CAST(CONCAT('#', v_id ^ CRC32(DATABASE())) AS BINARY), @seq_memory);
    IF v_at = 0 THEN
      SET v_at = LENGTH(@seq_memory) + 1, @seq_memory = CONCAT(@seq_memory, RPAD(CAST(CONCAT('#', v_id ^ CRC32(DATABASE())) AS BINARY), 112, ' '));
    END IF;
  END IF;
  IF v_period IS NULL THEN
    SET @seq_message = 'has a time_zone that this server does not know: load its time zone tables';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
  END IF;
  IF LENGTH(p_key) > 0 OR v_period <> '' THEN
    BEGIN
      DECLARE v_opened BOOLEAN DEFAULT FALSE;
      DECLARE CONTINUE HANDLER FOR 1062 SET v_opened = TRUE;
      IF /*!80000 @@transaction_isolation */ /*M! @@tx_isolation */ <> 'SERIALIZABLE'
          AND (@@binlog_format = 'ROW' OR NOT @@global.log_bin) THEN
        SELECT TRUE INTO v_opened FROM seq_mark WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST(p_key AS BINARY) LIMIT 1;
      END IF;
      IF NOT v_opened THEN
        -- Changes nothing, but locks the gate.
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
        UPDATE seq_mark SET leases = NULL WHERE sequence_id = 0 AND period = 'gate' AND counter_key = CAST((v_id + CRC32(p_key)) MOD 1024 AS BINARY);
        /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
        INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, p_key);
      END IF;
      IF NOT v_opened THEN
        INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
          VALUES (v_id, v_period, p_key, v_base, FALSE);
      END IF;
    END;
  END IF;
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  SELECT counter_value + issued * v_step INTO v_value FROM seq_counter
    WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST(p_key AS BINARY) LIMIT 1 LOCK IN SHARE MODE;

  IF (v_value BETWEEN v_min_value AND v_max_value) IS NOT TRUE THEN
    IF v_value IS NULL THEN
      -- Under READ UNCOMMITTED, the counter that was seen may since have been rolled back.
      IF LENGTH(p_key) > 0 OR v_period <> '' THEN
        BEGIN
          DECLARE v_opened BOOLEAN DEFAULT FALSE;
          DECLARE CONTINUE HANDLER FOR 1062 SET v_opened = TRUE;
          IF NOT v_opened THEN
            -- Changes nothing, but locks the gate.
            /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
            UPDATE seq_mark SET leases = NULL WHERE sequence_id = 0 AND period = 'gate' AND counter_key = CAST((v_id + CRC32(p_key)) MOD 1024 AS BINARY);
            /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
            INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, p_key);
          END IF;
          IF NOT v_opened THEN
            INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
              VALUES (v_id, v_period, p_key, v_base, FALSE);
          END IF;
        END;
      END IF;
      /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
      SELECT counter_value + issued * v_step INTO v_value FROM seq_counter
        WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST(p_key AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
    END IF;
    IF v_value IS NULL THEN
      SET @seq_message = 'has lost its counter: find its last value in your data, then seqdb alter --restart';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    ELSEIF NOT v_value BETWEEN v_min_value AND v_max_value THEN
      IF NOT v_cycles THEN
        SET @seq_message = CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), IF(v_step > 0, v_max_value, v_min_value),
          IF(v_step > 0, ': raise it', ': lower it'), ', or cycle');
        SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
          IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
          CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
          CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
        SIGNAL SQLSTATE '2200H' SET MYSQL_ERRNO = 30002, MESSAGE_TEXT = @seq_message;
      END IF;
      SET v_value = IF(v_step > 0, v_min_value, v_max_value);
    END IF;
  END IF;

  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  UPDATE seq_counter SET counter_value = v_value, issued = TRUE WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST(p_key AS BINARY);
  SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD(v_value, 20, ' '));

  IF p_as_code THEN
    RETURN REPLACE(REPLACE(v_code, CHAR(1 USING utf8mb4),
      CONCAT(IF(v_value < 0, '-', ''), REPEAT('0', v_number_width - LENGTH(ABS(v_value))), ABS(v_value))), CHAR(2 USING utf8mb4), p_key);
  END IF;
  RETURN v_value;
END //

DROP FUNCTION IF EXISTS seq_draw_keyed_standby //

CREATE FUNCTION seq_draw_keyed_standby(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_as_code BOOLEAN)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum 48d4f85e3837'
RETURN NULL //

DROP FUNCTION IF EXISTS seq_recall_standby //

CREATE FUNCTION seq_recall_standby(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS BIGINT
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum 9d478aebda27'
BEGIN
  DECLARE v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket BIGINT;
  DECLARE v_slot, v_cycles, v_cache_size, v_at INT;
  DECLARE v_step, v_base, v_value DECIMAL(60);
  DECLARE v_id BIGINT;
  DECLARE v_period VARBINARY(10);
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  SELECT epoch, floor_value, min_value, max_value, base_ticket, slot, cycles, cache_size, step,
    base_value, LOCATE(CAST(CONCAT('#', id ^ CRC32(DATABASE())) AS BINARY), @seq_memory),
    id, IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
    CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END))
    INTO v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket, v_slot, v_cycles, v_cache_size, v_step,
    v_base, v_at, v_id, v_period
    FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  IF v_id IS NULL THEN
    IF p_name IS NULL THEN
      SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
      SET @seq_message = 'needs a name of 1 to 64 characters';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
    SET @seq_message = 'does not exist: check the name, or create it';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = @seq_message;
  END IF;
  IF v_at > 0 IS NOT TRUE THEN
    IF NOT @seq_page <=> v_id MOD 64 THEN
      CASE IFNULL(@seq_page, -1)
        WHEN 0 THEN SET @seq_page_0 = @seq_memory;
        WHEN 1 THEN SET @seq_page_1 = @seq_memory;
        WHEN 2 THEN SET @seq_page_2 = @seq_memory;
        WHEN 3 THEN SET @seq_page_3 = @seq_memory;
        WHEN 4 THEN SET @seq_page_4 = @seq_memory;
        WHEN 5 THEN SET @seq_page_5 = @seq_memory;
        WHEN 6 THEN SET @seq_page_6 = @seq_memory;
        WHEN 7 THEN SET @seq_page_7 = @seq_memory;
        WHEN 8 THEN SET @seq_page_8 = @seq_memory;
        WHEN 9 THEN SET @seq_page_9 = @seq_memory;
        WHEN 10 THEN SET @seq_page_10 = @seq_memory;
        WHEN 11 THEN SET @seq_page_11 = @seq_memory;
        WHEN 12 THEN SET @seq_page_12 = @seq_memory;
        WHEN 13 THEN SET @seq_page_13 = @seq_memory;
        WHEN 14 THEN SET @seq_page_14 = @seq_memory;
        WHEN 15 THEN SET @seq_page_15 = @seq_memory;
        WHEN 16 THEN SET @seq_page_16 = @seq_memory;
        WHEN 17 THEN SET @seq_page_17 = @seq_memory;
        WHEN 18 THEN SET @seq_page_18 = @seq_memory;
        WHEN 19 THEN SET @seq_page_19 = @seq_memory;
        WHEN 20 THEN SET @seq_page_20 = @seq_memory;
        WHEN 21 THEN SET @seq_page_21 = @seq_memory;
        WHEN 22 THEN SET @seq_page_22 = @seq_memory;
        WHEN 23 THEN SET @seq_page_23 = @seq_memory;
        WHEN 24 THEN SET @seq_page_24 = @seq_memory;
        WHEN 25 THEN SET @seq_page_25 = @seq_memory;
        WHEN 26 THEN SET @seq_page_26 = @seq_memory;
        WHEN 27 THEN SET @seq_page_27 = @seq_memory;
        WHEN 28 THEN SET @seq_page_28 = @seq_memory;
        WHEN 29 THEN SET @seq_page_29 = @seq_memory;
        WHEN 30 THEN SET @seq_page_30 = @seq_memory;
        WHEN 31 THEN SET @seq_page_31 = @seq_memory;
        WHEN 32 THEN SET @seq_page_32 = @seq_memory;
        WHEN 33 THEN SET @seq_page_33 = @seq_memory;
        WHEN 34 THEN SET @seq_page_34 = @seq_memory;
        WHEN 35 THEN SET @seq_page_35 = @seq_memory;
        WHEN 36 THEN SET @seq_page_36 = @seq_memory;
        WHEN 37 THEN SET @seq_page_37 = @seq_memory;
        WHEN 38 THEN SET @seq_page_38 = @seq_memory;
        WHEN 39 THEN SET @seq_page_39 = @seq_memory;
        WHEN 40 THEN SET @seq_page_40 = @seq_memory;
        WHEN 41 THEN SET @seq_page_41 = @seq_memory;
        WHEN 42 THEN SET @seq_page_42 = @seq_memory;
        WHEN 43 THEN SET @seq_page_43 = @seq_memory;
        WHEN 44 THEN SET @seq_page_44 = @seq_memory;
        WHEN 45 THEN SET @seq_page_45 = @seq_memory;
        WHEN 46 THEN SET @seq_page_46 = @seq_memory;
        WHEN 47 THEN SET @seq_page_47 = @seq_memory;
        WHEN 48 THEN SET @seq_page_48 = @seq_memory;
        WHEN 49 THEN SET @seq_page_49 = @seq_memory;
        WHEN 50 THEN SET @seq_page_50 = @seq_memory;
        WHEN 51 THEN SET @seq_page_51 = @seq_memory;
        WHEN 52 THEN SET @seq_page_52 = @seq_memory;
        WHEN 53 THEN SET @seq_page_53 = @seq_memory;
        WHEN 54 THEN SET @seq_page_54 = @seq_memory;
        WHEN 55 THEN SET @seq_page_55 = @seq_memory;
        WHEN 56 THEN SET @seq_page_56 = @seq_memory;
        WHEN 57 THEN SET @seq_page_57 = @seq_memory;
        WHEN 58 THEN SET @seq_page_58 = @seq_memory;
        WHEN 59 THEN SET @seq_page_59 = @seq_memory;
        WHEN 60 THEN SET @seq_page_60 = @seq_memory;
        WHEN 61 THEN SET @seq_page_61 = @seq_memory;
        WHEN 62 THEN SET @seq_page_62 = @seq_memory;
        WHEN 63 THEN SET @seq_page_63 = @seq_memory;
        ELSE BEGIN END;
      END CASE;
      SET @seq_page = v_id MOD 64, @seq_memory = CAST(IFNULL(ELT(@seq_page + 1,
        @seq_page_0, @seq_page_1, @seq_page_2, @seq_page_3, @seq_page_4, @seq_page_5,
        @seq_page_6, @seq_page_7, @seq_page_8, @seq_page_9, @seq_page_10, @seq_page_11,
        @seq_page_12, @seq_page_13, @seq_page_14, @seq_page_15, @seq_page_16, @seq_page_17,
        @seq_page_18, @seq_page_19, @seq_page_20, @seq_page_21, @seq_page_22, @seq_page_23,
        @seq_page_24, @seq_page_25, @seq_page_26, @seq_page_27, @seq_page_28, @seq_page_29,
        @seq_page_30, @seq_page_31, @seq_page_32, @seq_page_33, @seq_page_34, @seq_page_35,
        @seq_page_36, @seq_page_37, @seq_page_38, @seq_page_39, @seq_page_40, @seq_page_41,
        @seq_page_42, @seq_page_43, @seq_page_44, @seq_page_45, @seq_page_46, @seq_page_47,
        @seq_page_48, @seq_page_49, @seq_page_50, @seq_page_51, @seq_page_52, @seq_page_53,
        @seq_page_54, @seq_page_55, @seq_page_56, @seq_page_57, @seq_page_58, @seq_page_59,
        @seq_page_60, @seq_page_61, @seq_page_62, @seq_page_63), '') AS BINARY);
    END IF;
    SET v_at = LOCATE(CAST(CONCAT('#', v_id ^ CRC32(DATABASE())) AS BINARY), @seq_memory);
    IF v_at = 0 THEN
      SET v_at = LENGTH(@seq_memory) + 1, @seq_memory = CONCAT(@seq_memory, RPAD(CAST(CONCAT('#', v_id ^ CRC32(DATABASE())) AS BINARY), 112, ' '));
    END IF;
  END IF;
  IF ASCII(SUBSTRING(@seq_memory, v_at + 20)) = ASCII(' ') THEN
    SET @seq_message = 'has no value on this connection yet: draw one first';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30004, MESSAGE_TEXT = @seq_message;
  END IF;
  RETURN CAST(SUBSTRING(@seq_memory, v_at + 20, 20) AS DECIMAL(19));
END //

DROP FUNCTION IF EXISTS seq_recall //

CREATE FUNCTION seq_recall(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS BIGINT
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum 9d478aebda27'
BEGIN
  DECLARE v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket BIGINT;
  DECLARE v_slot, v_cycles, v_cache_size, v_at INT;
  DECLARE v_step, v_base, v_value DECIMAL(60);
  DECLARE v_id BIGINT;
  DECLARE v_period VARBINARY(10);
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  SELECT epoch, floor_value, min_value, max_value, base_ticket, slot, cycles, cache_size, step,
    base_value, LOCATE(CAST(CONCAT('#', id ^ CRC32(DATABASE())) AS BINARY), @seq_memory),
    id, IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
    CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END))
    INTO v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket, v_slot, v_cycles, v_cache_size, v_step,
    v_base, v_at, v_id, v_period
    FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  IF v_id IS NULL THEN
    IF p_name IS NULL THEN
      SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
      SET @seq_message = 'needs a name of 1 to 64 characters';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
    SET @seq_message = 'does not exist: check the name, or create it';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = @seq_message;
  END IF;
  IF v_at > 0 IS NOT TRUE THEN
    IF NOT @seq_page <=> v_id MOD 64 THEN
      CASE IFNULL(@seq_page, -1)
        WHEN 0 THEN SET @seq_page_0 = @seq_memory;
        WHEN 1 THEN SET @seq_page_1 = @seq_memory;
        WHEN 2 THEN SET @seq_page_2 = @seq_memory;
        WHEN 3 THEN SET @seq_page_3 = @seq_memory;
        WHEN 4 THEN SET @seq_page_4 = @seq_memory;
        WHEN 5 THEN SET @seq_page_5 = @seq_memory;
        WHEN 6 THEN SET @seq_page_6 = @seq_memory;
        WHEN 7 THEN SET @seq_page_7 = @seq_memory;
        WHEN 8 THEN SET @seq_page_8 = @seq_memory;
        WHEN 9 THEN SET @seq_page_9 = @seq_memory;
        WHEN 10 THEN SET @seq_page_10 = @seq_memory;
        WHEN 11 THEN SET @seq_page_11 = @seq_memory;
        WHEN 12 THEN SET @seq_page_12 = @seq_memory;
        WHEN 13 THEN SET @seq_page_13 = @seq_memory;
        WHEN 14 THEN SET @seq_page_14 = @seq_memory;
        WHEN 15 THEN SET @seq_page_15 = @seq_memory;
        WHEN 16 THEN SET @seq_page_16 = @seq_memory;
        WHEN 17 THEN SET @seq_page_17 = @seq_memory;
        WHEN 18 THEN SET @seq_page_18 = @seq_memory;
        WHEN 19 THEN SET @seq_page_19 = @seq_memory;
        WHEN 20 THEN SET @seq_page_20 = @seq_memory;
        WHEN 21 THEN SET @seq_page_21 = @seq_memory;
        WHEN 22 THEN SET @seq_page_22 = @seq_memory;
        WHEN 23 THEN SET @seq_page_23 = @seq_memory;
        WHEN 24 THEN SET @seq_page_24 = @seq_memory;
        WHEN 25 THEN SET @seq_page_25 = @seq_memory;
        WHEN 26 THEN SET @seq_page_26 = @seq_memory;
        WHEN 27 THEN SET @seq_page_27 = @seq_memory;
        WHEN 28 THEN SET @seq_page_28 = @seq_memory;
        WHEN 29 THEN SET @seq_page_29 = @seq_memory;
        WHEN 30 THEN SET @seq_page_30 = @seq_memory;
        WHEN 31 THEN SET @seq_page_31 = @seq_memory;
        WHEN 32 THEN SET @seq_page_32 = @seq_memory;
        WHEN 33 THEN SET @seq_page_33 = @seq_memory;
        WHEN 34 THEN SET @seq_page_34 = @seq_memory;
        WHEN 35 THEN SET @seq_page_35 = @seq_memory;
        WHEN 36 THEN SET @seq_page_36 = @seq_memory;
        WHEN 37 THEN SET @seq_page_37 = @seq_memory;
        WHEN 38 THEN SET @seq_page_38 = @seq_memory;
        WHEN 39 THEN SET @seq_page_39 = @seq_memory;
        WHEN 40 THEN SET @seq_page_40 = @seq_memory;
        WHEN 41 THEN SET @seq_page_41 = @seq_memory;
        WHEN 42 THEN SET @seq_page_42 = @seq_memory;
        WHEN 43 THEN SET @seq_page_43 = @seq_memory;
        WHEN 44 THEN SET @seq_page_44 = @seq_memory;
        WHEN 45 THEN SET @seq_page_45 = @seq_memory;
        WHEN 46 THEN SET @seq_page_46 = @seq_memory;
        WHEN 47 THEN SET @seq_page_47 = @seq_memory;
        WHEN 48 THEN SET @seq_page_48 = @seq_memory;
        WHEN 49 THEN SET @seq_page_49 = @seq_memory;
        WHEN 50 THEN SET @seq_page_50 = @seq_memory;
        WHEN 51 THEN SET @seq_page_51 = @seq_memory;
        WHEN 52 THEN SET @seq_page_52 = @seq_memory;
        WHEN 53 THEN SET @seq_page_53 = @seq_memory;
        WHEN 54 THEN SET @seq_page_54 = @seq_memory;
        WHEN 55 THEN SET @seq_page_55 = @seq_memory;
        WHEN 56 THEN SET @seq_page_56 = @seq_memory;
        WHEN 57 THEN SET @seq_page_57 = @seq_memory;
        WHEN 58 THEN SET @seq_page_58 = @seq_memory;
        WHEN 59 THEN SET @seq_page_59 = @seq_memory;
        WHEN 60 THEN SET @seq_page_60 = @seq_memory;
        WHEN 61 THEN SET @seq_page_61 = @seq_memory;
        WHEN 62 THEN SET @seq_page_62 = @seq_memory;
        WHEN 63 THEN SET @seq_page_63 = @seq_memory;
        ELSE BEGIN END;
      END CASE;
      SET @seq_page = v_id MOD 64, @seq_memory = CAST(IFNULL(ELT(@seq_page + 1,
        @seq_page_0, @seq_page_1, @seq_page_2, @seq_page_3, @seq_page_4, @seq_page_5,
        @seq_page_6, @seq_page_7, @seq_page_8, @seq_page_9, @seq_page_10, @seq_page_11,
        @seq_page_12, @seq_page_13, @seq_page_14, @seq_page_15, @seq_page_16, @seq_page_17,
        @seq_page_18, @seq_page_19, @seq_page_20, @seq_page_21, @seq_page_22, @seq_page_23,
        @seq_page_24, @seq_page_25, @seq_page_26, @seq_page_27, @seq_page_28, @seq_page_29,
        @seq_page_30, @seq_page_31, @seq_page_32, @seq_page_33, @seq_page_34, @seq_page_35,
        @seq_page_36, @seq_page_37, @seq_page_38, @seq_page_39, @seq_page_40, @seq_page_41,
        @seq_page_42, @seq_page_43, @seq_page_44, @seq_page_45, @seq_page_46, @seq_page_47,
        @seq_page_48, @seq_page_49, @seq_page_50, @seq_page_51, @seq_page_52, @seq_page_53,
        @seq_page_54, @seq_page_55, @seq_page_56, @seq_page_57, @seq_page_58, @seq_page_59,
        @seq_page_60, @seq_page_61, @seq_page_62, @seq_page_63), '') AS BINARY);
    END IF;
    SET v_at = LOCATE(CAST(CONCAT('#', v_id ^ CRC32(DATABASE())) AS BINARY), @seq_memory);
    IF v_at = 0 THEN
      SET v_at = LENGTH(@seq_memory) + 1, @seq_memory = CONCAT(@seq_memory, RPAD(CAST(CONCAT('#', v_id ^ CRC32(DATABASE())) AS BINARY), 112, ' '));
    END IF;
  END IF;
  IF ASCII(SUBSTRING(@seq_memory, v_at + 20)) = ASCII(' ') THEN
    SET @seq_message = 'has no value on this connection yet: draw one first';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30004, MESSAGE_TEXT = @seq_message;
  END IF;
  RETURN CAST(SUBSTRING(@seq_memory, v_at + 20, 20) AS DECIMAL(19));
END //

DROP FUNCTION IF EXISTS seq_recall_standby //

CREATE FUNCTION seq_recall_standby(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS BIGINT
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum 0c963d614a27'
RETURN NULL //

DROP PROCEDURE IF EXISTS seq_fail //

CREATE PROCEDURE seq_fail(p_error LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_problem LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  NO SQL SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum 13b325435192'
BEGIN
  IF p_name IS NULL THEN
    SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
    SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
  ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
    SET @seq_message = 'needs a name of 1 to 64 characters';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
  END IF;
  SET @seq_message = p_problem;
  SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
    IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
    CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
    CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
  CASE p_error
    WHEN 'exhausted' THEN SIGNAL SQLSTATE '2200H' SET MYSQL_ERRNO = 30002, MESSAGE_TEXT = @seq_message;
    WHEN 'bad argument' THEN SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    WHEN 'unsafe' THEN SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    WHEN 'busy' THEN SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1205, MESSAGE_TEXT = @seq_message;
  END CASE;
END //

DROP PROCEDURE IF EXISTS seq_lock //

CREATE PROCEDURE seq_lock(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum 5e23b6dd002d'
BEGIN
  DECLARE v_id, v_blocker BIGINT;
  DECLARE v_callers_timeout BIGINT DEFAULT @@innodb_lock_wait_timeout;
  DECLARE v_tries_left INT DEFAULT 6;
  DECLARE v_busy BOOLEAN;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  REPEAT
    BEGIN
      DECLARE CONTINUE HANDLER FOR 1205 SET v_busy = TRUE;
      DECLARE EXIT HANDLER FOR SQLEXCEPTION
      BEGIN
        SET innodb_lock_wait_timeout = v_callers_timeout;
        RESIGNAL;
      END;
      SET v_busy = FALSE, v_tries_left = v_tries_left - 1, innodb_lock_wait_timeout = 1;
      SELECT id INTO v_id FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 FOR UPDATE;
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

  IF v_id IS NULL THEN
    IF p_name IS NULL THEN
      SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
      SET @seq_message = 'needs a name of 1 to 64 characters';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
    SET @seq_message = 'does not exist: check the name, or create it';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = @seq_message;
  END IF;
END //

DROP PROCEDURE IF EXISTS seq_check_options //

CREATE PROCEDURE seq_check_options(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, INOUT p_options LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum e72a50fb6dcb'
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
      WHEN v_key IN ('start', 'restart', 'min', 'max', 'increment', 'cache') THEN 'a signed 64-bit integer'
      WHEN v_key IN ('cycle', 'sparse', 'gapless') THEN 'true or false'
      WHEN v_key IN ('format', 'reset', 'time_zone') THEN 'a string' END;
    IF v_expected IS NULL THEN
      CALL seq_fail('bad argument', p_name, CONCAT('has no option ''', LEFT(v_key, 30), ''': check it against seqdb create --help'));
    END IF;

    SET v_json = JSON_EXTRACT(p_options, CONCAT('$.', v_key)), v_text = JSON_UNQUOTE(v_json);
    IF v_json <> 'null' AND NOT CASE v_expected
        WHEN 'a string' THEN JSON_TYPE(v_json) = 'STRING'
        WHEN 'true or false' THEN v_json IN ('true', 'false', '1', '0')
        ELSE IF(v_json REGEXP '^"?-?[0-9]{1,19}"?$',
        CAST(v_text AS DECIMAL(19)) BETWEEN -9223372036854775808 AND 9223372036854775807, FALSE) END THEN
      CALL seq_fail('bad argument', p_name, CONCAT('needs ', v_key, ' to be ', v_expected));
    END IF;
  END WHILE;
END //

DROP PROCEDURE IF EXISTS seq_compile_format //

CREATE PROCEDURE seq_compile_format(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_format LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  p_reset LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, OUT p_pattern LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, OUT p_number_width INT)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum 1a8a03a0ea3d'
BEGIN
  DECLARE v_rest LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT IFNULL(p_format, '{n}');
  DECLARE v_part, v_compiled, v_fields LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT '';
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

    SET v_compiled = CASE v_part
      WHEN '{n}' THEN CHAR(1 USING utf8mb4)
      WHEN '{key}' THEN CHAR(2 USING utf8mb4)
      WHEN '{yyyy}' THEN '%Y' WHEN '{yy}' THEN '%y' WHEN '{mm}' THEN '%m' WHEN '{dd}' THEN '%d'
      WHEN '{{' THEN '{' WHEN '}}' THEN '}' WHEN '%' THEN '%%'
      ELSE IF(LEFT(v_part, 1) IN ('{', '}'), NULL, v_part) END;
    IF v_compiled IS NULL THEN
      CALL seq_fail('bad argument', p_name, CONCAT('has ', LEFT(v_part, 12),
        ' in its format: use {n} {n:8} {key} {yyyy} {yy} {mm} {dd}, or double a brace'));
    ELSEIF v_part IN ('{n}', '{key}') AND LOCATE(v_part, v_fields) THEN
      CALL seq_fail('bad argument', p_name, CONCAT('has ', v_part, ' twice in its format: keep one'));
    END IF;
    SET p_pattern = CONCAT(p_pattern, v_compiled), v_fields = CONCAT(v_fields, IF(CHAR_LENGTH(v_part) > 2, v_part, ''));
  END WHILE;

  IF NOT LOCATE('{n}', v_fields) THEN
    CALL seq_fail('bad argument', p_name, 'would repeat codes: put {n} in its format');
  ELSEIF p_reset IS NOT NULL AND p_format IS NULL THEN
    SET p_pattern = NULL;   -- The bare number repeats each period, so it is no code.
  ELSEIF p_reset IS NOT NULL AND NOT (LOCATE('{yy', v_fields)
      AND (p_reset = 'yearly' OR LOCATE('{mm}', v_fields)) AND (p_reset <> 'daily' OR LOCATE('{dd}', v_fields))) THEN
    CALL seq_fail('bad argument', p_name, CONCAT('would repeat codes after a ', p_reset, ' reset: its format needs ',
      CASE p_reset WHEN 'yearly' THEN '{yyyy}' WHEN 'monthly' THEN '{yyyy} and {mm}' ELSE '{yyyy}, {mm} and {dd}' END));
  END IF;
END //

DROP PROCEDURE IF EXISTS seq_check_codes //

CREATE PROCEDURE seq_check_codes(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_pattern LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_number_width INT,
  p_min BIGINT, p_step BIGINT, OUT p_past LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum 65a6a0f22291'
BEGIN
  DECLARE v_rest, v_line, v_old, v_new LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE v_resets, v_signed, v_could_repeat BOOLEAN;

  SELECT IFNULL(past_patterns, ''), reset_period IS NOT NULL,
    CONCAT(IF(min_value < 0, '-', '+'), LPAD(number_width, 3, '0'), code_pattern, CHAR(10 USING utf8mb4))
    INTO p_past, v_resets, v_line FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  IF NOT LOCATE(CONCAT(CHAR(10 USING utf8mb4), v_line), CONCAT(CHAR(10 USING utf8mb4), p_past)) THEN
    SET p_past = CONCAT(p_past, v_line);
  END IF;

  SET v_rest = p_past;
  WHILE LENGTH(v_rest) > 0 AND p_pattern IS NOT NULL DO
    SET v_line = SUBSTRING_INDEX(v_rest, CHAR(10 USING utf8mb4), 1), v_rest = SUBSTRING(v_rest, CHAR_LENGTH(v_line) + 2);
    SET v_signed = LEFT(v_line, 1) = '-' OR p_min < 0 AND p_step < 0;
    SET v_old = REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(
      REGEXP_REPLACE(LOWER(REPLACE(REPLACE(SUBSTRING(v_line, 5), '%%', '_'), '%Y', '%c%y')), IF(v_signed, '[0-9-]', '[0-9]'), '0'),
      '%c', 'CC'), '%y', 'YY'), '%m', 'MM'), '%d', 'DD'), CHAR(1 USING utf8mb4), 'N'), CHAR(2 USING utf8mb4), 'K');
    SET v_new = REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(
      REGEXP_REPLACE(LOWER(REPLACE(REPLACE(p_pattern, '%%', '_'), '%Y', '%c%y')), IF(v_signed, '[0-9-]', '[0-9]'), '0'),
      '%c', 'CC'), '%y', 'YY'), '%m', 'MM'), '%d', 'DD'), CHAR(1 USING utf8mb4), 'N'), CHAR(2 USING utf8mb4), 'K');
    -- Without a reset, the number alone tells codes apart.
    IF NOT v_resets THEN
      SET v_old = REGEXP_REPLACE(v_old, '[CYMD]', '0'), v_new = REGEXP_REPLACE(v_new, '[CYMD]', '0');
    END IF;

    SET v_could_repeat = CASE
      -- The text differs.
    WHEN REGEXP_REPLACE(v_old, '[0CYMDNK]+', '0') <> REGEXP_REPLACE(v_new, '[0CYMDNK]+', '0') THEN FALSE
      -- Only the count of digits tells where the key ends and the number begins.
    WHEN v_old REGEXP 'K[0CYMD]*N|N[0CYMD]*K' THEN v_old <> v_new OR SUBSTRING(v_line, 2, 3) <> p_number_width
      -- Equal codes would need the same number and period.
    WHEN v_old = v_new THEN FALSE
      -- The number or the key stands where other digits stood.
    WHEN REGEXP_REPLACE(REGEXP_REPLACE(REGEXP_REPLACE(v_old, '[CYMD]', '0'), '(?<!0)0+(?=[NK])|(?<=[NK])0+', ''), '0+', '0')
      <> REGEXP_REPLACE(REGEXP_REPLACE(REGEXP_REPLACE(v_new, '[CYMD]', '0'), '(?<!0)0+(?=[NK])|(?<=[NK])0+', ''), '0+', '0') THEN TRUE
      -- Some other run of digits has another length.
    WHEN REGEXP_REPLACE(REGEXP_REPLACE(v_old, '[CYMD]', '0'), '(?<!0)0+(?=[NK])|(?<=[NK])0+', '')
      <> REGEXP_REPLACE(REGEXP_REPLACE(v_new, '[CYMD]', '0'), '(?<!0)0+(?=[NK])|(?<=[NK])0+', '') THEN FALSE
      -- Digits added to a bare, rising number only make it greater.
    ELSE v_signed OR p_step < 0 OR v_old <> REGEXP_REPLACE(v_new, '(?<!0)0*N0*', 'N') END;
    IF v_could_repeat THEN
      CALL seq_fail('bad argument', p_name, 'could repeat a code of an earlier format: add a letter to the new one, or use seqdb alter --restart');
    END IF;
  END WHILE;
END //

DROP PROCEDURE IF EXISTS seq_resolve //

CREATE PROCEDURE seq_resolve(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_options LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  OUT p_kind LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, OUT p_step BIGINT, OUT p_min BIGINT, OUT p_max BIGINT,
  OUT p_cycles BOOLEAN, OUT p_cache BIGINT,
  OUT p_format LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, OUT p_pattern LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, OUT p_number_width INT,
  OUT p_reset LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, OUT p_zone LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum 28d3d354637c'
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
    p_zone = IFNULL(TRIM(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.time_zone'))), 'UTC'),
    p_zone = IF(UPPER(p_zone) = 'UTC', '+00:00', p_zone),
    p_kind = CASE WHEN v_gapless THEN 'gapless' WHEN v_sparse THEN 'sparse' WHEN p_cache > 1 THEN 'cached' ELSE 'standard' END;

  SET v_problem = CASE
    WHEN p_step = 0 THEN 'needs an increment other than 0'
    WHEN p_min >= p_max THEN CONCAT('needs min (', p_min, ') below max (', p_max, ')')
    WHEN p_cache NOT BETWEEN 1 AND 2147483647 THEN 'needs a cache from 1 to 2147483647'
    WHEN v_gapless AND v_sparse THEN 'cannot be both gapless and sparse: choose one'
    WHEN v_gapless AND p_cache > 1 THEN 'cannot have a cache and be gapless: choose one'
    WHEN v_sparse AND p_cycles THEN 'cannot cycle and be sparse: choose one'
    WHEN v_sparse AND p_step > 0 AND p_max < v_highest THEN 'cannot have a max and be sparse: choose one'
    WHEN v_sparse AND p_step < 0 AND p_min > v_lowest THEN 'cannot count down to a min and be sparse: choose one'
    WHEN p_reset NOT IN ('daily', 'monthly', 'yearly') THEN 'needs reset to be daily, monthly or yearly'
    WHEN p_reset IS NOT NULL AND NOT v_gapless THEN 'can reset only if it is gapless: add gapless'
    WHEN UPPER(p_zone) = 'SYSTEM' THEN 'needs a time_zone that is the same on every server, not SYSTEM'
    WHEN CHAR_LENGTH(p_zone) > 64 OR CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', p_zone) IS NULL
    THEN 'has a time_zone unknown to the server: use an offset like +08:00, or load its zone tables' END;
  IF v_problem IS NOT NULL THEN
    CALL seq_fail('bad argument', p_name, v_problem);
  END IF;

  CALL seq_compile_format(p_name, p_format, p_reset, p_pattern, p_number_width);
  IF NOT v_gapless AND LOCATE(CHAR(2 USING utf8mb4), p_pattern) THEN
    CALL seq_fail('bad argument', p_name, 'has {key} in its format, but only a gapless sequence has keys: add gapless');
  END IF;
END //

DROP PROCEDURE IF EXISTS seq_find_slot //

CREATE PROCEDURE seq_find_slot(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_kind LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, OUT p_slot INT)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum 14fff6f1e132'
BEGIN
  DECLARE v_pool_size, v_taken INT;

  SET p_slot = IF(p_kind = 'gapless', NULL, 0);
  IF p_kind IN ('standard', 'cached') THEN
    REPEAT
      SET p_slot = p_slot + 1;
      SELECT COUNT(*) INTO v_taken FROM seq_definition WHERE slot = p_slot LIMIT 1 LOCK IN SHARE MODE;
    UNTIL v_taken = 0 END REPEAT;

    SELECT pool_size INTO v_pool_size FROM seq_install WHERE id = 1 LIMIT 1 LOCK IN SHARE MODE;
    IF p_slot > 256 THEN
      CALL seq_fail('bad argument', p_name, 'would pass the limit of 256 standard and cached sequences: make it sparse or gapless');
    ELSEIF p_slot > v_pool_size THEN
      CALL seq_fail('unsafe', p_name, 'needs a spare ticket table and none is left: run seqdb migrate, or use seqdb create');
    END IF;
  END IF;
END //

DROP PROCEDURE IF EXISTS seq_open_counters //

CREATE PROCEDURE seq_open_counters(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum eec2e01f3058'
BEGIN
  DECLARE v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket BIGINT;
  DECLARE v_slot, v_cycles, v_cache_size, v_at INT;
  DECLARE v_step, v_base, v_value DECIMAL(60);
  DECLARE v_id BIGINT;
  DECLARE v_period VARBINARY(10);
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  SELECT epoch, floor_value, min_value, max_value, base_ticket, slot, cycles, cache_size, step,
    base_value, LOCATE(CAST(CONCAT('#', id ^ CRC32(DATABASE())) AS BINARY), @seq_memory),
    id, IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
    CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END))
    INTO v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket, v_slot, v_cycles, v_cache_size, v_step,
    v_base, v_at, v_id, v_period
    FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  IF v_id IS NULL THEN
    IF p_name IS NULL THEN
      SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
      SET @seq_message = 'needs a name of 1 to 64 characters';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
    SET @seq_message = 'does not exist: check the name, or create it';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = @seq_message;
  END IF;
  IF v_period IS NULL THEN
    SET @seq_message = 'has a time_zone that this server does not know: load its time zone tables';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
  END IF;
  INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
    SELECT v_id, v_period, counter_key, v_base, FALSE FROM (
    SELECT counter_key, period FROM (
    SELECT counter_key, period FROM seq_mark FORCE INDEX (PRIMARY) WHERE sequence_id = v_id LOCK IN SHARE MODE
    ) AS opened
    UNION ALL SELECT '', NULL
    ) AS known GROUP BY counter_key HAVING MAX(period = v_period) IS NOT TRUE
    ON DUPLICATE KEY UPDATE sequence_id = v_id;

  INSERT INTO seq_mark (sequence_id, period, counter_key)
    SELECT v_id, v_period, counter_key FROM seq_counter FORCE INDEX (PRIMARY)
    WHERE sequence_id = v_id AND period = v_period LOCK IN SHARE MODE
    ON DUPLICATE KEY UPDATE seq_mark.sequence_id = v_id;
END //

DROP PROCEDURE IF EXISTS seq_read_position //

CREATE PROCEDURE seq_read_position(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  OUT p_value BIGINT, OUT p_issued BOOLEAN)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum 1cad7afe6b1c'
BEGIN
  DECLARE v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket BIGINT;
  DECLARE v_slot, v_cycles, v_cache_size, v_at INT;
  DECLARE v_step, v_base, v_value DECIMAL(60);
  DECLARE v_id BIGINT;
  DECLARE v_period VARBINARY(10);
  DECLARE v_ticket, v_opened, v_expiry BIGINT;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  SELECT epoch, floor_value, min_value, max_value, base_ticket, slot, cycles, cache_size, step,
    base_value, LOCATE(CAST(CONCAT('#', id ^ CRC32(DATABASE())) AS BINARY), @seq_memory),
    id, IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
    CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END))
    INTO v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket, v_slot, v_cycles, v_cache_size, v_step,
    v_base, v_at, v_id, v_period
    FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  IF v_id IS NULL THEN
    IF p_name IS NULL THEN
      SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
      SET @seq_message = 'needs a name of 1 to 64 characters';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
    SET @seq_message = 'does not exist: check the name, or create it';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = @seq_message;
  END IF;
  IF v_slot IS NULL THEN
    IF v_period IS NULL THEN
      SET @seq_message = 'has a time_zone that this server does not know: load its time zone tables';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    END IF;
    SELECT counter_value, issued INTO p_value, p_issued FROM seq_counter
      WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST(p_key AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
    IF p_value IS NULL THEN
      SELECT TRUE INTO v_opened FROM seq_mark WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST(p_key AS BINARY) LIMIT 1;
      IF v_opened OR LENGTH(p_key) = 0 AND v_period = '' THEN
        SET @seq_message = 'has lost its counter: find its last value in your data, then seqdb alter --restart';
        SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
          IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
          CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
          CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
        SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
      END IF;
      SET p_value = v_base, p_issued = FALSE;
    END IF;
  ELSE
    -- The counter, unlike the rows, includes tickets that were rolled back. Reading the table
    -- makes InnoDB load it, and MySQL serves a stale copy unless the expiry is 0.
    SET @seq_statement = CONCAT('SELECT COUNT(*) INTO @seq_ticket FROM seq_ticket_', v_slot, ' WHERE FALSE LIMIT 1');
    PREPARE seq_statement FROM @seq_statement;
    EXECUTE seq_statement;
    DEALLOCATE PREPARE seq_statement;
    SET v_expiry = 0 /*!80000 + @@information_schema_stats_expiry, information_schema_stats_expiry = 0 */;
    SELECT AUTO_INCREMENT INTO v_ticket FROM information_schema.TABLES
      WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = CONCAT('seq_ticket_', v_slot) LIMIT 1;
    SET /*!80000 information_schema_stats_expiry = v_expiry, */ v_expiry = NULL;

    IF (v_ticket BETWEEN v_base_ticket AND v_base_ticket | 281474976710655) IS NOT TRUE THEN
      SET @seq_message = 'has lost its counter: find its last value in your data, then seqdb alter --restart';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    ELSEIF v_ticket = v_base_ticket THEN
      SELECT base_value - base_issued * step, base_issued INTO p_value, p_issued FROM seq_definition
        WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
    ELSE
      SET v_value = (v_base + (CAST(v_ticket - 1 AS DECIMAL(19)) - v_base_ticket) * v_step * v_cache_size);
      SET v_value = IFNULL(IF(v_value BETWEEN v_min_value AND v_max_value, v_value, IF(v_cycles,
        IF(v_step > 0, v_min_value, v_max_value) + SIGN(v_step)
        * (((ABS(v_value - IF(v_step > 0, v_max_value, v_min_value)) - 1) - (ABS(v_value - IF(v_step > 0, v_max_value, v_min_value)) - 1) MOD ABS(v_step * v_cache_size))
        MOD (((CAST(v_max_value AS DECIMAL(19)) - v_min_value) - (CAST(v_max_value AS DECIMAL(19)) - v_min_value) MOD ABS(v_step * v_cache_size)) + ABS(v_step * v_cache_size))),
        NULL)), v_value);
      SET p_value = IF((v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step) BETWEEN v_min_value AND v_max_value, (v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step),
        IF(v_step > 0, v_max_value, v_min_value) + (((v_value + CAST(v_cache_size - 1 AS DECIMAL(19)) * v_step) - IF(v_step > 0, v_max_value, v_min_value)) MOD v_step - v_step) MOD v_step), p_issued = TRUE;
    END IF;
  END IF;
END //

DROP PROCEDURE IF EXISTS seq_write_position //

CREATE PROCEDURE seq_write_position(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  p_value BIGINT, p_issued BOOLEAN)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum b1f05fe492b0'
BEGIN
  DECLARE v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket BIGINT;
  DECLARE v_slot, v_cycles, v_cache_size, v_at INT;
  DECLARE v_step, v_base, v_value DECIMAL(60);
  DECLARE v_id BIGINT;
  DECLARE v_period VARBINARY(10);
  DECLARE v_ticket, v_newest BIGINT;
  DECLARE v_callers_insert_id BIGINT UNSIGNED DEFAULT LAST_INSERT_ID();
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  SELECT epoch, floor_value, min_value, max_value, base_ticket, slot, cycles, cache_size, step,
    base_value, LOCATE(CAST(CONCAT('#', id ^ CRC32(DATABASE())) AS BINARY), @seq_memory),
    id, IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
    CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END))
    INTO v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket, v_slot, v_cycles, v_cache_size, v_step,
    v_base, v_at, v_id, v_period
    FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  IF v_id IS NULL THEN
    IF p_name IS NULL THEN
      SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
      SET @seq_message = 'needs a name of 1 to 64 characters';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
    SET @seq_message = 'does not exist: check the name, or create it';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = @seq_message;
  END IF;
  IF v_slot IS NULL AND p_key IS NULL THEN
    CALL seq_open_counters(p_name);
    INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
      SELECT v_id, v_period, counter_key, p_value, p_issued FROM seq_mark FORCE INDEX (PRIMARY)
      WHERE sequence_id = v_id AND period = v_period LOCK IN SHARE MODE
      ON DUPLICATE KEY UPDATE counter_value = p_value, issued = p_issued;
  ELSEIF v_slot IS NULL THEN
    IF v_period IS NULL THEN
      SET @seq_message = 'has a time_zone that this server does not know: load its time zone tables';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    END IF;
    IF LENGTH(p_key) > 0 OR v_period <> '' THEN
      BEGIN
        DECLARE v_opened BOOLEAN DEFAULT FALSE;
        DECLARE CONTINUE HANDLER FOR 1062 SET v_opened = TRUE;
        IF /*!80000 @@transaction_isolation */ /*M! @@tx_isolation */ <> 'SERIALIZABLE'
            AND (@@binlog_format = 'ROW' OR NOT @@global.log_bin) THEN
          SELECT TRUE INTO v_opened FROM seq_mark WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST(p_key AS BINARY) LIMIT 1;
        END IF;
        IF NOT v_opened THEN
          -- Changes nothing, but locks the gate.
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          UPDATE seq_mark SET leases = NULL WHERE sequence_id = 0 AND period = 'gate' AND counter_key = CAST((v_id + CRC32(p_key)) MOD 1024 AS BINARY);
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, p_key);
        END IF;
        IF NOT v_opened THEN
          INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
            VALUES (v_id, v_period, p_key, v_base, FALSE);
        END IF;
      END;
    END IF;
    INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
      VALUES (v_id, v_period, p_key, p_value, p_issued)
      ON DUPLICATE KEY UPDATE counter_value = p_value, issued = p_issued;
  ELSE
    -- Rebase on a ticket of our own. Its row stays, so that replicas and dumps carry the counter.
    SET @seq_statement = CONCAT('INSERT INTO seq_ticket_', v_slot, ' (lane) VALUES (-1)');
    PREPARE seq_statement FROM @seq_statement;
    EXECUTE seq_statement;
    DEALLOCATE PREPARE seq_statement;
    SET v_ticket = LAST_INSERT_ID();
    DO LAST_INSERT_ID(v_callers_insert_id);

    -- A new or emptied table gets an era that no sequence has used, so that the other sparse
    -- sequences on it stay refused until they are restarted too.
    IF (v_ticket >> 48) = 0 OR v_ticket < v_base_ticket THEN
      SELECT GREATEST(MAX(base_ticket), v_ticket) INTO v_newest FROM seq_definition WHERE slot = v_slot
        LIMIT 1 LOCK IN SHARE MODE;
      SET @seq_statement = CONCAT('DELETE FROM seq_ticket_', v_slot, ' WHERE lane = -1 AND ticket = ', v_ticket);
      PREPARE seq_statement FROM @seq_statement;
      EXECUTE seq_statement;
      DEALLOCATE PREPARE seq_statement;
      SET v_ticket = (((v_newest >> 48) + 1) << 48);
      SET @seq_statement = CONCAT('INSERT INTO seq_ticket_', v_slot, ' (lane, ticket) VALUES (-1, ', v_ticket, ')');
      PREPARE seq_statement FROM @seq_statement;
      EXECUTE seq_statement;
      DEALLOCATE PREPARE seq_statement;
    ELSEIF v_base_ticket > 0 THEN
      SET @seq_statement = CONCAT('DELETE FROM seq_ticket_', v_slot, ' WHERE lane = -1 AND ticket = ', v_base_ticket - 1);
      PREPARE seq_statement FROM @seq_statement;
      EXECUTE seq_statement;
      DEALLOCATE PREPARE seq_statement;
    END IF;

    UPDATE seq_definition
      SET base_ticket = v_ticket + 1, base_value = p_value + p_issued * v_step, base_issued = p_issued,
      epoch = (CAST(CONV(LEFT(SHA2(UUID(), 256), 15), 16, 10) AS SIGNED) | 1 << 61), floor_value = NULL
      WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY);
  END IF;
END //

DROP PROCEDURE IF EXISTS seq_erase_position //

CREATE PROCEDURE seq_erase_position(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum 024c04bc66be'
BEGIN
  DECLARE v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket BIGINT;
  DECLARE v_slot, v_cycles, v_cache_size, v_at INT;
  DECLARE v_step, v_base, v_value DECIMAL(60);
  DECLARE v_id BIGINT;
  DECLARE v_period VARBINARY(10);
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  SELECT epoch, floor_value, min_value, max_value, base_ticket, slot, cycles, cache_size, step,
    base_value, LOCATE(CAST(CONCAT('#', id ^ CRC32(DATABASE())) AS BINARY), @seq_memory),
    id, IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
    CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END))
    INTO v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket, v_slot, v_cycles, v_cache_size, v_step,
    v_base, v_at, v_id, v_period
    FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  IF v_id IS NULL THEN
    IF p_name IS NULL THEN
      SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
      SET @seq_message = 'needs a name of 1 to 64 characters';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
    SET @seq_message = 'does not exist: check the name, or create it';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = @seq_message;
  END IF;
  IF v_slot IS NULL THEN
    DELETE seq_counter FROM seq_counter FORCE INDEX (PRIMARY) WHERE sequence_id = v_id;
    DELETE seq_mark FROM seq_mark FORCE INDEX (PRIMARY) WHERE sequence_id = v_id;
  ELSE
    SET @seq_statement = CONCAT('DELETE FROM seq_ticket_', v_slot, ' WHERE lane = -1 AND ticket = ', v_base_ticket - 1);
    PREPARE seq_statement FROM @seq_statement;
    EXECUTE seq_statement;
    DEALLOCATE PREPARE seq_statement;
    UPDATE seq_definition SET base_ticket = 0 WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY);
  END IF;
END //

DROP PROCEDURE IF EXISTS seq_redefine //

CREATE PROCEDURE seq_redefine(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  p_options LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_replace_all BOOLEAN, p_dry_run BOOLEAN, OUT p_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum a07b17f1b9a6'
BEGIN redefine: BEGIN
  DECLARE v_name_key VARBINARY(1024) DEFAULT LEFT(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY), 1024);
  DECLARE v_given LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT JSON_MERGE_PATCH('{}', p_options);
  DECLARE v_restart BIGINT DEFAULT JSON_UNQUOTE(JSON_EXTRACT(v_given, '$.restart'));
  DECLARE v_id, v_start, v_value BIGINT;
  DECLARE v_slot, v_old_slot, v_issued, v_unchanged, v_has_keys INT;
  DECLARE v_options, v_rewinding, v_past LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE v_period VARBINARY(10);
  DECLARE v_step, v_min_value, v_max_value, v_cache_size DECIMAL(19);
  DECLARE v_cycles, v_number_width INT;
  DECLARE v_kind, v_format, v_pattern, v_reset, v_zone LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  -- Default bounds depend on the direction. A change of direction keeps the old ones.
  SELECT id, start_value, slot, IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
    CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END)),
    IF(SIGN(step) <> SIGN(IFNULL(JSON_UNQUOTE(JSON_EXTRACT(JSON_MERGE_PATCH(options, p_options), '$.increment')), 1))
    AND kind <> 'sparse',
    JSON_SET(options, '$.min', min_value, '$.max', max_value), options)
    INTO v_id, v_start, v_old_slot, v_period, v_options
    FROM seq_definition WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;
  IF v_id IS NULL THEN
    IF p_name IS NULL THEN
      SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
      SET @seq_message = 'needs a name of 1 to 64 characters';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
    SET @seq_message = 'does not exist: check the name, or create it';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = @seq_message;
  END IF;

  SET v_options = JSON_REMOVE(JSON_MERGE_PATCH(IF(p_replace_all, '{}', v_options), p_options), '$.start', '$.restart');
  CALL seq_resolve(p_name, v_options, v_kind, v_step, v_min_value, v_max_value, v_cycles, v_cache_size,
    v_format, v_pattern, v_number_width, v_reset, v_zone);
  IF NOT p_replace_all AND JSON_CONTAINS_PATH(p_options, 'one', '$.start') THEN
    SET v_start = IFNULL(JSON_UNQUOTE(JSON_EXTRACT(v_given, '$.start')), IF(v_step > 0, v_min_value, v_max_value));
  ELSEIF NOT v_start BETWEEN v_min_value AND v_max_value THEN
    SET v_start = IF(v_step > 0, v_min_value, v_max_value);
  END IF;
  IF NOT v_start BETWEEN v_min_value AND v_max_value THEN
    CALL seq_fail('bad argument', p_name, CONCAT('needs start (', v_start,
      IF(v_start < v_min_value, CONCAT(') at or above min (', v_min_value), CONCAT(') at or below max (', v_max_value)), ')'));
  END IF;
  IF NOT v_restart BETWEEN v_min_value AND v_max_value THEN
    CALL seq_fail('bad argument', p_name, CONCAT('needs restart (', v_restart,
      IF(v_restart < v_min_value, CONCAT(') at or above min (', v_min_value), CONCAT(') at or below max (', v_max_value)), ')'));
  END IF;

  SELECT (kind, start_value, min_value, max_value, step, cycles, cache_size, HEX(format), reset_period, time_zone)
    <=> (v_kind, v_start, v_min_value, v_max_value, v_step, v_cycles, v_cache_size, HEX(v_format), v_reset, v_zone),
    CASE WHEN SIGN(step) <> SIGN(v_step) THEN 'increment direction'
    WHEN NOT reset_period <=> v_reset THEN 'reset'
    WHEN time_zone <> v_zone THEN 'time_zone' END
    INTO v_unchanged, v_rewinding FROM seq_definition WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;

  IF p_key IS NOT NULL AND (v_restart IS NULL OR NOT v_unchanged OR v_old_slot IS NOT NULL OR CHAR_LENGTH(p_key) > 128) THEN
    CALL seq_fail('bad argument', p_name, 'takes a key (128 characters at most) only if gapless, and with restart alone');
  ELSEIF v_unchanged AND v_restart IS NULL THEN
    SET p_outcome = JSON_OBJECT('change', 'unchanged');
    LEAVE redefine;
  ELSEIF v_rewinding IS NOT NULL AND v_restart IS NULL THEN
    CALL seq_fail('bad argument', p_name, CONCAT('could repeat values with another ', v_rewinding, ': use seqdb alter --restart'));
  END IF;
  -- A restart of the whole sequence accepts repeats, and so forgets its earlier formats.
  IF v_restart IS NULL OR p_key IS NOT NULL THEN
    CALL seq_check_codes(p_name, v_pattern, v_number_width, v_min_value, v_step, v_past);
  END IF;
  IF @seq_sole_writer IS NOT TRUE AND (@@global.auto_increment_increment > 1
      /*M! OR (SELECT VARIABLE_VALUE FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'WSREP_CLUSTER_SIZE') > 1 */) THEN
    CALL seq_fail('unsafe', p_name, 'may be in use on other primaries: stop them, then --sole-writer or SET @seq_sole_writer=1');
  ELSEIF FALSE /*M! OR (SELECT VARIABLE_VALUE FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'WSREP_CLUSTER_SIZE') > 1
      AND (SELECT VARIABLE_VALUE FROM information_schema.SESSION_VARIABLES WHERE VARIABLE_NAME = 'WSREP_SYNC_WAIT') MOD 2 = 0 */ THEN
    -- A node that has yet to apply the others' last draws would go on from an old position.
    CALL seq_fail('unsafe', p_name, 'may lag behind other nodes: SET wsrep_sync_wait = 1 first');
  END IF;

  -- Where it goes on from. Gapless counters stay as they are, so only one out of bounds is read.
  IF v_restart IS NOT NULL THEN
    SET v_value = v_restart, v_issued = FALSE;
  ELSEIF v_old_slot IS NULL AND v_kind = 'gapless' THEN
    SELECT counter_value INTO v_value FROM seq_counter FORCE INDEX (PRIMARY)
      WHERE sequence_id = v_id AND period = v_period AND NOT counter_value BETWEEN v_min_value AND v_max_value
      LIMIT 1 LOCK IN SHARE MODE;
  ELSE
    CALL seq_read_position(p_name, '', v_value, v_issued);
  END IF;
  IF NOT v_value BETWEEN v_min_value AND v_max_value THEN
    CALL seq_fail('bad argument', p_name, CONCAT('stands at ', v_value, ', outside the new ',
      IF(v_value < v_min_value, 'min', 'max'), ': widen it, or use seqdb alter --restart'));
  END IF;

  IF v_old_slot IS NULL AND v_kind <> 'gapless' THEN
    SELECT TRUE INTO v_has_keys FROM seq_mark FORCE INDEX (PRIMARY)
      WHERE sequence_id = v_id AND counter_key <> '' LIMIT 1 LOCK IN SHARE MODE;
    IF v_has_keys THEN
      CALL seq_fail('bad argument', p_name, 'has keys, so it must stay gapless: create another sequence');
    END IF;
  END IF;

  SET v_slot = IF(v_kind IN ('standard', 'cached'), NULLIF(v_old_slot, 0), NULL);
  SET p_outcome = JSON_OBJECT('change', 'altered', 'needs_table', v_kind IN ('standard', 'cached') AND v_slot IS NULL);
  IF p_dry_run THEN
    LEAVE redefine;
  END IF;

  IF v_slot IS NULL THEN
    CALL seq_find_slot(p_name, v_kind, v_slot);
  END IF;
  IF NOT v_slot <=> v_old_slot THEN
    CALL seq_erase_position(p_name);
  END IF;
  UPDATE seq_definition
    SET base_value = v_start, base_issued = FALSE, past_patterns = v_past,
    options = v_options, kind = v_kind, slot = v_slot, start_value = v_start,
    min_value = v_min_value, max_value = v_max_value, step = v_step, cycles = v_cycles,
    cache_size = v_cache_size, format = v_format, code_pattern = v_pattern,
    number_width = v_number_width, reset_period = v_reset, time_zone = v_zone
    WHERE name_key = v_name_key;
  IF v_value IS NOT NULL THEN
    CALL seq_write_position(p_name, p_key, v_value, v_issued);
  END IF;
END; END //

DROP PROCEDURE IF EXISTS seq_define //

CREATE PROCEDURE seq_define(p_action LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_options LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_dry_run BOOLEAN, OUT p_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum 00a54e567bb0'
BEGIN
  DECLARE v_name_key VARBINARY(1024) DEFAULT LEFT(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY), 1024);
  DECLARE v_id, v_start BIGINT;
  DECLARE v_slot INT;
  DECLARE v_dropped BOOLEAN DEFAULT FALSE;
  DECLARE v_step, v_min_value, v_max_value, v_cache_size DECIMAL(19);
  DECLARE v_cycles, v_number_width INT;
  DECLARE v_kind, v_format, v_pattern, v_reset, v_zone LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  CALL seq_check_options(p_name, p_options);
  SELECT id INTO v_id FROM seq_definition WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;
  SELECT TRUE INTO v_dropped FROM seq_dropped WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;

  IF p_action <> 'alter' AND JSON_CONTAINS_PATH(p_options, 'one', '$.restart') THEN
    CALL seq_fail('bad argument', p_name, 'can restart only through alter: use start');
  ELSEIF p_action = 'create' AND v_id IS NOT NULL THEN
    CALL seq_fail('bad argument', p_name, 'already exists: alter it, or choose another name');
  ELSEIF p_action = 'alter' OR v_id IS NOT NULL THEN
    IF NOT p_dry_run THEN
      CALL seq_lock(p_name);
    END IF;
    CALL seq_redefine(p_name, p_key, p_options, p_action = 'declare', p_dry_run, p_outcome);
  ELSEIF p_action = 'declare' AND v_dropped THEN
    CALL seq_fail('bad argument', p_name, 'was dropped and could repeat values: leave it out, or seqdb create it with a safe --start');
  ELSEIF (CHAR_LENGTH(p_name) BETWEEN 1 AND 64) IS NOT TRUE OR p_name REGEXP '^ | $|[[:cntrl:]]' THEN
    CALL seq_fail('bad argument', p_name, 'needs a name without control characters or outer spaces');
  ELSE
    SET p_options = JSON_MERGE_PATCH('{}', p_options);
    CALL seq_resolve(p_name, p_options, v_kind, v_step, v_min_value, v_max_value, v_cycles, v_cache_size,
      v_format, v_pattern, v_number_width, v_reset, v_zone);
    SET v_start = IFNULL(JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.start')), IF(v_step > 0, v_min_value, v_max_value));
    IF NOT v_start BETWEEN v_min_value AND v_max_value THEN
      CALL seq_fail('bad argument', p_name, CONCAT('needs start (', v_start,
        IF(v_start < v_min_value, CONCAT(') at or above min (', v_min_value), CONCAT(') at or below max (', v_max_value)), ')'));
    END IF;
    SET p_outcome = JSON_OBJECT('change', 'created', 'needs_table', v_kind IN ('standard', 'cached'), 'next', CONCAT(v_start));

    IF NOT p_dry_run THEN
      CALL seq_find_slot(p_name, v_kind, v_slot);
      SET v_id = (CAST(CONV(LEFT(SHA2(UUID(), 256), 15), 16, 10) AS SIGNED) | 1 << 61);
      INSERT INTO seq_definition
        SET name_key = v_name_key, name = p_name, id = v_id - IF(v_slot > 0, v_id MOD 64, 0), base_value = v_start,
        options = JSON_REMOVE(p_options, '$.start'), kind = v_kind, slot = v_slot, start_value = v_start,
        min_value = v_min_value, max_value = v_max_value, step = v_step, cycles = v_cycles,
        cache_size = v_cache_size, format = v_format, code_pattern = v_pattern,
        number_width = v_number_width, reset_period = v_reset, time_zone = v_zone;
      DELETE FROM seq_dropped WHERE name_key = v_name_key;
      CALL seq_write_position(p_name, NULL, v_start, FALSE);
    END IF;
  END IF;
END //

DROP PROCEDURE IF EXISTS seq_remove //

CREATE PROCEDURE seq_remove(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_dry_run BOOLEAN, OUT p_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum 06abb9569345'
BEGIN
  DECLARE v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket BIGINT;
  DECLARE v_slot, v_cycles, v_cache_size, v_at INT;
  DECLARE v_step, v_base, v_value DECIMAL(60);
  DECLARE v_id BIGINT;
  DECLARE v_period VARBINARY(10);
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  SELECT epoch, floor_value, min_value, max_value, base_ticket, slot, cycles, cache_size, step,
    base_value, LOCATE(CAST(CONCAT('#', id ^ CRC32(DATABASE())) AS BINARY), @seq_memory),
    id, IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
    CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END))
    INTO v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket, v_slot, v_cycles, v_cache_size, v_step,
    v_base, v_at, v_id, v_period
    FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  IF v_id IS NULL THEN
    IF p_name IS NULL THEN
      SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
      SET @seq_message = 'needs a name of 1 to 64 characters';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
    SET @seq_message = 'does not exist: check the name, or create it';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = @seq_message;
  END IF;
  SET p_outcome = JSON_OBJECT('change', 'dropped');
  IF NOT p_dry_run THEN
    CALL seq_erase_position(p_name);
    DELETE FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY);
    DELETE FROM seq_imported WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY);
    INSERT INTO seq_dropped (name_key) VALUES (CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY)) ON DUPLICATE KEY UPDATE name_key = name_key;
  END IF;
END //

DROP PROCEDURE IF EXISTS seq_pass_value //

CREATE PROCEDURE seq_pass_value(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_keyed BOOLEAN, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  p_value BIGINT, p_dry_run BOOLEAN, OUT p_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum 98da78035490'
BEGIN
  DECLARE v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket BIGINT;
  DECLARE v_slot, v_cycles, v_cache_size, v_at INT;
  DECLARE v_step, v_base, v_value DECIMAL(60);
  DECLARE v_id BIGINT;
  DECLARE v_period VARBINARY(10);
  DECLARE v_issued, v_moves BOOLEAN;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  SELECT epoch, floor_value, min_value, max_value, base_ticket, slot, cycles, cache_size, step,
    base_value, LOCATE(CAST(CONCAT('#', id ^ CRC32(DATABASE())) AS BINARY), @seq_memory),
    id, IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
    CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END))
    INTO v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket, v_slot, v_cycles, v_cache_size, v_step,
    v_base, v_at, v_id, v_period
    FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  IF v_id IS NULL THEN
    IF p_name IS NULL THEN
      SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
      SET @seq_message = 'needs a name of 1 to 64 characters';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
    SET @seq_message = 'does not exist: check the name, or create it';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = @seq_message;
  END IF;
  IF p_keyed THEN
    IF CHAR_LENGTH(p_key) <= 128 IS NOT TRUE THEN
      SET @seq_message = 'needs a key that is not NULL and has at most 128 characters';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    ELSEIF v_slot IS NOT NULL THEN
      SET @seq_message = 'is not gapless, so it has no keys: leave out the key, or alter it';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
  ELSE
    SET p_key = '';
  END IF;
  IF p_value IS NULL THEN
    CALL seq_fail('bad argument', p_name, 'needs a value that is not NULL');
  END IF;
  -- A value before the first bound has been passed, unless the sequence cycles.
  IF v_cycles OR ((p_value - CAST(v_base AS DECIMAL(20))) * v_step > 0) THEN
    IF NOT p_value BETWEEN v_min_value AND v_max_value THEN
      CALL seq_fail('bad argument', p_name, CONCAT('needs the value (', p_value,
        IF(p_value < v_min_value, CONCAT(') at or above min (', v_min_value), CONCAT(') at or below max (', v_max_value)), ')'));
    END IF;
  END IF;

  IF v_slot IS NOT NULL THEN
    IF @seq_sole_writer IS NOT TRUE AND (@@global.auto_increment_increment > 1
        /*M! OR (SELECT VARIABLE_VALUE FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'WSREP_CLUSTER_SIZE') > 1 */) THEN
      CALL seq_fail('unsafe', p_name, 'may be in use on other primaries: stop them, then --sole-writer or SET @seq_sole_writer=1');
    ELSEIF FALSE /*M! OR (SELECT VARIABLE_VALUE FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'WSREP_CLUSTER_SIZE') > 1
        AND (SELECT VARIABLE_VALUE FROM information_schema.SESSION_VARIABLES WHERE VARIABLE_NAME = 'WSREP_SYNC_WAIT') MOD 2 = 0 */ THEN
      -- A node that has yet to apply the others' last draws would go on from an old position.
      CALL seq_fail('unsafe', p_name, 'may lag behind other nodes: SET wsrep_sync_wait = 1 first');
    END IF;
  ELSEIF NOT p_dry_run THEN
    IF v_period IS NULL THEN
      SET @seq_message = 'has a time_zone that this server does not know: load its time zone tables';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    END IF;
    IF LENGTH(p_key) > 0 OR v_period <> '' THEN
      BEGIN
        DECLARE v_opened BOOLEAN DEFAULT FALSE;
        DECLARE CONTINUE HANDLER FOR 1062 SET v_opened = TRUE;
        IF /*!80000 @@transaction_isolation */ /*M! @@tx_isolation */ <> 'SERIALIZABLE'
            AND (@@binlog_format = 'ROW' OR NOT @@global.log_bin) THEN
          SELECT TRUE INTO v_opened FROM seq_mark WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST(p_key AS BINARY) LIMIT 1;
        END IF;
        IF NOT v_opened THEN
          -- Changes nothing, but locks the gate.
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          UPDATE seq_mark SET leases = NULL WHERE sequence_id = 0 AND period = 'gate' AND counter_key = CAST((v_id + CRC32(p_key)) MOD 1024 AS BINARY);
          /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
          INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, p_key);
        END IF;
        IF NOT v_opened THEN
          INSERT INTO seq_counter (sequence_id, period, counter_key, counter_value, issued)
            VALUES (v_id, v_period, p_key, v_base, FALSE);
        END IF;
      END;
    END IF;
    UPDATE seq_counter SET issued = issued WHERE sequence_id = v_id AND period = v_period AND counter_key = CAST(p_key AS BINARY);
  END IF;
  CALL seq_read_position(p_name, p_key, v_value, v_issued);
  SET v_moves = IF(v_issued, ((p_value - CAST(v_value AS DECIMAL(20))) * v_step > 0), NOT ((v_value - CAST(p_value AS DECIMAL(20))) * v_step > 0));
  SET p_outcome = JSON_OBJECT('change', IF(v_moves, 'moved', 'unchanged'));

  IF p_dry_run THEN
    BEGIN END;
  ELSEIF v_moves THEN
    CALL seq_write_position(p_name, p_key, p_value, TRUE);
  ELSEIF v_slot IS NOT NULL THEN
    -- The value may have been passed only by tickets that were rolled back, which no replica has seen.
    CALL seq_write_position(p_name, p_key, v_value, v_issued);
    -- Cached blocks stay good past the value, unless they can be of different laps.
    IF v_cache_size = 1 OR NOT v_cycles THEN
      UPDATE seq_definition
        SET epoch = v_epoch, floor_value = IF(((v_floor_value - CAST(p_value AS DECIMAL(20))) * v_step > 0), v_floor_value, p_value)
        WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY);
    END IF;
  END IF;
END //

DROP PROCEDURE IF EXISTS seq_pass_count //

CREATE PROCEDURE seq_pass_count(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_count BIGINT, p_dry_run BOOLEAN,
  OUT p_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum 1076f8f63d21'
BEGIN
  DECLARE v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket BIGINT;
  DECLARE v_slot, v_cycles, v_cache_size, v_at INT;
  DECLARE v_step, v_base, v_value DECIMAL(60);
  DECLARE v_id BIGINT;
  DECLARE v_period VARBINARY(10);
  DECLARE v_issued BOOLEAN;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  -- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
  /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
  SELECT epoch, floor_value, min_value, max_value, base_ticket, slot, cycles, cache_size, step,
    base_value, LOCATE(CAST(CONCAT('#', id ^ CRC32(DATABASE())) AS BINARY), @seq_memory),
    id, IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
    CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END))
    INTO v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket, v_slot, v_cycles, v_cache_size, v_step,
    v_base, v_at, v_id, v_period
    FROM seq_definition WHERE name_key = CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY) LIMIT 1 LOCK IN SHARE MODE;
  IF v_id IS NULL THEN
    IF p_name IS NULL THEN
      SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
      SET @seq_message = 'needs a name of 1 to 64 characters';
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003, MESSAGE_TEXT = @seq_message;
    END IF;
    SET @seq_message = 'does not exist: check the name, or create it';
    SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
      IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
      CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
      CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
    SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001, MESSAGE_TEXT = @seq_message;
  END IF;
  IF p_count >= 1 IS NOT TRUE THEN
    CALL seq_fail('bad argument', p_name, 'can advance only by 1 or more');
  END IF;
  IF @seq_sole_writer IS NOT TRUE AND (@@global.auto_increment_increment > 1
      /*M! OR (SELECT VARIABLE_VALUE FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'WSREP_CLUSTER_SIZE') > 1 */) THEN
    CALL seq_fail('unsafe', p_name, 'may be in use on other primaries: stop them, then --sole-writer or SET @seq_sole_writer=1');
  ELSEIF FALSE /*M! OR (SELECT VARIABLE_VALUE FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'WSREP_CLUSTER_SIZE') > 1
      AND (SELECT VARIABLE_VALUE FROM information_schema.SESSION_VARIABLES WHERE VARIABLE_NAME = 'WSREP_SYNC_WAIT') MOD 2 = 0 */ THEN
    -- A node that has yet to apply the others' last draws would go on from an old position.
    CALL seq_fail('unsafe', p_name, 'may lag behind other nodes: SET wsrep_sync_wait = 1 first');
  END IF;

  -- Of the counters that have a value left, the one nearest the end decides whether all fit.
  CALL seq_read_position(p_name, '', v_value, v_issued);
  IF v_slot IS NULL THEN
    SELECT counter_value, issued INTO v_value, v_issued FROM seq_counter FORCE INDEX (PRIMARY)
      WHERE sequence_id = v_id AND period = v_period AND counter_value + issued * v_step BETWEEN v_min_value AND v_max_value
      ORDER BY (counter_value + issued * v_step) * v_step DESC LIMIT 1 LOCK IN SHARE MODE;
  END IF;
  IF NOT v_cycles AND v_value + v_issued * v_step BETWEEN v_min_value AND v_max_value
      AND NOT (v_value + (v_issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step) BETWEEN v_min_value AND v_max_value THEN
    CALL seq_fail('exhausted', p_name, CONCAT('would pass its end at ', IF(v_step > 0, v_max_value, v_min_value), ': widen its bounds, or advance by less'));
  END IF;
  SET p_outcome = JSON_OBJECT('change', 'moved');

  IF p_dry_run THEN
    BEGIN END;
  ELSEIF v_slot IS NULL THEN
    CALL seq_open_counters(p_name);
    UPDATE seq_counter FORCE INDEX (PRIMARY)
      SET counter_value = IFNULL(IF((counter_value + (issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step) BETWEEN v_min_value AND v_max_value, (counter_value + (issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step), IF(v_cycles,
      IF(v_step > 0, v_min_value, v_max_value) + SIGN(v_step)
      * (((ABS((counter_value + (issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step) - IF(v_step > 0, v_max_value, v_min_value)) - 1) - (ABS((counter_value + (issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step) - IF(v_step > 0, v_max_value, v_min_value)) - 1) MOD ABS(v_step))
      MOD (((CAST(v_max_value AS DECIMAL(19)) - v_min_value) - (CAST(v_max_value AS DECIMAL(19)) - v_min_value) MOD ABS(v_step)) + ABS(v_step))),
      NULL)), counter_value), issued = TRUE
      WHERE sequence_id = v_id AND period = v_period;
  ELSE
    CALL seq_write_position(p_name, '', IFNULL(IF((v_value + (v_issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step) BETWEEN v_min_value AND v_max_value, (v_value + (v_issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step), IF(v_cycles,
      IF(v_step > 0, v_min_value, v_max_value) + SIGN(v_step)
      * (((ABS((v_value + (v_issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step) - IF(v_step > 0, v_max_value, v_min_value)) - 1) - (ABS((v_value + (v_issued + CAST(p_count AS DECIMAL(19)) - 1) * v_step) - IF(v_step > 0, v_max_value, v_min_value)) - 1) MOD ABS(v_step))
      MOD (((CAST(v_max_value AS DECIMAL(19)) - v_min_value) - (CAST(v_max_value AS DECIMAL(19)) - v_min_value) MOD ABS(v_step)) + ABS(v_step))),
      NULL)), v_value), TRUE);
  END IF;
END //

DROP PROCEDURE IF EXISTS seq_import //

CREATE PROCEDURE seq_import(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_options LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  p_margin BIGINT, p_dry_run BOOLEAN, OUT p_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum 8f49822ed47e'
BEGIN
  DECLARE v_name_key VARBINARY(1024) DEFAULT LEFT(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY), 1024);
  DECLARE v_read, v_read_before, v_margin_before, v_first, v_value, v_next DECIMAL(60);
  DECLARE v_known, v_issued, v_changed, v_moves, v_wraps BOOLEAN;
  DECLARE v_stored LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE v_step, v_min_value, v_max_value, v_cache_size DECIMAL(19);
  DECLARE v_cycles, v_number_width INT;
  DECLARE v_kind, v_format, v_pattern, v_reset, v_zone LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;

  CALL seq_check_options(p_name, p_options);
  SET p_options = JSON_MERGE_PATCH(IF(p_key IS NULL, '{}', '{"gapless": true}'), JSON_MERGE_PATCH('{}', p_options)),
    v_read = JSON_UNQUOTE(JSON_EXTRACT(p_options, '$.start')), p_options = JSON_REMOVE(p_options, '$.start');
  IF v_read IS NULL THEN
    CALL seq_fail('bad argument', p_name, 'has a NULL start: mend the row, or leave it out');
  ELSEIF CHAR_LENGTH(p_key) > 128 THEN
    CALL seq_fail('bad argument', p_name, 'has a key of more than 128 characters: shorten it');
  END IF;

  SELECT options INTO v_stored FROM seq_definition WHERE name_key = v_name_key LIMIT 1 LOCK IN SHARE MODE;
  SELECT TRUE INTO v_known FROM seq_imported WHERE name_key = v_name_key LIMIT 1;
  SELECT first_value_read, margin INTO v_read_before, v_margin_before FROM seq_imported
    WHERE name_key = v_name_key AND counter_key = CAST(IFNULL(p_key, '') AS BINARY) LIMIT 1;

  CALL seq_resolve(p_name, IFNULL(v_stored, p_options), v_kind, v_step, v_min_value, v_max_value, v_cycles, v_cache_size,
    v_format, v_pattern, v_number_width, v_reset, v_zone);
  IF v_stored IS NOT NULL AND v_known IS NULL AND NOT JSON_CONTAINS(JSON_MERGE_PATCH(JSON_OBJECT(
      'increment', v_step, 'min', v_min_value, 'max', v_max_value, 'cache', v_cache_size), v_stored), p_options) THEN
    CALL seq_fail('bad argument', p_name, 'already exists with other options: alter it to match, or import under another name');
  ELSEIF p_key IS NOT NULL AND v_kind <> 'gapless' THEN
    CALL seq_fail('bad argument', p_name, 'has keys, so it must be gapless');
  END IF;
  IF NOT v_read BETWEEN v_min_value AND v_max_value THEN
    CALL seq_fail('bad argument', p_name, CONCAT('needs start (', v_read,
      IF(v_read < v_min_value, CONCAT(') at or above min (', v_min_value), CONCAT(') at or below max (', v_max_value)), ')'));
  END IF;
  SET v_first = v_read + p_margin * v_step;
  -- A counter that is back by more than half a lap has wrapped. By less, it has lost a race.
  SET v_wraps = v_cycles AND (NOT v_first BETWEEN v_min_value AND v_max_value
    OR (v_read_before - v_read) * SIGN(v_step) * 2 > (CAST(v_max_value AS DECIMAL(19)) - v_min_value));
  SET v_first = IFNULL(IF(v_first BETWEEN v_min_value AND v_max_value, v_first, IF(v_cycles,
    IF(v_step > 0, v_min_value, v_max_value) + SIGN(v_step)
    * (((ABS(v_first - IF(v_step > 0, v_max_value, v_min_value)) - 1) - (ABS(v_first - IF(v_step > 0, v_max_value, v_min_value)) - 1) MOD ABS(v_step))
    MOD (((CAST(v_max_value AS DECIMAL(19)) - v_min_value) - (CAST(v_max_value AS DECIMAL(19)) - v_min_value) MOD ABS(v_step)) + ABS(v_step))),
    NULL)), v_first);
  IF NOT v_first BETWEEN v_min_value AND v_max_value THEN
    CALL seq_fail('bad argument', p_name, CONCAT('needs start plus the skip (', v_first,
      IF(v_first < v_min_value, CONCAT(') at or above min (', v_min_value), CONCAT(') at or below max (', v_max_value)), ')'));
  END IF;

  IF v_stored IS NULL THEN
    -- A gapless sequence's start is also that of every later key and period, so its counter moves instead.
    SET v_moves = v_kind = 'gapless';
    CALL seq_define('declare', p_name, NULL,
      IF(v_moves, p_options, JSON_SET(p_options, '$.start', v_first)), p_dry_run, p_outcome);
  ELSE
    IF NOT p_dry_run THEN
      CALL seq_lock(p_name);
    END IF;
    CALL seq_read_position(p_name, IFNULL(p_key, ''), v_value, v_issued);
    SET v_next = v_value + v_issued * v_step, v_changed = (v_read = v_read_before AND p_margin <= v_margin_before) IS NOT TRUE;
    -- If the old counter has wrapped and ours has not, forward means into the next lap.
    SET v_moves = v_changed AND (((v_first - CAST(v_next AS DECIMAL(20))) * v_step > 0)
      OR v_wraps AND NOT ((IFNULL(v_read_before, v_read) - CAST(v_next AS DECIMAL(20))) * v_step > 0)) IS TRUE;
    SET p_outcome = JSON_OBJECT('change', IF(v_moves, 'moved', 'unchanged'));
    IF v_changed AND v_kind <> 'gapless' THEN
      IF @seq_sole_writer IS NOT TRUE AND (@@global.auto_increment_increment > 1
          /*M! OR (SELECT VARIABLE_VALUE FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'WSREP_CLUSTER_SIZE') > 1 */) THEN
        CALL seq_fail('unsafe', p_name, 'may be in use on other primaries: stop them, then --sole-writer or SET @seq_sole_writer=1');
      ELSEIF FALSE /*M! OR (SELECT VARIABLE_VALUE FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'WSREP_CLUSTER_SIZE') > 1
          AND (SELECT VARIABLE_VALUE FROM information_schema.SESSION_VARIABLES WHERE VARIABLE_NAME = 'WSREP_SYNC_WAIT') MOD 2 = 0 */ THEN
        -- A node that has yet to apply the others' last draws would go on from an old position.
        CALL seq_fail('unsafe', p_name, 'may lag behind other nodes: SET wsrep_sync_wait = 1 first');
      END IF;
    END IF;
    IF NOT v_moves THEN
      SET v_first = IF(v_next BETWEEN v_min_value AND v_max_value, v_next, IF(v_cycles,
        IF(v_step > 0, v_min_value, v_max_value) + SIGN(v_step)
        * (((ABS(v_next - IF(v_step > 0, v_max_value, v_min_value)) - 1) - (ABS(v_next - IF(v_step > 0, v_max_value, v_min_value)) - 1) MOD ABS(v_step))
        MOD (((CAST(v_max_value AS DECIMAL(19)) - v_min_value) - (CAST(v_max_value AS DECIMAL(19)) - v_min_value) MOD ABS(v_step)) + ABS(v_step))),
        NULL));
    END IF;
  END IF;
  SET p_outcome = JSON_SET(p_outcome, '$.next', CONCAT(v_first), '$.read_before', CONCAT(v_read_before));

  IF NOT p_dry_run THEN
    IF v_moves THEN
      CALL seq_write_position(p_name, IFNULL(p_key, ''), v_first, FALSE);
    ELSEIF v_changed AND v_kind <> 'gapless' THEN
      -- Revokes cached blocks, which may hold values that the old generator has since issued, and
      -- commits a position that may rest on tickets that were rolled back.
      CALL seq_write_position(p_name, '', v_value, v_issued);
    END IF;
    INSERT INTO seq_imported (name_key, counter_key, first_value_read, margin)
      VALUES (v_name_key, IFNULL(p_key, ''), v_read, p_margin)
      ON DUPLICATE KEY UPDATE margin = IF(first_value_read = v_read, GREATEST(margin, p_margin), p_margin), first_value_read = v_read;
  END IF;
END //

DROP PROCEDURE IF EXISTS seq_administer //

CREATE PROCEDURE seq_administer(p_action LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_options LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_number BIGINT, p_dry_run BOOLEAN,
  OUT p_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum 4f3e90918518'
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
    IF @@insert_id <> 0 OR @@global.read_only
        OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin THEN
      SET @seq_message = CASE
        WHEN @@global.read_only THEN 'is on a read-only server: connect to the primary'
        WHEN @@insert_id <> 0 THEN 'is unsafe while insert_id is set: SET insert_id = 0'
        WHEN NOT @@sql_log_bin THEN 'is unsafe while sql_log_bin is off: SET sql_log_bin = 1'
        ELSE 'is unsafe under statement logging: SET binlog_format = ROW' END;
      SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
        IF(CHAR_LENGTH(p_name) > GREATEST(16, 116 - CHAR_LENGTH(@seq_message)),
        CONCAT(LEFT(p_name, GREATEST(16, 116 - CHAR_LENGTH(@seq_message)) - 3), '...'), p_name), ''' ', @seq_message), 128),
        CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
      SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = @seq_message;
    END IF;
    IF p_action IN ('alter', 'drop', 'setval', 'advance') THEN
      /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
      CALL seq_lock(p_name);
    END IF;
    IF p_action IN ('create', 'alter', 'declare', 'import', 'drop') THEN
      /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
      UPDATE seq_install SET changes = changes + 1 WHERE id = 1;
    END IF;
  END IF;

  IF p_action IN ('create', 'alter', 'declare') THEN
    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    CALL seq_define(p_action, p_name, p_key, p_options, p_dry_run, p_outcome);
  ELSEIF p_action IN ('setval', 'setval_for') THEN
    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    CALL seq_pass_value(p_name, p_action = 'setval_for', p_key, p_number, p_dry_run, p_outcome);
  ELSEIF p_action = 'advance' THEN
    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    CALL seq_pass_count(p_name, p_number, p_dry_run, p_outcome);
  ELSEIF p_action = 'import' THEN
    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    CALL seq_import(p_name, p_key, p_options, p_number, p_dry_run, p_outcome);
  ELSEIF p_action = 'drop' THEN
    /*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF FOR */
    CALL seq_remove(p_name, p_dry_run, p_outcome);
  ELSE
    CALL seq_fail('bad argument', p_name, 'got an action that this install does not know: run seqdb migrate');
  END IF;

  SET p_outcome = JSON_SET(p_outcome, '$.name_key', HEX(CAST(LOWER(UPPER(p_name COLLATE utf8mb4_unicode_520_ci)) AS BINARY)));
  IF v_own_transaction THEN
    COMMIT AND NO CHAIN NO RELEASE;
  END IF;
END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_nextval(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS BIGINT
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum dd00fecd5c63'
BEGIN
  DECLARE CONTINUE HANDLER FOR 1305 BEGIN END;
  BEGIN
    DECLARE v_result BIGINT DEFAULT seq_draw(p_name);
    IF v_result IS NULL THEN
      SET v_result = seq_draw_standby(p_name);
      IF v_result IS NULL THEN
        SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate';
      END IF;
    END IF;
    RETURN v_result;
  END;
END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_nextcode(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum 10d436573c8d'
BEGIN
  DECLARE CONTINUE HANDLER FOR 1305 BEGIN END;
  BEGIN
    DECLARE v_result VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT seq_draw_code(p_name);
    IF v_result IS NULL THEN
      SET v_result = seq_draw_code_standby(p_name);
      IF v_result IS NULL THEN
        SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate';
      END IF;
    END IF;
    RETURN v_result;
  END;
END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_nextval_for(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS BIGINT
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum dc881b370232'
BEGIN
  DECLARE CONTINUE HANDLER FOR 1305 BEGIN END;
  BEGIN
    DECLARE v_result BIGINT DEFAULT seq_draw_keyed(p_name, p_key, FALSE);
    IF v_result IS NULL THEN
      SET v_result = seq_draw_keyed_standby(p_name, p_key, FALSE);
      IF v_result IS NULL THEN
        SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate';
      END IF;
    END IF;
    RETURN v_result;
  END;
END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_nextcode_for(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum 627315587504'
BEGIN
  DECLARE CONTINUE HANDLER FOR 1305 BEGIN END;
  BEGIN
    DECLARE v_result VARCHAR(2300) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT seq_draw_keyed(p_name, p_key, TRUE);
    IF v_result IS NULL THEN
      SET v_result = seq_draw_keyed_standby(p_name, p_key, TRUE);
      IF v_result IS NULL THEN
        SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate';
      END IF;
    END IF;
    RETURN v_result;
  END;
END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_reserve(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_count BIGINT)
  RETURNS BIGINT
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum 1183b2419402'
BEGIN
  DECLARE CONTINUE HANDLER FOR 1305 BEGIN END;
  BEGIN
    DECLARE v_result BIGINT DEFAULT seq_draw_range(p_name, p_count);
    IF v_result IS NULL THEN
      SET v_result = seq_draw_range_standby(p_name, p_count);
      IF v_result IS NULL THEN
        SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate';
      END IF;
    END IF;
    RETURN v_result;
  END;
END //

CREATE FUNCTION /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_currval(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  RETURNS BIGINT
  NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
COMMENT 'seqdb version 2 checksum c5a3f4be4ea1'
BEGIN
  DECLARE CONTINUE HANDLER FOR 1305 BEGIN END;
  BEGIN
    DECLARE v_result BIGINT DEFAULT seq_recall(p_name);
    IF v_result IS NULL THEN
      SET v_result = seq_recall_standby(p_name);
      IF v_result IS NULL THEN
        SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate';
      END IF;
    END IF;
    RETURN v_result;
  END;
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_create(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_options LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum 6cc60cce5867'
BEGIN
  DECLARE v_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  CALL seq_administer('create', p_name, NULL, p_options, NULL, FALSE, v_outcome);
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_alter(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_options LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum 616360393a6c'
BEGIN
  DECLARE v_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  CALL seq_administer('alter', p_name, NULL, p_options, NULL, FALSE, v_outcome);
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_drop(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum 1943d97874c6'
BEGIN
  DECLARE v_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  CALL seq_administer('drop', p_name, NULL, NULL, NULL, FALSE, v_outcome);
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_setval(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_value BIGINT)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum c956d7e9e3ef'
BEGIN
  DECLARE v_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  CALL seq_administer('setval', p_name, NULL, NULL, p_value, FALSE, v_outcome);
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_setval_for(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_value BIGINT)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum 7a02eed0a7b6'
BEGIN
  DECLARE v_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  CALL seq_administer('setval_for', p_name, p_key, NULL, p_value, FALSE, v_outcome);
END //

CREATE PROCEDURE /*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ seq_advance(p_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_count BIGINT)
  MODIFIES SQL DATA SQL SECURITY INVOKER
COMMENT 'seqdb version 2 checksum be0a3f654ea8'
BEGIN
  DECLARE v_outcome LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  CALL seq_administer('advance', p_name, NULL, NULL, p_count, FALSE, v_outcome);
END //

CREATE OR REPLACE SQL SECURITY INVOKER VIEW seq_sequences AS
  SELECT name, kind, start_value, min_value, max_value, step AS increment, cycles, cache_size,
  format, reset_period, time_zone,
  CAST(IF(sound AND issued, place, NULL) AS SIGNED) AS last_issued,
  CAST(IF(sound, IF((place + issued * step) BETWEEN min_value AND max_value, (place + issued * step), IF(cycles,
  IF(step > 0, min_value, max_value) + SIGN(step)
  * (((ABS((place + issued * step) - IF(step > 0, max_value, min_value)) - 1) - (ABS((place + issued * step) - IF(step > 0, max_value, min_value)) - 1) MOD ABS(CAST(step AS DECIMAL(19))))
  MOD (((CAST(max_value AS DECIMAL(19)) - min_value) - (CAST(max_value AS DECIMAL(19)) - min_value) MOD ABS(CAST(step AS DECIMAL(19)))) + ABS(CAST(step AS DECIMAL(19))))),
  NULL)), NULL) AS SIGNED) AS next_value,
  sound IS NOT TRUE AS damaged
  FROM (
  SELECT blocks.*,
  CASE WHEN slot IS NULL THEN IFNULL(counter_value, base_value)
  WHEN ticket < base_ticket THEN base_value - base_issued * step
  ELSE IF((block_start + CAST(cache_size - 1 AS DECIMAL(19)) * step) BETWEEN min_value AND max_value, (block_start + CAST(cache_size - 1 AS DECIMAL(19)) * step),
  IF(step > 0, max_value, min_value) + (((block_start + CAST(cache_size - 1 AS DECIMAL(19)) * step) - IF(step > 0, max_value, min_value)) MOD step - step) MOD step) END AS place,
  IF(slot IS NULL, IFNULL(counter_issued, FALSE), base_issued OR ticket >= base_ticket) AS issued
  FROM (
  SELECT positions.*,
  IFNULL(IF(unwrapped BETWEEN min_value AND max_value, unwrapped, IF(cycles,
  IF(step > 0, min_value, max_value) + SIGN(step)
  * (((ABS(unwrapped - IF(step > 0, max_value, min_value)) - 1) - (ABS(unwrapped - IF(step > 0, max_value, min_value)) - 1) MOD ABS(CAST(step AS DECIMAL(19)) * cache_size))
  MOD (((CAST(max_value AS DECIMAL(19)) - min_value) - (CAST(max_value AS DECIMAL(19)) - min_value) MOD ABS(CAST(step AS DECIMAL(19)) * cache_size)) + ABS(CAST(step AS DECIMAL(19)) * cache_size))),
  NULL)), unwrapped) AS block_start
  FROM (
  SELECT seq_definition.*, ticket, counter_value, seq_counter.issued AS counter_issued,
  (base_value + (CAST(ticket AS DECIMAL(19)) - base_ticket) * step * cache_size) AS unwrapped,
  IF(slot IS NULL, counter_value IS NOT NULL OR reset_period IS NOT NULL AND seq_mark.period IS NULL,
  (ticket + 1 BETWEEN base_ticket AND base_ticket | 281474976710655)) AS sound
  FROM seq_definition
  LEFT JOIN (
  SELECT 0 AS ticket_slot, MAX(ticket) AS ticket FROM seq_ticket_0
  UNION ALL SELECT 1 AS ticket_slot, MAX(ticket) AS ticket FROM seq_ticket_1
  UNION ALL SELECT 2 AS ticket_slot, MAX(ticket) AS ticket FROM seq_ticket_2
  UNION ALL SELECT 3 AS ticket_slot, MAX(ticket) AS ticket FROM seq_ticket_3
  UNION ALL SELECT 4 AS ticket_slot, MAX(ticket) AS ticket FROM seq_ticket_4
  UNION ALL SELECT 5 AS ticket_slot, MAX(ticket) AS ticket FROM seq_ticket_5
  UNION ALL SELECT 6 AS ticket_slot, MAX(ticket) AS ticket FROM seq_ticket_6
  UNION ALL SELECT 7 AS ticket_slot, MAX(ticket) AS ticket FROM seq_ticket_7
  UNION ALL SELECT 8 AS ticket_slot, MAX(ticket) AS ticket FROM seq_ticket_8
  ) AS newest ON ticket_slot = slot
  LEFT JOIN seq_counter ON seq_counter.sequence_id = id AND seq_counter.counter_key = ''
  AND seq_counter.period = CAST(IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
  CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END)) AS BINARY)
  LEFT JOIN seq_mark ON seq_mark.sequence_id = id AND seq_mark.counter_key = ''
  AND seq_mark.period = CAST(IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
  CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END)) AS BINARY)
  ) AS positions
  ) AS blocks
  ) AS places //

CREATE OR REPLACE SQL SECURITY INVOKER VIEW seq_counters AS
  SELECT name,
  CONVERT(seq_mark.counter_key USING utf8mb4) COLLATE utf8mb4_bin AS counter_key,
  CONVERT(seq_mark.period USING utf8mb4) COLLATE utf8mb4_bin AS period,
  seq_mark.period = CAST(IF(reset_period IS NULL, '', DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone),
  CASE reset_period WHEN 'yearly' THEN '%Y' WHEN 'monthly' THEN '%Y-%m' ELSE '%Y-%m-%d' END)) AS BINARY) AS is_current,
  CAST(IF(issued, counter_value, NULL) AS SIGNED) AS last_issued,
  CAST(IF((counter_value + issued * step) BETWEEN min_value AND max_value, (counter_value + issued * step), IF(cycles,
  IF(step > 0, min_value, max_value) + SIGN(step)
  * (((ABS((counter_value + issued * step) - IF(step > 0, max_value, min_value)) - 1) - (ABS((counter_value + issued * step) - IF(step > 0, max_value, min_value)) - 1) MOD ABS(CAST(step AS DECIMAL(19))))
  MOD (((CAST(max_value AS DECIMAL(19)) - min_value) - (CAST(max_value AS DECIMAL(19)) - min_value) MOD ABS(CAST(step AS DECIMAL(19)))) + ABS(CAST(step AS DECIMAL(19))))),
  NULL)) AS SIGNED) AS next_value,
  counter_value IS NULL AS damaged
  FROM seq_definition
  JOIN seq_mark ON seq_mark.sequence_id = id
  LEFT JOIN seq_counter USING (sequence_id, period, counter_key) //

UPDATE seq_install SET pool_size = 8, views_checksum = 'a10e62f146de' WHERE id = 1 //

COMMIT //

SET sql_mode = @seq_callers_mode, lock_wait_timeout = @seq_callers_wait, sql_big_selects = @seq_callers_selects //

DO RELEASE_LOCK(CONCAT('seqdb_', LEFT(SHA2(IFNULL(DATABASE(), ''), 256), 32))) //

DELIMITER ;
