<?php

namespace Tests;

use App\Invoice;
use App\Seqdb;
use Illuminate\Database\Migrations\DatabaseMigrationRepository;
use Illuminate\Database\Migrations\Migrator;
use Illuminate\Database\QueryException;
use Illuminate\Filesystem\Filesystem;
use Illuminate\Support\Facades\DB;
use Illuminate\Support\Facades\Schema;
use PHPUnit\Framework\TestCase;

final class InvoiceTest extends TestCase
{
    protected function setUp(): void
    {
        // What migrate:fresh does.
        Schema::dropAllTables();
        $history = new DatabaseMigrationRepository(DB::getFacadeRoot(), 'migrations');
        $history->createRepository();
        (new Migrator($history, DB::getFacadeRoot(), new Filesystem()))->run(__DIR__ . '/../migrations');

        DB::unprepared('CALL ' . Seqdb::routine('seq_reset_for_tests') . '()');
    }

    public function testCreatePutsTheValuesOnTheObjectAndSaveKeepsThem(): void
    {
        $invoice = Invoice::create(['tenant' => 'acme', 'cents' => 500]);
        $this->assertSame([1000, 'acme-0001'], [$invoice->id, $invoice->code]);
        $invoice->update(['cents' => 600]);
        $this->assertSame([1000 => 'acme-0001'], Invoice::pluck('code', 'id')->all());
    }

    public function testABulkCreateTakesTwoStatements(): void
    {
        $pair = [['tenant' => 'acme', 'cents' => 500], ['tenant' => 'café', 'cents' => 500]];
        DB::flushQueryLog();
        DB::enableQueryLog();
        $rows = Invoice::createAll(array_merge(...array_fill(0, 50, $pair)));
        $this->assertCount(2, DB::getQueryLog());
        $this->assertSame([1099, 'café-0050'], [$rows[99]['id'], $rows[99]['code']]);
        $this->assertSame(100, Invoice::count());
    }

    public function testAFailedSaveLeavesNoGapAndKeepsNoCode(): void
    {
        $failed = new Invoice(['tenant' => 'acme', 'cents' => -1]);
        try {
            $failed->save();
            $this->fail('the column takes no negative amount');
        } catch (QueryException) {
            $this->assertSame('acme-0001', Invoice::create(['tenant' => 'acme', 'cents' => 500])->code);
        }
        $failed->fill(['cents' => 1])->save();
        $this->assertSame('acme-0002', $failed->code);
    }

    public function testTheSchemaDumpLeavesSeqdbOut(): void
    {
        DB::getSchemaState()->dump(DB::connection(), 'schema.dump');
        $this->assertStringContainsString('CREATE TABLE `invoices`', file_get_contents('schema.dump'));
        $this->assertStringNotContainsString('seq_', file_get_contents('schema.dump'));
    }
}
