{% import "parts/sql.sql" as sql %}
{% import "parts/slot.sql" as slot %}

CREATE PROCEDURE seq_erase_position(p_name {{ sql::text() }})
{{ sql::administering() }}
BEGIN
  -- Clears away a sequence's counters, when it is dropped or becomes another kind.
  DECLARE v_id, v_slot, v_base_ticket, v_lane BIGINT;
  -- A plain read, since a DELETE that scanned the lanes would wait for every caller.
  DECLARE c_lanes CURSOR FOR SELECT lane FROM seq_lane WHERE subject = v_id LIMIT 1000000;
  SELECT id, slot, base_ticket INTO v_id, v_slot, v_base_ticket FROM seq_definition
  WHERE name_key = {{ sql::name_key() }} LIMIT 1 LOCK IN SHARE MODE;
  IF v_slot IS NULL THEN
    DELETE seq_counter FROM {{ sql::by_key("seq_counter") }} WHERE sequence_id = v_id;
    DELETE seq_mark FROM {{ sql::by_key("seq_mark") }} WHERE sequence_id = v_id;
    DELETE seq_gate FROM {{ sql::by_key("seq_gate") }} WHERE sequence_id = v_id;
  ELSE
    {{ slot::delete_ticket("v_base_ticket - 1") }}
    UPDATE seq_definition SET base_ticket = 0 WHERE name_key = {{ sql::name_key() }};
    OPEN c_lanes;
    BEGIN
      DECLARE EXIT HANDLER FOR NOT FOUND CLOSE c_lanes;
      WHILE TRUE DO
        FETCH c_lanes INTO v_lane;
        DELETE FROM seq_lane WHERE lane = v_lane AND subject = v_id;
      END WHILE;
    END;
  END IF;
END
