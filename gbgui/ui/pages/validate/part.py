"""What the cards of the Validate page share."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Signal

from gbgui.core.judging.metrics import Metric
from gbgui.core.judging.row_sets import RowSets
from gbgui.core.judging.scored import EVEN_ODDS, Scored
from gbgui.core.losses import Loss
from gbgui.document.fitting import Prepared
from gbgui.ui.charts.judging.confusion import Cell
from gbgui.ui.frame import Fit
from gbgui.ui.session.state import State
from gbgui.ui.widgets.card import Card

Show = Callable[[], object]


@dataclass(frozen=True, eq=False)
class Judged:
    """One stage's scores for each set of rows, with any unseen rows first."""

    fit: Fit
    source: RowSets
    stage: int
    sets: dict[str, Scored]

    @property
    def prepared(self) -> Prepared:
        return self.fit.prepared

    def row_of(self, name: str, place: int) -> int:
        """In the table."""
        return int(self.fit.run.problem.rows[self.sets[name].rows.index[place]])


@dataclass(frozen=True)
class Choices:
    """`feature` is a column's id, and `selected` a place in the problem."""

    metric: Metric
    threshold: float = EVEN_ODDS
    cell: Cell | None = None
    output: int = 0
    feature: int | None = None
    selected: int | None = None


class Part(Card):
    """A card that is worked out in the background, whenever the stage or a choice that it `reads` changes."""

    chose = Signal(str, object)
    """A field of `Choices`, and its value."""
    reads: tuple[str, ...] = ()
    shows_a_stage = True

    def __init__(self, state: State, title: str, definition: str) -> None:
        super().__init__(title)
        self.state = state
        self.judged: Judged | None = None
        """What is on show."""
        self.define(definition)

    def suits(self, loss: Loss) -> bool:
        return True

    def set_applies(self, applies: bool) -> None:
        if applies != self.applies:
            self.applies = applies
            self.stand_in("")
            self.setVisible(applies)

    def work(self, judged: Judged, choices: Choices) -> Show:
        """Runs on a worker, so it touches no widget. What it returns is then called on the GUI thread."""
        raise NotImplementedError

    def stand_in(self, text: str) -> None:
        self.judged = None
        self.hint.set_text("")
        self.show_controls(False)
        self.show_message(text)
