-- DDL commits at once, so every statement here can be repeated after an interruption.

-- One row. Creating, altering and dropping a sequence update it, and so take turns.
CREATE TABLE IF NOT EXISTS seq_install (
  id TINYINT NOT NULL PRIMARY KEY,
  routines_version INT NOT NULL DEFAULT 0,    -- raised before routines are replaced
  views_checksum VARCHAR(64) NOT NULL DEFAULT '',
  pool_size SMALLINT NOT NULL DEFAULT 0,      -- raised once the routines reach the new tables
  changes BIGINT NOT NULL DEFAULT 0
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb';

INSERT INTO seq_install (id) VALUES (1) ON DUPLICATE KEY UPDATE id = id;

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
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb';

-- Names that a file or an import must not start afresh.
CREATE TABLE IF NOT EXISTS seq_dropped (
  name_key VARBINARY(256) NOT NULL PRIMARY KEY
) ENGINE = InnoDB COMMENT = 'seqdb';

-- Gapless positions. The empty key is the sequence's own counter.
CREATE TABLE IF NOT EXISTS seq_counter (
  sequence_id BIGINT NOT NULL,
  period VARBINARY(10) NOT NULL,
  counter_key VARBINARY(512) NOT NULL,
  counter_value DECIMAL(19) NOT NULL,   -- the last value issued, or else the first to issue
  issued BOOLEAN NOT NULL,
  PRIMARY KEY (sequence_id, period, counter_key)
) ENGINE = InnoDB COMMENT = 'seqdb';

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
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb';

-- 1024 of each are made in advance, because a locking read of a missing row locks the gap around it.
INSERT IGNORE INTO seq_mark (sequence_id, period, counter_key)
WITH RECURSIVE digits (digit) AS (SELECT 0 UNION ALL SELECT digit + 1 FROM digits WHERE digit < 31)
SELECT 0, kind, high.digit * 32 + low.digit
FROM digits AS high CROSS JOIN digits AS low CROSS JOIN (SELECT 'gate' AS kind UNION ALL SELECT 'lane') AS kinds;

-- What each import last read, so that the next one can tell what has moved.
CREATE TABLE IF NOT EXISTS seq_imported (
  name_key VARBINARY(256) NOT NULL,
  counter_key VARBINARY(512) NOT NULL,
  first_value_read DECIMAL(20) NOT NULL,
  margin BIGINT NOT NULL,
  PRIMARY KEY (name_key, counter_key)
) ENGINE = InnoDB COMMENT = 'seqdb';

-- Users' functions that seqdb has begun to replace.
CREATE TABLE IF NOT EXISTS seq_takeover (
  function_name VARCHAR(64) NOT NULL PRIMARY KEY,
  finished BOOLEAN NOT NULL           -- the old table has been read for the last time
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb';

-- DROP takes a routine's grants with it. They wait here until the routine is back.
CREATE TABLE IF NOT EXISTS seq_saved_grant (
  routine_name VARCHAR(64) NOT NULL,
  user_name VARCHAR(128) NOT NULL,
  host_name VARCHAR(255) NOT NULL,
  privileges VARCHAR(64) NOT NULL,
  PRIMARY KEY (routine_name, user_name, host_name)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb';
