{# The arithmetic of every kind. It is done in DECIMAL and with MOD alone, so it is exact past both
   ends of BIGINT. `of` is "v_" for a routine's variables and "" for the definition's columns. #}

{% macro within_bounds(value, of="v_") -%}
{{ value }} BETWEEN {{ of }}min_value AND {{ of }}max_value
{%- endmacro %}

{% macro origin(of="v_") -%}
IF({{ of }}step > 0, {{ of }}min_value, {{ of }}max_value)
{%- endmacro %}

{% macro end(of="v_") -%}
IF({{ of }}step > 0, {{ of }}max_value, {{ of }}min_value)
{%- endmacro %}

{% macro span(of="v_") -%}
(CAST({{ of }}max_value AS DECIMAL(19)) - {{ of }}min_value)
{%- endmacro %}

{% macro is_past(value, other) -%}
(({{ value }} - CAST({{ other }} AS DECIMAL(20))) * v_step > 0)
{%- endmacro %}

{% macro round_down(distance, stride) -%}
({{ distance }} - {{ distance }} MOD ABS({{ stride }}))
{%- endmacro %}

{# The first value that a ticket stands for, were there no end. #}
{% macro unwrapped(ticket, base, of="v_") -%}
({{ base }} + (CAST({{ ticket }} AS DECIMAL(19)) - {{ of }}base_ticket) * {{ of }}step * {{ of }}cache_size)
{%- endmacro %}

{# Where a value past the end lands, when each lap is walked from its origin in strides. #}
{% macro in_a_later_lap(value, origin, end, stride) -%}
{%- let overshoot = "({} - {} - SIGN({}))"|format(value, end, stride) -%}
{{ origin }} + ({{ overshoot }} - {{ overshoot }} MOD {{ stride }})
  MOD ({{ end }} - {{ origin }} - ({{ end }} - {{ origin }}) MOD {{ stride }} + {{ stride }})
{%- endmacro %}

{# The value itself, or where it lands. NULL if it is past the end and the sequence does not cycle. #}
{% macro wrapped(value, stride, of="v_") -%}
{%- set lap_origin %}{{ origin(of) }}{% endset -%}
{%- set lap_end %}CAST({{ end(of) }} AS DECIMAL(19)){% endset -%}
IF({{ within_bounds(value, of) }}, {{ value }}, IF({{ of }}cycles,
  {{ in_a_later_lap(value, lap_origin, lap_end, "({})"|format(stride)) }}, NULL))
{%- endmacro %}

{# The last value of the block that starts at `first`. The end of the lap cuts a block short. #}
{% macro block_end(first, of="v_") -%}
{%- let full = "({0} + CAST({1}cache_size - 1 AS DECIMAL(19)) * {1}step)"|format(first, of) -%}
IF({{ within_bounds(full, of) }}, {{ full }},
  {{ end(of) }} + (({{ full }} - {{ end(of) }}) MOD {{ of }}step - {{ of }}step) MOD {{ of }}step)
{%- endmacro %}

{# A ticket table starts at 2^48, and each repair moves it to a later multiple of that. One that
   was emptied starts again at 1, so its tickets never pass this check, however many are drawn. #}
{% macro era(ticket) -%}
({{ ticket }} >> {{ crate::schema::ERA_BITS }})
{%- endmacro %}

{% macro next_era(ticket) -%}
(({{ era(ticket) }} + 1) << {{ crate::schema::ERA_BITS }})
{%- endmacro %}

{# From the base ticket to the last ticket of its era. #}
{% macro is_sound(ticket, of="v_") -%}
({{ ticket }} BETWEEN {{ of }}base_ticket AND {{ of }}base_ticket | {{ (1_u64 << crate::schema::ERA_BITS) - 1 }})
{%- endmacro %}
