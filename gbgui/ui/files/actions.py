"""The File menu: every way in which a document enters or leaves the window."""

import dataclasses
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QDropEvent, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from gbgui.core.errors import InputError
from gbgui.document.document import Document, blank_document
from gbgui.document.leaks import Leak, find_leaks, without_leaks
from gbgui.document.model_matching import suits
from gbgui.document.position import Position
from gbgui.document.trained_model import TrainedModel
from gbgui.formats.examples import EXAMPLES
from gbgui.formats.saved.document_file import SUFFIX, is_document, load_document
from gbgui.formats.tables import Pasted, Question, ReadOptions
from gbgui.ui.files.import_dialog import ImportDialog
from gbgui.ui.files.importing import Configure, Import, Proposal
from gbgui.ui.files.model_actions import ModelActions, TableWanted
from gbgui.ui.files.origin import Origin, file_stamp
from gbgui.ui.files.recent import RecentMenu, remember_file
from gbgui.ui.files.recovery import Copy, claim_abandoned
from gbgui.ui.files.saving import Saving
from gbgui.ui.session.state import State
from gbgui.ui.session.tasks import Task
from gbgui.ui.settings.target import ask_about_leaks
from gbgui.ui.widgets import prompts
from gbgui.ui.widgets.controls import action, show_message
from gbgui.ui.widgets.prompts import Button

_Key = QKeySequence.StandardKey
_DRAG_EVENTS = (QEvent.Type.DragEnter, QEvent.Type.DragMove, QEvent.Type.Drop)
_OPENING = "open"


class FileActions(QObject):
    def __init__(self, window: QWidget, state: State) -> None:
        super().__init__(window)
        self._window, self._state = window, state
        self.saving = Saving(window, state, EXAMPLES[0].title)
        self.open_action = action(self, "Open…", self._choose_file, _Key.Open, name="open")
        self.open_action.setIconText("Open…")
        self.open_action.setToolTip(
            "Open a table, a saved document or a trained model, or drop one on the window"
        )
        self._recent = RecentMenu(window)
        self._recent.chosen.connect(self.open_path)
        self.models = ModelActions(window, state)
        self.models.table_wanted.connect(self._serve)
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    @property
    def is_opening(self) -> bool:
        return any(task.key == _OPENING for task in tuple(self._state.tasks.running))

    def fill_menu(self, menu: QMenu) -> None:
        menu.addAction(action(self, "New blank table", self._start_blank, _Key.New, name="new"))
        menu.addAction(self.open_action)
        menu.addAction(action(self, "Open a Spark model's folder…", self._choose_folder, name="open_folder"))
        menu.addMenu(self._recent)
        menu.addAction(action(self, "Paste as new table…", self._paste, "Ctrl+Shift+V", name="paste_table"))
        menu.addAction(action(self, "Recover unsaved edits…", self._recover_on_request, name="recover"))
        menu.addSeparator()
        menu.addActions(self.models.all)
        menu.addSeparator()
        menu.addAction(action(self, "Save", self.saving.save, _Key.Save, name="save"))
        menu.addAction(action(self, "Save as…", self.saving.save_as, "Ctrl+Shift+S", name="save_as"))
        menu.addAction(action(self, "Export table as CSV…", self.saving.export_table, name="export_table"))

    def open_path(
        self,
        path: Path,
        options: ReadOptions | None = None,
        configure: Configure = lambda document: document,
        ask_target: bool = True,
        ask_leaks: bool = True,
    ) -> None:
        """`configure` applies the command line's flags to whatever is opened.

        `ask_leaks` is false when the flags name the features, which are then the user's own choice.
        """
        origin = Origin(path.name, path.absolute(), stamp=file_stamp(path))
        if _is_model(path):
            self._open_model(path)
            return
        if not is_document(path):
            self._import(Import(path, options or ReadOptions(), configure, ask_leaks), origin, ask_target)
            return

        def load(task: Task) -> tuple[Document, Position, list[Leak]]:
            saved, position = load_document(path, task.report)
            document = configure(saved)
            is_new_target = document.roles.target != saved.roles.target
            return (
                document,
                position,
                find_leaks(document, task.report) if ask_leaks and is_new_target else [],
            )

        def arrive(loaded: tuple[Document, Position, list[Leak]]) -> None:
            document, position, leaks = loaded
            if self._install(origin, without_leaks(document, leaks), position):
                ask_about_leaks(self._window, self._state, leaks)

        self._start(origin, load, arrive)

    def replace(self, document: Document, title: str) -> bool:
        """Opens an example. False if the user would rather keep their unsaved edits."""
        return self._install(Origin(title, example=True), document)

    def offer_recovery(self, otherwise: Callable[[], object] = lambda: None) -> None:
        """Offers the edits that a crash left behind. Unless some are taken, `otherwise` follows."""
        if (copy := claim_abandoned()) is None:
            otherwise()
            return
        box = prompts.decision_box(
            self._window,
            f"Recover your unsaved edits to {copy.origin().title}?",
            f"gbgui did not close properly. The edits are from {copy.time:%Y-%m-%d at %H:%M}.",
            {Button.Yes: "Recover", Button.Discard: "Discard", Button.Cancel: "Not now"},
        )
        box.setObjectName("recovery")
        box.finished.connect(partial(self._settle_recovery, copy, otherwise))
        box.open()

    def close(self) -> None:
        self._state.tasks.drop(_OPENING)
        self.saving.close()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in _DRAG_EVENTS or not isinstance(event, QDropEvent):
            return False
        files = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if not 1 <= len(files) <= 2 or (len(files) == 2 and sum(map(_is_model, files)) != 1):
            return False
        # Accepting a proposed move would let the file manager delete the file.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if event.type() == QEvent.Type.Drop and len(files) == 2:
            self._open_model(*sorted(files, key=_is_model, reverse=True))
        elif event.type() == QEvent.Type.Drop:
            self.open_path(files[0])
        return True

    def _choose_file(self) -> None:
        patterns = f"{prompts.TABLE_FILES} *{SUFFIX} {prompts.MODEL_FILES}"
        if path := prompts.choose_to_open(self._window, "Open", patterns, "Tables and models"):
            self.open_path(path)

    def _choose_folder(self) -> None:
        if path := prompts.choose_folder(self._window, "Open a Spark model"):
            self._open_model(path)

    def _open_model(self, path: Path, table: Path | None = None) -> None:
        """On `table`, or on the open one if that suits it. Otherwise it waits for one."""
        document, origin = self._state.document, self.saving.origin

        def read(task: Task) -> tuple[TrainedModel, bool]:
            from gbgui.formats.models import read_model

            trained = read_model(path)
            return trained, suits(trained, document.table) if trained.is_named else not origin.example

        def arrive(found: tuple[TrainedModel, bool]) -> None:
            trained, is_suited = found
            if is_suited and table is None:
                self.models.open_here(trained, path.name)
                return
            self.models.wait_for_table(trained, path.name, self.saving.origin.title)
            if table:
                self.open_path(table)

        self._start(Origin(path.name), read, arrive)

    def _serve(self, dialog: TableWanted) -> None:
        dialog.choose.clicked.connect(self._choose_file)
        dialog.installEventFilter(self)

    def _start_blank(self) -> None:
        if self._install(Origin("Untitled"), blank_document()):
            self._state.notify("Type or paste values for x and y. Right-click to add rows and columns.")

    def _paste(self) -> None:
        if (text := QGuiApplication.clipboard().text()).strip():
            self._import(Import(Pasted(text)), Origin("Pasted table"), ask_target=True)
        else:
            self._refuse("the clipboard", InputError("It holds no text. Copy some cells, with their header."))

    def _start(self, origin: Origin, work: Callable[[Task], Any], done: Callable[[Any], object]) -> None:
        failed = partial(self._refuse, origin.title)
        self._state.tasks.start(f"Opening {origin.title}", work, done, failed, _OPENING)

    def _refuse(self, subject: str, error: InputError) -> None:
        show_message(self._window, "gbgui", f"Could not open {subject}.\n\n{error}")

    def _import(self, job: Import, origin: Origin, ask_target: bool) -> None:
        def arrive(outcome: Proposal | Question) -> None:
            if isinstance(outcome, Proposal) and (outcome.model or self.models.waiting):
                finish = partial(install_noting, outcome.reading.notes)
                if outcome.model:
                    self.models.ask(outcome.model, finish)
                else:
                    self.models.take_table(outcome.document, finish)
                return
            if ask_target or isinstance(outcome, Question) or outcome.needs_the_user:
                ImportDialog(self._window, self._state.tasks, job, origin.title, outcome, install).open()
                return
            leaks = outcome.leaks.get(outcome.document.roles.target, [])
            if install_noting(outcome.reading.notes, without_leaks(outcome.document, leaks)):
                ask_about_leaks(self._window, self._state, leaks)

        def install_noting(notes: tuple[str, ...], document: Document) -> bool:
            if (installed := install(document)) and notes:
                self._state.notify(" ".join(notes))
            return installed

        install = partial(self._install, origin)
        self._start(origin, job.read, arrive)

    def _install(self, origin: Origin, document: Document, position: Position | None = None) -> bool:
        """A saved document comes with a position and a lab of its own. Any other gets the user's lab."""
        if not self.saving.confirm_discard():
            return False
        if position is None:
            document = dataclasses.replace(document, lab=self.saving.own_lab())
        self._state.tasks.drop(_OPENING)
        self._state.load(document, position)
        self.saving.set_origin(dataclasses.replace(origin, saved=self._state.document))
        if origin.path:
            remember_file(origin.path)
        return True

    def _recover_on_request(self) -> None:
        self.offer_recovery(partial(self._state.notify, "No edits were recovered."))

    def _settle_recovery(self, copy: Copy, otherwise: Callable[[], object], answer: int) -> None:
        if answer == Button.Yes:
            origin = copy.origin()
            load = partial(load_document, copy.path)
            self._start(origin, lambda task: load(task.report), lambda loaded: self._restore(copy, *loaded))
        elif answer == Button.Discard:
            copy.delete()
            self.offer_recovery(otherwise)
        else:
            copy.lock.unlock()
            otherwise()

    def _restore(self, copy: Copy, document: Document, position: Position) -> None:
        origin = copy.origin()
        if self._install(Origin(origin.title), document, position):
            self.saving.recovery.adopt(copy)
            self.saving.set_origin(origin)
            self._state.notify("Recovered your edits. They are not saved yet.", "Save", self.saving.save)


def _is_model(path: Path) -> bool:
    """A pickle counts, so that it is answered as a model. A file that cannot be read is refused later."""
    from gbgui.formats.models import is_model

    try:
        return is_model(path)
    except (InputError, OSError):
        return False
