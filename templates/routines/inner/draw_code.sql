{% import "parts/sql.sql" as sql %}
{% import "parts/block.sql" as block %}
{% import "parts/code.sql" as code %}
{% import "parts/counter.sql" as counter %}
{% import "parts/definition.sql" as definition %}
{% import "parts/memory.sql" as memory %}
{% import "parts/public.sql" as public %}
{% import "parts/range.sql" as range %}
{% import "parts/ticket.sql" as ticket %}
{% set result %}{{ code::with_number() }}{% endset %}

CREATE FUNCTION seq_draw_code(p_name {{ sql::text() }})
RETURNS {{ public::code_type() }}
{{ sql::drawing() }}
BEGIN
  {{ definition::declare(with_code=true) }}
  {{ sql::allow_empty_reads() }}

  {{ definition::read(with_code=true) }}
  {{ code::check("''") }}
  {{ memory::open() }}

  {{ counter::try_give("1", result) }}
  {{ block::try_give("1", result) }}
  {{ ticket::prepare() }}
  {{ ticket::try_give("1", result) }}
  {{ range::exhausted() }}
END
