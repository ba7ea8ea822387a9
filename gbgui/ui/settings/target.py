"""Choosing the target, and asking about the features that give it away."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from gbgui.document.document import Role, assign_role
from gbgui.document.editing import change_role
from gbgui.document.edits import SetRoles, SetSettings, Together
from gbgui.document.leaks import Leak, find_leaks, leaks_heading, without_leaks
from gbgui.ui.session.edit_worker import compute
from gbgui.ui.session.state import State
from gbgui.ui.widgets.prompts import Button, decision_box

KEEPING_ADVICE = "Keep a feature only if you will know it before the outcome."
_MOST_REASONS = 6


def choose_target(parent: QWidget, state: State, column_id: int) -> None:
    """Leaks leave the features in the same edit, so that no fit is ever shown with them."""

    def settle(leaks: list[Leak]) -> None:
        document = without_leaks(assign_role(state.document, column_id, Role.TARGET), leaks)
        state.apply(Together("change target", (SetRoles(document.roles), SetSettings(document.settings))))
        ask_about_leaks(parent, state, leaks)

    chosen = assign_role(state.document, column_id, Role.TARGET)
    cells = len(chosen.table) * len(chosen.roles.features)
    compute(state, "Checking the features", cells, partial(find_leaks, chosen), settle)


def ask_about_leaks(parent: QWidget, state: State, leaks: Sequence[Leak]) -> None:
    """They are out of the features already, and stay out unless the user keeps them."""
    if not leaks:
        return

    def answer(button: int) -> None:
        if button == Button.Yes:
            state.apply(change_role(state.document, [leak.column.id for leak in leaks], Role.FEATURE))

    labels = {Button.Cancel: f"Leave {pronoun(leaks)} out", Button.Yes: f"Keep {pronoun(leaks)}"}
    reasons = "\n".join(f"{leak}." for leak in leaks[:_MOST_REASONS])
    heading = f"{leaks_heading(state.document, leaks)}."
    box = decision_box(parent.window(), heading, f"{reasons}\n\n{KEEPING_ADVICE}", labels)
    box.setObjectName("leaks")
    box.finished.connect(answer)
    box.open()


def pronoun(leaks: Sequence[Leak]) -> str:
    return "it" if len(leaks) == 1 else "them"
