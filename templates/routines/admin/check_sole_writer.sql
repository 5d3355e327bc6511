{% import "parts/sql.sql" as sql %}

{% let has_other_nodes = "(SELECT VARIABLE_VALUE FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'WSREP_CLUSTER_SIZE') > 1" %}

CREATE PROCEDURE seq_check_sole_writer(p_name {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  -- Row locks do not span primaries, so another one could go on drawing by the old definition.
  IF @seq_sole_writer IS NOT TRUE AND (@@global.auto_increment_increment > 1
    /*M! OR {{ has_other_nodes }} */) THEN
    CALL seq_fail('unsafe', p_name, 'may be in use on other primaries: stop them, then --sole-writer or SET @seq_sole_writer=1');
  ELSEIF FALSE /*M! OR {{ has_other_nodes }}
    AND (SELECT VARIABLE_VALUE FROM information_schema.SESSION_VARIABLES WHERE VARIABLE_NAME = 'WSREP_SYNC_WAIT') MOD 2 = 0 */ THEN
    -- A node that has yet to apply the others' last draws would go on from an old position.
    CALL seq_fail('unsafe', p_name, 'may lag behind other nodes: SET wsrep_sync_wait = 1 first');
  END IF;
END
