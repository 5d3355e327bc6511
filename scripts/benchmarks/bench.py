"""A throwaway server, and the ways to install things on it."""

import json
import os
import resource
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import pymysql
from pymysql.constants import CLIENT

ROOT = Path(__file__).resolve().parents[2]
# Everything has a time limit, so that a hung server ends the benchmark.
TIME_LIMIT = 1800
POOL_SIZE = 4

Connection: TypeAlias = "pymysql.Connection[pymysql.cursors.Cursor]"
Sequences: TypeAlias = Mapping[str, Mapping[str, object]]

KINDS: Sequences = {
    "standard": {},
    "cached": {"cache": 1000},
    "cached_too": {"cache": 1000},
    "gapless": {"gapless": True},
    "invoice": {"gapless": True, "reset": "yearly", "format": "INV-{yyyy}-{n:6}"},
}

PEERS = """
CREATE DATABASE peers;
CREATE TABLE peers.counters (name VARCHAR(64) PRIMARY KEY, value BIGINT NOT NULL);
INSERT INTO peers.counters VALUES ('r', 0);
CREATE TABLE peers.tickets (id BIGINT AUTO_INCREMENT PRIMARY KEY);
CREATE FUNCTION peers.empty_function() RETURNS BIGINT NO SQL RETURN 1;
CREATE FUNCTION peers.recipe(p_name VARCHAR(64)) RETURNS BIGINT READS SQL DATA
BEGIN
  UPDATE counters SET value = LAST_INSERT_ID(value + 1) WHERE name = p_name;
  RETURN LAST_INSERT_ID();
END
"""
RECIPE = "peers.recipe('r')"


@dataclass
class Settings:
    flavor: str
    port: int
    rounds: int
    seconds: int
    clients: int
    scale: float
    only: str
    binary: Path
    release_binary: Path


def run(*command: str | Path, **environment: str) -> str:
    return subprocess.check_output(command, env=os.environ | environment, text=True, timeout=TIME_LIMIT, cwd=ROOT)


def query(connection: Connection, script: str) -> list[tuple[Any, ...]]:
    """Gives the rows of the script's last statement."""
    with connection.cursor() as cursor:
        cursor.execute(script)
        while True:
            rows = list(cursor.fetchall())
            if not cursor.nextset():
                return rows


def numbers(count: int) -> str:
    """A table whose column n holds 1 to count."""
    return f"JSON_TABLE(CONCAT('[', REPEAT('0,', {count} - 1), '0]'), '$[*]' COLUMNS (n FOR ORDINALITY))"


@dataclass
class Bench:
    settings: Settings
    folder: Path
    port: int
    process_id: int
    version: str = ""

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.settings.scale))

    def connect(self, database: str | None = None) -> Connection:
        return pymysql.connect(
            host="127.0.0.1",
            port=self.port,
            user="root",
            database=database,
            autocommit=True,
            ssl_disabled=True,
            client_flag=CLIENT.MULTI_STATEMENTS,
            read_timeout=TIME_LIMIT,
        )

    def sql(self, script: str, database: str | None = None) -> list[tuple[Any, ...]]:
        with self.connect(database) as connection:
            return query(connection, script)

    def command(self, database: str, *arguments: str) -> list[str]:
        """The database `old` is the release's. Its rivals' names are as long, since the binary log holds them."""
        binary = self.settings.release_binary if database == "old" else self.settings.binary
        return [str(binary), f"--url=mysql://root@127.0.0.1:{self.port}/{database}?ssl-mode=DISABLED", *arguments]

    def seqdb(self, database: str, *arguments: str) -> str:
        return run(*self.command(database, *arguments))

    def install(self, database: str, sequences: Sequences) -> list[str]:
        """Installs from a seqdb.toml. Gives the arguments that apply the same file again."""
        lines = []
        for name, options in sequences.items():
            lines += [f"[sequences.{name}]", *(f"{option} = {json.dumps(value)}" for option, value in options.items())]
        file = self.folder / f"{database}.toml"
        file.write_text("\n".join(lines))
        self.sql(f"CREATE DATABASE IF NOT EXISTS {database}")
        migrate = ["migrate", "--config", str(file)]
        self.seqdb(database, *migrate)
        return migrate

    def install_kinds(self, *databases: str) -> None:
        """Creates them in SQL, since the tool would grow the pool to keep spare tables."""
        for database in databases:
            self.install(database, {})
            for name, options in KINDS.items():
                self.sql(f"CALL seq_create('{name}', '{json.dumps(options)}')", database)
            [(size,)] = self.sql("SELECT pool_size FROM seq_install", database)
            if size != POOL_SIZE:
                raise RuntimeError(f"{database} has a pool of {size}, and the figures are for one of {POOL_SIZE}")


@contextmanager
def start(settings: Settings) -> Iterator[Bench]:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with socket.create_server(("127.0.0.1", settings.port)) as listener:
        port = listener.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        command = [str(ROOT / "scripts/run-server"), settings.flavor, folder, str(port), "--max-connections=2000"]
        server = subprocess.Popen(command)
        try:
            bench = Bench(settings, Path(folder), port, server.pid)
            while not (bench.folder / "socket").exists():
                if server.poll() is not None:
                    raise RuntimeError(f"the server did not start: {' '.join(command)}")
                time.sleep(0.1)
            [(bench.version,)] = bench.sql(f"{PEERS}; SELECT VERSION()")
            yield bench
        finally:
            server.kill()
            server.wait()
