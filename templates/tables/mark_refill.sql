INSERT IGNORE INTO seq_mark (sequence_id, period, counter_key)
SELECT sequence_id, period, counter_key FROM seq_counter;
