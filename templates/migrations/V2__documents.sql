ALTER TABLE seq_definition
  ADD COLUMN fiscal_start CHAR(5),                       -- MM-DD, the day on which a year begins
  ADD COLUMN since DATE,                                 -- with a reset, the first date that may be drawn for
  ADD COLUMN exact_keys BOOLEAN NOT NULL DEFAULT TRUE,
  ADD COLUMN importing BOOLEAN NOT NULL DEFAULT FALSE;   -- refuses draws until an import has set the last key

-- What it takes to run a takeover again. NULL in one that the first release made.
ALTER TABLE seq_takeover
  ADD COLUMN old_query MEDIUMTEXT,
  ADD COLUMN old_skip BIGINT,
  ADD COLUMN return_type TEXT;
