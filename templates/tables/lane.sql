-- For each lane and ticket table, the newest ticket that a sweep kept. A lane has one connection at a time.
CREATE TABLE IF NOT EXISTS seq_lane (
  lane INT NOT NULL,
  ticket_table BIGINT NOT NULL,       -- the slot, or the id of a sequence that has its own table
  kept BIGINT,
  kept_before BIGINT,
  noted_by BIGINT UNSIGNED,           -- the server and connection that drew `kept`
  PRIMARY KEY (lane, ticket_table)
) ENGINE = InnoDB COMMENT = 'seqdb';

-- Each lane starts with one row, so that a lock on a missing row's gap reaches no other lane.
INSERT IGNORE INTO seq_lane (lane, ticket_table)
WITH RECURSIVE digits (digit) AS (SELECT 0 UNION ALL SELECT digit + 1 FROM digits WHERE digit < 63)
SELECT high.digit * 64 + low.digit, 0 FROM digits AS high CROSS JOIN digits AS low
WHERE NOT EXISTS (SELECT 1 FROM seq_lane WHERE lane = high.digit * 64 + low.digit AND ticket_table = 0);
