"""The export commands. What they need is imported when one is used, to keep the launch quick."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from gbgui.core.errors import InputError
from gbgui.formats.progress import Progress
from gbgui.formats.stage_list import parse_stages, usual_stages
from gbgui.lessons.lab import read_lab
from gbgui.ui.export.options import StyleDialog, kept_style
from gbgui.ui.export.typesetting import typeset
from gbgui.ui.files.actions import FileActions
from gbgui.ui.files.waiting import wait_for
from gbgui.ui.frame import Fit
from gbgui.ui.plot.picture import Picture
from gbgui.ui.plot.plot import Plot
from gbgui.ui.session.state import State
from gbgui.ui.typeset.controls import chosen_digits
from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.controls import action, menu_text, show_message
from gbgui.ui.widgets.entry_dialog import EntryDialog
from gbgui.ui.widgets.prompts import choose_to_save

if TYPE_CHECKING:
    from gbgui.ui.export.images import Drawing
    from gbgui.ui.export.report_content import Block

_PICTURE_KINDS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF"}


class ExportActions(QObject):
    def __init__(
        self, window: QWidget, state: State, files: FileActions, cards: Callable[[], list[Card]]
    ) -> None:
        super().__init__(window)
        self._window, self._state, self._files, self._cards = window, state, files, cards

    def fill_menu(self, menu: QMenu) -> None:
        self._panels = menu.addMenu("Export a panel")
        self._panels.aboutToShow.connect(self._list_panels)
        menu.addAction(action(self, "Export the working table…", self._export_table, name="export_working"))
        menu.addAction(
            action(self, "Write a report of stages…", self._report_run, "Ctrl+P", name="report_stages")
        )
        menu.addAction(action(self, "Write a report of the lab…", self._report_lab, name="report_lab"))

    def fill_card_menu(self, menu: QMenu, card: Card) -> None:
        menu.addAction("Copy as a picture", partial(self._copy, card))
        menu.addAction("Save as PNG, SVG or PDF…", partial(self._save, card))
        menu.addAction("Picture options…", self._ask_style)
        plots = (each for each in (card.body, *card.body.findChildren(Plot)) if isinstance(each, Plot))
        shown = [(plot.accessibleName(), plot.picture) for plot in plots if plot.isVisible() and plot.picture]
        for name, picture in shown:
            own = menu.addMenu(menu_text(name)) if len(shown) > 1 else menu
            own.addAction("Copy the numbers", partial(self._copy_numbers, picture))
            own.addAction("Save the numbers as CSV…", partial(self._save_numbers, card, picture))

    @property
    def _name(self) -> str:
        return Path(self._files.saving.origin.title).stem.replace(":", ",")

    def _list_panels(self) -> None:
        self._panels.clear()
        for card in self._cards():
            if card.isVisible():
                self.fill_card_menu(self._panels.addMenu(menu_text(card.title.text())), card)

    def _drawing(self, card: Card) -> "Drawing":
        from gbgui.ui.export.cards import card_drawing

        frame = self._state.frame if card.shows_a_stage else None
        title = card.title.text()
        whose = (
            f", {frame.class_name}" if frame and frame.class_name and frame.class_name not in title else ""
        )
        place = f"stage {frame.position.stage:,}{whose}" if frame else ""
        return card_drawing(card, place, kept_style("picture"))

    def _ask_style(self) -> None:
        advice = "For every panel that you copy or save from now on."
        StyleDialog(self._window, "picture", "Picture options", advice, "Keep").open()

    def _copy(self, card: Card) -> None:
        QGuiApplication.clipboard().setImage(self._drawing(card).image())
        self._state.notify(f"Copied {card.title.text()} as a picture.")

    def _save(self, card: Card) -> None:
        path = choose_to_save(self._window, "Save the panel", self._file_name(card, ".png"), _PICTURE_KINDS)
        if path and typeset(self._window, "the panel", lambda progress: self._drawing(card).save(path)):
            self._state.notify(f"Wrote {path.name}.")

    def _file_name(self, card: Card, ending: str) -> str:
        return self._drawing(card).title.replace(" ·", ",").replace("/", "-") + ending

    def _copy_numbers(self, picture: Picture) -> None:
        from gbgui.ui.export.plot_numbers import picture_text

        def done(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._state.notify("Copied the numbers, as a table.")

        self._state.tasks.start(
            "Copying", lambda task: picture_text(picture, task.report), done, key="Copying"
        )

    def _save_numbers(self, card: Card, picture: Picture) -> None:
        from gbgui.formats.tables import write_csv
        from gbgui.ui.export.plot_numbers import picture_table

        path = choose_to_save(
            self._window, "Save the numbers", self._file_name(card, ".csv"), {".csv": "CSV"}
        )
        if path and wait_for(
            self._window,
            self._state.tasks,
            f"Writing {path.name}",
            lambda progress: write_csv(picture_table(picture), path, progress),
        ):
            self._state.notify(f"Wrote {path.name}.")

    def _export_table(self) -> None:
        from gbgui.formats.working_table import check_working_table, write_working_table

        def write(fit: Fit, last: int, stages: Sequence[int]) -> None:
            path = choose_to_save(
                self._window, "Save the working table", f"{self._name} working.csv", {".csv": "CSV"}
            )
            if path and wait_for(
                self._window,
                self._state.tasks,
                f"Writing {path.name}",
                partial(write_working_table, fit.run, fit.prepared.classes, stages, path),
            ):
                self._state.notify(f"Wrote {path.name}.")

        advice = "A line for each row in each stage, with F, the gradient, the leaf, h, γ and the update."
        self._ask_stages(
            "Export the working table",
            advice,
            lambda fit, stages: check_working_table(fit.run, stages),
            write,
        )

    def _report_run(self) -> None:
        from gbgui.ui.export.report_content import check_report, run_report
        from gbgui.ui.export.report_explanation import Part, explanation

        def write(fit: Fit, last: int, stages: Sequence[int]) -> None:
            # Typesetting holds the GUI thread, so what needs none of it is worked out first.
            explained: list[Part] = []
            parts = partial(explanation, fit, last, chosen_digits(), self._state.selection.row)
            if wait_for(
                self._window,
                self._state.tasks,
                "Explaining the model",
                lambda progress: explained.extend(parts(progress)),
            ):
                content = partial(run_report, fit, stages, last, chosen_digits(), explained=explained)
                self._report(f"Gradient boosting on {self._name}", content)

        advice = (
            "The data, the settings, and each chosen stage's working and figures, as a web page or a PDF."
        )
        self._ask_stages(
            "Write a worked solution",
            advice,
            lambda fit, stages: check_report(stages, len(fit.run.f0)),
            write,
        )

    def _report_lab(self) -> None:
        from gbgui.ui.export.report_content import lab_report

        try:
            case = read_lab(self._state.document.lab)
        except InputError as error:
            show_message(self._window, "gbgui", f"The lab's entries need putting right first. {error}")
            return
        self._report("A line search, worked", lambda progress: lab_report(case))

    def _report(self, title: str, content: Callable[[Progress], Iterable["Block"]]) -> None:
        from gbgui.ui.export.report import REPORT_KINDS, write_report

        path = choose_to_save(self._window, "Save the report", f"{title}.html", REPORT_KINDS)
        if path and typeset(
            self._window,
            "the report",
            lambda progress: write_report(path, title, content(progress), chosen_digits()),
        ):
            self._state.notify(f"Wrote {path.name}.")

    def _ask_stages(
        self,
        title: str,
        advice: str,
        check: Callable[[Fit, Sequence[int]], None],
        write: Callable[[Fit, int, Sequence[int]], None],
    ) -> None:
        state = self._state
        if state.frame is None or state.updating:
            show_message(
                self._window,
                "gbgui",
                state.fitter.refusal or "The run is still being fitted. Try again when it is on show.",
            )
            return
        fit = state.frame.fit
        last = min(state.last_stage, len(fit.run.stages))

        def read(text: str) -> list[int]:
            stages = parse_stages(text, last)
            check(fit, stages)
            return stages

        dialog = EntryDialog(self._window, title, advice, "Stages", usual_stages(last), "Save…", read)
        dialog.entered.connect(partial(write, fit, last))
        dialog.open()
