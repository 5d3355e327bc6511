"""The ways to measure. Each function gives a `Measure`, which takes one turn when it is called."""

import os
import re
import subprocess
import threading
import time
from pathlib import Path
from statistics import median

from .bench import TIME_LIMIT, Bench, Connection, numbers, query, run
from .rounds import Measure

MB = 1_000_000
# More than the 16 parts of MySQL's table cache, which connections use in turn.
CONNECTIONS_A_TURN = 25
LOGGED_CALLS = 1000
ROWS_A_STATEMENT = 20_000


def rate(
    bench: Bench, *statements: str, clients: int = 0, spread: int = 1, pause: float = 0, reconnect: bool = False
) -> Measure:
    """Calls a second under sysbench. load.lua explains the options."""

    def measure() -> dict[str, float]:
        report = run(
            "sysbench",
            Path(__file__).with_name("load.lua"),
            *("--mysql-host=127.0.0.1", f"--mysql-port={bench.port}", "--mysql-user=root", "--mysql-db=peers"),
            *(f"--threads={clients or bench.settings.clients}", f"--time={bench.settings.seconds}"),
            *(f"--statements={'|'.join(statements)}", f"--spread={spread}", f"--pause={pause}"),
            f"--reconnect={'on' if reconnect else 'off'}",
            "run",
        )
        if not re.search(r"ignored errors:\s+0\s", report):
            raise RuntimeError(f"calls failed: {statements}\n{report}")
        [calls] = re.findall(r"transactions:.*\((\S+) per sec", report)
        return {"Calls a second": float(calls)}

    return measure


def counted_memory(bench: Bench, connection: Connection) -> tuple[int, int]:
    """The bytes that the server books to a connection: now, and at their peak."""
    if "MariaDB" in bench.version:
        source = "MEMORY_USED, MAX_MEMORY_USED FROM information_schema.PROCESSLIST WHERE ID"
    else:
        source = "TOTAL_MEMORY, MAX_TOTAL_MEMORY FROM performance_schema.threads WHERE PROCESSLIST_ID"
    [(now, peak)] = bench.sql(f"SELECT {source} = {query(connection, 'SELECT CONNECTION_ID()')[0][0]}")
    return now, peak


def connection_memory(bench: Bench, *calls: str) -> Measure:
    """What the calls add to an open connection. Needs a fresh server, with no freed memory to use again."""
    # None is closed, for the same reason.
    connections: list[Connection] = []

    def resident() -> int:
        return int(Path(f"/proc/{bench.process_id}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    def open_more() -> dict[str, float]:
        new = [bench.connect() for _ in range(CONNECTIONS_A_TURN)]
        connections.extend(new)
        counted_before, _ = counted_memory(bench, new[-1])
        resident_before = resident()
        for connection in new:
            for call in calls:
                query(connection, f"SELECT {call}")
        figures = {"Resident MB": (resident() - resident_before) / len(new) / MB}
        # MariaDB does not book routines to the connection that holds them.
        if "MariaDB" not in bench.version:
            figures["MB by the server's count"] = (counted_memory(bench, new[-1])[0] - counted_before) / MB
        return figures

    def measure() -> dict[str, float]:
        # The first connections also fill the caches that all of them share.
        if not connections:
            open_more()
        return open_more()

    return measure


def first_call(bench: Bench, call: str) -> Measure:
    def milliseconds(connection: Connection) -> float:
        start = time.perf_counter()
        query(connection, f"SELECT {call}")
        return (time.perf_counter() - start) * 1000

    def measure() -> dict[str, float]:
        first, second = [], []
        for _ in range(CONNECTIONS_A_TURN):
            with bench.connect() as connection:
                first.append(milliseconds(connection))
                second.append(milliseconds(connection))
        return {"First call, ms": median(first), "Second call, ms": median(second)}

    return measure


def logged_bytes(bench: Bench, call: str) -> Measure:
    def measure() -> dict[str, float]:
        with bench.connect() as connection:
            query(connection, f"SELECT {call}")
            before = sum(log[1] for log in query(connection, "SHOW BINARY LOGS"))
            for _ in range(LOGGED_CALLS):
                query(connection, f"SELECT {call}")
            after = sum(log[1] for log in query(connection, "SHOW BINARY LOGS"))
        return {"Bytes a call": (after - before) / LOGGED_CALLS}

    return measure


def prepare_rows(bench: Bench) -> int:
    """Makes the tables for `many_rows`, and gives their number of rows."""
    count = bench.scaled(ROWS_A_STATEMENT)
    source = f"CREATE TABLE source (n INT PRIMARY KEY); INSERT INTO source SELECT n FROM {numbers(count)} AS numbers"
    bench.sql(f"{source}; CREATE TABLE filled (id BIGINT)", "peers")
    return count


def many_rows(bench: Bench, call: str, before: str = "DO 0") -> Measure:
    """One INSERT ... SELECT that makes the call for each row."""
    insert = f"{before}; INSERT INTO filled SELECT {call} FROM source"

    def measure() -> dict[str, float]:
        with bench.connect("peers") as connection:
            query(connection, f"TRUNCATE filled; {insert} LIMIT 2")
            _, peak_before = counted_memory(bench, connection)
            start = time.perf_counter()
            query(connection, insert)
            seconds = time.perf_counter() - start
            _, peak = counted_memory(bench, connection)
        count = bench.scaled(ROWS_A_STATEMENT)
        return {"Rows a second": count / seconds, "KB held for each row": (peak - peak_before) / count / 1000}

    return measure


def command(bench: Bench, database: str, *arguments: str) -> Measure:
    """One run of the tool, which must succeed. Its peak memory is never below this script's, which it starts with."""

    def measure() -> dict[str, float]:
        start = time.perf_counter()
        process = subprocess.Popen(bench.command(database, *arguments), stdout=subprocess.DEVNULL, cwd=bench.folder)
        limit = threading.Timer(TIME_LIMIT, process.kill)
        limit.daemon = True
        limit.start()
        _, status, usage = os.wait4(process.pid, 0)
        limit.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise RuntimeError(f"seqdb {' '.join(arguments)} exited with {process.returncode}")
        return {"Seconds": time.perf_counter() - start, "Peak MB": usage.ru_maxrss * 1024 / MB}

    return measure
