CREATE PROCEDURE seq_inspect()
READS SQL DATA SQL SECURITY DEFINER
BEGIN
  -- For seqdb doctor. The server shows a routine only to those who may run it, and a monitor may not.
  {% include "catalog.sql" %};
  SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_COMMENT LIKE 'seqdb%';
  BEGIN
    -- A NULL name draws nothing, but shows whether the functions' definers still have their rights.
    DECLARE v_none BIGINT;
    DECLARE EXIT HANDLER FOR 1142, 1370, 1449 RESIGNAL;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN END;
    SET v_none = seq_nextval(NULL);
  END;
END
