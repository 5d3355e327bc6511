{# The rows of seq_mark that belong to no sequence: each is a 'gate' or a 'lane', with a number. #}

{% macro is_row(kind, number) -%}
sequence_id = 0 AND period = '{{ kind }}' AND counter_key = CAST({{ number }} AS BINARY)
{%- endmacro %}
