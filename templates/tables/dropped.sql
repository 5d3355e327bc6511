-- Names that a file or an import must not start afresh.
CREATE TABLE IF NOT EXISTS seq_dropped (
  name_key VARBINARY(256) NOT NULL PRIMARY KEY
) ENGINE = InnoDB COMMENT = 'seqdb';
