"""A student's work on a set, as a CSV to hand in."""

import csv
import io

from PySide6.QtWidgets import QWidget

from gbgui.core.errors import InputError
from gbgui.formats.atomic import write_atomically
from gbgui.lessons.practice.exercise import entry_text
from gbgui.lessons.practice.sets import TOPICS
from gbgui.text.phrases import counted
from gbgui.ui.pages.practice.attempt import Attempt
from gbgui.ui.pages.practice.kept import Attempts
from gbgui.ui.widgets import prompts
from gbgui.ui.widgets.controls import show_message

_RESULTS = {"shown": "solution seen", "try again": "wrong", "": "not checked"}


def answers_csv(seed: int, attempts: Attempts) -> str:
    text = io.StringIO()
    # Quoted, so that a spreadsheet which splits at semicolons finds no formula in what was typed.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["set", "problem", "kind", "answer", "result", "wrong tries", "hint"])
    for number, topic in sorted(attempts, key=lambda key: (key[0], TOPICS.index(key[1]))):
        attempt = attempts[number, topic]
        result, hint = _RESULTS.get(attempt.status, attempt.status), entry_text(attempt.hint_shown)
        writer.writerow([seed, number, topic.title, _answer(attempt), result, attempt.wrong_tries, hint])
    return text.getvalue()


def save_answers(parent: QWidget, seed: int, attempts: Attempts) -> str:
    """Returns what it wrote, in words, if anything."""
    path = prompts.choose_to_save(parent, "Save your answers", f"Practice set {seed}.csv", {".csv": "CSV"})
    if path is None:
        return ""
    try:
        with write_atomically(path) as file:
            file.write(answers_csv(seed, attempts).encode("utf-8-sig", "replace"))
    except InputError as error:
        show_message(parent, "gbgui", str(error))
        return ""
    return f"Wrote your work on {counted(len(attempts), 'problem')} to {path.name}."


def _answer(attempt: Attempt) -> str:
    """Each entry follows its label, so no cell starts with what was typed."""
    pairs = zip(attempt.exercise.blanks, attempt.entries, strict=True)
    return "; ".join(f"{blank.label}: {entry_text(entry)}" for blank, entry in pairs if entry != "")
