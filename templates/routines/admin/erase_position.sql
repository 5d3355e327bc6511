{% import "parts/sql.sql" as sql %}
{% import "parts/definition.sql" as definition %}
{% import "parts/slot.sql" as slot %}

{# Clears away a sequence's counters, when it is dropped or becomes another kind. #}
CREATE PROCEDURE seq_erase_position(p_name {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  {{ definition::declare() }}
  {{ sql::allow_empty_reads() }}

  {{ definition::read() }}
  IF v_slot IS NULL THEN
    DELETE seq_counter FROM {{ sql::by_key("seq_counter") }} WHERE sequence_id = v_id;
    DELETE seq_mark FROM {{ sql::by_key("seq_mark") }} WHERE sequence_id = v_id;
    DELETE seq_gate FROM {{ sql::by_key("seq_gate") }} WHERE sequence_id = v_id;
  ELSE
    {{ slot::delete_base_ticket() }}
    UPDATE seq_definition SET base_ticket = 0 WHERE name_key = {{ sql::name_key() }};
  END IF;
END
