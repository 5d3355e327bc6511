-- What seqdb has granted, so that those accounts also get what is made later. The server's own
-- list counts for more, but few accounts may read that.
CREATE TABLE IF NOT EXISTS seq_grant (
  account VARCHAR(400) NOT NULL,
  kind VARCHAR(9) NOT NULL,
  object_name VARCHAR(64) NOT NULL,
  PRIMARY KEY (account, kind, object_name)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb';
