-- Sequence 0 and each gapless sequence start with 256 gates, evenly spread, which keep gap locks small.
INSERT IGNORE INTO seq_gate
WITH RECURSIVE gates (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM gates WHERE n < 255)
SELECT id, n << 24 FROM (SELECT 0 AS id UNION ALL SELECT id FROM seq_definition WHERE slot IS NULL) AS owners CROSS JOIN gates
WHERE NOT EXISTS (SELECT 1 FROM seq_gate WHERE sequence_id = id AND gate = 255 << 24);
