<?php

namespace App;

use Illuminate\Support\Facades\DB;

/** seqdb has a database of its own, the connection "seqdb", where migrate:fresh and schema:dump do not look. */
final class Seqdb
{
    public static function install(): void
    {
        $statements = json_decode(file_get_contents(__DIR__ . '/../seqdb.json'), flags: JSON_THROW_ON_ERROR);
        foreach ($statements as $statement) {
            DB::connection('seqdb')->unprepared($statement);
        }
    }

    /** A routine's full name. Call it on the application's connection, to draw in the application's transaction. */
    public static function routine(string $name): string
    {
        return DB::getQueryGrammar()->wrap(DB::connection('seqdb')->getDatabaseName()) . ".$name";
    }
}
