COMMIT;
SET sql_mode = @seq_callers_mode, lock_wait_timeout = @seq_callers_wait;
DO RELEASE_LOCK({{ crate::schema::INSTALL_LOCK }});
