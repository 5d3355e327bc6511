<?php

namespace App;

use Illuminate\Database\Eloquent\Model;
use Illuminate\Support\Facades\DB;

final class Invoice extends Model
{
    /** @var bool */
    public $incrementing = false;
    /** @var bool */
    public $timestamps = false;
    /** @var list<string> */
    protected $fillable = ['tenant', 'cents'];

    /** @param array<string, mixed> $options */
    public function save(array $options = []): bool
    {
        return DB::transaction(function () use ($options): bool {
            if (!$this->exists) {
                $this->forceFill(self::draw([$this->tenant])[0]);
            }
            return parent::save($options);
        });
    }

    /**
     * @param list<array<string, mixed>> $rows
     * @return list<array<string, mixed>>
     */
    public static function createAll(array $rows): array
    {
        return DB::transaction(function () use ($rows): array {
            $numbered = array_map('array_merge', $rows, self::draw(array_column($rows, 'tenant')));
            self::insert($numbered);
            return $numbered;
        });
    }

    /**
     * Gives an id and a code for each tenant, in one statement.
     *
     * @param list<string> $tenants
     * @return list<array{id: int, code: string}>
     */
    private static function draw(array $tenants): array
    {
        [$nextval, $nextcodeFor] = [Seqdb::routine('seq_nextval'), Seqdb::routine('seq_nextcode_for')];
        $rows = DB::selectFromWriteConnection(
            "SELECT $nextval('invoice_id') AS id, $nextcodeFor('invoice', tenant) AS code
             FROM JSON_TABLE(?, '$[*]' COLUMNS (n FOR ORDINALITY, tenant TEXT CHARSET utf8mb4 PATH '$')) AS tenants
             ORDER BY n",
            [json_encode($tenants, JSON_THROW_ON_ERROR)],
        );
        return array_map('get_object_vars', $rows);
    }
}
