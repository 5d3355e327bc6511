-- MySQL has no ADD COLUMN IF NOT EXISTS. An ALTER TABLE happens whole or not at all, so each one is
-- left out where its first column is there.
SET @seq_statement = IF(EXISTS (SELECT 1 FROM information_schema.COLUMNS
  WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'seq_definition' AND COLUMN_NAME = 'fiscal_start'), 'DO 0',
  "ALTER TABLE seq_definition
    ADD COLUMN fiscal_start CHAR(5),
    ADD COLUMN since DATE,
    ADD COLUMN exact_keys BOOLEAN NOT NULL DEFAULT TRUE,
    ADD COLUMN importing BOOLEAN NOT NULL DEFAULT FALSE");
PREPARE seq_statement FROM @seq_statement;
EXECUTE seq_statement;

SET @seq_statement = IF(EXISTS (SELECT 1 FROM information_schema.COLUMNS
  WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'seq_mark' AND COLUMN_NAME = 'was_set'), 'DO 0',
  "ALTER TABLE seq_mark ADD COLUMN was_set BOOLEAN NOT NULL DEFAULT TRUE");
PREPARE seq_statement FROM @seq_statement;
EXECUTE seq_statement;

SET @seq_statement = IF(EXISTS (SELECT 1 FROM information_schema.COLUMNS
  WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'seq_install' AND COLUMN_NAME = 'tables_version'), 'DO 0',
  "ALTER TABLE seq_install ADD COLUMN tables_version INT NOT NULL DEFAULT 0");
PREPARE seq_statement FROM @seq_statement;
EXECUTE seq_statement;

SET @seq_statement = IF(EXISTS (SELECT 1 FROM information_schema.COLUMNS
  WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'seq_takeover' AND COLUMN_NAME = 'old_query'), 'DO 0',
  "ALTER TABLE seq_takeover ADD COLUMN old_query MEDIUMTEXT, ADD COLUMN old_skip BIGINT, ADD COLUMN return_type TEXT");
PREPARE seq_statement FROM @seq_statement;
EXECUTE seq_statement;
DEALLOCATE PREPARE seq_statement;
