"""A node under the second-order rule, in words: its sums, its gain, and what was pruned from it."""

from collections.abc import Sequence
from dataclasses import replace

from gbgui.core.fit.recipe import Penalties
from gbgui.core.fit.second_order import PrunedSplit, node_sums, pruned_splits
from gbgui.core.model.tree import Tree
from gbgui.document.rules import feature_name, split_text
from gbgui.document.table import Column
from gbgui.text.digits import equation, show_number
from gbgui.text.shortfall import shortfall
from gbgui.ui.charts.tree.layout import NodeBox, PrunedBox

_MOST_DRAWN, _MOST_LISTED = 6, 12


def with_sums(
    boxes: list[NodeBox], tree: Tree, columns: Sequence[Column], penalties: Penalties
) -> list[NodeBox]:
    """Where much was pruned, only the first split under each leaf is drawn."""
    sums = node_sums(tree, penalties.l2)
    pruned = [pruned_splits(tree, node.index) for node in tree.nodes]
    most = _MOST_DRAWN if sum(map(len, pruned)) <= _MOST_DRAWN else 1
    return [
        replace(
            box,
            details=(f"{box.details[0]} · gain {show_number(node.split.gain)}",)
            if node.split
            else box.details,
            sums=" · ".join(map("{} {}".format, "GHS", map(show_number, sums.at(node.index)))),
            pruned=tuple(_pruned_box(each, columns, penalties, len(cut) - most) for each in cut[:most]),
        )
        for box, node, cut in zip(boxes, tree.nodes, pruned, strict=True)
    ]


def _pruned_box(cut: PrunedSplit, columns: Sequence[Column], penalties: Penalties, more: int) -> PrunedBox:
    column = columns[cut.split.feature]
    gain = f"gain {shortfall(cut.split.gain, penalties.min_gain)}" + f", {more} more" * (more > 0)
    return PrunedBox(split_text(cut.split, column), feature_name(column), gain, cut.depth, _answer(cut))


def sum_lines(tree: Tree, node: int, columns: Sequence[Column], penalties: Penalties) -> list[str]:
    """For a tooltip."""
    G, H, S = node_sums(tree, penalties.l2).at(node)
    lines = [
        f"{equation('G', G)}, the sum of g",
        f"{equation('H', H)}, the sum of the curvatures",
        f"{equation('S = G²/(H + λ)', S)}, the similarity score",
    ]
    if split := tree.nodes[node].split:
        lines.append(f"{equation('gain', split.gain)}: the S of its two sides, less its own")
    cut = pruned_splits(tree, node)
    lines += [pruned_text(each, columns, penalties) for each in cut[:_MOST_LISTED]]
    return lines + [f"and {len(cut) - _MOST_LISTED} more"] * (len(cut) > _MOST_LISTED)


def pruned_text(cut: PrunedSplit, columns: Sequence[Column], penalties: Penalties) -> str:
    question = split_text(cut.split, columns[cut.split.feature])
    lead = f"if {_answer(cut)}, pruned" if cut.depth else "pruned"
    return f"{lead}: {question}, gain {shortfall(cut.split.gain, penalties.min_gain)}"


def _answer(cut: PrunedSplit) -> str:
    return "" if cut.answer is None else "yes" if cut.answer else "no"
