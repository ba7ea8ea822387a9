"""A finished run, for Python."""

from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeAlias, Unpack

import numpy as np
import pandas as pd

from gbgui.api.keywords import Given, ReadingKeywords
from gbgui.api.messages import in_python
from gbgui.api.opening import Opened, Rows, read_rows
from gbgui.api.summary import Summary, summary_of
from gbgui.api.window_process import show_document
from gbgui.core.arrays import Floats
from gbgui.core.errors import InputError
from gbgui.core.fit import run as engine
from gbgui.core.fit.best_scales import best_scales
from gbgui.core.judging.unseen_loss import best_stage
from gbgui.document.explaining import explanation_table
from gbgui.document.fitting import input_table, settings_used
from gbgui.document.position import Position
from gbgui.formats.saved.document_file import SUFFIX, is_document, save_document
from gbgui.scripting.chosen_stage import BEST, chosen_stage
from gbgui.scripting.fitting import Say, encoded_new_rows, options_for_new_rows
from gbgui.scripting.run_facts import StageRecord, influence_record, metrics_record, stage_record

At: TypeAlias = int | Literal["best"] | None
NewRows: TypeAlias = "Rows | pd.Series[Any]"


class Run:
    """What `gbgui.fit` returns.

    New `rows` are a DataFrame, one row of one, or a path. Their columns are matched by name, and their labels
    by text. `at` is a stage's number, None for the last, or "best": by the held-out rows, or else by
    cross-validation.
    """

    def __init__(self, opened: Opened, fitted: engine.Run, notes: list[str]) -> None:
        self._opened, self._prepared, self._fitted = opened, opened.prepared, fitted
        self.notes = notes
        """What the fit warned of."""

    @property
    def features(self) -> list[str]:
        return [column.name for column in self._prepared.columns]

    @property
    def classes(self) -> list[Any]:
        """Under softmax, the class of each column of `scores`. Otherwise empty."""
        return list(self._opened.classes)

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting, with what the automatic ones came to. `positive` is the class that counts as 1."""
        return settings_used(self._opened.document.settings, self._prepared, self._fitted)

    @property
    def f0(self) -> float | Floats:
        """The score before any tree, or one for each of `classes`."""
        return self._fitted.f0.copy() if self._prepared.classes else float(self._fitted.f0[0])

    @property
    def stages(self) -> pd.DataFrame:
        """A row for each stage from 1: γ, the losses after it, and the best multiples of its update."""
        return self._stages.copy()

    @property
    def best_stage(self) -> int | None:
        """The stage with the least held-out loss. None when no row is held out."""
        return None if self._fitted.held_out is None else best_stage(self._fitted)

    @property
    def influence(self) -> "pd.Series[float]":
        """Each feature's share of the gains of all the splits."""
        return pd.Series(influence_record(self._prepared, self._fitted), name="influence", dtype=float)

    def scores(self, rows: NewRows, at: At = None, **reading: Unpack[ReadingKeywords]) -> Floats:
        """F, without any exposure: a number for each row or, under softmax, rows × classes."""
        with in_python() as notes:
            index, columns, _ = self._encoded(rows, reading, notes.append)
            scores = self._fitted.ensemble(self._stage(at, notes.append)).scores(columns, len(index))
        return scores.T if self._prepared.classes else scores[0]

    def predict(self, rows: NewRows, at: At = None, **reading: Unpack[ReadingKeywords]) -> "pd.Series[Any]":
        """F, the positive class's probability, exposure × e^F or, under softmax, the likeliest class."""
        index, scores, predictions = self._predictions(rows, at, reading)
        if self._prepared.classes:
            likeliest = pd.Series(self._opened.classes, name="prediction").take(scores.argmax(axis=0))
            return likeliest.set_axis(index)
        return pd.Series(predictions[0], index, name="prediction")

    def probabilities(self, rows: NewRows, at: At = None, **reading: Unpack[ReadingKeywords]) -> pd.DataFrame:
        """Under softmax, a column for each class."""
        if not self._prepared.classes:
            raise InputError(f"This run has {self._fitted.loss.name} loss, not softmax. Use predict().")
        index, _, predictions = self._predictions(rows, at, reading)
        return pd.DataFrame(predictions.T, index, self._opened.classes)

    def explain(self, rows: NewRows, at: At = None, **reading: Unpack[ReadingKeywords]) -> pd.DataFrame:
        """Shapley values: `base`, each feature, and `F`, their sum. Under softmax, a row for each `class`."""
        with in_python() as notes:
            index, columns, _ = self._encoded(rows, reading, notes.append)
            model = self._fitted.ensemble(self._stage(at, notes.append))
            table = explanation_table(self._prepared, model, columns, len(index))
        values: dict[str, Any] = {column.name: column.values for column in table.columns}
        if self._prepared.classes:
            values["class"] = self._opened.classes * len(index)
        return pd.DataFrame(values, index.repeat(len(model.f0)))

    def metrics(self, at: At = None) -> pd.DataFrame:
        """A row for each metric, and the columns `training` and, if rows are held out, `held_out`."""
        with in_python() as notes:
            record = metrics_record(self._fitted, self._stage(at, notes.append))
        return pd.DataFrame({rows: values for rows, values in record.items() if values}, dtype=float)

    def show(self, at: At = 1) -> None:
        """Open the window on this run, at that stage, as `gbgui.show` does."""
        with in_python() as notes:
            show_document(self._opened.document, self._position(at, notes.append), self._opened.title)

    def save(self, path: str | PathLike[str], at: At = 1) -> None:
        """Write the whole run and its table as a .gbgui document, which opens at that stage."""
        with in_python() as notes:
            if not is_document(path := Path(path).expanduser()):
                raise InputError(f"A document's name ends in {SUFFIX}, and {path.name} does not.")
            save_document(path, self._opened.document, self._position(at, notes.append))

    def __repr__(self) -> str:
        return self._summary.text

    def _repr_html_(self) -> str:
        return self._summary.html

    @cached_property
    def _summary(self) -> Summary:
        return summary_of(self._opened, self._fitted, self.notes)

    @cached_property
    def _stages(self) -> pd.DataFrame:
        records = list(map(stage_record, self._fitted.stages, best_scales(self._fitted)))
        index = pd.RangeIndex(1, len(records) + 1, name="stage")
        frame = pd.DataFrame(records, index, list(StageRecord._fields))
        return frame.astype({name: float for name in frame.columns if name != "outcome"})

    @cached_property
    def _best(self) -> tuple[int, str]:
        """Kept, since it may take a cross-validation."""
        return chosen_stage(self._fitted, BEST)

    def _stage(self, at: object, say: Say) -> int:
        if isinstance(at, str) and at == BEST:
            stage, note = self._best
        elif at is None or (isinstance(at, int | np.integer) and not isinstance(at, bool) and at >= 0):
            stage, note = chosen_stage(self._fitted, None if at is None else int(at))
        else:
            raise InputError(f"at must be a stage's number or {BEST!r}, not {at!r}.")
        if note:
            say(note)
        return stage

    def _position(self, at: At, say: Say) -> Position:
        # A run of no stages has no stage 1, and only looking at a stage calls for no warning.
        if at == 1:
            return Position(min(1, len(self._fitted.stages)))
        return Position(self._stage(at, say if at == BEST else lambda _: None))

    def _predictions(
        self, rows: NewRows, at: At, reading: ReadingKeywords
    ) -> "tuple[pd.Index[Any], Floats, Floats]":
        with in_python() as notes:
            index, columns, offset = self._encoded(rows, reading, notes.append, with_exposure=True)
            model = self._fitted.ensemble(self._stage(at, notes.append))
            scores = model.scores(columns, len(index))
        return index, scores, model.predictions(scores, offset)

    def _encoded(
        self, rows: NewRows, reading: ReadingKeywords, say: Say, with_exposure: bool = False
    ) -> "tuple[pd.Index[Any], list[Floats], Floats | None]":
        own = Given(reading, ReadingKeywords.__annotations__).reading_options()
        options = options_for_new_rows(self._opened.options).updated(own)
        rows = rows.to_frame().T if isinstance(rows, pd.Series) else rows
        read = read_rows(rows, options, say, input_table(self._opened.document))
        needed = self._prepared if with_exposure else replace(self._prepared, exposure=None)
        return read.index, *encoded_new_rows(needed, read.table, read.name, say)
