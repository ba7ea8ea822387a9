"""What stands in the bar in place of the settings, while a trained model is open."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from gbgui.document.trained_model import OpenedModel
from gbgui.text.digits import equation
from gbgui.text.labels import shortened
from gbgui.ui.widgets.controls import button, label, menu_button, menu_text, row, tooltip


class ModelLabel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._menu = QMenu(self)
        self.name, self.facts, self.fit = menu_button("", self._menu), label(role="muted"), button("", "link")
        self.name.setAccessibleName("Trained model")
        self.setLayout(row(4, self.name, 4, self.facts, self.fit, spacing=4))

    def offer(self, commands: list[QAction], fit: QAction) -> None:
        self._menu.addActions(commands)
        self.fit.setDefaultAction(fit)

    def display(self, model: OpenedModel) -> None:
        trained, rate = model.trained, equation("ν", model.rate) if model.rate else "rate unknown"
        self.name.setText(menu_text(shortened(model.name, 20)))
        self.name.setToolTip(tooltip(f"{model.name}: its trees are replayed, and none is grown"))
        self.facts.setText(f"{trained.library} · {trained.loss.title.removesuffix(' error')} · {rate}")
