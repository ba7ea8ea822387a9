"""Phase 1 of a frame."""

import numpy as np

from gbgui.document.position import Phase
from gbgui.ui.figures.residuals import Residuals
from gbgui.ui.figures.row_loss import row_loss_picture
from gbgui.ui.frame import Frame, Selection
from gbgui.ui.plot.marks import Span
from gbgui.ui.plot.picture import Picture, span_of


def residuals_title(frame: Frame) -> str:
    return "Residual vectors" if frame.run.loss.is_quadratic else "Pseudo-residuals"


def residuals_of(frame: Frame, selection: Selection) -> Residuals:
    """Grouped by leaf."""
    loss, vectors = frame.run.loss, frame.vectors
    term = frame.term if frame.reached(Phase.TREE) else None
    return Residuals(
        vectors.g,
        term.h if term else None,
        vectors.leaf if term else None,
        vectors.g_after if frame.reached(Phase.UPDATE) else None,
        frame.run.problem.rows,
        by_leaf=True,
        leaf_rows=term.tree.leaf_rows if term and vectors.drawn is None else None,
        row_groups=frame.row_groups,
        names=_names(frame),
        unit="residual" if loss.is_quadratic else "g",
        selected=frame.index_of(selection.row),
        lit_leaves=frame.lit_leaves(selection),
        caption="" if loss.is_quadratic else f"Not the plain residual: g = {loss.gradient_text}.",
    )


def first_span(frame: Frame) -> Span:
    """That of the gradients at F₀, on a spread of rows."""
    run, vectors, some = frame.run, frame.vectors, slice(None, None, 1 + len(frame.vectors.g) // 10_000)
    y = vectors.y[some]
    scores = run.problem.score(np.outer(run.f0, np.ones(len(y))), some)
    g = vectors.loss.negative_gradient(y, run.loss.output_score(scores, vectors.output))
    return span_of(0.0, g, margin=0.07)


def row_picture(frame: Frame, index: int) -> Picture:
    vectors = frame.vectors
    y, F, spread = float(vectors.y[index]), float(vectors.before[index]), float(np.ptp(vectors.y[:1000]))
    offset = float(vectors.score(slice(index, index + 1))[0]) - F
    return row_loss_picture(vectors.loss, y, F, offset, spread, frame.row_of(index))


def _names(frame: Frame) -> tuple[str, str, str]:
    term, quadratic = frame.term, frame.run.loss.is_quadratic
    h = "h, as changed" if term and term.edited else "h, the leaf mean"
    if term is None:
        return "r = y − F₀" if quadratic else "g at F₀", h, ""
    if not frame.position.finished:
        return "r = y − F" if quadratic else "g", h, ""
    return ("r before", h, f"r − {frame.update_name} after") if quadratic else ("g before", h, "g after")
