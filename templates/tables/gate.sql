-- Rows that exist only to be locked. Callers that open the same counter queue at its gate, and the
-- gates of sequence 0 stand for names.
CREATE TABLE IF NOT EXISTS seq_gate (
  sequence_id BIGINT NOT NULL,
  gate INT UNSIGNED NOT NULL,         -- a hash
  PRIMARY KEY (sequence_id, gate)
) ENGINE = InnoDB COMMENT = 'seqdb';

INSERT IGNORE INTO seq_gate
WITH RECURSIVE gates (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM gates WHERE n < 255) SELECT 0, n << 24 FROM gates;
