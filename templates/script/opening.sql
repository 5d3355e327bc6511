{%- macro read_if_there(table, assignment) -%}
SET @seq_statement = IF(EXISTS (SELECT 1 FROM information_schema.TABLES
  WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = '{{ table }}' AND TABLE_COMMENT = 'seqdb'),
  'SET {{ assignment }}', 'DO 0');
PREPARE seq_statement FROM @seq_statement;
EXECUTE seq_statement;
{%- endmacro -%}

-- {% if is_fresh %}Installs{% else %}Upgrades{% endif %} seqdb in the current database. Made by `seqdb render`: do not edit.
-- Run it on one connection, and stop at the first error. It is safe to apply again.
--
-- It makes the tables
--   {{ tables }}
--   and seq_ticket_0 to seq_ticket_{{ pool_size }}, with room for {{ pool_size }} standard and cached sequences,
-- the views {{ crate::schema::VIEW_NAMES.join(", ") }}, the functions
--   {{ functions }},
-- the procedures
--   {{ procedures }},
-- and the routines behind those. Every name starts with seq_, and nothing else is touched.
--
-- It needs these rights on the database:
--   {{ rights }}.
-- With the binary log on, it also needs SUPER or log_bin_trust_function_creators = 1. The functions
-- and the procedures that seqdb grant gives out run with the rights of the account that applies it,
-- and the other procedures with their caller's.
--
-- The script leaves its connection on utf8mb4, and puts back the other settings that it changes.
-- It and the routines use the variables named @seq_..., and the prepared statement seq_statement.
-- A connection that draws holds one user lock, named seq_lane_..., until it ends.

SET @seq_callers_mode = @@sql_mode, @seq_callers_wait = @@lock_wait_timeout, @seq_callers_selects = @@sql_big_selects,
  @seq_callers_row_wait = @@innodb_lock_wait_timeout;
SET sql_big_selects = 1, @seq_routines_version = 0, @seq_tables_version = 0;
SET @seq_turn = {{ crate::schema::INSTALL_LOCK }};
SET @seq_locked = IF(IS_USED_LOCK(@seq_turn) = CONNECTION_ID(), TRUE, GET_LOCK(@seq_turn, 600));
{{ read_if_there("seq_install", "@seq_routines_version = (SELECT IFNULL(MAX(routines_version), 0) FROM seq_install)") }}
{{ read_if_there("seq_migration", "@seq_tables_version = (SELECT IFNULL(MAX(version), 0) FROM seq_migration)") }}
DEALLOCATE PREPARE seq_statement;
-- Stops before any change if this script does not suit the server or the database. Outside a
-- routine there is no SIGNAL, so the reason is raised as a bad value for sql_mode.
SET @seq_refusal = CASE
  WHEN DATABASE() IS NULL THEN 'seqdb: no database is selected; name one'
  WHEN LOWER(@@version) LIKE '%tidb%' OR LOWER(@@version) LIKE '%vitess%'
    THEN 'seqdb: TiDB and Vitess cannot create stored functions; use MySQL or MariaDB'
  WHEN SUBSTRING_INDEX(VERSION(), '.', 1) * 100 + SUBSTRING_INDEX(SUBSTRING_INDEX(VERSION(), '.', 2), '.', -1)
    < IF(VERSION() LIKE '%MariaDB%', 1006, 800) THEN 'seqdb: this server is too old; use MySQL 8.0 or MariaDB 10.6 or later'
  WHEN VERSION() LIKE '%MariaDB%' /*M! AND FALSE */
    THEN 'seqdb: this client strips the comments that MariaDB needs; use the mariadb client or mysql --comments'
  /*M! WHEN EXISTS (SELECT 1 FROM information_schema.SESSION_VARIABLES WHERE VARIABLE_NAME = 'INNODB_SNAPSHOT_ISOLATION') */
    /*M! <> (FALSE */ /*M!101108 OR TRUE */ /*M! ) THEN 'seqdb: no script suits this patch release of MariaDB; run seqdb migrate' */
  {%- if !is_fresh %}
  WHEN TRUE /*!80029 AND FALSE */ /*M! AND FALSE */ THEN 'seqdb: before MySQL 8.0.29 no script can upgrade safely; run seqdb migrate'
  {%- endif %}
  WHEN CONCAT(@@global.read_only) NOT IN ('0', 'OFF') OR @@global.innodb_read_only
    THEN 'seqdb: this server is read-only; connect to the primary'
  WHEN @@global.log_bin AND @@binlog_format = 'STATEMENT' THEN 'seqdb: statement logging is unsafe; set binlog_format to ROW'
  WHEN @seq_locked IS NOT TRUE THEN 'seqdb: another install is still running; try again'
  WHEN @seq_routines_version > {{ version }} OR @seq_tables_version > {{ last_migration }}
    THEN 'seqdb: this database has outgrown the script; use the newer seqdb that upgraded it'
  WHEN EXISTS (SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'seq_ticket_{{ pool_size + 1 }}')
    THEN 'seqdb: this database has outgrown the script; run seqdb migrate or render a script with a larger --pool-size'
  WHEN EXISTS (SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_COMMENT LIKE 'seqdb%'
    AND LEFT(TABLE_NAME, 8) = 'seq_own_' AND TABLE_NAME NOT IN ({{ own_tables }}))
    THEN 'seqdb: this database has own functions that the script lacks; run seqdb migrate or render with --config'
  {%- if is_fresh %}
  WHEN @seq_routines_version BETWEEN 1 AND {{ version - 1 }}
    THEN 'seqdb: an older seqdb is installed here; run seqdb migrate or the script of seqdb render --from VERSION'
  {%- else %}
  WHEN @seq_routines_version < {{ from_version }} THEN 'seqdb: the version that this script upgrades is not installed here; run seqdb migrate'
  {%- endif %}
  WHEN {% if is_fresh %}@seq_tables_version > 0 AND {% endif %}(SELECT COUNT(*) FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE()
    AND TABLE_NAME IN ({{ guards }})) < {{ guard_count }}
    THEN 'seqdb: one of its tables is missing and a new one could repeat values; seqdb migrate --dry-run says what is lost'
  WHEN EXISTS (SELECT 1 FROM (
      SELECT CONVERT(TABLE_NAME USING utf8mb4) COLLATE utf8mb4_bin AS name FROM information_schema.TABLES
      WHERE TABLE_SCHEMA = DATABASE() AND TABLE_COMMENT NOT LIKE 'seqdb%' AND (TABLE_TYPE <> 'VIEW' OR @seq_tables_version = 0
        AND NOT EXISTS (SELECT 1 FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE() AND ROUTINE_COMMENT LIKE 'seqdb %'))
      UNION ALL SELECT LOWER(CONVERT(ROUTINE_NAME USING utf8mb4)) COLLATE utf8mb4_bin FROM information_schema.ROUTINES
      WHERE ROUTINE_SCHEMA = DATABASE() AND ROUTINE_COMMENT NOT LIKE 'seqdb %'
    ) AS unstamped WHERE name IN (
      {{ names }}))
    THEN 'seqdb: something here has a name that seqdb needs but not its stamp; seqdb migrate --dry-run says what to do'
  {%- if !inner.is_empty() %}
  WHEN EXISTS (SELECT 1 FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE()
    AND ROUTINE_NAME IN ({{ inner }})
    AND RIGHT(ROUTINE_COMMENT, 12) NOT IN ({{ checksums }}))
    THEN 'seqdb: another script or pool size is installed here; run seqdb migrate or the script of seqdb render --from current'
  {%- endif %}
  END;
DO IF(@seq_refusal IS NULL, NULL, RELEASE_LOCK(@seq_turn));
SET sql_mode = IFNULL(@seq_refusal, '{{ crate::schema::SQL_MODE }}');
SET NAMES utf8mb4 COLLATE utf8mb4_bin;
SET lock_wait_timeout = 1, innodb_lock_wait_timeout = 1;
