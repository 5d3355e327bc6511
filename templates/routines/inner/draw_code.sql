{% import "parts/sql.sql" as sql %}
{% import "parts/code.sql" as code %}
{% import "parts/definition.sql" as definition %}
{% import "parts/draw.sql" as draw %}
{% import "parts/memory.sql" as memory %}
{% import "parts/public.sql" as public %}

CREATE FUNCTION seq_draw_code(p_name {{ sql::text() }})
RETURNS {{ public::code_type() }}
{{ sql::drawing() }}
BEGIN
  {{ definition::declare(with_code=true) }}
  {{ sql::allow_empty_reads() }}

  {{ definition::read(with_code=true) }}
  {{ code::check("''") }}
  {{ memory::open() }}
  {{ draw::next("1") }}
  RETURN {{ code::with_number() }};
END
