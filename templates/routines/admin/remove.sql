{% import "parts/sql.sql" as sql %}
{% import "parts/options.sql" as options %}
{% import "parts/sequence.sql" as sequence %}

CREATE PROCEDURE seq_remove(p_name {{ sql::text() }}, p_dry_run BOOLEAN, OUT p_outcome {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  {{ sequence::declare() }}
  -- Any date will do, and with one it needs no time zone.
  {{ sequence::read("''", "UTC_DATE()") }}
  {{ options::check_tool("v_slot < 0") }}
  SET p_outcome = JSON_OBJECT('change', 'dropped', 'frees_function', v_slot <=> -1);
  IF NOT p_dry_run THEN
    CALL seq_erase_position(p_name);
    DELETE FROM seq_definition WHERE name_key = {{ sql::name_key() }};
    DELETE FROM seq_imported WHERE name_key = {{ sql::name_key() }};
    INSERT INTO seq_dropped (name_key) VALUES ({{ sql::name_key() }}) ON DUPLICATE KEY UPDATE name_key = name_key;
  END IF;
END
