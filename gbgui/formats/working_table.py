"""What a stage did to each row, as a table."""

from codecs import BOM_UTF8
from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.errors import InputError
from gbgui.core.fit.adaboost import row_weights
from gbgui.core.fit.run import Run
from gbgui.core.fit.second_order import leaf_sums, row_curvatures
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.fit.vectors import StageVectors
from gbgui.document.limits import MAX_ROWS
from gbgui.document.table import Column, Kind, Table
from gbgui.formats.atomic import write_atomically
from gbgui.formats.progress import Progress
from gbgui.formats.tables import csv_lines


def working_columns(
    run: Run, m: int, vectors: StageVectors, chosen: slice = slice(None)
) -> dict[str, Floats]:
    """Rows and leaves count from 1, as on screen. Stage 0 has only its F after.

    Of a stage's several trees, h and the update are the sums, and the leaf is that of the one on show.
    """
    problem = run.problem
    y, leaf, after = vectors.y[chosen], vectors.leaf[chosen], vectors.after[chosen]
    columns = {
        "stage": np.full(len(y), float(m)),
        "row": problem.rows[chosen] + 1.0,
        "y": vectors.loss.shown_target(y),
    }
    names = "F_before", "r" if run.loss.is_quadratic else "g", "leaf", "h", "gamma", "update"
    if m:
        step = vectors.h(chosen), vectors.term.step.leaf_gamma[leaf], vectors.update(chosen)
        values = vectors.before[chosen], vectors.g[chosen], leaf + 1.0, *step
        columns |= dict(zip(names, values, strict=True))
    else:
        columns |= dict.fromkeys(names, np.full(len(y), np.nan))
    if run.recipe.step is StepRule.SECOND_ORDER:
        columns = _with_sums(columns, vectors, chosen)
    columns["F_after"] = after
    if run.recipe.step is StepRule.ADABOOST:
        columns["D_before"] = row_weights(vectors, chosen) if m else np.full(len(y), np.nan)
        columns["D_after"] = row_weights(vectors, chosen, after=True)
    if not run.loss.link.is_identity:
        columns["prediction"] = vectors.loss.prediction(vectors.score(chosen, after=True))
    if run.held_out is not None:
        columns["held_out"] = run.held_out[chosen] * 1.0
    if run.recipe.subsample < 1:
        drawn = (
            vectors.drawn[chosen] * 1.0
            if m and vectors.drawn is not None
            else np.full(len(y), 1.0 if m else np.nan)
        )
        columns["drawn"] = drawn
    return columns


def _with_sums(columns: dict[str, Floats], vectors: StageVectors, chosen: slice) -> dict[str, Floats]:
    """The row's curvature goes before its leaf, and the leaf's G and H after it."""
    curvature = G = H = np.full(len(columns["y"]), np.nan)
    if vectors.number:
        curvature = row_curvatures(vectors.training.loss, vectors.y[chosen], vectors.score(chosen))
        G, H, _ = (each[vectors.leaf[chosen]] for each in leaf_sums(vectors.term.tree, vectors.l2))
    items, place = list(columns.items()), list(columns).index("leaf")
    return dict(
        [*items[:place], ("curvature", curvature), items[place], ("G", G), ("H", H), *items[place + 1 :]]
    )


def check_working_table(run: Run, stages: Sequence[int]) -> None:
    lines = len(stages) * len(run.f0) * len(run.problem.y)
    if lines > MAX_ROWS:
        raise InputError(
            f"That would be {lines:,} lines, and the limit is {MAX_ROWS:,}. Choose fewer stages."
        )


def write_working_table(
    run: Run, classes: tuple[str, ...], stages: Sequence[int], path: Path, progress: Progress
) -> None:
    """A line for each row in each stage, and for each of several `classes`, at full precision."""
    check_working_table(run, stages)
    trees = list(product(stages, range(len(run.f0))))
    with write_atomically(path) as file:
        if not all(name.isascii() for name in classes):
            file.write(BOM_UTF8)  # Excel needs it.
        for done, (m, output) in enumerate(trees):
            named = working_columns(run, m, run.vectors(m, output)).items()
            columns = [
                Column(id, name, Kind.NUMBER, values.view()) for id, (name, values) in enumerate(named)
            ]
            if classes:
                whose = np.full(len(run.problem.y), float(output))
                columns.insert(1, Column(len(columns), "class", Kind.CATEGORY, whose, classes))
            table = Table(tuple(columns), np.arange(len(run.problem.y)))
            batches = csv_lines(table, lambda share, done=done: progress((done + share) / len(trees)))  # type: ignore[misc]
            heading = next(batches)
            file.write(b"" if done else heading.encode())
            file.writelines(lines.encode() for lines in batches)
