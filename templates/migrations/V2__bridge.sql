{% import "parts/sql.sql" as sql %}
{% import "drawing/memory.sql" as memory %}

{# Functions are switched one at a time, so for a while a connection can draw from one sequence through
   a new function and then through an old one. Until no old one is left, the new ones therefore move
   their value to where release 0.1.0 keeps it, and seq_currval has only one place to look. #}
CREATE PROCEDURE seq_remember_as_before()
{{ sql::administering() }}
BEGIN
  DECLARE v_id BIGINT DEFAULT SUBSTRING_INDEX(@seq_last, ' ', 1);
  DECLARE v_tag VARBINARY(20) DEFAULT CONCAT('#', v_id ^ CRC32(DATABASE()));
  DECLARE v_at INT;

  IF NOT @seq_page <=> v_id MOD 64 THEN
    CASE IFNULL(@seq_page, -1)
      {%- for page in 0..64 %}
      WHEN {{ page }} THEN SET @seq_page_{{ page }} = @seq_memory;
      {%- endfor %}
      ELSE BEGIN END;
    END CASE;
    SET @seq_page = v_id MOD 64, @seq_memory = CAST(IFNULL(ELT(v_id MOD 64 + 1
      {%- for page in 0..64 %},{% if page % 8 == 0 %}
     {% endif %} @seq_page_{{ page }}{% endfor %}), '') AS BINARY);
  END IF;
  SET v_at = LOCATE(v_tag, @seq_memory);
  SET @seq_memory = CAST(CONCAT(RPAD(CONCAT(v_tag, {{ memory::value_in("@seq_last") }}), 112, ' '),
    INSERT(CAST(@seq_memory AS BINARY), v_at, 112, '')) AS BINARY), @seq_last = NULL;
END
