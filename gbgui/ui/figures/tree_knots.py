"""A stage's tree, put into the words of a diagram."""

from collections.abc import Sequence

from gbgui.core.stage import Stage
from gbgui.core.step_rules import StepRule
from gbgui.document.digits import counted, equation, leaf_name
from gbgui.document.rules import split_text
from gbgui.document.table import Column
from gbgui.ui.figures.tree_layout import Knot


def update_name(rule: StepRule) -> str:
    """What is added to F in a leaf, as the step rule writes it."""
    return "νγⱼ" if rule.by_leaf else "νh" if rule is StepRule.FIXED else "νγ*h"


def tree_knots(stage: Stage, columns: Sequence[Column], update: str | None) -> list[Knot]:
    """Leaves give their update under the name `update`, or keep a line free for it while that is None."""
    knots = []
    for node in stage.tree.nodes:
        rows = counted(node.rows, "row")
        if node.split:
            column, children = columns[node.split.feature], (node.split.left, node.split.right)
            knots.append(Knot(split_text(node.split, column), (rows,), children, subject=column.name))
        elif node.leaf is not None:
            h = equation("h", float(stage.h[node.leaf]))
            added = equation(update, float(stage.update[node.leaf])) if update else ""
            added = "F stays" if update and not stage.outcome.moves else added
            heading = f"{leaf_name(node.leaf)} · {rows}"
            knots.append(Knot(heading, (h, added), leaf=node.leaf, edited=node.leaf in stage.edited))
    return knots
