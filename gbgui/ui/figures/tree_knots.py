"""A stage's tree, put into the words of a diagram."""

from collections.abc import Sequence

from gbgui.core.arrays import Floats
from gbgui.core.stage import Stage
from gbgui.core.step_rules import StepRule
from gbgui.document.digits import counted, equation, leaf_name, subscript
from gbgui.document.position import Phase
from gbgui.document.rules import feature_name, split_text
from gbgui.document.table import Column
from gbgui.ui.figures.tree_layout import Knot


def update_name(rule: StepRule) -> str:
    """What is added to F in a leaf, as the step rule writes it."""
    return "νγⱼ" if rule.by_leaf else "νh" if rule is StepRule.FIXED else "νγ*h"


def leaf_values(stage: Stage, rule: StepRule, phase: Phase) -> dict[str, Floats | None]:
    """Each leaf's numbers from h to the update, by symbol. Those of a later phase are None."""
    values: dict[str, Floats | None] = {"h": stage.h}
    if rule.by_leaf:
        values["γⱼ"] = stage.leaf_gamma if phase >= Phase.LINE_SEARCH else None
    values[update_name(rule)] = stage.update if phase >= Phase.UPDATE else None
    return values


def leaf_equations(stage: Stage, rule: StepRule, phase: Phase, leaf: int) -> tuple[str, ...]:
    """One leaf's `leaf_values` in words. Those of a later phase are empty."""
    h, *steps, update = (
        "" if values is None else equation(name.replace("ⱼ", subscript(leaf + 1)), float(values[leaf]))
        for name, values in leaf_values(stage, rule, phase).items()
    )
    return (
        h + " (yours)" * (leaf in stage.edited),
        *steps,
        "F stays" if update and not stage.outcome.moves else update,
    )


def tree_knots(
    stage: Stage, columns: Sequence[Column], rule: StepRule, phase: Phase = Phase.UPDATE
) -> list[Knot]:
    """Leaves keep a line free for each number of a later phase."""
    knots, used = [], int(rule.by_leaf and phase >= Phase.LINE_SEARCH)
    for node in stage.tree.nodes:
        rows = counted(node.rows, "row")
        if node.split:
            column, children = columns[node.split.feature], (node.split.left, node.split.right)
            knots.append(
                Knot(split_text(node.split, column), (rows,), children, subject=feature_name(column))
            )
        elif (leaf := node.leaf) is not None:
            heading, details = f"{leaf_name(leaf)} · {rows}", leaf_equations(stage, rule, phase, leaf)
            knots.append(Knot(heading, details, leaf=leaf, edited=leaf in stage.edited, used=used))
    return knots
