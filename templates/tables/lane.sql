-- What a lane has noted of a ticket table or a sequence. A lane has one connection at a time.
CREATE TABLE IF NOT EXISTS seq_lane (
  lane INT NOT NULL,
  subject BIGINT NOT NULL,            -- the slot of a table in the pool, or the id of a sequence
  kept BIGINT,                        -- the ticket that the last sweep kept
  kept_before BIGINT,
  block VARBINARY(64),                -- stands for the cached block that the connection holds
  block_end BIGINT,                   -- no value of that block is past this one
  PRIMARY KEY (lane, subject)
) ENGINE = InnoDB COMMENT = 'seqdb';

-- Each lane starts with one row, so that a lock on a missing row's gap reaches no other lane.
INSERT IGNORE INTO seq_lane (lane, subject)
WITH RECURSIVE digits (digit) AS (SELECT 0 UNION ALL SELECT digit + 1 FROM digits WHERE digit < 63)
SELECT high.digit * 64 + low.digit, 0 FROM digits AS high CROSS JOIN digits AS low
WHERE NOT EXISTS (SELECT 1 FROM seq_lane WHERE lane = high.digit * 64 + low.digit AND subject = 0);
