"""Sequences with functions of their own, beside the release's calls by name."""

from collections.abc import Callable

from .bench import RECIPE, Bench
from .measures import command, connection_memory, first_call, logged_bytes, many_rows, prepare_rows, rate
from .rounds import Contender, Measure, paired

STANDARD = "own.seq_next_standard()"
RELEASED = "old.seq_nextval('standard')"


def install(bench: Bench) -> None:
    bench.install_kinds("old")
    bench.install("own", {})
    bench.seqdb("own", "create", "standard", "--function")
    for name in ("cached", "cached_too"):
        bench.seqdb("own", "create", name, "--function", "--cache=1000")


def contenders(bench: Bench, measure: Callable[[Bench, str], Measure]) -> list[Contender]:
    return [
        ("recipe", measure(bench, RECIPE), []),
        ("release, standard", measure(bench, RELEASED), ["recipe"]),
        ("own, standard", measure(bench, STANDARD), ["release, standard", "recipe"]),
        ("release, cached", measure(bench, "old.seq_nextval('cached')"), ["recipe"]),
        ("own, cached", measure(bench, "own.seq_next_cached()"), ["release, cached", "recipe"]),
    ]


def costs(bench: Bench) -> None:
    """An own function's memory, first call and binary-log bytes."""
    install(bench)
    three = connection_memory(bench, *(f"own.seq_next_{name}()" for name in ("standard", "cached", "cached_too")))
    paired(
        bench, "Server memory for each connection", [*contenders(bench, connection_memory), ("own, three", three, [])]
    )
    paired(bench, "The first call on a connection", contenders(bench, first_call))
    paired(bench, "Binary log", contenders(bench, logged_bytes))


def calls(bench: Bench) -> None:
    """An own function's calls a second: standard, in 5 ms transactions, and cached."""
    install(bench)
    released_cached = rate(bench, *(f"SELECT old.seq_nextval('{name}')" for name in ("cached", "cached_too")))
    own_cached = rate(bench, "SELECT own.seq_next_cached()", "SELECT own.seq_next_cached_too()")
    paired(
        bench,
        f"{bench.settings.clients} clients",
        [
            ("bare insert", rate(bench, "INSERT INTO tickets () VALUES ()"), []),
            ("own, standard", rate(bench, f"SELECT {STANDARD}"), ["bare insert", "release, standard"]),
            ("release, standard", rate(bench, f"SELECT {RELEASED}"), ["bare insert"]),
            ("recipe, 5 ms", rate(bench, f"SELECT {RECIPE}", pause=0.005), []),
            ("own, 5 ms", rate(bench, f"SELECT {STANDARD}", pause=0.005), ["recipe, 5 ms", "release, 5 ms"]),
            ("release, 5 ms", rate(bench, f"SELECT {RELEASED}", pause=0.005), ["recipe, 5 ms"]),
            ("SELECT 1", rate(bench, "SELECT 1"), []),
            ("own, cached, two in turn", own_cached, ["SELECT 1", "release, cached, two in turn"]),
            ("release, cached, two in turn", released_cached, ["SELECT 1"]),
        ],
    )


def rows(bench: Bench) -> None:
    """An own function in a statement that draws for many rows."""
    install(bench)
    paired(bench, f"INSERT ... SELECT of {prepare_rows(bench):,} rows", contenders(bench, many_rows))


def many(bench: Bench) -> None:
    """1,000 own functions: one busy, all busy, and the commands."""
    count = bench.scaled(1000)
    bench.install("one", {"n1": {"function": True}})
    migrate = bench.install("many", {f"n{number}": {"function": True} for number in range(1, count + 1)})
    paired(
        bench,
        f"{bench.settings.clients} clients",
        [
            ("the only one", rate(bench, "SELECT one.seq_next_n1()"), ["recipe"]),
            (f"one among {count:,}", rate(bench, "SELECT many.seq_next_n1()"), ["the only one"]),
            (f"all {count:,}", rate(bench, "SELECT many.seq_next_n#()", spread=count), ["the only one", "recipe"]),
            ("recipe", rate(bench, f"SELECT {RECIPE}"), []),
        ],
    )
    idle = [migrate, ["list"], ["doctor"]]
    paired(bench, f"Commands, with {count:,}", [(words[0], command(bench, "many", *words), []) for words in idle])
