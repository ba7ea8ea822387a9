"""Cards of one plot, and of a plot for each set of rows."""

from functools import partial

from PySide6.QtWidgets import QWidget

from gbgui.ui.pages.validate.part import Choices, Judged, Part, Show
from gbgui.ui.plot.picture import Picture
from gbgui.ui.plot.plot import Plot
from gbgui.ui.session.state import State
from gbgui.ui.widgets.controls import row


class PlotPart(Part):
    """Its plots stand side by side."""

    count = 1

    def __init__(self, state: State, title: str, definition: str) -> None:
        super().__init__(state, title, definition)
        self.plots = [Plot(title) for _ in range(self.count)]
        self._plots = QWidget()
        self._plots.setLayout(row(*self.plots, spacing=0))
        self.add_bodies(self._plots)

    def pictures(self, judged: Judged, choices: Choices) -> list[Picture]:
        raise NotImplementedError

    def follow(self, judged: Judged, choices: Choices) -> None:
        """Bring any controls up to date."""

    def work(self, judged: Judged, choices: Choices) -> Show:
        return partial(self._show, self.pictures(judged, choices), judged, choices)

    def stand_in(self, text: str) -> None:
        for plot in self.plots:
            plot.picture = None
        super().stand_in(text)

    def _show(self, pictures: list[Picture], judged: Judged, choices: Choices) -> None:
        for place, plot in enumerate(self.plots):
            plot.setVisible(place < len(pictures))
        for plot, picture in zip(self.plots, pictures, strict=False):
            plot.show_picture(picture)
        self.follow(judged, choices)
        self.show_body(self._plots)


class PairPart(PlotPart):
    count = 2

    def __init__(self, state: State, title: str, definition: str) -> None:
        super().__init__(state, title, definition)
        for plot in self.plots:
            plot.clicked.connect(self._take_click)

    def click(self, judged: Judged, name: str, plot: Plot, x: float, y: float) -> None:
        """On the plot of the rows with this name."""

    def _show(self, pictures: list[Picture], judged: Judged, choices: Choices) -> None:
        for name, plot in zip(judged.sets, self.plots, strict=False):
            plot.setAccessibleName(f"{self.title.text()}, {name}")
        super()._show(pictures, judged, choices)

    def _take_click(self, x: float, y: float) -> None:
        if self.judged and not self.state.updating:
            for name, plot in zip(self.judged.sets, self.plots, strict=False):
                if plot is self.sender():
                    self.click(self.judged, name, plot, x, y)
