{% import "parts/sql.sql" as sql %}
{% import "parts/public.sql" as public %}
{% import "drawing/code.sql" as code %}
{% import "drawing/definition.sql" as definition %}
{% import "drawing/refusals.sql" as refuse %}

{# The body of seq_format, through which every drawn code goes. #}
CREATE FUNCTION seq_spell(p_name {{ sql::text() }}, p_key {{ sql::text() }}, p_date DATE, p_value DECIMAL(19))
RETURNS {{ public::code_type() }} {{ sql::drawing() }}
BEGIN
  {{ definition::declare_name() }}
  DECLARE v_id BIGINT;
  DECLARE v_problem VARBINARY(128);
  {{ code::declare() }}
  {{ sql::allow_empty_reads() }}

  {{ definition::check_name() }}
  {{ sql::on_newest_rows() }} SELECT id, {{ code::columns() }} INTO v_id, {{ code::variables() }} FROM {{ definition::locked_row() }};
  {{ refuse::if_unknown_or_zoneless() }}
  {% call refuse::if_bad_arguments() -%}
    {{ refuse::bad_key() }}
    {{ refuse::bad_date() }}
    WHEN p_value IS NULL THEN 'needs a value that is not NULL'
    WHEN v_code IS NULL THEN 'resets without a format, so its codes would repeat: alter it to add one'
    {{ code::missing_key() }}
  {%- endcall %}

  {{ code::return_spelt("p_value") }}
END
