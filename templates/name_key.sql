{% import "parts/sql.sql" as sql %}{{ sql::name_key(literal) }}
