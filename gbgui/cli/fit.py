"""`gbgui fit`: a run with no window."""

import argparse
import csv
import json
import math
import sys
from dataclasses import replace
from pathlib import Path

from gbgui.cli.chosen_stage import check_stage, chosen_stage, parse_stage
from gbgui.cli.flags import add_setting_flags, column_names, configure
from gbgui.cli.run_summary import changed_leaf_notes, rose, run_lines, run_record
from gbgui.cli.table import add_reading_flags, reading_options
from gbgui.core.arrays import Floats
from gbgui.core.errors import InputError
from gbgui.core.fit.run import Run
from gbgui.core.losses.solvers import Outcome
from gbgui.core.model.ensemble import Ensemble
from gbgui.document.document import Document, Role, new_document
from gbgui.document.editing import leave_out
from gbgui.document.endings import outcome_text
from gbgui.document.explaining import explanation_table
from gbgui.document.fitting import (
    Prepared,
    RefusedRows,
    encode_rows,
    input_table,
    new_run,
    notes_on_labels,
    prepare,
)
from gbgui.document.leaks import Leak, find_leaks, leaks_heading, without_leaks
from gbgui.document.model_opening import model_notes
from gbgui.document.no_features import why_no_features
from gbgui.document.prediction_names import probability_text
from gbgui.document.scored_columns import scored_columns
from gbgui.document.table import Table
from gbgui.document.usable import why_not_a_feature, with_codes_as_categories
from gbgui.formats.saved.document_file import is_document, load_document
from gbgui.formats.stage_list import parse_stages, usual_stages
from gbgui.formats.tables import Question, ReadOptions, csv_lines, read_table
from gbgui.text.bidi import isolated
from gbgui.text.digits import show_number
from gbgui.text.labels import protected
from gbgui.text.phrases import counted

_ROWS = "rows-"
_ROWS_A_BATCH = 10_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a table or a .gbgui document")
    output = parser.add_argument_group("output").add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print the run as one JSON object")
    output.add_argument(
        "--predict",
        type=Path,
        metavar="ROWS",
        help="print F and the prediction for new rows; --rows-decimal and the like read ROWS alone",
    )
    output.add_argument(
        "--explain", type=Path, metavar="ROWS", help="print each feature's Shapley value for new rows"
    )
    output.add_argument(
        "--report", type=Path, metavar="OUT", help="write a worked solution, as .html or .pdf"
    )
    parser.add_argument(
        "--at",
        type=parse_stage,
        metavar="N|best",
        help="the stage of --predict and --explain (default: the last)",
    )
    parser.add_argument(
        "--leave-out-refused", action="store_true", help="leave out the rows whose target the loss refuses"
    )
    parser.add_argument("--report-stages", metavar="LIST", help="the report's stages, such as 0-3,10")
    add_setting_flags(parser)
    add_reading_flags(parser)
    add_reading_flags(parser, _ROWS)


def run(args: argparse.Namespace) -> int:
    saved = load_document(args.file)[0] if is_document(args.file) else None
    document, leaks = _document(args, saved)
    document, prepared = _prepare(document, args.leave_out_refused)
    for reason, count in prepared.left_out.items():
        _note(f"{counted(count, 'row')} not fitted: {reason}.")
    # Read before fitting, so that a mistake in the file costs no wait.
    source = args.predict or args.explain
    if args.at is not None and not source:
        raise InputError("--at needs --predict or --explain. To end the run at a stage, use --stages.")
    check_stage(args.at, document.settings.stages)
    # F does not depend on the exposure, so rows to explain need none.
    needed = replace(prepared, exposure=None) if args.explain else prepared
    new_rows = _read_new_rows(args, source, input_table(document)) if source else None
    encoded = None if new_rows is None else (len(new_rows), *encode_rows(needed, new_rows))
    for note in [] if new_rows is None else notes_on_labels(prepared, new_rows):
        _note(f"{'WARNING: ' * note.is_grave}{source.name}: {note.text}")

    if args.report or args.report_stages:
        _report_stages(args, document.settings.stages, prepared)

    fitted = new_run(prepared)
    for _ in fitted.grow(document.settings.stages):
        pass
    if document.model:
        if fitted.ended:
            raise InputError(
                f"The loss overflows at stage {len(fitted.stages):,}. Check the target and weights."
            )
    elif fitted.ended and (last := fitted.stages[-1]).outcome is not Outcome.DIVERGED:
        _note(f"Stage {last.number:,}. {outcome_text(last.outcome, is_last=True)}")
    elif fitted.ended:
        _note(
            f"The run diverged at stage {len(fitted.stages)} and ended there. Lower --nu, or change --step."
        )
    elif fitted.stages and rose(fitted.loss0, fitted.stages[-1].loss):
        start, end = (show_number(loss, 6) for loss in (fitted.loss0, fitted.stages[-1].loss))
        _note(
            f"The loss ended at {end}, above the {start} that it started from: the steps overshoot. "
            "Lower --nu, or change --step."
        )

    for text in changed_leaf_notes(prepared, fitted):
        _note(text)

    if encoded and args.explain:
        table = explanation_table(prepared, _model_at(fitted, args.at), encoded[1], encoded[0])
        sys.stdout.writelines(csv_lines(table, guard_totals=False))
    elif encoded:
        if meaning := probability_text(prepared):
            _note(f"The prediction is {meaning}.")
        _print_predictions(prepared, _model_at(fitted, args.at), *encoded)
    elif args.report:
        _write_report(args, document, prepared, fitted)
    elif args.json:
        record = run_record(document, prepared, fitted, leaks)
        print(json.dumps(record, ensure_ascii=False, allow_nan=False))
    else:
        sys.stdout.writelines(f"{line}\n" for line in run_lines(prepared, fitted))
    return 0


def _prepare(document: Document, leaves_out: bool) -> tuple[Document, Prepared]:
    try:
        return document, prepare(document)
    except RefusedRows as refused:
        if not leaves_out:
            raise InputError(f"{refused} To fit the other rows, add --leave-out-refused.") from None
        document, _ = leave_out(document, refused.rows, True).apply(document)
        return document, prepare(document)


def _model_at(fitted: Run, at: int | str | None) -> Ensemble:
    stage, note = chosen_stage(fitted, at)
    if note:
        _note(note)
    return fitted.ensemble(stage)


def _document(args: argparse.Namespace, saved: Document | None) -> tuple[Document, list[Leak]]:
    opened = saved or _new_document(args)
    document = configure(args, opened)
    if document.roles.target is None:
        raise InputError(
            f"Name the column to predict with --target. The columns are {column_names(opened.table)}."
        )
    if document.model:
        for note in model_notes(document):
            _note(f"{document.model.name}: {note}")
        if document.model.rate is None:
            _note("Give the rate with --learning-rate.")
        return document, []
    if args.positive is None and document.roles.target != opened.roles.target:
        # The window preselects one of several classes, in plain view. Here the user must name it.
        document = replace(document, settings=replace(document.settings, positive=None))
    if saved is None and args.features is None:
        if cause := why_no_features(document):
            raise InputError(f'{cause} Name one in --features to use it, or give --features "" for F₀ alone.')
        for column in document.table.columns:
            if document.roles.of(column.id) is Role.IGNORED and (reason := why_not_a_feature(column)):
                _note(
                    f"{isolated(column.name)} is not a feature ({reason}). Name it in --features to use it."
                )
    leaks = find_leaks(document)
    # Features that the user named, or saved with this target, are the user's choice.
    is_open = args.features is None and document.roles.target != opened.roles.target
    left_out = [leak for leak in leaks if leak.sure and is_open]
    for leak in leaks:
        outcome = "It is kept: if it comes from the target, drop it with --ignore."
        if leak in left_out:
            outcome = "It is not a feature. Name it in --features to use it."
        _note(f"{leaks_heading(document, [leak])}: it {leak.reason}. {outcome}")
    return without_leaks(document, left_out), leaks


def _new_document(args: argparse.Namespace) -> Document:
    options = reading_options(args)
    return new_document(with_codes_as_categories(_read(args.file, options), dict(options.types)))


def _read_new_rows(args: argparse.Namespace, path: Path, like: Table) -> Table:
    """The flags that name FILE's lines, sheet or columns would misread another file."""
    options = replace(
        reading_options(args),
        header=None,
        sheet=None,
        skip_lines=(),
        last_line=None,
        columns=None,
        row_names=False,
        types=(),
    )
    try:
        return _read(path, options.updated(reading_options(args, _ROWS)), like)
    except InputError as error:
        text = error.with_flags(f"--{_ROWS}") if isinstance(error, Question) else str(error)
        raise InputError(f"{path.name}: {text}") from None


def _read(path: Path, options: ReadOptions, like: Table | None = None) -> Table:
    reading = read_table(path, options, like=like)
    for note in reading.notes:
        _note(f"{path.name}: {note}")
    return reading.table


def _report_stages(args: argparse.Namespace, last: int, prepared: Prepared) -> list[int]:
    from gbgui.ui.export.report import REPORT_KINDS
    from gbgui.ui.export.report_content import check_report

    if args.report is None or args.report.suffix.lower() not in REPORT_KINDS:
        raise InputError("Name the report with --report, ending in .html or .pdf.")
    stages = parse_stages(args.report_stages or usual_stages(last), last)
    check_report(stages, prepared.recipe.loss.outputs)
    return stages


def _write_report(args: argparse.Namespace, document: Document, prepared: Prepared, fitted: Run) -> None:
    from gbgui.formats.progress import unreported
    from gbgui.lessons.rounding import DEFAULT_DIGITS
    from gbgui.ui.export.report import start_off_screen, write_report
    from gbgui.ui.export.report_content import run_report
    from gbgui.ui.frame import Fit

    start_off_screen()
    fit, last = Fit(document, prepared, fitted), len(fitted.stages)
    content = run_report(fit, _report_stages(args, last, prepared), last, DEFAULT_DIGITS, unreported)
    write_report(args.report, f"Gradient boosting on {args.file.stem}", content, DEFAULT_DIGITS)


def _note(text: str) -> None:
    print(text, file=sys.stderr)


def _print_predictions(
    prepared: Prepared, model: Ensemble, rows: int, columns: list[Floats], offset: Floats | None
) -> None:
    scored = scored_columns(prepared, model, model.scores(columns, rows), offset)
    labels, writer = (
        [protected(name) for name in prepared.classes],
        csv.writer(sys.stdout, lineterminator="\n"),
    )
    writer.writerow(scored)
    for start in range(0, rows, _ROWS_A_BATCH):
        *numbers, predictions = (values[start : start + _ROWS_A_BATCH].tolist() for values in scored.values())
        last = (labels[int(value)] if labels else "" if math.isnan(value) else value for value in predictions)
        writer.writerows(zip(*numbers, last, strict=True))
