{# Inside a function MySQL ignores SKIP LOCKED, so nothing can test a row lock without waiting for
   it. Instead each connection owns a lane, through a user lock that ends with the connection, and
   locks only rows of that lane. No value depends on this: two connections in one lane merely wait. #}

{% macro lock_name(lane) -%}
CONCAT('seq_lane_', {{ lane }})
{%- endmacro %}

{# User locks are local to a server, so primaries share out the lanes as they do the tickets.
   Starting among the first 64 keeps the lanes few, yet rarely reuses one that was just left. #}
{% macro claim() -%}
IF @seq_lane IS NULL THEN
  BEGIN
    DECLARE v_lane INT DEFAULT CONNECTION_ID() MOD 64 * @@global.auto_increment_increment + @@global.auto_increment_offset;
    WHILE GET_LOCK({{ lock_name("v_lane") }}, 0) = 0 DO
      SET v_lane = v_lane + @@global.auto_increment_increment;
    END WHILE;
    SET @seq_lane = v_lane;
  END;
END IF;
{%- endmacro %}

{% macro is_ours() -%}
IS_USED_LOCK({{ lock_name("@seq_lane") }}) = CONNECTION_ID()
  AND (CAST(@seq_lane AS DECIMAL) - @@global.auto_increment_offset) MOD @@global.auto_increment_increment = 0
{%- endmacro %}

{% macro leave() -%}
DO RELEASE_LOCK({{ lock_name("@seq_lane") }});
SET @seq_lane = NULL;
{%- endmacro %}
