{% import "parts/sql.sql" as sql %}{{ sql::name_key("CONVERT(? USING utf8mb4)") }}
