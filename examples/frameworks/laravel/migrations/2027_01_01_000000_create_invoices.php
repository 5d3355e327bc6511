<?php

use Illuminate\Database\Migrations\Migration;
use Illuminate\Database\Schema\Blueprint;
use Illuminate\Support\Facades\Schema;

return new class extends Migration {
    public function up(): void
    {
        Schema::create('invoices', function (Blueprint $table): void {
            $table->bigInteger('id')->primary();
            $table->string('code', 60)->unique();
            $table->string('tenant', 40);
            $table->unsignedInteger('cents');
        });
    }
};
