"""Asks which stages to animate, and how."""

from itertools import pairwise

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from gbgui.document.document import Document
from gbgui.document.position import Position
from gbgui.formats.stage_list import parse_stages
from gbgui.ui.export.options import StyleDialog
from gbgui.ui.shell.handouts.animation import MOST_FRAMES, positions_of
from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.controls import Choice

_USUAL_LAST_STAGE = 20


class AnimationDialog(StyleDialog):
    chosen = Signal(object, object)
    """The positions, and the card or None."""

    def __init__(self, parent: QWidget, document: Document, last: int, cards: list[Card]) -> None:
        advice = f"A GIF that plays through the chosen stages, of up to {MOST_FRAMES} frames."
        super().__init__(parent, "animation", "Export an animation", advice, "Save…")
        self._document, self._last = document, last
        self.positions: list[Position] = []
        self.stages, self.panel = QLineEdit(f"0-{min(last, _USUAL_LAST_STAGE)}"), Choice("Show")
        self.stages.setAccessibleName("Stages")
        whole = [("The page", None)] * (len(cards) > 1)
        self.panel.offer([*whole, *((card.title.text(), card) for card in cards)], None)
        self.form.insertRow(0, "Stages", self.stages)
        self.form.insertRow(1, "Show", self.panel)
        self.pace = self.add_choice("pace", "A frame for", {"stage": "Each stage", "phase": "Each phase"}, 2)
        order = self.stages, self.panel, self.pace, *self.choices.values()
        for first, second in pairwise(dict.fromkeys(order)):
            self.setTabOrder(first, second)
        self.stages.selectAll()
        self.stages.setFocus()
        self.accepted.connect(self._announce)

    def check(self) -> None:
        stages = parse_stages(self.stages.text(), self._last)
        self.positions = positions_of(self._document, stages, self.pace.value == "phase")

    def _announce(self) -> None:
        self.chosen.emit(self.positions, self.panel.value)
