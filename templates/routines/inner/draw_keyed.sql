{% import "parts/sql.sql" as sql %}
{% import "parts/code.sql" as code %}
{% import "parts/counter.sql" as counter %}
{% import "parts/definition.sql" as definition %}
{% import "parts/memory.sql" as memory %}
{% import "parts/public.sql" as public %}
{% import "parts/session.sql" as session %}

{# Apart from seq_draw, so that a keyed call does not open the pool of ticket tables. #}
CREATE FUNCTION seq_draw_keyed(p_name {{ sql::text() }}, p_key {{ sql::text() }}, p_as_code BOOLEAN)
RETURNS {{ public::code_type() }}
{{ sql::drawing() }}
BEGIN
  {{ definition::declare(with_code=true) }}
  {{ sql::allow_empty_reads() }}

  {{ definition::read(with_code=true) }}
  {{ counter::check_key() }}
  IF p_as_code THEN
    {{ code::check("p_key") }}
  END IF;
  {{ session::check() }}

  {{ memory::open() }}
  {{ counter::draw("p_key", "1") }}
  {{ memory::remember("v_value") }}

  IF p_as_code THEN
    RETURN REPLACE({{ code::with_number() }}, {{ code::key_mark() }}, p_key);
  END IF;
  RETURN v_value;
END
