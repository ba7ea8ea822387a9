"""`gbgui fit`: a run with no window."""

import argparse
import atexit
import csv
import gc
import json
import math
import sys
from dataclasses import replace
from pathlib import Path

from gbgui.cli.flags import add_setting_flags, chosen
from gbgui.cli.run_summary import run_lines, run_record
from gbgui.cli.table import add_reading_flags, reading_options
from gbgui.core.arrays import Floats
from gbgui.core.errors import InputError
from gbgui.core.fit.run import Run
from gbgui.core.model.ensemble import Ensemble
from gbgui.document.document import Document
from gbgui.document.explaining import explanation_table
from gbgui.document.fitting import (
    Prepared,
    input_table,
)
from gbgui.document.prediction_names import probability_text
from gbgui.document.scored_columns import scored_columns
from gbgui.document.table import Table
from gbgui.formats.saved.document_file import is_document, load_document
from gbgui.formats.stage_list import parse_stages, usual_stages
from gbgui.formats.tables import Question, ReadOptions, csv_lines, read_table
from gbgui.scripting.chosen_stage import BEST, check_stage
from gbgui.scripting.fitting import (
    document_to_fit,
    encoded_new_rows,
    finished_run,
    model_at,
    options_for_new_rows,
    prepared_rows,
    table_document,
)
from gbgui.text.labels import protected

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
        type=_stage,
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
    atexit.register(gc.freeze)  # Python's last garbage collection is a seventh of a small fit.
    is_saved, options = is_document(args.file), reading_options(args)
    opened = load_document(args.file)[0] if is_saved else table_document(_read(args.file, options), options)
    document, leaks = document_to_fit(chosen(args), opened, is_saved, _note)
    document, prepared = prepared_rows(document, args.leave_out_refused, _note)
    # Read before fitting, so that a mistake in the file costs no wait.
    source = args.predict or args.explain
    if args.at is not None and not source:
        raise InputError("--at needs --predict or --explain. To end the run at a stage, use --stages.")
    check_stage(args.at, document.settings.stages)
    # F does not depend on the exposure, so rows to explain need none.
    needed = replace(prepared, exposure=None) if args.explain else prepared
    encoded = None
    if source:
        new_rows = _read_new_rows(args, source, input_table(document))
        encoded = len(new_rows), *encoded_new_rows(needed, new_rows, source.name, _note)

    if args.report or args.report_stages:
        _report_stages(args, document.settings.stages, prepared)

    fitted = finished_run(document, prepared, _note)
    if encoded and args.explain:
        table = explanation_table(prepared, model_at(fitted, args.at, _note), encoded[1], encoded[0])
        sys.stdout.writelines(csv_lines(table, guard_totals=False))
    elif encoded:
        if meaning := probability_text(prepared):
            _note(f"The prediction is {meaning}.")
        _print_predictions(prepared, model_at(fitted, args.at, _note), *encoded)
    elif args.report:
        _write_report(args, document, prepared, fitted)
    elif args.json:
        record = run_record(document, prepared, fitted, leaks)
        print(json.dumps(record, ensure_ascii=False, allow_nan=False))
    else:
        sys.stdout.writelines(f"{line}\n" for line in run_lines(prepared, fitted))
    return 0


def _stage(text: str) -> int | str:
    if text != BEST and not text.isdecimal():
        raise argparse.ArgumentTypeError(f"must be a stage's number or {BEST}, not {text}")
    return text if text == BEST else int(text)


def _read_new_rows(args: argparse.Namespace, path: Path, like: Table) -> Table:
    options = options_for_new_rows(reading_options(args))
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
