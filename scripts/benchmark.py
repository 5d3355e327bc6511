#!/usr/bin/env python3
"""Measures every figure in docs/performance.md, on a throwaway server. Needs sysbench.

Usage: [SEQDB_SERVER=...] scripts/benchmark.py [compare|sysbench|scale|rows|tool ...]
"""

import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FLAVOR = os.environ.get("SEQDB_SERVER", "mysql-8.4")
ROUNDS = 5
SECONDS = 2

# Each event runs the next of the |-separated statements. $PAUSE wraps it in a transaction.
SYSBENCH_SCRIPT = """
function thread_init()
  connection, statements, turn, pause = sysbench.sql.driver():connect(), {}, 0, os.getenv("PAUSE")
  for statement in os.getenv("STATEMENTS"):gmatch("[^|]+") do table.insert(statements, statement) end
end
function event()
  turn = turn % #statements + 1
  if pause ~= "" then connection:query("BEGIN") end
  connection:query(statements[turn])
  if pause ~= "" then connection:query("DO SLEEP(" .. pause .. ")"); connection:query("COMMIT") end
end
"""

PEERS = """
CREATE TABLE counters (name VARCHAR(64) PRIMARY KEY, value BIGINT NOT NULL) //
INSERT INTO counters VALUES ('r', 0) //
CREATE TABLE tickets (id BIGINT AUTO_INCREMENT PRIMARY KEY) //
CREATE FUNCTION empty_function() RETURNS BIGINT NO SQL RETURN 1 //
CREATE FUNCTION recipe(p_name VARCHAR(64)) RETURNS BIGINT READS SQL DATA
BEGIN
  UPDATE counters SET value = LAST_INSERT_ID(value + 1) WHERE name = p_name;
  RETURN LAST_INSERT_ID();
END //
"""
RECIPE = "SELECT peers.recipe('r')"
KINDS = {"standard": "", "cached": "cache = 1000", "cached_too": "cache = 1000", "gapless": "gapless = true"}

Measure = Callable[[], float]


def run(*command: str | Path, stdin: str = "", **environment: str) -> str:
    """Everything has a time limit, so that a hung server ends the benchmark."""
    variables = os.environ | environment
    return subprocess.check_output(command, input=stdin, env=variables, text=True, timeout=1800, cwd=ROOT)


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def paired(contenders: dict[str, Measure], rounds: int = ROUNDS) -> None:
    """Prints each rate and its ratio to the first contender's in the same round, as medians."""
    results = [[measure() for measure in contenders.values()] for _ in range(rounds)]
    for index, name in enumerate(contenders):
        rate = statistics.median(rates[index] for rates in results)
        ratios = sorted(rates[index] / rates[0] for rates in results)
        print(f"{name:<28}{rate:>10,.0f}/s {statistics.median(ratios):>7.2f}x  ({ratios[0]:.2f} to {ratios[-1]:.2f})")
    print(flush=True)


@dataclass
class Bench:
    folder: Path
    port: int
    client: str

    def sql(self, script: str, database: str = "") -> str:
        login = ["--no-defaults", "--host=127.0.0.1", f"--port={self.port}", "--user=root"]
        return run(self.client, *login, f"--database={database}", "--delimiter=//", stdin=script)

    def seqdb(self, database: str, *arguments: str) -> str:
        url = f"mysql://root@127.0.0.1:{self.port}/{database}?ssl-mode=DISABLED"
        return run(ROOT / "target/release/seqdb", *arguments, DATABASE_URL=url)

    def install(self, database: str, sequences: dict[str, str]) -> list[str]:
        """Gives the arguments that apply the same file again."""
        file = self.folder / f"{database}.toml"
        file.write_text("".join(f"[sequences.{name}]\n{options}\n" for name, options in sequences.items()))
        self.sql(f"CREATE DATABASE IF NOT EXISTS {database}")
        migrate = ["migrate", "--config", str(file)]
        self.seqdb(database, *migrate)
        return migrate

    def load(self, statements: str, clients: int = 64, pause: str = "") -> Measure:
        def measure() -> float:
            login = ["--mysql-host=127.0.0.1", f"--mysql-port={self.port}", "--mysql-user=root", "--mysql-db=peers"]
            # The first second pays for each connection's parsing of the routines, and is left out.
            timing = [f"--threads={clients}", f"--time={SECONDS + 2}", "--report-interval=1"]
            script = self.folder / "load.lua"
            report = run("sysbench", script, *login, *timing, "run", STATEMENTS=statements, PAUSE=pause)
            rates = [float(line.split("tps: ")[1].split()[0]) for line in report.splitlines() if "tps: " in line]
            return statistics.mean(rates[1:])

        return measure


def numbered(count: int, options: str) -> dict[str, str]:
    return {f"n{number}": options for number in range(1, count + 1)}


def compare(bench: Bench) -> None:
    bench.install("fresh", {})
    print(bench.seqdb("fresh", "load-test", "--compare", "--duration=20s", f"--rounds={ROUNDS}"))


def sysbench(bench: Bench) -> None:
    bench.install("one", {"standard": ""})
    bench.install("kinds", KINDS)
    standard = "SELECT one.seq_nextval('standard')"
    statements = {
        "recipe": RECIPE,
        "bare ticket": "INSERT INTO tickets () VALUES ()",
        "SELECT 1": "SELECT 1",
        "standard": standard,
        "standard, as a code": "SELECT one.seq_nextcode('standard')",
        "cached": "SELECT kinds.seq_nextval('cached')|SELECT kinds.seq_nextval('cached_too')",
        "gapless": "SELECT kinds.seq_nextval('gapless')",
    }
    for clients in (1, 64):
        print(f"{clients} at once")
        paired({name: bench.load(statement, clients) for name, statement in statements.items()})
    paired({"recipe, 5 ms": bench.load(RECIPE, pause="0.005"), "standard, 5 ms": bench.load(standard, pause="0.005")})


def scale(bench: Bench) -> None:
    contenders = {"recipe": bench.load(RECIPE)}
    for count in (32, 128):
        bench.install(f"standard{count}", numbered(count, ""))
        contenders[f"{count} standard"] = bench.load(f"SELECT standard{count}.seq_nextval('n{count}')")
    paired(contenders)

    for count in (1, 10_000):
        bench.install(f"sparse{count}", numbered(count, "sparse = true"))
    paired({f"{count} sparse": bench.load(f"SELECT sparse{count}.seq_nextval('n{count}')") for count in (1, 10_000)})

    contenders = {}
    for count in (10, 1_000_000):
        bench.install(f"keys{count}", {"k": "gapless = true"})
        bench.sql(f"SELECT SUM(seq_nextval_for('k', n)) FROM {rows(count)}", f"keys{count}")
        contenders[f"{count} keys"] = bench.load(f"SELECT keys{count}.seq_nextval_for('k', CEIL(RAND() * {count}))", 1)
    paired(contenders)


def rows(count: int) -> str:
    return f"JSON_TABLE(CONCAT('[', REPEAT('0,', {count} - 1), '0]'), '$[*]' COLUMNS (n FOR ORDINALITY)) AS numbers"


def many_rows(bench: Bench) -> None:
    bench.install("kinds", KINDS)
    bench.sql("CREATE TABLE IF NOT EXISTS filled (id BIGINT)", "kinds")

    def rate(call: str, count: int) -> float:
        bench.sql("TRUNCATE filled", "kinds")
        reserve = f"SET @first = seq_reserve('gapless', {count}) //" if "@first" in call else ""
        insert = f"{reserve} INSERT INTO filled SELECT {call} FROM {rows(count)}"
        return count / timed(lambda: bench.sql(insert, "kinds"))

    calls = {"recipe": "peers.recipe('r')", "an empty function": "peers.empty_function()", "a range": "@first + n - 1"}
    calls |= {kind: f"seq_nextval('{kind}')" for kind in ("standard", "cached")}
    print("INSERT ... SELECT of 100,000 rows")
    paired({name: partial(rate, call, 100_000) for name, call in calls.items()}, 3)
    paired({f"standard, {count:,} rows": partial(rate, calls["standard"], count) for count in (100_000, 1_000_000)}, 1)


def tool(bench: Bench) -> None:
    bench.install("kinds", KINDS)
    migrate = bench.install("sparse10000", numbered(10_000, "sparse = true"))
    commands = [("sparse10000", migrate), ("sparse10000", ["list"]), ("sparse10000", ["doctor"])]
    commands += [("kinds", ["next", "standard"]), ("kinds", ["next", "standard", "--count=10000"])]
    commands += [("kinds", ["next", kind, "--count=1000000"]) for kind in ("cached", "gapless")]
    for database, arguments in commands:
        seconds = statistics.median(timed(partial(bench.seqdb, database, *arguments)) for _ in range(3))
        print(f"{seconds:7.3f} s  {database}: seqdb {' '.join(arguments)}", flush=True)


def main() -> None:
    parts = {"compare": compare, "sysbench": sysbench, "scale": scale, "rows": many_rows, "tool": tool}
    if not set(sys.argv[1:]) <= set(parts) or not shutil.which("sysbench"):
        sys.exit(__doc__)
    run("cargo", "build", "--release", "--locked", "--target-dir=target")
    client = run("scripts/find-server", FLAVOR).strip() + "/bin/mysql"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]

    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), port, client)
        (bench.folder / "load.lua").write_text(SYSBENCH_SCRIPT)
        server = subprocess.Popen([ROOT / "scripts/run-server", FLAVOR, folder, str(port)])
        try:
            while not (bench.folder / "socket").exists() and server.poll() is None:
                time.sleep(0.5)
            bench.sql("CREATE DATABASE peers")
            bench.sql(PEERS, "peers")
            for name in sys.argv[1:] or parts:
                print(f"== {name}", flush=True)
                parts[name](bench)
        finally:
            server.kill()
            server.wait()


if __name__ == "__main__":
    main()
