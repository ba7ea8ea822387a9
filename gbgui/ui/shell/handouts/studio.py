"""The window's pages again, off the screen and with a state of their own, so that the user's stay put."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pkgutil import resolve_name

from PySide6.QtCore import QByteArray, QEventLoop, QSize, Qt
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from gbgui.core.errors import InputError
from gbgui.document.document import Document, Scene
from gbgui.ui.frame import Fit
from gbgui.ui.session.state import State
from gbgui.ui.sheet.sheet import Sheet
from gbgui.ui.shell.guard import guard_overrides
from gbgui.ui.shell.maximise import Maximiser
from gbgui.ui.shell.scenes.staging import Staging
from gbgui.ui.shell.stepping import Stepping
from gbgui.ui.widgets.card import Card

PageKinds = Mapping[str, tuple[str, bool]]
"""By title, the name of a page's class, and whether it shows the run."""
_PAUSE_SECONDS = 0.004
# A resize, the layout that follows it and a redraw may each wait for the next round of events.
_QUIET_ROUNDS = 3


class Studio(QWidget):
    def __init__(self, document: Document, kinds: PageKinds, models: Mapping[str, QWidget]) -> None:
        """Panels get the shares of their page that they have in `models`."""
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self._kinds, self._models, self._refusal = kinds, models, ""
        self.state = State(document, self)
        self.state.tasks.refused.connect(self._refuse)
        self.pages: dict[str, QWidget] = {}
        self.page_title = ""
        self._shares: dict[QSplitter, QByteArray] = {}
        self.maximiser, self.stepping = Maximiser(self), Stepping(self.state, self)
        self.staging = Staging(self, self.state, self, tuple(kinds))
        self.show()

    @property
    def shows_the_run(self) -> bool:
        return self._kinds[self.page_title][1]

    def cards(self) -> list[Card]:
        return [card for card in self.staging.page.findChildren(Card) if card.applies]

    def show_page(self, title: str) -> None:
        self.maximiser.restore()
        for splitter, shares in self._shares.items():
            splitter.restoreState(shares)
        if title not in self.pages:
            self.pages[title] = page = resolve_name(self._kinds[title][0])(self.state)
            guard_overrides()
            page.setParent(self)
            if model := self._models.get(title):
                _copy_shares(model, page)
            self._shares |= {each: each.saveState() for each in page.findChildren(QSplitter)}
        self.page_title = title
        for name, page in self.pages.items():
            page.resize(self.size())
            page.setVisible(name == title)

    def borrow(self, fit: Fit) -> None:
        """A run that has stopped growing need not be fitted again."""
        self.state.fitter.fit = fit

    def stage(self, document: Document, scene: Scene, waiting: Callable[[], object]) -> None:
        self.state.load(document, scene.position)
        self.staging.show(scene)
        self.settle(waiting)

    def arrange(self, size: QSize, waiting: Callable[[], object]) -> None:
        self.resize(size)
        self.staging.page.resize(size)
        self.settle(waiting)
        for sheet in self.staging.page.findChildren(Sheet):
            if sheet.isVisible() and self.maximiser.cards:
                self._widen(sheet)
                self.settle(waiting)

    def settle(self, waiting: Callable[[], object]) -> None:
        """Returns once every panel has drawn. `waiting` is called often, and may raise to cancel."""
        quiet = 0
        while quiet < _QUIET_ROUNDS:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
            waiting()
            if self._refusal:
                raise InputError(self._refusal)
            quiet = 0 if self.state.tasks.running else quiet + 1
            if not quiet:
                time.sleep(_PAUSE_SECONDS)

    def _widen(self, sheet: Sheet) -> None:
        """A picture of a table cannot be scrolled, so the panels to its right give up to half of the page."""
        for splitter in self.staging.page.findChildren(QSplitter):
            sizes, across = splitter.sizes(), splitter.orientation() is Qt.Orientation.Horizontal
            first = splitter.widget(0)
            if across and len(sizes) == 2 and all(sizes) and first and first.isAncestorOf(sheet):
                needed = sheet.whole_drawing(0)[0].width() + sizes[0] - sheet.width()
                width = max(min(needed, sum(sizes) // 2), sizes[0])
                splitter.setSizes([width, sum(sizes) - width])

    def _refuse(self, cause: str) -> None:
        self._refusal = cause


@contextmanager
def opened_studio(document: Document, kinds: PageKinds, models: Mapping[str, QWidget]) -> Iterator[Studio]:
    studio = Studio(document, kinds, models)
    try:
        yield studio
    finally:
        studio.hide()
        studio.state.tasks.close()
        studio.deleteLater()


def _copy_shares(model: QWidget, page: QWidget) -> None:
    for theirs in model.findChildren(QSplitter):
        ours = page.findChild(QSplitter, theirs.objectName()) if theirs.objectName() else None
        # A hidden part has no size, and says nothing of the share that it would have.
        if ours and all(theirs.sizes()) and ours.orientation() == theirs.orientation():
            ours.restoreState(theirs.saveState())
