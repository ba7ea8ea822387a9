"""Why this split, for a trained model: what its file records, beside what the table's rows say."""

from collections.abc import Sequence

from gbgui.core.fit.stage import FittedTerm
from gbgui.document.rules import split_text
from gbgui.document.table import Column
from gbgui.document.trained_model import Cover, TrainedModel
from gbgui.text.digits import show_number
from gbgui.text.phrases import counted

_COVERS = {Cover.ROWS: "rows", Cover.WEIGHT: "weight", Cover.CURVATURE: "curvature"}


def recorded_split(trained: TrainedModel, term: FittedTerm, node: int, columns: Sequence[Column]) -> str:
    if (split := term.tree.nodes[node].split) is None:
        return f"{trained.library} made no split in this tree."
    lines = [f"{split_text(split, columns[split.feature])}?", ""]
    for answer, side in (("Yes", split.left), ("No", split.right)):
        leaves, rows = list(term.tree.leaves_under(side)), counted(term.tree.nodes[side].rows, "row")
        weight, total = term.weights[leaves].sum(), float(term.means[leaves] @ term.weights[leaves])
        mean = f", mean g {show_number(total / weight)}" if weight else ""
        lines.append(f"{answer}: {rows} here{mean}.")
    cover = _COVERS.get(trained.cover)
    then = f", cover {show_number(term.tree.nodes[node].cover)} ({cover})" if cover else ""
    told = f"From the model: gain {show_number(split.gain)}{then}."
    return "\n".join(
        [*lines, "", told, f"{trained.library} chose it by its own rule, and keeps no rival splits."]
    )
