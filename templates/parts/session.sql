{# MariaDB 12 gives read_only as a word, and every word is 0 as a number. #}
{% macro is_read_only() -%}
CONCAT(@@global.read_only) NOT IN ('0', 'OFF') OR @@global.innodb_read_only
{%- endmacro %}

{# A write would repeat a ticket, or would not reach the replicas as it is. #}
{% macro is_unsafe() -%}
@@insert_id <> 0 OR {{ is_read_only() }}
  OR (@@binlog_format = 'STATEMENT' OR NOT @@sql_log_bin) AND @@global.log_bin
{%- endmacro %}

{# The last branches of a CASE. #}
{% macro reasons() -%}
WHEN {{ is_read_only() }} THEN 'is on a read-only server: connect to the primary'
WHEN @@insert_id <> 0 THEN 'is unsafe while insert_id is set: SET insert_id = 0'
WHEN NOT @@sql_log_bin THEN 'is unsafe while sql_log_bin is off: SET sql_log_bin = 1'
ELSE 'is unsafe under statement logging: SET binlog_format = ROW'
{%- endmacro %}

{% macro check() -%}
IF {{ is_unsafe() }} THEN
  CALL seq_fail('unsafe', p_name, CASE
    {{ reasons() }} END);
END IF;
{%- endmacro %}

{% macro has_other_nodes() -%}
(SELECT VARIABLE_VALUE FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'WSREP_CLUSTER_SIZE') > 1
{%- endmacro %}

{# Row locks do not span primaries, so another one could go on drawing by the old definition. #}
{% macro check_sole_writer() -%}
IF @seq_sole_writer IS NOT TRUE AND (@@global.auto_increment_increment > 1
  /*M! OR {{ has_other_nodes() }} */) THEN
  CALL seq_fail('unsafe', p_name, 'may be in use on other primaries: stop them, then --sole-writer or SET @seq_sole_writer=1');
ELSEIF FALSE /*M! OR {{ has_other_nodes() }}
  AND (SELECT VARIABLE_VALUE FROM information_schema.SESSION_VARIABLES WHERE VARIABLE_NAME = 'WSREP_SYNC_WAIT') MOD 2 = 0 */ THEN
  -- A node that has yet to apply the others' last draws would go on from an old position.
  CALL seq_fail('unsafe', p_name, 'may lag behind other nodes: SET wsrep_sync_wait = 1 first');
END IF;
{%- endmacro %}
