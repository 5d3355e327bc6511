{% import "parts/sql.sql" as sql %}
{% import "parts/gate.sql" as gate %}
{% import "parts/sequence.sql" as sequence %}

{# The parameters are named as the shared macros read them. #}
CREATE PROCEDURE seq_open_counter(v_id BIGINT, v_period VARBINARY(10), v_key VARBINARY(512), v_base BIGINT)
{{ sql::administering() }}
BEGIN
  -- Makes a counter as a draw would, while callers may be making it too, and locks it. A lost one stays lost.
  DECLARE v_seen, v_gate BIGINT;
  IF {{ gate::reads_take_no_locks() }} THEN
    SELECT COUNT(*) INTO v_seen FROM seq_mark WHERE {{ sequence::is_counter() }} LIMIT 1;
  END IF;
  IF v_seen IS NOT TRUE THEN
    BEGIN
      DECLARE EXIT HANDLER FOR 1062 BEGIN END;
      {{ gate::pass_for("v_key") }}
      INSERT INTO seq_mark (sequence_id, period, counter_key) VALUES (v_id, v_period, v_key);
      INSERT INTO seq_counter SELECT v_id, v_period, v_key, v_base, FALSE FROM DUAL WHERE v_period <> '' OR v_key <> '';
    END;
  END IF;
  UPDATE seq_mark SET was_set = TRUE WHERE {{ sequence::is_counter() }};
  UPDATE seq_counter SET issued = issued WHERE {{ sequence::is_counter() }};
END
