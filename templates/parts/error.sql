{# Drawing functions raise their errors in line, because every routine that a call can reach costs
   it time. Procedures call seq_fail, which is made of the same parts. #}

{% macro signal(error) -%}
{%- if error == "unknown" %}SIGNAL SQLSTATE '42704' SET MYSQL_ERRNO = 30001
{%- elif error == "exhausted" %}SIGNAL SQLSTATE '2200H' SET MYSQL_ERRNO = 30002
{%- elif error == "bad argument" %}SIGNAL SQLSTATE '22023' SET MYSQL_ERRNO = 30003
{%- elif error == "no value yet" %}SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30004
{%- elif error == "unsafe" %}SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005
{%- elif error == "busy" %}SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1205
{%- endif %}, MESSAGE_TEXT = @seq_message;
{%- endmacro %}

{# A message holds 128 characters, so a long name gives way to the remedy. It is utf8mb3, which has
   no emoji, and ends at a NUL. #}
{% macro describe(problem) -%}
{%- let room = "GREATEST(16, 116 - CHAR_LENGTH(@seq_message))" -%}
SET @seq_message = {{ problem }};
SET @seq_message = REGEXP_REPLACE(LEFT(CONCAT('sequence ''',
  IF(CHAR_LENGTH(p_name) > {{ room }},
  CONCAT(LEFT(p_name, {{ room }} - 3), '...'), p_name), ''' ', @seq_message), 128),
  CONCAT('[[:cntrl:]', CHAR(0xF0908080 USING utf8mb4), '-', CHAR(0xF48FBFBF USING utf8mb4), ']'), '?');
{%- endmacro %}

{# The caller's text is an expression that says what is wrong with the sequence p_name. #}
{% macro raise(error) -%}
{%- set problem %}{{ caller() }}{% endset -%}
{{ describe(problem) }}
{{ signal(error) }}
{%- endmacro %}

{% macro check_name() -%}
IF p_name IS NULL THEN
  SET @seq_message = 'the sequence name is NULL: give a name of 1 to 64 characters';
  {{ signal("bad argument") }}
ELSEIF CHAR_LENGTH(p_name) NOT BETWEEN 1 AND 64 THEN
  {% call raise("bad argument") %}'needs a name of 1 to 64 characters'{% endcall %}
END IF;
{%- endmacro %}
