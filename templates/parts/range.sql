{% import "parts/math.sql" as math %}
{% import "parts/memory.sql" as memory %}

{# A call takes `count` values from v_value on. For anything but seq_reserve, that is one. #}

{% macro last(count) -%}
{% if count == "1" %}v_value{% else %}(v_value + ({{ count }} - 1) * v_step){% endif %}
{%- endmacro %}

{# Ends the call. #}
{% macro give(count, result) -%}
{%- set last_value %}{{ last(count) }}{% endset -%}
{{ memory::remember(last_value) }}
RETURN {{ result }};
{%- endmacro %}

{% macro fits(count) -%}
{%- set last_value %}{{ last(count) }}{% endset -%}
{{ math::within_bounds(last_value) }}
{%- endmacro %}

{% macro check_count(count) -%}
IF {{ count }} >= 1 IS NOT TRUE THEN
  CALL seq_fail('bad argument', p_name, 'cannot reserve fewer than 1 value');
ELSEIF {{ count }} > v_cache_size AND v_slot IS NOT NULL THEN
  CALL seq_fail('bad argument', p_name, CONCAT('reserves at most its cache of ', v_cache_size, ': ask for less, or raise cache'));
ELSEIF v_cycles AND ({{ count }} - 1) * ABS(v_step) > {{ math::span() }} THEN
  CALL seq_fail('bad argument', p_name, 'has fewer values in a whole lap: ask for less');
END IF;
{%- endmacro %}

{% macro exhausted() -%}
CALL seq_fail('exhausted', p_name, CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), {{ math::end() }},
  IF(v_step > 0, ': raise it', ': lower it'), ', or cycle'));
{%- endmacro %}

{% macro lost() -%}
CALL seq_fail('unsafe', p_name, 'has lost its counter: find its last value in your data, then seqdb alter --restart');
{%- endmacro %}
