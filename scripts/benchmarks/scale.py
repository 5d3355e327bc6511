"""Large pools, many sparse sequences and many keys, and the tool's own speed."""

from .bench import RECIPE, Bench, Sequences, numbers
from .measures import command, rate
from .rounds import Contender, paired


def numbered(count: int, **options: object) -> Sequences:
    return {f"n{number}": options for number in range(1, count + 1)}


def pool(bench: Bench) -> None:
    """Calls by name among 32 and 128 standard sequences, and among 10,000 sparse ones."""

    def among(count: int, kind: str, rival: str) -> Contender:
        bench.install(f"{kind}{count}", numbered(count, sparse=kind == "sparse"))
        return f"{count:,} {kind}", rate(bench, f"SELECT {kind}{count}.seq_nextval('n{count}')"), [rival]

    contenders: list[Contender] = [("recipe", rate(bench, f"SELECT {RECIPE}"), [])]
    contenders += [among(count, "standard", "recipe") for count in (32, 128)]
    contenders += [among(1, "sparse", "recipe"), among(bench.scaled(10_000), "sparse", "1 sparse")]
    paired(bench, f"{bench.settings.clients} clients", contenders)


def keys(bench: Bench) -> None:
    """One client that draws at random among ten keys, and among a million."""

    def among(count: int, rivals: list[str]) -> Contender:
        bench.install(f"keys{count}", {"k": {"gapless": True}})
        bench.sql(f"SELECT SUM(seq_nextval_for('k', n)) FROM {numbers(count)} AS numbers", f"keys{count}")
        measure = rate(bench, f"SELECT keys{count}.seq_nextval_for('k', '#')", clients=1, spread=count)
        return f"{count:,} keys", measure, rivals

    paired(bench, "1 client", [among(10, []), among(bench.scaled(1_000_000), ["10 keys"])])


def tool(bench: Bench) -> None:
    """How long migrate, list, doctor and next take."""
    bench.install_kinds("new")
    count = bench.scaled(10_000)
    idle = [bench.install("many", numbered(count, sparse=True)), ["list"], ["doctor"]]
    paired(bench, f"With {count:,} sequences", [(words[0], command(bench, "many", *words), []) for words in idle])

    draws = ["next standard", f"next standard --count={count}"]
    draws += [f"next {kind} --count={bench.scaled(1_000_000)}" for kind in ("cached", "gapless")]
    paired(bench, "Drawing", [(line, command(bench, "new", *line.split()), []) for line in draws])


def compare(bench: Bench) -> None:
    """The report of seqdb load-test --compare."""
    bench.install("new", {})
    timing = [f"--duration={10 * bench.settings.seconds}s", f"--rounds={bench.settings.rounds}"]
    print(f"```text\n{bench.seqdb('new', 'load-test', '--compare', *timing)}```\n", flush=True)
