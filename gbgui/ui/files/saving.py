"""Keeps track of unsaved work, and writes it."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QWidget

from gbgui.document.document import Lab
from gbgui.formats.saved.document_file import SUFFIX, is_document, save_document
from gbgui.formats.tables import write_csv
from gbgui.text.phrases import counted
from gbgui.ui.files.kept_lab import LabKeeper, kept_lab
from gbgui.ui.files.origin import Origin, file_stamp
from gbgui.ui.files.recent import remember_file
from gbgui.ui.files.recovery import Recovery
from gbgui.ui.files.waiting import wait_for
from gbgui.ui.session.state import State
from gbgui.ui.widgets import prompts
from gbgui.ui.widgets.prompts import Button

_DOCUMENT = {SUFFIX: "gbgui document"}
_CSV = {".csv": "CSV of the table alone"}


class Saving(QObject):
    own_work_needed = Signal()
    """Whoever called `stand_aside` must now put the user's document back."""

    def __init__(self, window: QWidget, state: State, title: str) -> None:
        super().__init__(window)
        self._window, self._state = window, state
        self._own: Origin | None = None
        self._last_lab, self._lab_keeper = state.document.lab, LabKeeper(self)
        self.recovery = Recovery(state, self)
        self.set_origin(Origin(title, saved=state.document, example=True))
        state.loaded.connect(self._forget_origin)
        state.document_changed.connect(self._review)

    @property
    def modified(self) -> bool:
        return self._window.isWindowModified()

    def set_origin(self, origin: Origin) -> None:
        self.origin = origin
        # Qt puts its mark in place of [*], and shows a doubled one as it is.
        self._window.setWindowTitle(f"{origin.title.replace('[*]', '[*][*]')}[*] – gbgui")
        self._review()

    def stand_aside(self, title: str) -> None:
        """Until `take_back`, the documents on show are not the user's. Theirs keeps its recovery copy."""
        self._finish_typing()
        if self._own is None:
            self._own = self.origin
            self.recovery.hold(True)
        self.set_origin(Origin(title))

    def take_back(self) -> None:
        own, self._own = self._own, None
        self.recovery.hold(False)
        self.set_origin(own or self.origin)

    def confirm_discard(self) -> bool:
        """Whether the open document may go: it has no unsaved edits, or the user has dealt with them."""
        self._finish_typing()
        self.own_work_needed.emit()
        if not self.modified:
            return True
        origin, detail = self.origin, "They will be lost if you do not."
        if origin.path and not origin.home:
            detail += f" {origin.path.name} itself stays as it is."
        answer = prompts.decide(
            self._window,
            f"Save your edits to {origin.title}?" if origin.home else "Save your edits as a gbgui document?",
            detail,
            {
                Button.Save: "Save" if self.origin.home else "Save…",
                Button.Discard: "Discard",
                Button.Cancel: "Cancel",
            },
        )
        if answer == Button.Save:
            # A CSV holds the table alone, so there may be more to ask about.
            return self.save() and self.confirm_discard()
        return answer == Button.Discard

    def own_lab(self) -> Lab:
        """The user's problem, which stands aside while a saved document shows its own."""
        self._lab_keeper.flush()
        return kept_lab() if self.origin.home else self._state.document.lab

    def close(self) -> None:
        self.recovery.drop()
        self._lab_keeper.flush()

    def save(self) -> bool:
        self._finish_typing()
        home = self.origin.home
        if home is None:
            return self.save_as()
        if file_stamp(home) not in (self.origin.stamp, None) and not prompts.confirm_replacing(
            self._window, f"{home.name} has been changed elsewhere since it was opened here."
        ):
            return False
        return self._write_document(home)

    def save_as(self) -> bool:
        path = prompts.choose_to_save(self._window, "Save as", self._suggested(SUFFIX), _DOCUMENT | _CSV)
        if path is None:
            return False
        return self._write_document(path) if is_document(path) else self._write_table(path)

    def export_table(self) -> bool:
        path = prompts.choose_to_save(self._window, "Export table", self._suggested(".csv"), _CSV)
        return path is not None and self._write_table(path)

    def _finish_typing(self) -> None:
        """A cell or a box hands over its entry when it loses the focus."""
        if isinstance(box := self._window.focusWidget(), QLineEdit | QAbstractSpinBox) and box.hasFocus():
            box.clearFocus()
            if box.isVisible():
                box.setFocus()

    def _suggested(self, suffix: str) -> Path:
        """Beside the source, and never the imported file itself."""
        source = self.origin.path
        if source is None:
            return Path(re.sub(r"[^\w ]+", "", self.origin.title) + suffix)
        is_imported = source.suffix.lower() == suffix and not self.origin.home
        return source.with_name(source.stem + " edited" * is_imported + suffix)

    def _write_document(self, path: Path) -> bool:
        document = self._state.document
        write = partial(save_document, path, document, self._state.position)
        if not wait_for(self._window, self._state.tasks, f"Saving {path.name}", write):
            return False
        self.set_origin(Origin(path.name, path, document, file_stamp(path)))
        remember_file(path)
        self._state.notify(f"Saved {path.name}.")
        return True

    def _write_table(self, path: Path) -> bool:
        table, saved = self._state.document.table, self.origin.saved
        if not wait_for(
            self._window, self._state.tasks, f"Writing {path.name}", partial(write_csv, table, path)
        ):
            return False
        if saved and not self.origin.home:
            self.set_origin(replace(self.origin, saved=replace(saved, table=table)))
        remember_file(path)
        self._state.notify(f"Wrote {counted(len(table), 'row')} to {path.name}.")
        return True

    def _forget_origin(self) -> None:
        if self._own:
            return
        self._last_lab = self._state.document.lab
        self.set_origin(Origin("Untitled", saved=self._state.document))

    def _review(self) -> None:
        if self._own:
            self._window.setWindowModified(False)
            return
        # Only an edit is kept, so that neither a document's lab nor an idle window's replaces the user's own.
        lab = self._state.document.lab
        if lab != self._last_lab and not self.origin.home:
            self._lab_keeper.keep(lab)
        self._last_lab = lab
        self._window.setWindowModified(self.origin.is_outdated_by(self._state.document))
        if self.modified:
            self.recovery.keep(self.origin)
        else:
            self.recovery.drop()
