"""A stage's tree, put into the words of a diagram."""

from collections.abc import Sequence

from gbgui.core.arrays import Floats
from gbgui.core.fit.recipe import Penalties
from gbgui.core.fit.stage import FittedTerm
from gbgui.core.fit.step_rules import StepRule
from gbgui.document.position import Phase
from gbgui.document.rules import feature_name, split_text
from gbgui.document.table import Column
from gbgui.text.digits import equation, leaf_name, subscript
from gbgui.text.phrases import counted
from gbgui.ui.charts.tree.layout import NodeBox
from gbgui.ui.charts.tree.sums import with_sums


def leaf_values(term: FittedTerm, rule: StepRule, phase: Phase) -> dict[str, Floats | None]:
    """Each leaf's numbers from h to the update, by symbol. Those of a later phase are None."""
    values: dict[str, Floats | None] = {"h": term.h}
    if rule.by_leaf:
        values["γⱼ"] = term.step.leaf_gamma if phase >= Phase.LINE_SEARCH else None
    values[rule.update_name] = term.update if phase >= Phase.UPDATE else None
    return values


def leaf_equations(term: FittedTerm, rule: StepRule, phase: Phase, leaf: int) -> tuple[str, ...]:
    """One leaf's `leaf_values` in words. Those of a later phase are empty."""
    h, *steps, update = (
        "" if values is None else equation(name.replace("ⱼ", subscript(leaf + 1)), float(values[leaf]))
        for name, values in leaf_values(term, rule, phase).items()
    )
    return (
        h + " (yours)" * (leaf in term.edited),
        *steps,
        "F stays" if update and not term.step.outcome.moves else update,
    )


def node_boxes(
    term: FittedTerm,
    columns: Sequence[Column],
    rule: StepRule,
    phase: Phase = Phase.UPDATE,
    penalties: Penalties | None = None,
) -> list[NodeBox]:
    """Leaves keep a line free for each number of a later phase. With `penalties`, nodes show their sums."""
    boxes, used = [], int(rule.by_leaf and phase >= Phase.LINE_SEARCH)
    for node in term.tree.nodes:
        rows = counted(node.rows, "row")
        if node.split:
            column, children = columns[node.split.feature], (node.split.left, node.split.right)
            boxes.append(
                NodeBox(split_text(node.split, column), (rows,), children, subject=feature_name(column))
            )
        elif (leaf := node.leaf) is not None:
            heading, details = f"{leaf_name(leaf)} · {rows}", leaf_equations(term, rule, phase, leaf)
            boxes.append(NodeBox(heading, details, leaf=leaf, edited=leaf in term.edited, used=used))
    return with_sums(boxes, term.tree, columns, penalties) if penalties else boxes
