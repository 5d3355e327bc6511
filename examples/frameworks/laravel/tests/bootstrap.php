<?php

// Stands in for a whole Laravel application, which sets up its database layer from config/database.php.

use Illuminate\Database\Capsule\Manager;
use Illuminate\Support\Facades\DB;
use Illuminate\Support\Facades\Facade;

require 'Illuminate/Database/autoload.php';
require 'Illuminate/Events/autoload.php';
require 'Illuminate/Filesystem/autoload.php';
require 'Symfony/Component/Process/autoload.php';
require __DIR__ . '/../app/Invoice.php';
require __DIR__ . '/../app/Seqdb.php';

$url = getenv('DATABASE_URL');
$settings = ['charset' => 'utf8mb4', 'strict' => true];
$capsule = new Manager();
$capsule->addConnection(['url' => $url] + $settings);
$capsule->addConnection(['url' => "{$url}_seqs"] + $settings, 'seqdb');
$capsule->bootEloquent();
$capsule->getContainer()->instance('db', $capsule->getDatabaseManager());
Facade::setFacadeApplication($capsule->getContainer());

DB::statement('CREATE DATABASE IF NOT EXISTS ' . DB::getQueryGrammar()->wrap(DB::getDatabaseName() . '_seqs'));
App\Seqdb::install();
