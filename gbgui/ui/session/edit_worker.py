"""Carries out the sheet's commands: at once when they are small, and otherwise in the background."""

from collections.abc import Callable
from typing import TypeVar

from gbgui.core.errors import InputError
from gbgui.document.edits import Edit
from gbgui.formats.progress import Progress, unreported
from gbgui.ui.session.state import State

T = TypeVar("T")
_CELLS_DONE_AT_ONCE = 5_000


def attempt(state: State, make: Callable[[], Edit]) -> bool:
    """Applies the edit, or says why it cannot be made."""
    try:
        state.apply(make())
    except InputError as error:
        state.notify(str(error), error=True)
        return False
    return True


def compute(
    state: State, label: str, cells: int, work: Callable[[Progress], T], done: Callable[[T], object]
) -> None:
    """`done` gets the result of `work`, unless an edit in the meantime has made it out of date."""
    before = state.document

    def deliver(result: T) -> None:
        if (state.document.table, state.document.roles) == (before.table, before.roles):
            done(result)
        else:
            state.notify(f"{label} stopped, because the table changed meanwhile. Try again.", error=True)

    def refuse(error: InputError) -> None:
        state.notify(str(error), error=True)

    if cells > _CELLS_DONE_AT_ONCE:
        state.tasks.start(label, lambda task: work(task.report), deliver, refuse, key=label)
        return
    state.tasks.drop(label)
    try:
        done(work(unreported))
    except InputError as error:
        refuse(error)
