{% import "parts/sql.sql" as sql %}
{% import "parts/public.sql" as public %}
{% import "drawing/code.sql" as code %}
{% import "drawing/definition.sql" as definition %}
{% import "drawing/refusals.sql" as refuse %}

{# The body of seq_format and, with `drawn`, of seq_nextcode, which draws the value itself. #}
{% if drawn -%}
CREATE FUNCTION seq_draw_code(p_name {{ sql::text() }})
{%- else -%}
CREATE FUNCTION seq_spell(p_name {{ sql::text() }}, p_key {{ sql::text() }}, p_date DATE, p_value DECIMAL(19))
{%- endif %}
RETURNS {{ public::code_type() }} {{ sql::drawing() }}
BEGIN
  {{ definition::declare_name() }}
  DECLARE v_id BIGINT;
  DECLARE v_problem VARBINARY(128);
  {{ code::declare() }}
  {{ sql::allow_empty_reads() }}

  {{ definition::check_name() }}
  {{ sql::on_newest_rows() }} SELECT id, {% if drawn %}{{ code::columns("''", "NULL") }}{% else %}{{ code::columns() }}{% endif %}
  INTO v_id, {{ code::variables() }} FROM {{ definition::locked_row() }};
  {{ refuse::if_unknown_or_zoneless() }}
  {% call refuse::if_bad_arguments() -%}
    {%- if !drawn -%}
    {{ refuse::bad_key() }}
    {{ refuse::bad_date() }}
    WHEN p_value IS NULL THEN 'needs a value that is not NULL'
    {% endif -%}
    {{ refuse::no_format() }}
    {{ refuse::missing_key() }}
  {%- endcall %}
  RETURN {% if drawn %}{{ code::of("seq_nextval(p_name)") }}{% else %}{{ code::of("p_value") }}{% endif %};
END
