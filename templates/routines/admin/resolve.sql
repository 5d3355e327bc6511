{% import "parts/sql.sql" as sql %}
{% import "parts/document.sql" as document %}
{% import "parts/options.sql" as options %}

{# Fills in the defaults, which are PostgreSQL's, and refuses options that contradict each other. #}
CREATE PROCEDURE seq_resolve(p_name {{ sql::text() }}, p_options {{ sql::text() }},
  OUT p_kind {{ sql::text() }}, OUT p_step BIGINT, OUT p_min BIGINT, OUT p_max BIGINT,
  OUT p_cycles BOOLEAN, OUT p_cache BIGINT,
  OUT p_format {{ sql::text() }}, OUT p_pattern {{ sql::text() }}, OUT p_number_width INT,
  OUT p_reset {{ sql::text() }}, OUT p_fiscal_start {{ sql::text() }}, OUT p_zone {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  DECLARE v_lowest BIGINT DEFAULT -9223372036854775808;
  DECLARE v_highest BIGINT DEFAULT 9223372036854775807;
  DECLARE v_sparse BOOLEAN DEFAULT {{ sql::flag("sparse") }};
  DECLARE v_gapless BOOLEAN DEFAULT {{ sql::flag("gapless") }};
  DECLARE v_problem {{ sql::text() }};
  SET p_step = IFNULL({{ sql::option("increment") }}, '1'),
    p_min = IFNULL({{ sql::option("min") }}, IF(p_step > 0, 1, v_lowest)),
    p_max = IFNULL({{ sql::option("max") }}, IF(p_step > 0, v_highest, -1)),
    p_cycles = {{ sql::flag("cycle") }},
    p_cache = IFNULL({{ sql::option("cache") }}, '1'),
    p_format = {{ sql::option("format") }},
    p_reset = LOWER(TRIM({{ sql::option("reset") }})),
    p_fiscal_start = TRIM({{ sql::option("fiscal_start") }}),
    p_zone = IFNULL(TRIM({{ sql::option("time_zone") }}), 'UTC'),
    p_zone = IF(UPPER(p_zone) = 'UTC', '+00:00', p_zone),
    p_kind = CASE WHEN v_gapless THEN 'gapless' WHEN v_sparse THEN 'sparse' WHEN p_cache > 1 THEN 'cached' ELSE 'standard' END;

  SET v_problem = CASE
    WHEN p_step = 0 THEN 'needs an increment other than 0'
    WHEN p_min >= p_max THEN CONCAT('needs min (', p_min, ') below max (', p_max, ')')
    WHEN p_cache NOT BETWEEN 1 AND 2147483647 THEN 'needs a cache from 1 to 2147483647'
    WHEN v_gapless AND v_sparse THEN 'cannot be both gapless and sparse: choose one'
    WHEN v_gapless AND p_cache > 1 THEN 'cannot have a cache and be gapless: choose one'
    WHEN {{ sql::flag("function") }} AND (v_gapless OR v_sparse) THEN 'can have a function only if it is standard or cached: choose one'
    WHEN {{ sql::flag("function") }} AND NOT {{ options::is_function_name() }} THEN 'can have a function only with a name of up to 50 ASCII letters, digits and underscores'
    WHEN v_sparse AND p_cycles THEN 'cannot cycle and be sparse: choose one'
    WHEN v_sparse AND p_step > 0 AND p_max < v_highest THEN 'cannot have a max and be sparse: choose one'
    WHEN v_sparse AND p_step < 0 AND p_min > v_lowest THEN 'cannot count down to a min and be sparse: choose one'
    WHEN p_reset NOT IN ('daily', 'weekly', 'monthly', 'yearly') THEN 'needs reset to be daily, weekly, monthly or yearly'
    WHEN p_reset IS NOT NULL AND NOT v_gapless THEN 'can reset only if it is gapless: add gapless'
    WHEN p_fiscal_start IS NOT NULL AND NOT p_reset <=> 'yearly' THEN 'can have a fiscal_start only with a yearly reset'
    WHEN p_fiscal_start IS NOT NULL AND NOT {{ options::is_date("CONCAT('2001-', p_fiscal_start)") }}
      THEN 'needs fiscal_start to be a month and day that every year has, such as 04-01'
    WHEN p_reset IS NULL AND {{ sql::option("since") }} IS NOT NULL THEN 'can have since only with a reset'
    WHEN UPPER(p_zone) = 'SYSTEM' THEN 'needs a time_zone that is the same on every server, not SYSTEM'
    WHEN CHAR_LENGTH(p_zone) > 64 OR CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', p_zone) IS NULL
      THEN 'has a time_zone unknown to the server: use an offset like +08:00, or load its zone tables' END;
  IF v_problem IS NOT NULL THEN CALL seq_fail('bad argument', p_name, v_problem); END IF;

  CALL seq_compile_format(p_name, p_format, p_reset, p_fiscal_start, p_pattern, p_number_width);
  IF NOT v_gapless AND LOCATE({{ document::mark("key") }}, p_pattern) THEN
    CALL seq_fail('bad argument', p_name, 'has {key} in its format, but only a gapless sequence has keys: add gapless');
  END IF;
END
