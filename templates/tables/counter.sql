-- Gapless positions. The empty key is the sequence's own counter.
CREATE TABLE IF NOT EXISTS seq_counter (
  sequence_id BIGINT NOT NULL,
  period VARBINARY(10) NOT NULL,
  counter_key VARBINARY(512) NOT NULL,
  counter_value DECIMAL(19) NOT NULL,   -- the last value issued, or else the first to issue
  issued BOOLEAN NOT NULL,
  PRIMARY KEY (sequence_id, period, counter_key)
) ENGINE = InnoDB COMMENT = 'seqdb';
