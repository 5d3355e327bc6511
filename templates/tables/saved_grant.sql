-- DROP takes a routine's grants with it. They wait here until the routine is back.
CREATE TABLE IF NOT EXISTS seq_saved_grant (
  routine_name VARCHAR(64) NOT NULL,
  user_name VARCHAR(128) NOT NULL,
  host_name VARCHAR(255) NOT NULL,
  privileges VARCHAR(64) NOT NULL,
  PRIMARY KEY (routine_name, user_name, host_name)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb';
