"""Keeps track of unsaved work, and writes it."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QWidget

from gbgui.document.digits import counted
from gbgui.document.document import Lab
from gbgui.formats.saved import SUFFIX, is_document, save_document
from gbgui.formats.tables import write_csv
from gbgui.ui.files import prompts
from gbgui.ui.files.kept_lab import keep_lab, kept_lab
from gbgui.ui.files.origin import Origin, file_stamp
from gbgui.ui.files.prompts import Button
from gbgui.ui.files.recent import remember_file
from gbgui.ui.files.recovery import Recovery
from gbgui.ui.files.waiting import wait_for
from gbgui.ui.state import State

_DOCUMENT = {SUFFIX: "gbgui document"}
_CSV = {".csv": "CSV of the table alone"}


class Saving(QObject):
    def __init__(self, window: QWidget, state: State, title: str) -> None:
        super().__init__(window)
        self._window, self._state = window, state
        self._first_lab = state.document.lab
        self.recovery = Recovery(state, self)
        self.set_origin(Origin(title, saved=state.document))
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

    def confirm_discard(self) -> bool:
        """Whether the open document may go: it has no unsaved edits, or the user has dealt with them."""
        self._finish_typing()
        if not self.modified:
            return True
        origin, detail = self.origin, "They will be lost if you do not."
        if origin.path and not origin.home:
            detail += f" {origin.path.name} itself stays as it is."
        answer = prompts.decision_box(
            self._window,
            f"Save your edits to {origin.title}?" if origin.home else "Save your edits as a gbgui document?",
            detail,
            {
                Button.Save: "Save" if self.origin.home else "Save…",
                Button.Discard: "Discard",
                Button.Cancel: "Cancel",
            },
        ).exec()
        if answer == Button.Save:
            # A CSV cannot hold rows left out or leaf values, so there may be more to ask about.
            return self.save() and self.confirm_discard()
        return answer == Button.Discard

    def confirm_replacing_lab(self, new: Lab, title: str) -> bool:
        """In a document that has a file, the lab is an edit like any other, and has been asked about."""
        if self.origin.home or self._state.document.lab in (Lab(), kept_lab(), new):
            return True
        return prompts.confirm_replacing(
            self._window, f"Your problem in the Lab is not saved, and {title} has its own."
        )

    def close(self) -> None:
        """A lab that this window left alone must not replace one that another window kept meanwhile."""
        self.recovery.drop()
        if not self.origin.home and (lab := self._state.document.lab) != self._first_lab:
            keep_lab(lab)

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
        self.set_origin(Origin("Untitled", saved=self._state.document))

    def _review(self) -> None:
        self._window.setWindowModified(self.origin.is_outdated_by(self._state.document))
        if self.modified:
            self.recovery.keep(self.origin)
        else:
            self.recovery.drop()
