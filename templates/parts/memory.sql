{# What a connection remembers of each sequence that it has drawn from. User variables outlive a
   rollback, but their names are fixed, so one string holds fixed-width records:

     offset  0  tag          which sequence, in which database
            20  last value   for seq_currval, and the place in a cached block
            40  epoch        \
            60  token         } the cached block, if any
            92  block end    /

   A call copies that string, so the records are spread over pages and only one page is open.
   It is compared as binary, because a user variable's collation can change under a connection, and
   holds only ASCII, because MySQL reads it as UTF-8 in a statement that first ran while it was unset. #}

{% macro page(id) -%}
{{ id }} MOD {{ crate::schema::MEMORY_PAGES }}
{%- endmacro %}

{# Sequences with a table of their own are few and busy: they share page 0, which stays open. #}
{% macro new_id(random, slot) -%}
{{ random }} - IF({{ slot }} > 0, {{ page(random) }}, 0)
{%- endmacro %}

{% macro tag(id) -%}
CAST(CONCAT('#', {{ id }} ^ CRC32(DATABASE())) AS BINARY)
{%- endmacro %}

{% macro locate(id) -%}
LOCATE({{ tag(id) }}, @seq_memory)
{%- endmacro %}

{% macro number_at(offset) -%}
CAST(SUBSTRING(@seq_memory, v_at + {{ offset }}, 20) AS DECIMAL(19))
{%- endmacro %}

{% macro is_blank() %}ASCII(SUBSTRING(@seq_memory, v_at + 20)) = ASCII(' '){% endmacro %}
{% macro last_value() %}{{ number_at(20) }}{% endmacro %}
{% macro has_block_of(epoch) %}SUBSTRING(@seq_memory, v_at + 40, 19) = CAST({{ epoch }} AS BINARY){% endmacro %}
{% macro block_token() %}UNHEX(RTRIM(SUBSTRING(@seq_memory, v_at + 60, 32))){% endmacro %}
{% macro block_end() %}{{ number_at(92) }}{% endmacro %}

{% macro remember(value) -%}
SET @seq_memory = INSERT(@seq_memory, v_at + 20, 20, RPAD({{ value }}, 20, ' '));
{%- endmacro %}

{# One assignment, so that no error can leave a new block with the old block's place. #}
{% macro remember_block(value, token, end) -%}
SET @seq_memory = INSERT(@seq_memory, v_at + 20, 92,
  CONCAT(RPAD({{ value }}, 20, ' '), RPAD(v_epoch, 20, ' '), HEX({{ token }}), RPAD({{ end }}, 20, ' ')));
{%- endmacro %}

{# Leaves v_at at the sequence's record, which is blank on first use. #}
{% macro open() -%}
IF v_at > 0 IS NOT TRUE THEN
  IF NOT @seq_page <=> {{ page("v_id") }} THEN
    CASE IFNULL(@seq_page, -1)
      {%- for number in 0..crate::schema::MEMORY_PAGES %}
      WHEN {{ number }} THEN SET @seq_page_{{ number }} = @seq_memory;
      {%- endfor %}
      ELSE BEGIN END;
    END CASE;
    SET @seq_page = {{ page("v_id") }}, @seq_memory = CAST(IFNULL(ELT(@seq_page + 1
      {%- for number in 0..crate::schema::MEMORY_PAGES %},
      {%- if number % 6 == 0 %}
      {% else %} {% endif %}@seq_page_{{ number }}
      {%- endfor %}), '') AS BINARY);
  END IF;
  SET v_at = {{ locate("v_id") }};
  IF v_at = 0 THEN
    SET v_at = LENGTH(@seq_memory) + 1, @seq_memory = CONCAT(@seq_memory, RPAD({{ tag("v_id") }}, 112, ' '));
  END IF;
END IF;
{%- endmacro %}
