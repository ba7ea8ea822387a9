"""Where the boxes and branches of a tree diagram go, in unscaled pixels."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, QSizeF

_LEVEL_GAP, _SIBLING_GAP = 24.0, 10.0
_WIDE_LEAF = 136.0
_ROW_PITCH, INDENT = 27.0, 36.0
SUMS_HEIGHT = 14.0
_PRUNED_GAP, _PRUNED_INDENT = 7.0, 34.0


@dataclass(frozen=True)
class PrunedBox:
    """A split that was cut back, `depth` levels under its leaf. `answer` led to it from the one above."""

    heading: str
    subject: str
    gain: str
    depth: int
    answer: str


@dataclass(frozen=True)
class NodeBox:
    """A node as the diagram tells it. A split has two children, "yes" first; a leaf has its index."""

    heading: str
    details: tuple[str, ...]
    children: tuple[int, ...] = ()
    leaf: int | None = None
    edited: bool = False
    subject: str = ""
    """The feature's name, with which the heading starts."""
    used: int = 0
    """Which of a leaf's details the step is made from: h, or its own γⱼ."""
    sums: str = ""
    """G, H and S, under the second-order rule."""
    pruned: tuple[PrunedBox, ...] = ()
    node: int | None = None
    """Its index in the tree, where some nodes are not drawn."""
    folded: bool = False
    """It stands for a whole branch, in the place of a leaf."""


@dataclass(frozen=True)
class Branch:
    child: int
    points: tuple[QPointF, ...]
    answer: str
    answer_at: QPointF


@dataclass(frozen=True)
class Hanging:
    """Where a pruned split hangs from its leaf, which is `stem.child`."""

    box: PrunedBox
    rect: QRectF
    stem: Branch


@dataclass(frozen=True)
class TreeLayout:
    rects: dict[int, QRectF]
    branches: list[Branch]
    sideways: bool
    pruned: list[Hanging]

    @property
    def bounds(self) -> QRectF:
        bounds = QRectF()
        for rect in (*self.rects.values(), *(each.rect for each in self.pruned)):
            bounds |= rect
        return bounds.adjusted(-8, -4, 8, 4)


PrunedSize = Callable[[PrunedBox], QSizeF]


def walk(boxes: list[NodeBox]) -> list[tuple[int, int]]:
    """Each node with its depth: parents first, and leaves from left to right."""
    order, waiting = [], [(0, 0)]
    while waiting:
        node, depth = waiting.pop()
        order.append((node, depth))
        waiting += [(child, depth + 1) for child in reversed(boxes[node].children)]
    return order


def _places(boxes: list[NodeBox], order: list[tuple[int, int]]) -> dict[int, int]:
    """Those of the leaves, from left to right."""
    return {node: place for place, node in enumerate(node for node, _ in order if not boxes[node].children)}


def _hang(box: NodeBox, node: int, leaf: QRectF, size_of: PrunedSize) -> list[Hanging]:
    """A leaf's pruned splits, one under another, each set in from the one that it grew from."""
    hanging: list[Hanging] = []
    above, top = {-1: leaf}, leaf.bottom()
    for each in box.pruned:
        parent = above[each.depth - 1]
        left = parent.left() + (_PRUNED_INDENT if each.depth else 0)
        rect = above[each.depth] = QRectF(QPointF(left, top + _PRUNED_GAP), size_of(each))
        start = QPointF(parent.left() + 8, parent.bottom())
        bend = QPointF(start.x(), rect.center().y() if each.depth else rect.top())
        end = QPointF(max(left, bend.x()), bend.y())
        hanging.append(
            Hanging(each, rect, Branch(node, (start, bend, end), each.answer, end + QPointF(-13, -7)))
        )
        top = rect.bottom()
    return hanging


def _reach(box: NodeBox, size_of: PrunedSize) -> QSizeF:
    """The room that a leaf's pruned splits take below it."""
    rects = [each.rect for each in _hang(box, 0, QRectF(), size_of)]
    return QSizeF(max(rect.right() for rect in rects), rects[-1].bottom()) if rects else QSizeF(0, 0)


def _all_hanging(boxes: list[NodeBox], rects: dict[int, QRectF], size_of: PrunedSize) -> list[Hanging]:
    return [each for node, box in enumerate(boxes) for each in _hang(box, node, rects[node], size_of)]


def downward(boxes: list[NodeBox], sizes: list[QSizeF], room: QSizeF, size_of: PrunedSize) -> TreeLayout:
    """The textbook drawing, with all leaves on the bottom row, spread a little to fill the room."""
    order = walk(boxes)
    levels = max(depth for _, depth in order)
    split_height = sizes[0].height()
    reaches = [_reach(box, size_of) for box in boxes]
    below = sizes[order[-1][0]].height() + max(reach.height() for reach in reaches)
    spare = (room.height() - 12 - below) / max(levels, 1) - split_height
    pitch = split_height + min(max(spare, _LEVEL_GAP), 3 * _LEVEL_GAP)
    leaf_width = max(size.width() for box, size in zip(boxes, sizes, strict=True) if not box.children)
    share = (room.width() - 20) / sum(not box.children for box in boxes) - _SIBLING_GAP
    leaf_width = max(leaf_width, min(share, _WIDE_LEAF))
    # Two leaves must be wide enough for the question above them.
    widest_split = max(
        (size.width() for box, size in zip(boxes, sizes, strict=True) if box.children), default=0
    )
    widest_pruned = max(reach.width() for reach in reaches)
    column = max(leaf_width, widest_split / 2 + _SIBLING_GAP, widest_pruned) + _SIBLING_GAP
    rects, branches, places = {}, [], _places(boxes, order)
    for node, depth in reversed(order):
        box, size = boxes[node], sizes[node]
        if box.leaf is not None:
            rects[node] = QRectF(places[node] * column, levels * pitch, leaf_width, size.height())
            continue
        middle = sum(rects[child].center().x() for child in box.children) / 2
        rects[node] = QRectF(QPointF(middle - size.width() / 2, depth * pitch), size)
        for child, answer, side in zip(box.children, ("yes", "no"), (-1, 1), strict=True):
            start = QPointF(middle, rects[node].bottom())
            bend = QPointF(rects[child].center().x(), (depth + 1) * pitch)
            end = QPointF(bend.x(), rects[child].top())
            branches.append(
                Branch(child, (start, bend, end), answer, (start + bend * 2.0) / 3 + QPointF(15 * side, -6))
            )
    return TreeLayout(rects, branches, False, _all_hanging(boxes, rects, size_of))


def sideways(boxes: list[NodeBox], sizes: list[QSizeF], height: float, size_of: PrunedSize) -> TreeLayout:
    """A line for each leaf, with each question between its two sides. It stays narrow at any depth."""
    order = walk(boxes)
    leaves = [node for node, _ in order if not boxes[node].children]
    least = _ROW_PITCH + SUMS_HEIGHT * bool(boxes[0].sums)
    below = [_reach(boxes[node], size_of).height() for node in leaves]
    pitch = min(max((height - 10 - sum(below)) / len(leaves), least), 1.5 * least)
    lines = list(accumulate((pitch + each for each in below), initial=0.0))
    splits = [(node, depth) for node, depth in order if boxes[node].children]
    leaf_left = max((depth * INDENT + sizes[node].width() for node, depth in splits), default=0) + 26
    leaf_width = max(sizes[node].width() for node in leaves)
    rects, branches, last_leaf = {}, [], _places(boxes, order)
    for node, depth in reversed(order):
        box, size = boxes[node], sizes[node]
        if box.leaf is not None:
            rects[node] = QRectF(
                leaf_left, lines[last_leaf[node]] - size.height() / 2, leaf_width, size.height()
            )
            continue
        last_leaf[node] = last_leaf[box.children[1]]
        middle = lines[last_leaf[box.children[0]] + 1] - pitch / 2
        rects[node] = QRectF(QPointF(depth * INDENT, middle - size.height() / 2), size)
        for child, answer in zip(box.children, ("yes", "no"), strict=True):
            end = QPointF(rects[child].left(), rects[child].center().y())
            stem = depth * INDENT + 10
            points = QPointF(stem, middle), QPointF(stem, end.y()), end
            branches.append(Branch(child, points, answer, end + QPointF(-14, -7)))
    return TreeLayout(rects, branches, True, _all_hanging(boxes, rects, size_of))
