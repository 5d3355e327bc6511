{% import "parts/sql.sql" as sql %}

{% macro code_type() %}{{ sql::text("VARCHAR(2300)") }}{% endmacro %}

{# Dropping a function fails its callers and loses its grants, so the public ones never change.
   They call an inner function, which is missing only in mid-upgrade, when its standby holds the
   new body. MySQL reports that as error 1305 or, to a connection that has called before, as NULL. #}
{% macro body(inner, arguments, returns) -%}
{{ sql::drawing() }}
BEGIN DECLARE CONTINUE HANDLER FOR 1305 BEGIN END; BEGIN
  DECLARE v_result {{ returns }} DEFAULT {{ inner }}({{ arguments }});
  IF v_result IS NULL THEN SET v_result = {{ inner }}_standby({{ arguments }});
    IF v_result IS NULL THEN SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate'; END IF;
  END IF;
  RETURN v_result;
END; END
{%- endmacro %}
