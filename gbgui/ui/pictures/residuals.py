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
    stage = frame.stage if frame.reached(Phase.TREE) else None
    return Residuals(
        vectors.g,
        stage.h if stage else None,
        vectors.leaf if stage else None,
        frame.gradient_after if frame.reached(Phase.UPDATE) else None,
        frame.run.problem.rows,
        by_leaf=True,
        leaf_rows=stage.tree.leaf_rows if stage and vectors.drawn is None else None,
        row_groups=frame.row_groups,
        names=_names(frame),
        unit="residual" if loss.is_quadratic else "g",
        selected=frame.index_of(selection.row),
        lit_leaves=frame.lit_leaves(selection),
        caption="" if loss.is_quadratic else f"Not the plain residual: g = {loss.gradient_text}.",
    )


def first_span(frame: Frame) -> Span:
    """That of the gradients at F₀, on a spread of rows."""
    problem, some = frame.run.problem, slice(None, None, 1 + len(frame.vectors.g) // 10_000)
    y = problem.y[some]
    score = problem.score(np.full(len(y), frame.run.f0), some)
    return span_of(0.0, frame.run.loss.negative_gradient(y, score), margin=0.07)


def row_picture(frame: Frame, index: int) -> Picture:
    problem = frame.run.problem
    offset = 0.0 if problem.offset is None else float(problem.offset[index])
    y, F, spread = (
        float(problem.y[index]),
        float(frame.vectors.before[index]),
        float(np.ptp(problem.y[:1000])),
    )
    return row_loss_picture(frame.run.loss, y, F, offset, spread, frame.row_of(index))


def _names(frame: Frame) -> tuple[str, str, str]:
    stage, quadratic = frame.stage, frame.run.loss.is_quadratic
    h = "h, as changed" if stage and stage.edited else "h, the leaf mean"
    if stage is None:
        return "r = y − F₀" if quadratic else "g at F₀", h, ""
    if not frame.position.finished:
        return "r = y − F" if quadratic else "g", h, ""
    return ("r before", h, f"r − {frame.update_name} after") if quadratic else ("g before", h, "g after")
