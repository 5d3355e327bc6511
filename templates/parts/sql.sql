{# Small pieces that every routine uses. #}

{# Spelt out, so that neither the database's default nor the client's matters. #}
{% macro text(of="LONGTEXT") -%}
{{ of }} CHARACTER SET utf8mb4 COLLATE utf8mb4_bin
{%- endmacro %}

{# Not DETERMINISTIC, or the optimizer may reuse a result. READS SQL DATA is untrue, but with the
   binary log on it is the only other label that the server accepts (error 1418). #}
{% macro drawing() -%}
NOT DETERMINISTIC READS SQL DATA SQL SECURITY DEFINER
{%- endmacro %}

{# As the invoker, or a database-wide EXECUTE would let an application drop sequences. #}
{% macro administering() -%}
MODIFIES SQL DATA SQL SECURITY INVOKER
{%- endmacro %}

{# As the definer, so that an account can move counters forward without the rights to move them back. #}
{% macro moving_forward() -%}
MODIFIES SQL DATA SQL SECURITY DEFINER
{%- endmacro %}

{# Letter case is ignored and accents are kept apart. No collation does that on every server. #}
{% macro name_key(name="p_name") -%}
CAST(LOWER(UPPER({{ name }} COLLATE utf8mb4_unicode_520_ci)) AS BINARY)
{%- endmacro %}

{# Lets a locking statement use a row newer than the caller's snapshot (MariaDB's error 1020).
   Before a CALL, it covers the whole procedure. #}
{% macro on_newest_rows(also="") -%}
/*M!101108 SET STATEMENT innodb_snapshot_isolation = OFF{{ also }} FOR */
{%- endmacro %}

{# For a statement that locks a range. It locks every row that it reads, and where the table seems
   small the optimizer would read them all. #}
{% macro by_key(table) -%}
{{ table }} FORCE INDEX (PRIMARY)
{%- endmacro %}

{# Without it, an empty SELECT INTO would end a cursor loop in the calling routine. #}
{% macro allow_empty_reads() -%}
DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
{%- endmacro %}

{# 19 digits, whatever the session's random seed. #}
{% macro random_id() -%}
(CAST(CONV(LEFT(SHA2(UUID(), 256), 15), 16, 10) AS SIGNED) | 1 << 61)
{%- endmacro %}

{% macro option(key, of="p_options") -%}
JSON_UNQUOTE(JSON_EXTRACT({{ of }}, '$.{{ key }}'))
{%- endmacro %}

{% macro flag(key, of="p_options") -%}
IFNULL({{ option(key, of) }} IN ('true', '1'), FALSE)
{%- endmacro %}
