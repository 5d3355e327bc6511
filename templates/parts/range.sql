{% import "parts/error.sql" as error %}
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
  {% call error::raise("bad argument") %}'cannot reserve fewer than 1 value'{% endcall %}
ELSEIF {{ count }} > v_cache_size AND v_slot IS NOT NULL THEN
  {% call error::raise("bad argument") %}CONCAT('reserves at most its cache of ', v_cache_size, ': ask for less, or raise cache'){% endcall %}
ELSEIF v_cycles AND ({{ count }} - 1) * ABS(v_step) > {{ math::span() }} THEN
  {% call error::raise("bad argument") %}'has fewer values in a whole lap: ask for less'{% endcall %}
END IF;
{%- endmacro %}

{% macro exhausted() -%}
{% call error::raise("exhausted") %}CONCAT(IF(v_step > 0, 'reached max ', 'reached min '), {{ math::end() }},
  IF(v_step > 0, ': raise it', ': lower it'), ', or cycle'){% endcall %}
{%- endmacro %}

{% macro lost() -%}
{% call error::raise("unsafe") %}'has lost its counter: find its last value in your data, then seqdb alter --restart'{% endcall %}
{%- endmacro %}
