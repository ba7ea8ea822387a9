"""The end of a report: the model's equation, and one row followed through its trees."""

from collections.abc import Iterator

from gbgui.document.rules import rule_text
from gbgui.formats.report import ReportHeading, ReportTable
from gbgui.lessons.model.equation import model_working
from gbgui.lessons.model.new_row import NewRow
from gbgui.lessons.model.trace import Trace, trace_row
from gbgui.lessons.steps import Working
from gbgui.text.bidi import isolated
from gbgui.text.digits import leaf_name, show_number
from gbgui.text.labels import shortened
from gbgui.text.phrases import counted, listed
from gbgui.ui.frame import Fit

_STAGES, _FEATURES = 20, 20


def traced_row(
    fit: Fit, last: int, digits: int, row: int
) -> Iterator[str | ReportHeading | ReportTable | Working]:
    """Of several classes, it follows the trees of the one that is predicted."""
    prepared = fit.prepared
    trace = trace_row(prepared, fit.run, last, NewRow(row))
    yield ReportHeading(f"The model, and row {row + 1:,} through it")
    entries = [
        f"{isolated(shortened(column.name))} = {isolated(shortened(trace.row.text(column) or 'blank'))}"
        for column in (*filter(None, [prepared.exposure]), *prepared.columns)
    ]
    if entries:
        yield f"Row {row + 1:,} has {listed(entries, _FEATURES)}."
    if prepared.classes:
        trace = trace_row(prepared, fit.run, last, NewRow(row), int(trace.all_scores[:, -1].argmax()))
        yield f"These are the trees of {isolated(prepared.classes[trace.output])}, its predicted class."
    yield model_working(trace)
    if last:
        yield ReportTable(list(_lines(trace, digits)))


def _lines(trace: Trace, digits: int) -> Iterator[list[str]]:
    yield ["stage, and the row's region", "leaf", trace.run.recipe.step.update_name, "F"]
    yield ["0.  the start", "", "", show_number(trace.scores[0], digits)]
    shown = trace.stages if trace.stages <= _STAGES + 1 else _STAGES
    for number in range(1, shown + 1):
        tree, leaf = trace.term(number).tree, int(trace.leaves[number - 1])
        where = rule_text(tree, tree.leaf_nodes[leaf], trace.prepared.columns), leaf_name(leaf)
        if (trees := len(trace.run.stages[number - 1].terms) // len(trace.all_scores)) > 1:
            where = f"{trees:,} trees", ""
        numbers = (show_number(value, digits) for value in (trace.updates[number - 1], trace.scores[number]))
        yield [f"{number}.  {where[0]}", where[1], *numbers]
    if rest := trace.stages - shown:
        numbers = (show_number(value, digits) for value in (trace.updates[shown:].sum(), trace.score))
        yield [counted(rest, "more stage"), "", *numbers]
