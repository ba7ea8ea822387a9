"""Long work that has to stay on the GUI thread, because the typesetter's fonts belong to it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

from gbgui.core.errors import InputError
from gbgui.formats.progress import Progress
from gbgui.ui.session.tasks import Cancelled
from gbgui.ui.widgets.controls import show_message

_STEPS = 1000


def typeset(
    parent: QWidget, what: str, work: Callable[[Progress], object], verb: str = "Typesetting"
) -> bool:
    """Whether the work ran to its end. Each report of progress lets the window paint, and Cancel act."""
    dialog = QProgressDialog(f"{verb} {what}…", "Cancel", 0, _STEPS, parent, minimumDuration=100)
    dialog.setWindowModality(Qt.WindowModality.WindowModal)

    def report(share: float) -> None:
        dialog.setValue(round(share * (_STEPS - 1)))
        if dialog.isVisible():
            # The dialog does this itself only when the value moves.
            QApplication.processEvents()
        if dialog.wasCanceled():
            raise Cancelled

    try:
        work(report)
    except Cancelled:
        return False
    except InputError as error:
        show_message(parent, "gbgui", str(error))
        return False
    finally:
        dialog.reset()
        dialog.deleteLater()
    return True
