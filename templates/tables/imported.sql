-- What each import last read, so that the next one can tell what has moved.
CREATE TABLE IF NOT EXISTS seq_imported (
  name_key VARBINARY(256) NOT NULL,
  counter_key VARBINARY(512) NOT NULL,
  first_value_read DECIMAL(20) NOT NULL,
  margin BIGINT NOT NULL,
  PRIMARY KEY (name_key, counter_key)
) ENGINE = InnoDB COMMENT = 'seqdb';
