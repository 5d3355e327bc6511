{% import "parts/sql.sql" as sql %}
{% import "parts/code.sql" as code %}
{% import "parts/error.sql" as error %}

{# Each variable that is read costs a call about 0.5%. So seq_draw starts with the brief set, which
   is all that a ticket or a block needs, and only codes pay for the format. #}
{% macro declare_brief() -%}
DECLARE v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket BIGINT;
DECLARE v_slot, v_cycles, v_cache_size INT;
DECLARE v_step, v_base, v_value DECIMAL(60);
{%- endmacro %}

{% macro declare_rest() -%}
DECLARE v_id BIGINT;
DECLARE v_period VARBINARY(10);
{%- endmacro %}

{% macro declare(with_code=false) -%}
{{ declare_brief() }}
{{ declare_rest() }}
{%- if with_code %}
DECLARE v_code {{ sql::text("TEXT") }};
DECLARE v_number_width INT;
{%- endif %}
{%- endmacro %}

{% macro read(with_code=false) -%}
{{ look_up(with_code=with_code) }}
{{ must_exist() }}
{%- endmacro %}

{% macro look_up(brief=false, with_code=false) -%}
-- A locking read sees the newest definition whatever the caller's snapshot, and holds off a change.
{{ sql::on_newest_rows() }}
SELECT epoch, floor_value, min_value, max_value, base_ticket, slot, cycles, cache_size, step,
  base_value
  {%- if !brief %},
  id, {{ code::current_period() }}
  {%- endif %}
  {%- if with_code %},
  DATE_FORMAT({{ code::local_now() }}, code_pattern), number_width
  {%- endif %}
INTO v_epoch, v_floor_value, v_min_value, v_max_value, v_base_ticket, v_slot, v_cycles, v_cache_size, v_step,
  v_base{% if !brief %}, v_id, v_period{% endif %}{% if with_code %}, v_code, v_number_width{% endif %}
FROM seq_definition WHERE name_key = {{ sql::name_key() }} LIMIT 1 LOCK IN SHARE MODE;
{%- endmacro %}

{% macro must_exist() -%}
IF v_id IS NULL THEN
  {% call error::raise("unknown") %}'does not exist: check the name, or create it'{% endcall %}
END IF;
{%- endmacro %}
