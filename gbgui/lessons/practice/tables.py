"""A problem's small table: as it is printed, and as a document for the Stages page."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from statistics import mean
from typing import Any

import numpy as np

from gbgui.document.document import Document, Roles
from gbgui.document.settings import Settings
from gbgui.document.table import Column, Kind, Table
from gbgui.lessons.expressions import Quotient, Sum
from gbgui.lessons.practice.dice import Dice
from gbgui.lessons.practice.directions import Numbers
from gbgui.lessons.practice.exercise import number_text
from gbgui.lessons.steps import Equation, chain

SUBJECTS = (("age", "cost"), ("hours", "mark"), ("area", "rent"), ("distance", "minutes"))


def stump_document(
    columns: Mapping[str, Sequence[Fraction]], stages: int, nu: float = 0.5, weight: str = "", **settings: Any
) -> Document:
    """The last column is the target. The trees are stumps unless the settings give a depth."""
    built = tuple(
        Column(place, name, Kind.NUMBER, np.array(values, dtype=float))
        for place, (name, values) in enumerate(columns.items())
    )
    table = Table(built, np.arange(len(built[0].values)))
    features = tuple(column.id for column in built[:-1] if column.name != weight)
    roles = Roles(len(built) - 1, features, list(columns).index(weight) if weight else None)
    return Document(table, roles, Settings(stages=stages, nu=nu, **{"depth": 1, **settings}))


def ascending(dice: Dice, count: int) -> list[Fraction]:
    return sorted(map(Fraction, dice.sample(range(10, 62, 2), count)))


def mean_step(name: str, values: Numbers, label: str = "") -> Equation:
    return chain(name, Quotient(Sum(values), len(values)) if values[1:] else None, mean(values), label=label)


def row_numbers(count: int) -> tuple[str, ...]:
    return "row", *(str(row + 1) for row in range(count))


def grid_row(name: str, values: Sequence[Fraction]) -> tuple[str, ...]:
    return name, *map(number_text, values)


def table_grid(columns: Mapping[str, Sequence[Fraction]]) -> tuple[tuple[str, ...], ...]:
    rows = [grid_row(name, values) for name, values in columns.items()]
    return row_numbers(len(rows[0]) - 1), *rows
