{% import "parts/sql.sql" as sql %}
{% import "drawing/definition.sql" as definition %}
{% import "drawing/memory.sql" as memory %}
{% import "drawing/refusals.sql" as refuse %}

CREATE FUNCTION seq_recall(p_name {{ sql::text() }})
RETURNS BIGINT {{ sql::drawing() }}
BEGIN
  {{ definition::declare_name() }}
  DECLARE v_id, v_slot BIGINT;
  DECLARE v_record LONGBLOB DEFAULT IF({{ memory::is_current() }}, @seq_last,
    {{ memory::earlier_record() }});
  {{ sql::allow_empty_reads() }}

  {{ definition::check_name() }}
  {{ sql::on_newest_rows() }} SELECT id, slot INTO v_id, v_slot FROM {{ definition::locked_row() }};
  {{ refuse::if_unknown() }}
  IF v_slot < 0 THEN
    SET v_record = CONCAT_WS(''{% for page in 0..crate::schema::OWN_PAGES %}, @seq_own_{{ page }}{% endfor %});
  ELSEIF LOCATE(v_id, v_record) THEN
    RETURN {{ memory::value_in("v_record") }};
  ELSE
    -- A connection that has stayed open since release 0.1.0 has its values in that release's pages.
    SET v_record = CONCAT_WS('', @seq_memory
      {%- for page in 0..64 %},{% if page % 11 == 0 %}
     {% endif %} @seq_page_{{ page }}{% endfor %});
  END IF;
  SET v_record = TRIM(SUBSTRING(v_record, NULLIF(LOCATE({{ memory::own_tag("v_id") }}, v_record), 0) + 19, 20));
  IF v_record <> '' THEN RETURN v_record; END IF;
  CALL seq_fail('no value yet', p_name, 'has no value on this connection yet: draw one first');
END
