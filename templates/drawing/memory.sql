{# What a connection remembers, in user variables, which outlive a rollback:

     @seq_tag      the tag of the sequence that it last drew from
     @seq_last     that sequence's record: "id value" or, for a cached block, "id block value"
     @seq_earlier  "#tag record" for each other sequence

   The server holds a copy of every user variable that a function reads until the caller's statement
   ends. So the usual call reads only the short tag, and writes its record without reading it. #}

{# Stands for a name in this database. The record's id tells a sequence from an earlier one of its name. #}
{% macro tag() -%}
CRC32(CONCAT(DATABASE(), v_name_key)) << 28 | CRC32(REVERSE(v_name_key)) >> 4
{%- endmacro %}

{% macro is_current() -%}
v_tag <=> CAST(@seq_tag AS SIGNED)
{%- endmacro %}

{# Empty if there is none. #}
{% macro earlier_record() -%}
SUBSTRING_INDEX(SUBSTRING_INDEX(IFNULL(@seq_earlier, ''), CONCAT('#', v_tag, ' '), -1), '#', 1)
{%- endmacro %}

{% macro value_in(record) -%}
CAST(SUBSTRING_INDEX({{ record }}, ' ', -1) AS SIGNED)
{%- endmacro %}

{# Puts the last sequence's record away and brings out this one's. The caller's text runs if there is none. #}
{% macro bring_out_record() -%}
IF NOT {{ is_current() }} THEN
  -- Another sequence was drawn from last. Put its record away, and bring out this one's.
  BEGIN
    DECLARE v_record VARBINARY(128) DEFAULT {{ earlier_record() }};
    {%- if caller is defined %}
    IF v_record = '' THEN
      {{ caller() }}
    END IF;
    {%- endif %}
    SET @seq_earlier = CONCAT_WS('', CONCAT('#', @seq_tag, ' ', @seq_last), REPLACE(@seq_earlier, CONCAT('#', v_tag, ' ', v_record), '')),
      @seq_last = NULLIF(v_record, ''), @seq_tag = IF(v_name_key IS NULL, NULL, v_tag);
  END;
END IF;
{%- endmacro %}

{% macro remember(value) -%}
-- One assignment, so that no error can leave a block with another block's place.
SET @seq_last = CONCAT_WS(' ', v_id, v_block, {{ value }});
{%- endmacro %}

{# An own function keeps its place in variables that are named for it. seq_currval cannot name those, so
   the last value also goes, with a tag, into one of a few pages. #}
{% macro own_tag(id) -%}
{{ id }} ^ CRC32(DATABASE())
{%- endmacro %}

{% macro remember_own(page, value) -%}
SET @seq_own_{{ page }} = CONCAT_WS('', '#', v_tag, RPAD({{ value }}, 20, ' '),
  INSERT(@seq_own_{{ page }}, LOCATE(v_tag, @seq_own_{{ page }}) - 1, 40, ''));
{%- endmacro %}
