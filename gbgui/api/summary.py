"""A run in a few lines, for a prompt and for a notebook."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from gbgui.api.opening import Opened
from gbgui.core.fit.run import Run
from gbgui.core.judging.metrics import metrics_for
from gbgui.core.judging.row_sets import RowSets
from gbgui.core.judging.unseen_loss import UnseenLoss
from gbgui.document.prediction_names import probability_text
from gbgui.formats.markup import without_controls
from gbgui.lessons.judging import metrics_table, verdict
from gbgui.scripting.run_facts import influence_record
from gbgui.text.bidi import isolated
from gbgui.text.digits import equation
from gbgui.text.labels import shortened
from gbgui.text.phrases import counted

_MOST_FEATURES = _MOST_NOTES = 5
# Jupyter would typeset whatever stands between two dollar signs.
_NO_MATHS = "tex2jax_ignore mathjax_ignore"


class Summary(NamedTuple):
    title: str
    facts: list[str]
    metrics: list[list[str]]
    notes: list[str]

    @property
    def text(self) -> str:
        table = (f"  {name:<20}" + "".join(f"{cell:>12}" for cell in cells) for name, *cells in self.metrics)
        return without_controls("\n".join([self.title, *self.facts, *table, *self.notes]))

    @property
    def html(self) -> str:
        head, *rows = ([escape(cell) for cell in row] for row in self.metrics)
        table = f"<thead><tr>{_each('th', head)}</tr></thead>" + "".join(
            f"<tr><th>{name}</th>{_each('td', cells)}</tr>" for name, *cells in rows
        )
        return without_controls(
            f'<div class="{_NO_MATHS}"><b>{escape(self.title)}</b>'
            f"{_each('div', list(map(escape, self.facts)))}<table>{table}</table>"
            f"{_each('div', list(map(escape, self.notes)))}</div>"
        )


def summary_of(opened: Opened, run: Run, notes: Sequence[str]) -> Summary:
    prepared, last, model = opened.prepared, len(run.stages), opened.document.model
    title = f"gbgui run: {_name(prepared.target.name)} from {counted(len(prepared.columns), 'feature')}"
    held_out = len(prepared.problem.rows) - run.fitted_rows
    step = f"replayed from {model.trained.library}" if model else f"{run.recipe.step} step"
    facts = [
        f"{counted(run.fitted_rows, 'row')}{f' and {held_out:,} held out' * bool(held_out)}, "
        f"{counted(last, 'stage')}, {run.loss.name} loss, {step}, {equation('ν', run.recipe.nu, 4)}."
    ]
    if meaning := probability_text(prepared):
        facts.append(f"The prediction is {meaning}.")
    shares = sorted(influence_record(prepared, run).items(), key=lambda pair: -pair[1])[:_MOST_FEATURES]
    if leading := [f"{_name(name)} {share:.0%}" for name, share in shares if share >= 0.005]:
        facts.append(f"Influence: {', '.join(leading)}.")
    if unseen := UnseenLoss.of(run):
        facts.append(verdict(unseen, last))
    metrics = metrics_table(metrics_for(run.loss), RowSets(run).at(last))
    metrics[0][0] = f"At stage {last:,}"
    shown = list(notes[:_MOST_NOTES])
    if more := len(notes) - len(shown):
        shown.append(f"And {more:,} more in .notes.")
    return Summary(title, facts, metrics, shown)


def _name(text: str) -> str:
    return isolated(shortened(text))


def _each(tag: str, parts: Sequence[str]) -> str:
    return "".join(f"<{tag}>{part}</{tag}>" for part in parts)
