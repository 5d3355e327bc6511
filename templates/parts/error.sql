{# The caller's text is an expression that says what is wrong with the sequence p_name. #}
{% macro raise(error) -%}
CALL seq_fail('{{ error }}', p_name, {{ caller() }});
{%- endmacro %}
