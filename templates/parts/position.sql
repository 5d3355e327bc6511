{% import "parts/math.sql" as math %}

{# A position is a value, and whether that has been issued or is the first to issue. #}

{# The caller's SELECT gives seq_definition's columns and the newest `ticket`. This adds the position
   of a sequence that draws tickets. One whose table was emptied gets the last position known. #}
{% macro of_tickets() -%}
SELECT blocks.*, base_issued OR ticket_sound AND ticket >= base_ticket AS ticket_issued,
  IF(ticket_sound AND ticket >= base_ticket, {{ math::block_end("block_start", of="") }},
  base_value - base_issued * step) AS ticket_value
FROM (
  SELECT tickets.*, {{ math::is_sound("ticket + 1", of="") }} IS TRUE AS ticket_sound,
    IFNULL({{ math::wrapped("unwrapped", "CAST(step AS DECIMAL(19)) * cache_size", of="") }}, unwrapped) AS block_start
  FROM (SELECT sequences.*, {{ math::unwrapped("ticket", "base_value", of="") }} AS unwrapped FROM (
    {{ caller() }}
  ) AS sequences) AS tickets
) AS blocks
{%- endmacro %}

{# What a view shows as the next value. #}
{% macro next(value, issued) -%}
CAST({{ math::wrapped("({} + {} * step)"|format(value, issued), "CAST(step AS DECIMAL(19))", of="") }} AS SIGNED)
{%- endmacro %}

{# Whether going from the old position to the new one goes forward. #}
{% macro is_ahead(new, new_issued, old, old_issued) -%}
(({{ new }} - {{ old }}) * SIGN(v_step) > IF({{ new_issued }}, {{ old_issued }} - 1, {{ old_issued }} * ABS(v_step)))
{%- endmacro %}
