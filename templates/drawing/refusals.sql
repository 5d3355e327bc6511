{% import "parts/document.sql" as document %}
{% import "parts/session.sql" as session %}

{# Why a function gives no value. A connection pays for every statement that it can reach, so the
   reasons share few calls of seq_fail, and are told apart only once a call has failed. #}

{% macro unknown() -%}
'does not exist: check the name, or create it'
{%- endmacro %}

{% macro unknown_zone() -%}
'has a time_zone that this server does not know: load its time zone tables'
{%- endmacro %}

{% macro half_imported() -%}
'is half imported: run the same seqdb import again'
{%- endmacro %}

{% macro if_zoneless(lacks_today) -%}
IF {{ lacks_today }} THEN CALL seq_fail('unsafe', p_name, {{ unknown_zone() }}); END IF;
{%- endmacro %}

{% macro if_unknown_or_zoneless() -%}
IF v_date IS NULL THEN
  CALL seq_fail(IF(v_id IS NULL, 'unknown', 'unsafe'), p_name,
    IF(v_id IS NULL, {{ unknown() }}, {{ unknown_zone() }}));
END IF;
{%- endmacro %}

{% macro if_unknown() -%}
IF v_id IS NULL THEN CALL seq_fail('unknown', p_name, {{ unknown() }}); END IF;
{%- endmacro %}

{# v_step is NULL for an unknown name, and v_id also for a sequence that is being imported. The
   caller's text says what to call instead, where this is the wrong function for the sequence. Where
   the session is unsafe, seq_fail says why. #}
{% macro if_unable_to_write(is_wrong_function) -%}
IF v_step IS NULL OR v_id IS NULL OR {{ is_wrong_function }} OR {{ session::is_unsafe() }} THEN
  CALL seq_fail(IF(v_step IS NULL, 'unknown', IF({{ is_wrong_function }}, 'bad argument', 'unsafe')), p_name, CASE
    WHEN v_step IS NULL THEN {{ unknown() }}
    WHEN {{ is_wrong_function }} THEN {{ caller() }}
    WHEN v_id IS NULL THEN {{ half_imported() }} END);
END IF;
{%- endmacro %}

{% macro if_lost_or_past_the_end(last) -%}
IF v_value IS NULL OR ({{ last }} - v_end) * v_step > 0 THEN
  CALL seq_fail(IF(v_value IS NULL, 'unsafe', 'exhausted'), p_name, IF(v_value IS NULL, 'has lost its counter: seqdb doctor says how to set it',
    CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), v_end, IF(v_step > 0, ': raise it', ': lower it'))));
END IF;
{%- endmacro %}

{# The rest are branches of one CASE, which gives what is wrong with the arguments. #}
{% macro bad_count() -%}
WHEN p_count >= 1 IS NOT TRUE THEN 'cannot reserve fewer than 1 value'
WHEN v_cycles AND (p_count - 1) * ABS(v_step) > ABS(v_end - v_origin) THEN 'has fewer values in a whole lap: ask for less'
{%- endmacro %}

{% macro more_than_a_block() -%}
WHEN p_count > v_cache_size AND v_slot IS NOT NULL THEN CONCAT('reserves at most its cache of ', v_cache_size, ': ask for less, or raise cache')
{%- endmacro %}

{% macro not_gapless() -%}
'is not gapless, so it has no keys or dates: leave them out, or alter it'
{%- endmacro %}

{% macro bad_key() -%}
WHEN CHAR_LENGTH(p_key) <= 128 IS NOT TRUE THEN 'needs a key that is not NULL and has at most 128 characters'
{%- endmacro %}

{% macro bad_date() -%}
WHEN YEAR(p_date) * MONTH(p_date) * DAY(p_date) = 0 THEN 'needs a real date, not NULL or a zero date'
{%- endmacro %}

{% macro bad_counter() -%}
{{ bad_key() }}
{{ bad_date() }}
WHEN p_date > UTC_DATE() + INTERVAL 10 YEAR THEN 'takes no date more than ten years ahead: check the date'
WHEN v_too_early THEN 'was numbered by something else at that date: set its last number there, with setval --on'
{%- endmacro %}

{% macro no_format() -%}
WHEN v_pattern IS NULL THEN 'resets without a format, so its codes would repeat: alter it to add one'
{%- endmacro %}

{% macro missing_key() -%}
WHEN LENGTH(v_shown_key) = 0 AND LOCATE({{ document::mark("key") }}, v_pattern)
  THEN 'has {key} in its format: call seq_nextcode_for with a key'
{%- endmacro %}

{% macro if_bad_arguments() -%}
SET v_problem = CASE
  {{ caller() }} END;
IF v_problem IS NOT NULL THEN CALL seq_fail('bad argument', p_name, v_problem); END IF;
{%- endmacro %}
