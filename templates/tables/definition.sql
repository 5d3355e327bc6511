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
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb';
