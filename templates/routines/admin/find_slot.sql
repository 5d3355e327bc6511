{% import "parts/sql.sql" as sql %}

{# Leaves alone a slot that is given. The caller holds seq_install's row, so nobody else takes the slot meanwhile. #}
CREATE PROCEDURE seq_find_slot(p_name {{ sql::text() }}, p_kind {{ sql::text() }}, INOUT p_slot INT)
{{ sql::administering() }}
BEGIN
  DECLARE v_pool_size, v_taken INT;
  IF p_kind = 'sparse' THEN
    SET p_slot = 0;
  ELSEIF p_kind <> 'gapless' AND p_slot IS NULL THEN
    SET p_slot = 0;
    REPEAT
      SET p_slot = p_slot + 1;
      SELECT COUNT(*) INTO v_taken FROM seq_definition WHERE slot = p_slot LIMIT 1 LOCK IN SHARE MODE;
    UNTIL v_taken = 0 END REPEAT;

    SELECT pool_size INTO v_pool_size FROM seq_install WHERE id = 1 LIMIT 1 LOCK IN SHARE MODE;
    IF p_slot > {{ crate::schema::MAX_POOL_SIZE }} THEN
      CALL seq_fail('bad argument', p_name, 'would pass the limit of {{ crate::schema::MAX_POOL_SIZE }} standard and cached sequences: give it a function, or make it sparse');
    ELSEIF p_slot > v_pool_size THEN
      CALL seq_fail('unsafe', p_name, 'needs a spare ticket table and none is left: run seqdb migrate, or use seqdb create');
    END IF;
  END IF;
END
