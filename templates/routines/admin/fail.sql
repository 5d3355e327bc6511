{% import "parts/sql.sql" as sql %}
{% import "parts/error.sql" as error %}

CREATE PROCEDURE seq_fail(p_error {{ sql::text() }}, p_name {{ sql::text() }}, p_problem {{ sql::text() }})
NO SQL SQL SECURITY INVOKER
BEGIN
  {{ error::check_name() }}
  {{ error::describe("p_problem") }}
  CASE p_error
    WHEN 'exhausted' THEN {{ error::signal("exhausted") }}
    WHEN 'bad argument' THEN {{ error::signal("bad argument") }}
    WHEN 'unsafe' THEN {{ error::signal("unsafe") }}
    WHEN 'busy' THEN {{ error::signal("busy") }}
  END CASE;
END
