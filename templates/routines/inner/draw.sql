{% import "parts/sql.sql" as sql %}
{% import "parts/block.sql" as block %}
{% import "parts/counter.sql" as counter %}
{% import "parts/definition.sql" as definition %}
{% import "parts/memory.sql" as memory %}
{% import "parts/range.sql" as range %}
{% import "parts/ticket.sql" as ticket %}

{# The sequence is unknown, is gapless, or has no record on the open page of memory. #}
{% let needs_rest = "v_slot IS NULL OR v_at IS NOT TRUE" %}

CREATE FUNCTION seq_draw(p_name {{ sql::text() }})
RETURNS BIGINT
{{ sql::drawing() }}
BEGIN
  {{ definition::declare_brief() }}
  {{ sql::allow_empty_reads() }}

  {{ definition::look_up(brief=true) }}
  -- Every step costs, so one test lets the usual call go straight to its ticket.
  IF v_cache_size > 1 OR {{ needs_rest }} OR {{ ticket::is_unprepared() }} THEN
    IF {{ needs_rest }} THEN
      BEGIN
        {{ definition::declare_rest() }}
        {{ definition::read() }}
        {{ memory::open() }}
        {{ counter::try_give("1", "v_value") }}
      END;
    END IF;
    {{ block::try_give("1", "v_value") }}
    {{ ticket::prepare() }}
  END IF;

  {{ ticket::try_give("1", "v_value") }}
  {{ range::exhausted() }}
END
