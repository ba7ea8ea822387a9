"""What a card shows once it has been worked out in the background."""

from collections.abc import Callable
from typing import Generic, TypeVar

from gbgui.formats.progress import Progress
from gbgui.ui.session.tasks import Tasks
from gbgui.ui.widgets.card import Card

Found = TypeVar("Found")


class Background(Generic[Found]):
    """The last result stays on show until the next has come, so that dragging the stage does not flicker."""

    def __init__(self, tasks: Tasks, label: str, card: Card, draw: Callable[[], None]) -> None:
        self.found: Found | None = None
        self._tasks, self._label, self._card, self._draw = tasks, label, card, draw

    def start(self, work: Callable[[Progress], Found]) -> None:
        if self.found is None:
            self._card.show_message("")
        self._card.hint.set_text("updating…")
        self._tasks.start(
            self._label,
            lambda task: work(task.report),
            self._take,
            key=self._label,
            on_cancel=self._cancelled,
        )

    def stop(self) -> None:
        self._tasks.drop(self._label)

    def clear(self) -> None:
        self.stop()
        self.found = None
        self._card.hint.set_text("")

    def _take(self, found: Found) -> None:
        self.found = found
        self._card.hint.set_text("")
        self._draw()

    def _cancelled(self) -> None:
        self.clear()
        self._card.show_message("Cancelled. Choose again, or move to another stage, to try again.")
