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
