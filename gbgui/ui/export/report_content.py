"""What a worked-solution report says, whatever it is written as."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSize, QSizeF
from PySide6.QtGui import QPainter

from gbgui.core.errors import InputError
from gbgui.core.fit.recipe import MAX_LEAVES
from gbgui.core.fit.stage import FittedTerm
from gbgui.core.fit.validation import cross_validate
from gbgui.core.judging.metrics import metrics_for
from gbgui.core.judging.row_sets import RowSets
from gbgui.document.document import has_effect
from gbgui.document.endings import outcome_text
from gbgui.document.fitting import settings_used
from gbgui.document.held_out import condition_text
from gbgui.document.model_notes import model_notes
from gbgui.document.position import Phase, Position
from gbgui.document.presets import skipped_phases
from gbgui.document.rules import rule_text
from gbgui.document.settings import DECLARATIONS
from gbgui.document.values import cell_text
from gbgui.formats.progress import Progress, part_of
from gbgui.formats.report import ReportHeading, ReportTable
from gbgui.formats.split_list import listed_splits
from gbgui.formats.working_table import working_columns
from gbgui.lessons.judging import metrics_table, rows_judged, verdict
from gbgui.lessons.lab import LabCase
from gbgui.lessons.line_search_steps import line_search_working
from gbgui.lessons.mistakes import mistakes_working
from gbgui.lessons.stage import stage_working
from gbgui.lessons.steps import Fold, Working
from gbgui.text.bidi import isolated
from gbgui.text.digits import leaf_name, show_number, subscript
from gbgui.text.phrases import counted, listed
from gbgui.ui.charts.feature_scale import Scales
from gbgui.ui.charts.fit.predictions import fitted
from gbgui.ui.charts.fit.views import fit_picture, leading_features, usual_way
from gbgui.ui.charts.held_out_curve import compare_step, comparison_picture, has_comparison
from gbgui.ui.charts.judging.curves import (
    calibration_picture,
    lorenz_picture,
    prediction_bands_picture,
    roc_picture,
)
from gbgui.ui.charts.judging.rates import rate_name, weight_name
from gbgui.ui.charts.lab.pictures import LabPictures
from gbgui.ui.charts.loss_by_stage import loss_curves, losses_picture
from gbgui.ui.charts.residuals import residuals_of, residuals_title
from gbgui.ui.charts.stage_search import search_picture
from gbgui.ui.charts.tree.boxes import node_boxes
from gbgui.ui.charts.tree.drawing import TreeDrawing
from gbgui.ui.export.images import Drawing
from gbgui.ui.export.report_explanation import Part, TitledPicture, explanation
from gbgui.ui.frame import Fit, Frame, Selection
from gbgui.ui.plot.picture import Picture
from gbgui.ui.plot.plot import paint_picture
from gbgui.ui.widgets.theme import Ink, colour, font

MOST_STAGES = 200
_DATA_ROWS, _STAGE_ROWS, _DATA_COLUMNS, _COLUMNS_ACROSS = 50, 20, 40, 8
_MOST_TREES = 5
_FIGURE = QSize(560, 290)

Block = str | ReportHeading | ReportTable | Working | Drawing


def check_report(stages: Sequence[int], outputs: int = 1) -> None:
    if outputs > 1 and len(stages) * outputs > MOST_STAGES:
        raise InputError(
            f"With {outputs} classes a report holds at most {MOST_STAGES // outputs} stages, "
            f"not {len(stages):,}. Choose fewer."
        )
    if len(stages) > MOST_STAGES:
        raise InputError(f"A report holds at most {MOST_STAGES} stages, not {len(stages):,}. Choose fewer.")


def run_report(
    fit: Fit,
    stages: Sequence[int],
    last: int,
    digits: int,
    progress: Progress,
    explained: Sequence[Part] | None = None,
) -> Iterator[Block]:
    """`explained` is its `explanation`, if that has been worked out beforehand."""
    if fit.validated and (fit.folds is None or fit.folds.stages < last):
        try:
            fit = replace(fit, folds=cross_validate(fit.run, last, part_of(progress, 0, 0.3)))
        except InputError as error:
            fit = replace(fit, why_no_folds=str(error))
        progress = part_of(progress, 0.3, 1)
    end, scales = Frame.at(fit, Position(last)), Scales()
    yield from _data(fit)
    yield from _settings(fit, last)
    derived = False
    for done, m in enumerate(stages):
        progress(done / len(stages))
        frame = Frame.at(fit, Position(m))
        if not (m and frame.class_name):
            yield ReportHeading(f"Stage {m:,}")
        if frame.term is None:
            yield _working(frame, Phase.UPDATE, with_derivations=True)
            yield _drawing("The loss of a constant", search_picture(frame, Selection()))
        else:
            for term in fit.run.stages[m - 1].terms[: len(fit.run.f0)]:
                progress((done + term.output / len(fit.run.f0)) / len(stages))
                frame = Frame.at(fit, Position(m), term.output)
                if frame.class_name:
                    yield ReportHeading(f"Stage {m:,}: the tree for {isolated(frame.class_name)}")
                yield from _stage(frame, term, digits, with_derivations=not derived)
                derived = True
            yield _fit_drawing(frame, scales)
    yield ReportHeading("The whole run")
    if last and (stage := fit.run.stages[last - 1]).is_last:
        yield f"Stage {last:,}. {outcome_text(stage.outcome, is_last=True)}"
    yield _drawing("Loss by stage", losses_picture(end, loss_curves(end, last), (), last))
    yield _fit_drawing(end, scales)
    yield from _metrics(fit, last)
    for part in (
        explanation(fit, last, digits, None, part_of(progress, 1, 1)) if explained is None else explained
    ):
        yield _drawing(*part) if isinstance(part, TitledPicture) else part


def lab_report(case: LabCase) -> Iterator[Block]:
    scene = LabPictures(case)
    columns = {"r": case.r, "h": case.h} | ({"leaf": case.leaves} if case.leaves else {})
    yield ReportHeading("Data")
    yield ReportTable(
        [
            ["row", *columns],
            *(
                [str(row + 1), *(str(each[row]).replace("-", "−") for each in columns.values())]
                for row in range(len(case.r))
            ),
        ]
    )
    yield f"The loss is squared error, and the shrinkage is ν = {case.nu}."
    yield ReportHeading("The line search")
    yield line_search_working(case.r, case.h, case.nu, case.leaves)
    yield _drawing("The vectors", scene.vectors())
    yield _drawing("The loss along h", scene.curve())
    yield _drawing("The plane of r and h", scene.geometry())
    yield ReportHeading("Common mistakes")
    yield mistakes_working(scene.mistakes)


def _data(fit: Fit) -> Iterator[Block]:
    prepared, rows = fit.prepared, len(fit.document.table)
    used = [prepared.target, *filter(None, (prepared.exposure, prepared.weight)), *prepared.columns]
    features = listed([isolated(column.name) for column in prepared.columns], _DATA_COLUMNS) or "no features"
    target = isolated(prepared.target.name) + (
        f" being {isolated(prepared.positive)}" if prepared.positive else ""
    )
    yield ReportHeading("Data")
    yield f"Predicting {target} from {features}."
    if prepared.classes:
        yield f"Each stage has a tree for each class: {listed([*map(isolated, prepared.classes)], None)}."
    yield f"The fit uses {fit.run.fitted_rows:,} of {counted(rows, 'row')}."
    for role, column in (("exposure", prepared.exposure), ("weight", prepared.weight)):
        if column:
            yield f"The {role} is {isolated(column.name)}."
    if where := fit.document.roles.holdout_where:
        column = fit.document.table.column(where.column)
        yield f"Rows with {condition_text(column, where.value)} are held out."
    for reason, count in prepared.left_out.items():
        yield f"Not fitted ({reason}): {counted(count, 'row')}."
    in_use = fit.run.problem.rows
    shown = in_use[: _DATA_ROWS if len(in_use) <= _DATA_ROWS else _STAGE_ROWS].tolist()
    if len(shown) < len(in_use):
        yield f"The first {len(shown)} rows in use are shown."
    if len(used) > _DATA_COLUMNS:
        yield f"The first {_DATA_COLUMNS} of {len(used):,} columns are shown."
    for start in range(0, min(len(used), _DATA_COLUMNS), _COLUMNS_ACROSS):
        columns = used[start : start + _COLUMNS_ACROSS]
        cells = ([f"{row + 1:,}", *(cell_text(column, row) for column in columns)] for row in shown)
        yield ReportTable([["row", *(column.name for column in columns)], *cells])


def _settings(fit: Fit, last: int) -> Iterator[Block]:
    run, settings = fit.run, fit.document.settings
    values = settings_used(settings, fit.prepared, run)
    values |= {"stages": last, "positive": values["positive"] or "1"}
    rows = [["setting", "value"]]
    if model := fit.document.model:
        rate = "not recorded, and taken as 1" if model.rate is None else show_number(model.rate, 12)
        rows += [
            ["Trained model", f"{isolated(model.name)} ({model.trained.library})"],
            ["Loss", run.loss.title],
        ]
        rows += [
            [DECLARATIONS[name].label, DECLARATIONS[name].describe(values[name])]
            for name in run.loss.parameters
        ]
        rows.append(["Learning rate ν", rate])
    for name, declared in DECLARATIONS.items():
        if has_effect(fit.document, name):
            rows.append([declared.label, declared.describe(values[name])])
    yield ReportHeading("Settings")
    yield ReportTable(rows)
    yield from model_notes(fit.document)


def _metrics(fit: Fit, last: int) -> Iterator[Block]:
    source, metrics = RowSets(fit.run, fit.folds), metrics_for(fit.run.loss)
    sets, unseen = source.at(last), fit.unseen(last)
    yield ReportHeading(f"Metrics at stage {last:,}")
    if unseen and len(sets) > 1:
        yield verdict(unseen, last)
    yield ReportTable(metrics_table(metrics, sets))
    yield rows_judged(source, sets)
    yield from (metric.definition for metric in metrics)
    if fit.run.loss.link.takes_exposure:
        yield _drawing(
            "Lorenz curve",
            lorenz_picture(sets, weight_name(fit.prepared), isolated(fit.prepared.target.name)),
        )
        yield _drawing("By band of prediction", prediction_bands_picture(sets, rate_name(fit.prepared)))
    elif fit.run.loss.link.gives_probability and not fit.prepared.classes:
        yield _drawing("ROC curve", roc_picture(sets, 0, None))
        yield _drawing("Calibration", calibration_picture(sets, 0))


def _stage(frame: Frame, term: FittedTerm, digits: int, with_derivations: bool) -> Iterator[Block]:
    for phase in (each for each in Phase if each not in skipped_phases(frame.document)):
        yield ReportHeading(f"{phase.value}. {phase.title}", 3)
        yield _working(frame, phase, with_derivations)
        if phase is Phase.TREE:
            yield from _trees(frame)
            yield from _splits(frame, term, digits)
        elif phase is Phase.LINE_SEARCH:
            yield _drawing("Line search", search_picture(frame, Selection()))
            if has_comparison(frame):
                yield _drawing("The step on held-out rows", comparison_picture(frame, compare_step(frame)))
    yield from _rows(frame, digits)
    yield _drawing(residuals_title(frame), residuals_of(frame, Selection()).picture())


def _trees(frame: Frame) -> Iterator[Block]:
    """A trained model may have several, with too many leaves to list."""
    parts = frame.vectors.parts
    for part, term in enumerate(
        frame.vectors.stage.terms[frame.vectors.output :: len(frame.run.f0)][:_MOST_TREES]
    ):
        if parts > 1:
            yield f"Tree {part + 1} of {parts:,}:"
        yield _tree_drawing(frame, term)
        tree = term.tree
        leaves = np.sort(np.argsort(-tree.leaf_rows, kind="stable")[:MAX_LEAVES]).tolist()
        if len(leaves) < tree.leaf_count:
            yield f"The {len(leaves)} fullest of its {tree.leaf_count:,} leaves:"
        rules = (
            [rule_text(tree, tree.leaf_nodes[leaf], frame.prepared.columns, 12), leaf_name(leaf)]
            for leaf in leaves
        )
        yield ReportTable([["region", "leaf"], *rules])


def _splits(frame: Frame, term: FittedTerm, digits: int) -> Iterator[Block]:
    """Under the second-order rule. The diagram has no room for all that was pruned."""
    penalties = frame.run.recipe.shape.penalties
    if penalties and (splits := listed_splits(term.tree, frame.prepared.columns, penalties.l2, 12)):
        rows = (
            [
                each.text,
                *(show_number(value, digits) for value in (each.G, each.H, each.score, each.gain)),
            ]
            for each in splits
        )
        yield ReportTable([["split", "G", "H", "S", "gain"], *rows])


def _working(frame: Frame, phase: Phase, with_derivations: bool) -> Working:
    """The derivations are the same at every stage, so they are given once."""
    working = stage_working(frame.prepared, frame.run, Position(frame.position.stage, phase), frame.vectors)
    return Working(
        working.title, tuple(step for step in working.steps if with_derivations or not isinstance(step, Fold))
    )


def _rows(frame: Frame, digits: int) -> Iterator[Block]:
    m = frame.position.stage
    columns = working_columns(frame.run, m, frame.vectors, slice(_STAGE_ROWS))
    names = {
        "F_before": "F" + subscript(m - 1),
        "F_after": "F" + subscript(m),
        "D_before": "D" + subscript(m - 1),
        "D_after": "D" + subscript(m),
        "gamma": "γⱼ" if frame.run.recipe.step.by_leaf else "γ",
        "update": frame.update_name,
    }
    if any(column.name == "y" for column in frame.prepared.columns):
        names["y"] = f"{frame.prepared.target.name} (target)"
    texts = {
        names.get(name, name.replace("_", " ")): [
            leaf_name(int(value) - 1) if name == "leaf" else show_number(value, digits) for value in values
        ]
        for name, values in columns.items()
        if name != "stage"
    }
    if len(frame.vectors.y) > _STAGE_ROWS:
        yield f"The first {_STAGE_ROWS} rows:"
    yield ReportTable([list(texts), *zip(*texts.values(), strict=True)])


def _drawing(title: str, picture: Picture) -> Drawing:
    def paint(painter: QPainter) -> None:
        painter.setFont(font(12, bold=True))
        painter.setPen(colour(Ink.MUTED))
        painter.drawText(4, 16, title)
        painter.translate(0, 22)
        paint_picture(picture, _FIGURE - QSize(0, 22), painter)

    return Drawing(title, _FIGURE, paint)


def _fit_drawing(frame: Frame, scales: Scales) -> Drawing:
    way, table = usual_way(frame), frame.document.table
    features = [table.column(id) for id in leading_features(frame)[: way.features] if id is not None]
    along = [scales.of(column, frame.run.problem.rows) for column in features]
    return _drawing("Fit", fit_picture(frame, fitted(frame, Selection(), None), way, along, np.zeros(0, int)))


def _tree_drawing(frame: Frame, term: FittedTerm) -> Drawing:
    recipe = frame.run.recipe
    boxes = node_boxes(
        term,
        frame.prepared.columns,
        recipe.step,
        penalties=recipe.shape.penalties,
        focus=0 if frame.library else None,
    )
    tree = TreeDrawing(boxes, QSizeF(_FIGURE))
    bounds = tree.layout.bounds

    def paint(painter: QPainter) -> None:
        painter.translate(-bounds.topLeft())
        tree.paint(painter, (), bounds)

    return Drawing("The tree", bounds.size().toSize(), paint)
