"""Every setting that the bar has no room for. Changes apply at once, as they do in the bar."""

from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QGridLayout,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from gbgui.core.losses import LOSSES
from gbgui.document.document import Role, has_effect
from gbgui.document.edits import SetSettings
from gbgui.document.presets import PRESETS, Preset
from gbgui.document.settings import DECLARATIONS, losses_reading
from gbgui.ui.session.state import State
from gbgui.ui.session.view import View
from gbgui.ui.settings.fields import caption, field_for
from gbgui.ui.settings.holdout_where import HoldoutWhere
from gbgui.ui.settings.roles import FeaturePicker, RoleChoice
from gbgui.ui.widgets.controls import button, label, row, tooltip
from gbgui.ui.widgets.scrolling import scrolling
from gbgui.ui.widgets.theme import scaled

_IN_THE_BAR = ("loss", "step", "nu")


class MoreDialog(QDialog):
    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("More settings")
        self.features, self.form, self.presets = FeaturePicker(state), SettingsForm(state), PresetList(state)
        # Enter in a box applies its value, and must not also close the dialog.
        close = QPushButton("Close", autoDefault=False)
        close.clicked.connect(self.accept)
        grid = QGridLayout(self)
        grid.setContentsMargins(18, 14, 18, 14)
        grid.setHorizontalSpacing(26)
        parts = (self.features, 210), (scrolling(self.form), 320), (scrolling(self.presets), 270)
        for place, (part, width) in enumerate(parts):
            grid.addWidget(part, 0, place)
            grid.setColumnMinimumWidth(place, scaled(width))
        grid.setColumnStretch(0, 1)
        grid.addLayout(row(self.form.problem, close), 1, 0, 1, 3)
        # The rows that do not apply have to be hidden before the dialog is sized.
        self.form.redraw()
        self.presets.redraw()
        self.resize(
            self.sizeHint().width(), min(scaled(610), self.screen().availableGeometry().height() - 90)
        )
        self.features.filter.setFocus()


class SettingsForm(View):
    """Shows only what the loss reads."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.document_changed)
        self.problem = label(role="error", wrap=True)
        self.problem.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.weight, self.exposure = RoleChoice(state, Role.WEIGHT), RoleChoice(state, Role.EXPOSURE)
        self._fields = [field_for(state, name) for name in DECLARATIONS if name not in _IN_THE_BAR]
        # A loss's own settings come first, since they are the likeliest reason for a visit.
        self._fields.sort(key=lambda field: len(losses_reading(field.name)) == len(LOSSES))
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 3, 6, 0)
        self._rows.setHorizontalSpacing(12)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._rows.addRow(label("Settings", "title"))
        self.holdout_where = HoldoutWhere(state)
        widgets = [self.weight, self.exposure, *(field.widget for field in self._fields)]
        widgets.insert([widget.objectName() for widget in widgets].index("holdout"), self.holdout_where)
        for widget in widgets:
            self._rows.addRow(caption(widget), widget)
        for field in self._fields:
            field.refused.connect(self.problem.setText)

    def redraw(self) -> None:
        loss = self.state.document.settings.loss
        self.problem.clear()
        self.weight.display()
        self.exposure.display()
        self.holdout_where.display()
        self._rows.setRowVisible(self.exposure, LOSSES[loss].link.takes_exposure)
        for field in self._fields:
            applies = has_effect(self.state.document, field.name)
            self._rows.setRowVisible(field.widget, applies)
            if applies:
                field.display()


class PresetList(View):
    """A preset's button is down while the settings agree with it."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.document_changed)
        self.buttons = {preset.title: button(preset.title) for preset in PRESETS}
        self.notes = {preset.title: label(role="muted", wrap=True) for preset in PRESETS}
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 3, 6, 0)
        layout.addWidget(label("Follow a source", "title"))
        for preset in PRESETS:
            choose = self.buttons[preset.title]
            choose.setCheckable(True)
            choose.setToolTip(tooltip(f"Change the settings to follow {preset.title}"))
            choose.clicked.connect(self._follow)
            layout.addWidget(choose)
            layout.addWidget(self.notes[preset.title])
            self.notes[preset.title].setContentsMargins(0, 0, 0, 6)
        layout.addStretch(1)

    def redraw(self) -> None:
        for preset in PRESETS:
            for part in (self.buttons[preset.title], self.notes[preset.title]):
                part.setVisible(preset.suits(self.state.document))
            self.buttons[preset.title].setChecked(self._is_followed(preset))
            note = preset.note(self.state.document.settings.loss)
            self.notes[preset.title].setText(note)
            self.buttons[preset.title].setAccessibleDescription(note)

    def _is_followed(self, preset: Preset) -> bool:
        return preset.applied_to(self.state.document.settings) == self.state.document.settings

    def _follow(self) -> None:
        preset = next(preset for preset in PRESETS if self.buttons[preset.title] is self.sender())
        if not self._is_followed(preset):
            settings = preset.applied_to(self.state.document.settings)
            self.state.apply(SetSettings(settings, f"follow {preset.title}"))
        self.redraw()
