-- One row for each counter that was ever opened, so that a deleted one is not taken for a new one.
CREATE TABLE IF NOT EXISTS seq_mark (
  sequence_id BIGINT NOT NULL,
  period VARBINARY(10) NOT NULL,
  counter_key VARBINARY(512) NOT NULL,
  was_set BOOLEAN NOT NULL DEFAULT TRUE,    -- false if only draws have moved it
  PRIMARY KEY (sequence_id, period, counter_key)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb';
