COMMIT;
SET sql_mode = @seq_callers_mode, lock_wait_timeout = @seq_callers_wait, sql_big_selects = @seq_callers_selects,
  innodb_lock_wait_timeout = @seq_callers_row_wait;
DO RELEASE_LOCK(@seq_turn);
