-- The migrations that have been applied, as refinery records them.
CREATE TABLE IF NOT EXISTS seq_migration (
  version INT NOT NULL PRIMARY KEY,
  name VARCHAR(255),
  applied_on VARCHAR(255),
  checksum VARCHAR(255)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb';
