"""Where the boxes and branches of a tree diagram go, in unscaled pixels."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF

_LEVEL_GAP, _SIBLING_GAP = 24.0, 10.0
_WIDE_LEAF = 136.0
_ROW_PITCH, INDENT = 27.0, 36.0


@dataclass(frozen=True)
class Knot:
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


@dataclass(frozen=True)
class Branch:
    child: int
    points: tuple[QPointF, ...]
    answer: str
    answer_at: QPointF


@dataclass(frozen=True)
class Layout:
    boxes: dict[int, QRectF]
    branches: list[Branch]
    sideways: bool

    @property
    def bounds(self) -> QRectF:
        bounds = QRectF()
        for box in self.boxes.values():
            bounds |= box
        return bounds.adjusted(-8, -4, 8, 4)


def walk(knots: list[Knot]) -> list[tuple[int, int]]:
    """Each node with its depth: parents first, and leaves from left to right."""
    order, waiting = [], [(0, 0)]
    while waiting:
        node, depth = waiting.pop()
        order.append((node, depth))
        waiting += [(child, depth + 1) for child in reversed(knots[node].children)]
    return order


def downward(knots: list[Knot], sizes: list[QSizeF], room: QSizeF) -> Layout:
    """The textbook drawing, with all leaves on the bottom row, spread a little to fill the room."""
    order = walk(knots)
    levels = max(depth for _, depth in order)
    split_height = sizes[0].height()
    spare = (room.height() - 12 - sizes[order[-1][0]].height()) / max(levels, 1) - split_height
    pitch = split_height + min(max(spare, _LEVEL_GAP), 3 * _LEVEL_GAP)
    leaf_width = max(size.width() for knot, size in zip(knots, sizes, strict=True) if not knot.children)
    share = (room.width() - 20) / sum(not knot.children for knot in knots) - _SIBLING_GAP
    leaf_width = max(leaf_width, min(share, _WIDE_LEAF))
    # Two leaves must be wide enough for the question above them.
    widest_split = max(
        (size.width() for knot, size in zip(knots, sizes, strict=True) if knot.children), default=0
    )
    column = max(leaf_width, widest_split / 2 + _SIBLING_GAP) + _SIBLING_GAP
    boxes, branches = {}, []
    for node, depth in reversed(order):
        knot, size = knots[node], sizes[node]
        if knot.leaf is not None:
            boxes[node] = QRectF(knot.leaf * column, levels * pitch, leaf_width, size.height())
            continue
        middle = sum(boxes[child].center().x() for child in knot.children) / 2
        boxes[node] = QRectF(QPointF(middle - size.width() / 2, depth * pitch), size)
        for child, answer, side in zip(knot.children, ("yes", "no"), (-1, 1), strict=True):
            start = QPointF(middle, boxes[node].bottom())
            bend = QPointF(boxes[child].center().x(), (depth + 1) * pitch)
            end = QPointF(bend.x(), boxes[child].top())
            branches.append(
                Branch(child, (start, bend, end), answer, (start + bend * 2.0) / 3 + QPointF(15 * side, -6))
            )
    return Layout(boxes, branches, sideways=False)


def sideways(knots: list[Knot], sizes: list[QSizeF], height: float) -> Layout:
    """A line for each leaf, with each question between its two sides. It stays narrow at any depth."""
    order = walk(knots)
    leaves = [node for node, _ in order if not knots[node].children]
    pitch = min(max((height - 10) / len(leaves), _ROW_PITCH), 1.5 * _ROW_PITCH)
    splits = [(node, depth) for node, depth in order if knots[node].children]
    leaf_left = max((depth * INDENT + sizes[node].width() for node, depth in splits), default=0) + 26
    leaf_width = max(sizes[node].width() for node in leaves)
    boxes, branches, last_leaf = {}, [], {}
    for node, depth in reversed(order):
        knot, size = knots[node], sizes[node]
        if knot.leaf is not None:
            last_leaf[node] = knot.leaf
            boxes[node] = QRectF(leaf_left, knot.leaf * pitch - size.height() / 2, leaf_width, size.height())
            continue
        last_leaf[node] = last_leaf[knot.children[1]]
        middle = (last_leaf[knot.children[0]] + 0.5) * pitch
        boxes[node] = QRectF(QPointF(depth * INDENT, middle - size.height() / 2), size)
        for child, answer in zip(knot.children, ("yes", "no"), strict=True):
            end = QPointF(boxes[child].left(), boxes[child].center().y())
            stem = depth * INDENT + 10
            points = QPointF(stem, middle), QPointF(stem, end.y()), end
            branches.append(Branch(child, points, answer, end + QPointF(-14, -7)))
    return Layout(boxes, branches, sideways=True)
