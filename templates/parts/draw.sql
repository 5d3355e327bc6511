{% import "parts/block.sql" as block %}
{% import "parts/counter.sql" as counter %}
{% import "parts/memory.sql" as memory %}
{% import "parts/range.sql" as range %}
{% import "parts/session.sql" as session %}
{% import "parts/ticket.sql" as ticket %}

{# Sets v_value to the first of `count` values, for a sequence of any kind whose memory is open. #}
{% macro next(count) -%}
{%- set last_taken %}{{ range::last(count) }}{% endset -%}
IF v_cache_size > 1 THEN
  {{ block::draw(count) }}
END IF;

IF v_value IS NULL THEN
  {{ session::check() }}
  IF v_slot IS NOT NULL THEN
    {{ ticket::draw(count) }}
  ELSE
    {{ counter::draw("''", count) }}
  END IF;
END IF;

{{ memory::remember(last_taken) }}
{%- endmacro %}
