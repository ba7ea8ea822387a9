"""The Lab page: the entries and their working, beside three pictures and the common mistakes."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from gbgui.document.document import Lab
from gbgui.document.edits import SetLab
from gbgui.lessons.lab import LAB_EXAMPLES, LabError, read_lab, with_entry, with_row_in_next_leaf
from gbgui.lessons.line_search_steps import line_search_working
from gbgui.ui.charts.lab.geometry import plane_of
from gbgui.ui.charts.lab.pictures import LabPictures
from gbgui.ui.pages.lab.entries import NU_NOTCHES, Entries
from gbgui.ui.pages.lab.mistakes import MistakeList
from gbgui.ui.pages.lab.trial import Trial, snapped
from gbgui.ui.plot.marks import Span
from gbgui.ui.plot.plot import Plot
from gbgui.ui.session.state import State
from gbgui.ui.session.view import View
from gbgui.ui.typeset.controls import WorkingControls
from gbgui.ui.typeset.view import WorkingView
from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.controls import action, label, menu_button, row, split, stacked


class LabPage(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.document_changed)
        self.scene: LabPictures | None = None
        self._gesture = object()
        self._editing = False
        self.entries, self.working = Entries(), WorkingView(text_size=14)
        self.mistakes, self.trial = MistakeList(), Trial(self)
        self.controls = WorkingControls(self.working)
        self.vectors = Plot("r and h, row by row")
        self.plane = Plot("The plane of r and h")
        self.curve = Plot("The loss along h")
        self._entry_card = _card("Problem", self.entries, self._examples_button())
        self._cards: dict[QWidget, Card] = {
            self.working: _card("Working", self.working, self.controls),
            self.vectors: _card("Vectors", self.vectors),
            self.plane: _card("Geometry", self.plane),
            self.curve: _card("Line search", self.curve, label("Try γ", "muted"), self.trial.box),
            self.mistakes: _card("Common mistakes", self.mistakes),
        }
        self._cards[self.plane].hint.set_text("the plane of r and h, to scale")
        self._cards[self.mistakes].hint.set_text("click one to try it")
        self._arrange()
        self.entries.changed.connect(self._change)
        self.controls.copied.connect(state.notify)
        self.controls.digits.chosen.connect(self.refresh)
        self.vectors.dragged.connect(self._drag_tip)
        self.vectors.clicked.connect(self._move_row)
        self.curve.dragged.connect(self._drag_on_curve)
        self.curve.clicked.connect(partial(self._drag_on_curve, 0))
        self.plane.dragged.connect(self._drag_in_plane)
        for plot in (self.vectors, self.curve, self.plane):
            plot.dropped.connect(self._end_gesture)
        self.mistakes.chosen.connect(self._visit_mistake)
        self.trial.moved.connect(self._draw_steps)
        self.trial.taken_over.connect(self.mistakes.table.clearSelection)
        self.trial.refused.connect(partial(state.notify, error=True))

    def redraw(self) -> None:
        lab = self.state.document.lab
        try:
            case = read_lab(lab)
        except LabError as error:
            self.entries.show_lab(lab, error)
            self._cards[self.working].hint.set_text("not updated" if self.scene else "")
            if self.scene is None:
                for card in self._cards.values():
                    card.show_message("Put the entries right to see this.")
            return
        self.entries.show_lab(lab, case)
        former, self.scene = self.scene, LabPictures(case)
        is_new = not self._editing and (former is None or replace(former.case, nu=case.nu) != case)
        if is_new:
            self.trial.forget()
        self.working.show_working(line_search_working(case.r, case.h, case.nu, case.leaves), is_new)
        self.mistakes.show_mistakes(self.scene.mistakes, self.working.digits)
        self.trial.follow(self.mistakes.mistake, glide=False)
        self._draw_steps()
        for body, card in self._cards.items():
            card.show_body(body)
        self._cards[self.working].hint.set_text("")
        self._cards[self.vectors].hint.set_text(
            "drag a tip, or click a row to change its leaf" if case.leaves else "drag the tips of r and h"
        )

    def _draw_steps(self) -> None:
        if self.scene:
            stop = self.trial.stop(self.scene.opening_trial)
            self.vectors.show_picture(self.scene.vectors(stop))
            self.curve.show_picture(self.scene.curve(stop))
            self.plane.show_picture(self.scene.geometry(stop))

    def _arrange(self) -> None:
        left, working = QWidget(), self._cards[self.working]
        left.setLayout(stacked(self._entry_card, working, spacing=7, growing=working))
        across, down, cards = Qt.Orientation.Horizontal, Qt.Orientation.Vertical, self._cards
        top = split("top", across, [(1, cards[self.vectors]), (1, cards[self.plane])])
        bottom = split("bottom", across, [(1, cards[self.curve]), (1, cards[self.mistakes])])
        right = split("pictures", down, [(47, top), (53, bottom)])
        self.setLayout(row(split("lab", across, [(36, left), (64, right)]), margins=(8, 8, 8, 0)))

    def _examples_button(self) -> QToolButton:
        menu = QMenu(self)
        menu.addActions([action(menu, title, partial(self._open, lab)) for title, lab in LAB_EXAMPLES])
        return menu_button("Examples", menu, "quiet", "Line searches from textbook exercises")

    def _open(self, lab: Lab, checked: bool = False) -> None:
        self.state.apply(SetLab(lab))

    def _change(self, lab: Lab, gesture: object = None) -> None:
        self._editing = True
        if lab == self.state.document.lab:
            self.refresh()
        else:
            self.state.apply(SetLab(lab), gesture)
        self._editing = False

    def _end_gesture(self) -> None:
        self._gesture = object()

    def _drag_tip(self, handle: int, x: float, y: float) -> None:
        if self.scene:
            vector, row = divmod(handle, len(self.scene.case.r))
            value = snapped(y, self.vectors.view.y, notches=12)
            self._change(with_entry(self.scene.case, "rh"[vector], row, value), self._gesture)

    def _move_row(self, x: float, y: float) -> None:
        if self.scene and self.scene.case.leaves and 0 <= round(x) < len(self.scene.case.r):
            self._change(with_row_in_next_leaf(self.scene.case, round(x)))

    def _drag_on_curve(self, handle: int, gamma: float, loss: float) -> None:
        self._drag_step(handle, gamma, self.curve.view.x)

    def _drag_in_plane(self, handle: int, x: float, y: float) -> None:
        if self.scene and (length := plane_of(self.scene.search)[0]):
            low, high = self.plane.view.x
            self._drag_step(handle, x / length, (low / length, high / length))

    def _drag_step(self, handle: int, gamma: float, span: Span) -> None:
        if self.scene is None:
            return
        best = float(self.scene.search.best_step)
        if handle == 0:
            # γ* draws the point in, since it is seldom a round number.
            near = abs(gamma - best) < (span[1] - span[0]) / 90
            self.trial.set(best if near else float(snapped(gamma, span, notches=25)))
        elif best:
            nu = min(max(round(gamma / best * NU_NOTCHES), 1), NU_NOTCHES) / NU_NOTCHES
            self._change(replace(self.state.document.lab, nu=nu), self._gesture)

    def _visit_mistake(self) -> None:
        self.trial.follow(self.mistakes.mistake, glide=True)
        self._draw_steps()


def _card(title: str, body: QWidget, *controls: QWidget) -> Card:
    card = Card(title)
    card.add_controls(*controls)
    card.add_bodies(body)
    return card
