{% import "parts/sql.sql" as sql %}
{% import "parts/block.sql" as block %}
{% import "parts/counter.sql" as counter %}
{% import "parts/definition.sql" as definition %}
{% import "parts/memory.sql" as memory %}
{% import "parts/range.sql" as range %}
{% import "parts/ticket.sql" as ticket %}

{# Apart from seq_draw, so that a single value pays for none of a range's checks. #}
CREATE FUNCTION seq_draw_range(p_name {{ sql::text() }}, p_count BIGINT)
RETURNS BIGINT
{{ sql::drawing() }}
BEGIN
  {{ definition::declare() }}
  DECLARE v_tries INT DEFAULT 0;
  {{ sql::allow_empty_reads() }}

  {{ definition::read() }}
  {{ range::check_count("p_count") }}
  {{ memory::open() }}

  {{ counter::try_give("p_count", "v_value") }}
  {{ block::try_give("p_count", "v_value") }}
  {{ ticket::prepare() }}
  -- The last block of a lap may be too short for the range. The next ticket starts a new lap.
  REPEAT
    {{ ticket::try_give("p_count", "v_value") }}
    SET v_tries = v_tries + 1;
  UNTIL NOT v_cycles OR v_tries = 64 END REPEAT;
  {{ range::exhausted() }}
END
