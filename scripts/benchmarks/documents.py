"""Dated draws, and the commands that read a table of documents."""

from itertools import count

from .bench import KINDS, Bench, numbers
from .measures import command, connection_memory, rate
from .rounds import Measure, paired

AUDIT = ["--table=invoices", "--column=code", "--key-column=tenant"]
TENANTS = 100
YEARS = 3


def dated(bench: Bench) -> None:
    """A dated draw beside seq_nextcode_for: memory, and calls a second."""
    bench.install_kinds("old", "new")
    draws: dict[str, tuple[str, list[str]]] = {
        "release, seq_nextcode_for": ("old.seq_nextcode_for('invoice', 't#')", []),
        "seq_nextcode_for": ("new.seq_nextcode_for('invoice', 't#')", ["release, seq_nextcode_for"]),
        "seq_nextcode_on": ("new.seq_nextcode_on('invoice', 't#', UTC_DATE())", ["seq_nextcode_for"]),
    }
    paired(
        bench,
        "Server memory for each connection",
        [(name, connection_memory(bench, call), rivals) for name, (call, rivals) in draws.items()],
    )
    # A key's first draw opens its counter, which is not what is being timed.
    for database in ("old", "new"):
        bench.sql(f"SELECT seq_nextval_for('invoice', CONCAT('t', n)) FROM {numbers(TENANTS)} AS tenants", database)
    paired(
        bench,
        f"{bench.settings.clients} clients, {TENANTS} keys",
        [(name, rate(bench, f"SELECT {call}", spread=TENANTS), rivals) for name, (call, rivals) in draws.items()],
    )


def fill_invoices(bench: Bench, tenants: int, years: int, each: int) -> None:
    """Every tenant gets the codes from 1 to `each` in every year, up to the present one."""
    bench.sql(
        f"""SET sql_log_bin = 0;
        CREATE TABLE invoices (id BIGINT AUTO_INCREMENT PRIMARY KEY, tenant VARCHAR(20), code VARCHAR(30));
        INSERT INTO invoices (tenant, code)
        SELECT CONCAT('t', tenants.n), CONCAT('INV-', YEAR(UTC_DATE()) + 1 - years.n, '-', LPAD(codes.n, 6, '0'))
        FROM {numbers(years)} AS years, {numbers(each)} AS codes, {numbers(tenants)} AS tenants""",
        "new",
    )


def audit(bench: Bench) -> None:
    """The time and memory that audit takes for 10 million rows."""
    tenants, each = bench.scaled(1000), 10_000
    bench.install("new", {"invoice": KINDS["invoice"]})
    fill_invoices(bench, tenants, 1, each)
    counters = f"SELECT 'invoice' AS name, CONCAT('t', n) AS `key`, {each + 1} AS start FROM {numbers(tenants)} AS t"
    bench.seqdb("new", "import", "--query", counters)
    measure = command(bench, "new", "audit", "invoice", *AUDIT)
    paired(bench, f"{tenants * each:,} codes of {tenants:,} tenants", [("audit", measure, [])], rounds=1)


def catch_up(bench: Bench) -> None:
    """Setting 30,000 counters with audit --catch-up and with import."""
    tenants = bench.scaled(10_000)
    counters = tenants * YEARS
    bench.install("new", {})
    fill_invoices(bench, tenants, YEARS, 1)
    serials = count()

    def on_a_new_sequence(*arguments: str) -> Measure:
        def measure() -> dict[str, float]:
            name = f"invoice{next(serials)}"
            bench.seqdb("new", "create", name, "--gapless", "--reset=yearly", "--format=INV-{yyyy}-{n:6}")
            figures = command(bench, "new", *(argument.replace("NAME", name) for argument in arguments))()
            [(moved,)] = bench.sql(f"SELECT COUNT(*) FROM seq_counters WHERE name = '{name}' AND next_value = 2", "new")
            if moved != counters:
                raise RuntimeError(f"{arguments[0]} set {moved} counters of {counters}")
            return figures

        return measure

    keys = f"SELECT 'NAME' AS name, CONCAT('t', n) AS `key`, 2 AS start FROM {numbers(counters)} AS tenants"
    paired(
        bench,
        f"{counters:,} counters",
        [
            ("audit --catch-up", on_a_new_sequence("audit", "NAME", *AUDIT, "--catch-up"), []),
            ("import", on_a_new_sequence("import", "--query", keys), []),
        ],
    )
