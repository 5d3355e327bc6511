{% import "parts/error.sql" as error %}
{% import "parts/math.sql" as math %}

{% macro lost() -%}
{% call error::raise("unsafe") %}'has lost its counter: find its last value in your data, then seqdb alter --restart'{% endcall %}
{%- endmacro %}
