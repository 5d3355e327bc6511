-- Three kinds of row share this table, because every table that a call can reach costs it time.
--   (id, period, key)  A counter was opened, so a deleted one is not taken for a new one.
--   (0, 'gate', n)     Locked while a counter is opened.
--   (0, 'lane', n)     Belongs to one connection at a time.
CREATE TABLE IF NOT EXISTS seq_mark (
  sequence_id BIGINT NOT NULL,
  period VARBINARY(10) NOT NULL,
  counter_key VARBINARY(512) NOT NULL,
  leases BLOB,                        -- of a lane: the 16-byte tokens of the connection's cached blocks
  swept TEXT,                         -- of a lane: JSON with, for each slot, the ticket that the last sweep kept
  PRIMARY KEY (sequence_id, period, counter_key)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin COMMENT = 'seqdb';

-- 1024 of each are made in advance, because a locking read of a missing row locks the gap around it.
INSERT IGNORE INTO seq_mark (sequence_id, period, counter_key)
WITH RECURSIVE digits (digit) AS (SELECT 0 UNION ALL SELECT digit + 1 FROM digits WHERE digit < 31)
SELECT 0, kind, high.digit * 32 + low.digit
FROM digits AS high CROSS JOIN digits AS low CROSS JOIN (SELECT 'gate' AS kind UNION ALL SELECT 'lane') AS kinds;
