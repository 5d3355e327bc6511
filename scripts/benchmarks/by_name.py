"""Sequences that are called by name, beside the release and the recipe, with a pool of 4."""

from collections.abc import Callable

from .bench import RECIPE, Bench
from .measures import connection_memory, first_call, logged_bytes, many_rows, prepare_rows, rate
from .rounds import Contender, Measure, paired

KINDS = ("standard", "cached", "gapless")


def beside_release(name: str, measure: Callable[[str], Measure], recipe: str = "recipe") -> list[Contender]:
    """`measure` is given the database to call."""
    return [
        (f"release, {name}", measure("old"), [recipe]),
        (name, measure("new"), [f"release, {name}", recipe]),
    ]


def each_kind(bench: Bench, measure: Callable[[Bench, str], Measure], kinds: tuple[str, ...]) -> list[Contender]:
    def pair(kind: str) -> list[Contender]:
        return beside_release(kind, lambda database: measure(bench, f"{database}.seq_nextval('{kind}')"))

    return [("recipe", measure(bench, RECIPE), []), *(contender for kind in kinds for contender in pair(kind))]


def memory(bench: Bench) -> None:
    """Server memory for each connection, after seq_nextval and after four functions."""
    bench.install_kinds("old", "new")
    four = ["nextval('standard')", "nextcode('standard')", "currval('standard')", "nextcode_for('invoice', 'acme')"]

    def after(calls: list[str]) -> Callable[[str], Measure]:
        return lambda database: connection_memory(bench, *(f"{database}.seq_{call}" for call in calls))

    contenders: list[Contender] = [("recipe", connection_memory(bench, RECIPE), [])]
    contenders += beside_release("seq_nextval", after(four[:1]), recipe="")
    contenders += beside_release("four functions", after(four), recipe="")
    paired(bench, "Server memory for each connection", contenders)


def connect(bench: Bench) -> None:
    """A connection's first call, and a new connection for each call."""
    bench.install_kinds("old", "new")
    paired(bench, "The first call on a connection", each_kind(bench, first_call, ("standard",)))

    def reconnecting(bench: Bench, call: str) -> Measure:
        return rate(bench, f"SELECT {call}", clients=8, reconnect=True)

    paired(bench, "A new connection for each call, 8 clients", each_kind(bench, reconnecting, ("standard",)))


def binlog(bench: Bench) -> None:
    """Binary-log bytes for each call."""
    bench.install_kinds("old", "new")
    paired(bench, "Binary log", each_kind(bench, logged_bytes, KINDS))


def calls(bench: Bench) -> None:
    """Standard, cached and gapless calls a second, and codes."""
    bench.install_kinds("old", "new")

    def in_turn(*names: str) -> Callable[[str], Measure]:
        return lambda database: rate(bench, *(f"SELECT {database}.seq_nextval('{name}')" for name in names))

    # The recipe runs next to gapless, whose ratio to it depends most on the disk.
    contenders = beside_release("standard", in_turn("standard"))
    contenders += beside_release("code", lambda database: rate(bench, f"SELECT {database}.seq_nextcode('standard')"))
    contenders += beside_release("cached, two in turn", in_turn("cached", "cached_too"))
    contenders += beside_release("gapless", in_turn("gapless"))
    contenders.append(("recipe", rate(bench, f"SELECT {RECIPE}"), []))
    paired(bench, f"{bench.settings.clients} clients", contenders)


def rows(bench: Bench) -> None:
    """Speed and memory of a statement that draws for many rows."""
    bench.install_kinds("old", "new")
    count = prepare_rows(bench)
    reserve = f"SET @first = new.seq_reserve('gapless', {count})"
    contenders = each_kind(bench, many_rows, KINDS)
    contenders.append(("a function that does nothing", many_rows(bench, "empty_function()"), ["recipe"]))
    contenders.append(("one seq_reserve", many_rows(bench, "@first + n - 1", before=reserve), ["recipe"]))
    paired(bench, f"INSERT ... SELECT of {count:,} rows", contenders)
