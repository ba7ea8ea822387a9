"""A stage's tree, put into the words of a diagram."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.fit.recipe import Penalties
from gbgui.core.fit.stage import FittedTerm
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.model.tree import Tree
from gbgui.document.position import Phase
from gbgui.document.rules import feature_name, split_text
from gbgui.document.table import Column
from gbgui.text.digits import equation, leaf_name, subscript
from gbgui.text.phrases import counted
from gbgui.ui.charts.tree.layout import NodeBox
from gbgui.ui.charts.tree.sums import with_sums

_MOST_UNFOLDED, _SPLITS_UNDER_FOCUS = 8, 6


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
    focus: int | None = None,
) -> list[NodeBox]:
    """Leaves keep a line free for each number of a later phase. With `penalties`, nodes show their sums.

    With a `focus`, a large tree is folded, but for the way to that node and some branches under it.
    """
    tree, boxes, used = term.tree, [], int(rule.by_leaf and phase >= Phase.LINE_SEARCH)
    unfolded = unfolded_splits(tree, focus)
    shown = sorted({0, *(int(tree.left[node]) + side for node in unfolded for side in (0, 1))})
    places = {index: place for place, index in enumerate(shown)}
    for node in (tree.nodes[index] for index in shown):
        rows = counted(node.rows, "row")
        if node.split and node.index in unfolded:
            column, children = (
                columns[node.split.feature],
                (places[node.split.left], places[node.split.right]),
            )
            box = NodeBox(split_text(node.split, column), (rows,), children, subject=feature_name(column))
        elif (leaf := node.leaf) is not None:
            heading, details = f"{leaf_name(leaf)} · {rows}", leaf_equations(term, rule, phase, leaf)
            box = NodeBox(heading, details, leaf=leaf, edited=leaf in term.edited, used=used)
        else:
            under = tree.leaves_under(node.index)
            details = rows, *[""] * (len(leaf_values(term, rule, phase)) - 1)
            box = NodeBox(f"+ {len(under):,} leaves", details, leaf=under.start, folded=True)
        boxes.append(replace(box, node=node.index))
    return with_sums(boxes, tree, columns, penalties) if penalties else boxes


def unfolded_splits(tree: Tree, focus: int | None) -> set[int]:
    """Those on the way to `focus`, and the largest under it. With none, or in a small tree, all."""
    if focus is None or tree.leaf_count <= _MOST_UNFOLDED:
        return set(np.flatnonzero(tree.left).tolist())
    unfolded, edge = set(tree.ancestry(focus)[:-1]), [focus]
    for _ in range(_SPLITS_UNDER_FOCUS):
        if edge := [node for node in edge if tree.left[node]]:
            edge.remove(largest := max(edge, key=lambda node: len(tree.leaves_under(node))))
            unfolded.add(largest)
            edge += [int(tree.left[largest]), int(tree.left[largest]) + 1]
    return unfolded
