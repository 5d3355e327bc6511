-- One row. Creating, altering and dropping a sequence update it, and so take turns.
CREATE TABLE IF NOT EXISTS seq_install (
  id TINYINT NOT NULL PRIMARY KEY,
  routines_version INT NOT NULL DEFAULT 0,    -- raised before routines are replaced
  views_checksum VARCHAR(64) NOT NULL DEFAULT '',
  pool_size SMALLINT NOT NULL DEFAULT 0,      -- raised once the routines reach the new tables
  changes BIGINT NOT NULL DEFAULT 0,
  tables_version INT NOT NULL DEFAULT 0       -- raised once an upgrade has finished
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb';

INSERT INTO seq_install (id) VALUES (1) ON DUPLICATE KEY UPDATE id = id;
