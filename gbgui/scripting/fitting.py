"""From an opened table to a finished run, saying on the way what the user should know."""

from collections.abc import Callable
from dataclasses import replace

from gbgui.core.arrays import Floats
from gbgui.core.errors import InputError
from gbgui.core.fit.run import Run
from gbgui.core.losses.solvers import Outcome
from gbgui.core.model.ensemble import Ensemble
from gbgui.document.document import Document, Role, new_document
from gbgui.document.editing import leave_out
from gbgui.document.endings import outcome_text
from gbgui.document.fitting import (
    Prepared,
    RefusedRows,
    encode_rows,
    new_run,
    notes_on_labels,
    prepare,
)
from gbgui.document.leaks import Leak, find_leaks, leaks_heading, without_leaks
from gbgui.document.model_notes import model_notes
from gbgui.document.no_features import why_no_features
from gbgui.document.table import Table
from gbgui.document.usable import why_not_a_feature, with_codes_as_categories
from gbgui.formats.tables import ReadOptions
from gbgui.scripting.choices import Choices
from gbgui.scripting.chosen_stage import chosen_stage
from gbgui.scripting.configuring import column_names, configure
from gbgui.scripting.run_facts import changed_leaf_notes, rose
from gbgui.text.bidi import isolated
from gbgui.text.digits import show_number
from gbgui.text.phrases import counted

Say = Callable[[str], None]


def table_document(table: Table, options: ReadOptions) -> Document:
    return new_document(with_codes_as_categories(table, dict(options.types)))


def document_to_fit(
    choices: Choices, opened: Document, is_saved: bool, say: Say, for_window: bool = False
) -> tuple[Document, list[Leak]]:
    """With the choices made, and without the features that give the target away.

    The window leaves out every such feature, and a fit only those that surely come from the target.
    """
    document = configure(choices, opened)
    if document.roles.target is None:
        raise InputError(
            f"Name the column to predict with --target. The columns are {column_names(opened.table)}."
        )
    if document.model:
        for note in model_notes(document):
            say(f"{document.model.name}: {note}")
        if document.model.rate is None:
            say("Give the rate with --learning-rate.")
        return document, []
    if "positive" not in choices.settings and document.roles.target != opened.roles.target:
        # The window preselects one of several classes, in plain view. Here the user must name it.
        document = replace(document, settings=replace(document.settings, positive=None))
    if not is_saved and choices.features is None:
        if cause := why_no_features(document):
            raise InputError(f'{cause} Name one in --features to use it, or give --features "" for F₀ alone.')
        for column in document.table.columns:
            if document.roles.of(column.id) is Role.IGNORED and (reason := why_not_a_feature(column)):
                say(f"{isolated(column.name)} is not a feature ({reason}). Name it in --features to use it.")
    leaks = find_leaks(document)
    # Features that the user named, or saved with this target, are the user's choice.
    is_open = choices.features is None and document.roles.target != opened.roles.target
    left_out = [leak for leak in leaks if (leak.sure or for_window) and is_open]
    for leak in leaks:
        outcome = "It is kept: if it comes from the target, drop it with --ignore."
        if leak in left_out:
            outcome = "It is not a feature. Name it in --features to use it."
        say(f"{leaks_heading(document, [leak])}: it {leak.reason}. {outcome}")
    return without_leaks(document, left_out), leaks


def prepared_rows(document: Document, leaves_out_refused: bool, say: Say) -> tuple[Document, Prepared]:
    try:
        prepared = prepare(document)
    except RefusedRows as refused:
        if not leaves_out_refused:
            raise InputError(f"{refused} To fit the other rows, add --leave-out-refused.") from None
        document, _ = leave_out(document, refused.rows, True).apply(document)
        prepared = prepare(document)
    for reason, count in prepared.left_out.items():
        say(f"{counted(count, 'row')} not fitted: {reason}.")
    return document, prepared


def finished_run(document: Document, prepared: Prepared, say: Say) -> Run:
    fitted = new_run(prepared)
    for _ in fitted.grow(document.settings.stages):
        pass
    if document.model:
        if fitted.ended:
            raise InputError(
                f"The loss overflows at stage {len(fitted.stages):,}. Check the target and weights."
            )
    elif fitted.ended and (last := fitted.stages[-1]).outcome is not Outcome.DIVERGED:
        say(f"Stage {last.number:,}. {outcome_text(last.outcome, is_last=True)}")
    elif fitted.ended:
        say(f"The run diverged at stage {len(fitted.stages)} and ended there. Lower --nu, or change --step.")
    elif fitted.stages and rose(fitted.loss0, fitted.stages[-1].loss):
        start, end = (show_number(loss, 6) for loss in (fitted.loss0, fitted.stages[-1].loss))
        say(
            f"The loss ended at {end}, above the {start} that it started from: the steps overshoot. "
            "Lower --nu, or change --step."
        )

    for text in changed_leaf_notes(prepared, fitted):
        say(text)
    return fitted


def options_for_new_rows(options: ReadOptions) -> ReadOptions:
    """Those that name the fitted file's lines, sheet or columns would misread another file."""
    return replace(
        options,
        header=None,
        sheet=None,
        skip_lines=(),
        last_line=None,
        columns=None,
        row_names=False,
        types=(),
    )


def encoded_new_rows(
    prepared: Prepared, rows: Table, name: str, say: Say
) -> tuple[list[Floats], Floats | None]:
    encoded = encode_rows(prepared, rows)
    for note in notes_on_labels(prepared, rows):
        say(f"{'WARNING: ' * note.is_grave}{name}: {note.text}")
    return encoded


def model_at(fitted: Run, at: int | str | None, say: Say) -> Ensemble:
    stage, note = chosen_stage(fitted, at)
    if note:
        say(note)
    return fitted.ensemble(stage)
