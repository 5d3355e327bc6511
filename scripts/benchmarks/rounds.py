"""Lets contenders take turns, and prints a table. Disk speed drifts, so only turns of one round compare."""

import re
from collections.abc import Callable
from statistics import median
from typing import TypeAlias

from .bench import Bench

# Takes one turn, and gives a figure for each column. Ratios are of the first.
Measure: TypeAlias = Callable[[], dict[str, float]]
# A name, its measure, and the names of the contenders that it is held against.
Contender: TypeAlias = tuple[str, Measure, list[str]]


def paired(bench: Bench, title: str, contenders: list[Contender], rounds: int | None = None) -> None:
    contenders = [contender for contender in contenders if re.search(bench.settings.only, contender[0])]
    if not contenders:
        return
    rounds = rounds or bench.settings.rounds
    turns: dict[str, list[dict[str, float]]] = {name: [] for name, _, _ in contenders}
    for number in range(rounds):
        # Every other round runs backwards, so that a steady drift favours nobody.
        for name, measure, _ in reversed(contenders) if number % 2 else contenders:
            turns[name].append(measure())

    columns = list(turns[contenders[0][0]][0])
    leading = {name: [turn[columns[0]] for turn in own] for name, own in turns.items()}
    rows = [["", *columns, "Ratio (lowest to highest round)"], ["---"] * (len(columns) + 2)]
    for name, _, rivals in contenders:
        figures = [figure(median(turn[column] for turn in turns[name])) for column in columns]
        ratios = [f"{ratio(leading[name], leading[rival])} of {rival}" for rival in rivals if rival in leading]
        rows.append([name, *figures, "; ".join(ratios)])
    print(f"{title} ({'one round' if rounds == 1 else f'medians of {rounds} rounds'})\n")
    print("".join(f"| {' | '.join(row)} |\n" for row in rows), flush=True)


def figure(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"


def ratio(own: list[float], theirs: list[float]) -> str:
    ratios = sorted(mine / other for mine, other in zip(own, theirs, strict=True) if other > 0)
    return f"{median(ratios):.2f}× ({ratios[0]:.2f} to {ratios[-1]:.2f})" if ratios else "no ratio"
