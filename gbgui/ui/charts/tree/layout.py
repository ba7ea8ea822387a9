"""Where the boxes and branches of a tree diagram go, in unscaled pixels."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF

_LEVEL_GAP, _SIBLING_GAP = 24.0, 10.0
_WIDE_LEAF = 136.0
_ROW_PITCH, INDENT = 27.0, 36.0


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


@dataclass(frozen=True)
class Branch:
    child: int
    points: tuple[QPointF, ...]
    answer: str
    answer_at: QPointF


@dataclass(frozen=True)
class TreeLayout:
    rects: dict[int, QRectF]
    branches: list[Branch]
    sideways: bool

    @property
    def bounds(self) -> QRectF:
        bounds = QRectF()
        for rect in self.rects.values():
            bounds |= rect
        return bounds.adjusted(-8, -4, 8, 4)


def walk(boxes: list[NodeBox]) -> list[tuple[int, int]]:
    """Each node with its depth: parents first, and leaves from left to right."""
    order, waiting = [], [(0, 0)]
    while waiting:
        node, depth = waiting.pop()
        order.append((node, depth))
        waiting += [(child, depth + 1) for child in reversed(boxes[node].children)]
    return order


def downward(boxes: list[NodeBox], sizes: list[QSizeF], room: QSizeF) -> TreeLayout:
    """The textbook drawing, with all leaves on the bottom row, spread a little to fill the room."""
    order = walk(boxes)
    levels = max(depth for _, depth in order)
    split_height = sizes[0].height()
    spare = (room.height() - 12 - sizes[order[-1][0]].height()) / max(levels, 1) - split_height
    pitch = split_height + min(max(spare, _LEVEL_GAP), 3 * _LEVEL_GAP)
    leaf_width = max(size.width() for box, size in zip(boxes, sizes, strict=True) if not box.children)
    share = (room.width() - 20) / sum(not box.children for box in boxes) - _SIBLING_GAP
    leaf_width = max(leaf_width, min(share, _WIDE_LEAF))
    # Two leaves must be wide enough for the question above them.
    widest_split = max(
        (size.width() for box, size in zip(boxes, sizes, strict=True) if box.children), default=0
    )
    column = max(leaf_width, widest_split / 2 + _SIBLING_GAP) + _SIBLING_GAP
    rects, branches = {}, []
    for node, depth in reversed(order):
        box, size = boxes[node], sizes[node]
        if box.leaf is not None:
            rects[node] = QRectF(box.leaf * column, levels * pitch, leaf_width, size.height())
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
    return TreeLayout(rects, branches, sideways=False)


def sideways(boxes: list[NodeBox], sizes: list[QSizeF], height: float) -> TreeLayout:
    """A line for each leaf, with each question between its two sides. It stays narrow at any depth."""
    order = walk(boxes)
    leaves = [node for node, _ in order if not boxes[node].children]
    pitch = min(max((height - 10) / len(leaves), _ROW_PITCH), 1.5 * _ROW_PITCH)
    splits = [(node, depth) for node, depth in order if boxes[node].children]
    leaf_left = max((depth * INDENT + sizes[node].width() for node, depth in splits), default=0) + 26
    leaf_width = max(sizes[node].width() for node in leaves)
    rects, branches, last_leaf = {}, [], {}
    for node, depth in reversed(order):
        box, size = boxes[node], sizes[node]
        if box.leaf is not None:
            last_leaf[node] = box.leaf
            rects[node] = QRectF(leaf_left, box.leaf * pitch - size.height() / 2, leaf_width, size.height())
            continue
        last_leaf[node] = last_leaf[box.children[1]]
        middle = (last_leaf[box.children[0]] + 0.5) * pitch
        rects[node] = QRectF(QPointF(depth * INDENT, middle - size.height() / 2), size)
        for child, answer in zip(box.children, ("yes", "no"), strict=True):
            end = QPointF(rects[child].left(), rects[child].center().y())
            stem = depth * INDENT + 10
            points = QPointF(stem, middle), QPointF(stem, end.y()), end
            branches.append(Branch(child, points, answer, end + QPointF(-14, -7)))
    return TreeLayout(rects, branches, sideways=True)
