-- Users' functions that seqdb has begun to replace.
CREATE TABLE IF NOT EXISTS seq_takeover (
  function_name VARCHAR(64) NOT NULL PRIMARY KEY,
  finished BOOLEAN NOT NULL,          -- the old table has been read for the last time
  old_query MEDIUMTEXT,               -- with the next two, what it takes to run the takeover again, if known
  old_skip BIGINT,
  return_type TEXT
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb';
