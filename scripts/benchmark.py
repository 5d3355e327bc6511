#!/usr/bin/env python3
"""Measures the figures in docs/performance.md, and prints them as Markdown tables.

Each section gets a throwaway server of its own. Needs Linux, sysbench and PyMySQL.
"""

import argparse
import inspect
import os
import shutil
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path

import pymysql
from benchmarks import by_name, documents, own_functions, scale
from benchmarks.bench import ROOT, Bench, Settings, run, start

RELEASE_COMMIT = "6891870"

SECTIONS: dict[str, Callable[[Bench], None]] = {
    "memory": by_name.memory,
    "connect": by_name.connect,
    "binlog": by_name.binlog,
    "calls": by_name.calls,
    "rows": by_name.rows,
    "own-costs": own_functions.costs,
    "own-calls": own_functions.calls,
    "own-rows": own_functions.rows,
    "own-many": own_functions.many,
    "dated": documents.dated,
    "audit": documents.audit,
    "catch-up": documents.catch_up,
    "pool": scale.pool,
    "keys": scale.keys,
    "tool": scale.tool,
    "compare": scale.compare,
}


def parse_arguments() -> argparse.Namespace:
    listing = "\n".join(f"  {name:<11}{inspect.getdoc(section)}" for name, section in SECTIONS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"sections:\n{listing}", formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help="what to measure [default: all]")
    add("--server", default=os.environ.get("SEQDB_SERVER", "mysql-8.4"), help="as scripts/find-server names it")
    add("--port", type=int, default=0, help="the server's port on loopback [default: a free one]")
    add("--rounds", type=int, default=5, help="turns for each contender [default: 5]")
    add("--seconds", type=int, default=2, help="the length of a turn under sysbench [default: 2]")
    add("--clients", type=int, default=64, help="sysbench's connections, where a section sets none [default: 64]")
    add("--scale", type=float, default=1, help="multiplies the numbers of rows, keys and sequences [default: 1]")
    add("--only", default="", metavar="REGEX", help="measure only the contenders whose names match")
    add("--binary", type=Path, help="the seqdb to measure [default: build it]")
    add("--release-binary", type=Path, help="seqdb 0.1.0, which only installs its SQL [default: build it from git]")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section is called {unknown.pop()}: choose from {', '.join(SECTIONS)}")
    if min(arguments.rounds, arguments.seconds, arguments.clients, arguments.scale) <= 0:
        parser.error("--rounds, --seconds, --clients and --scale must be above 0")
    if not shutil.which("sysbench"):
        parser.error("sysbench is missing: install it")
    return arguments


def build_current() -> Path:
    run("cargo", "build", "--release", "--locked", "--target-dir=target")
    return ROOT / "target/release/seqdb"


def build_release() -> Path:
    """The release's stored script has a pool of 8, and its binary installs the pool of 4 that is compared."""
    source = ROOT / "target/seqdb-0.1.0"
    source.mkdir(parents=True, exist_ok=True)
    run("git", "archive", f"--output={source}.tar", RELEASE_COMMIT)
    run("tar", "-xf", f"{source}.tar", "-C", source)
    run("cargo", "build", "--locked", f"--manifest-path={source}/Cargo.toml", f"--target-dir={source}/target")
    return source / "target/debug/seqdb"


def main() -> None:
    os.environ["SEQDB_NO_DEFAULTS"] = "1"
    arguments = parse_arguments()
    settings = Settings(
        flavor=arguments.server,
        port=arguments.port,
        rounds=arguments.rounds,
        seconds=arguments.seconds,
        clients=arguments.clients,
        scale=arguments.scale,
        only=arguments.only,
        binary=(arguments.binary or build_current()).resolve(),
        release_binary=(arguments.release_binary or build_release()).resolve(),
    )
    failed = []
    for name in arguments.sections or SECTIONS:
        began = time.monotonic()
        try:
            with start(settings) as bench:
                print(f"## {name}, on {bench.version}\n", flush=True)
                SECTIONS[name](bench)
        except (OSError, RuntimeError, subprocess.SubprocessError, pymysql.Error):
            traceback.print_exc()
            failed.append(name)
        print(f"{name} took {time.monotonic() - began:.0f} s\n", file=sys.stderr)
    if failed:
        sys.exit(f"these sections failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
