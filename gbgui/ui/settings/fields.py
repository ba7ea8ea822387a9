"""A control for each setting, made from its declaration."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QLabel, QLineEdit, QSpinBox, QWidget

from gbgui.core.errors import InputError
from gbgui.core.fit.defaults import usual_step
from gbgui.core.losses import LOSSES
from gbgui.document.classes import MOST_CLASSES, classes_of, usual_positive
from gbgui.document.document import with_loss, with_step
from gbgui.document.edits import SetSettings
from gbgui.document.settings import AUTO, DECLARATIONS, STEP_TITLES, losses_reading, steps_for
from gbgui.text.numbers import number_text
from gbgui.ui.session.state import State
from gbgui.ui.widgets.controls import Choice, label, row, tooltip
from gbgui.ui.widgets.typed_number import typed_number


class Field(QObject):
    """Shows one setting in `widget`, and applies what the user enters there."""

    refused = Signal(str)

    def __init__(self, state: State, name: str, widget: QWidget) -> None:
        super().__init__(widget)
        self.state, self.name, self.widget = state, name, widget
        self.declared = DECLARATIONS[name]
        widget.setObjectName(name)
        widget.setAccessibleName(self.declared.label)
        widget.setToolTip(tooltip(self.declared.help))

    @property
    def value(self) -> Any:
        return getattr(self.state.document.settings, self.name)

    def display(self) -> None:
        raise NotImplementedError

    def enter(self, value: Any, merge: object = None) -> None:
        settings = self.state.document.settings
        try:
            change = {"loss": with_loss, "step": with_step}.get(self.name)
            changed = change(settings, value) if change else replace(settings, **{self.name: value})
        except InputError as error:
            self._refuse(error)
            return
        if changed != settings:
            name = self.declared.label
            self.state.apply(SetSettings(changed, f"change {name[0].lower()}{name[1:]}"), merge)

    def _refuse(self, error: InputError) -> None:
        self.display()
        self.refused.emit(str(error))


class WholeField(Field):
    """One below the lowest value stands for None, or for the setting's one named choice."""

    def __init__(self, state: State, name: str, unsettable: bool = True) -> None:
        self._box = QSpinBox()
        super().__init__(state, name, self._box)
        assert self.declared.span
        self._unset = int(self.declared.span.low) - 1
        self._named = next(iter(self.declared.choices), None)
        unset_text = (self._named or self.declared.unset) if unsettable else ""
        self._box.setRange(self._unset + (not unset_text), int(self.declared.span.high))
        self._box.setKeyboardTracking(False)
        self._box.setSpecialValueText(unset_text)
        self._box.setCorrectionMode(QSpinBox.CorrectionMode.CorrectToNearestValue)
        self._box.valueChanged.connect(self._take)

    @property
    def _number(self) -> int:
        return self.value if isinstance(self.value, int) else self._box.minimum()

    def display(self) -> None:
        self._box.setValue(self._number)

    def _take(self, number: int) -> None:
        if number != self._number:
            self.enter(self._named if number == self._unset else number)


class MinLeafField(WholeField):
    """Says what auto came to."""

    def __init__(self, state: State, name: str) -> None:
        super().__init__(state, name)
        state.frame_changed.connect(self._name_auto)

    def display(self) -> None:
        super().display()
        self._name_auto()

    def _name_auto(self) -> None:
        frame = self.state.frame
        known = frame and self.value == frame.document.settings.min_leaf == AUTO
        text = f"Auto: {frame.run.recipe.shape.min_leaf}" if frame and known else "Auto"
        if text != self._box.specialValueText():  # Setting it would discard what is being typed.
            self._box.setSpecialValueText(text)


class NumberField(Field):
    """An empty box stands for None."""

    def __init__(self, state: State, name: str) -> None:
        self._box = QLineEdit()
        super().__init__(state, name, self._box)
        self._box.setPlaceholderText(self.declared.unset)
        self._box.editingFinished.connect(self._take)

    def display(self) -> None:
        text = number_text(self.value) if isinstance(self.value, int | float) else ""
        if text != self._box.text():
            self._box.setText(text)
            self._box.setCursorPosition(0)

    def _take(self) -> None:
        if not self._box.isModified():
            return
        text = self._box.text().strip()
        try:
            self.enter(None if self.declared.unset and not text else typed_number(text))
        except InputError as error:
            self._refuse(error)
        self._box.setModified(False)
        self.display()


class ChoiceField(Field):
    def __init__(self, state: State, name: str, widest: int = 190) -> None:
        self._choice = Choice("", widest=widest)
        super().__init__(state, name, self._choice)
        self._choice.chosen.connect(self.enter)

    def options(self) -> list[tuple[str, Any]]:
        unset = [(self.declared.unset.capitalize(), None)] if self.declared.unset else []
        return unset + [
            (title.removesuffix(" error"), value) for value, title in self.declared.choices.items()
        ]

    def display(self) -> None:
        self._choice.offer(self.options(), self.value)


class StepField(ChoiceField):
    def options(self) -> list[tuple[str, Any]]:
        loss = self.state.document.settings.loss
        steps = steps_for("exponential" if loss in losses_reading("positive") else loss)
        titles = {AUTO: f"Auto: {STEP_TITLES[usual_step(LOSSES[loss])]}", **STEP_TITLES}
        return [(titles[step], step) for step in steps]


class PositiveField(ChoiceField):
    def options(self) -> list[tuple[str, Any]]:
        document = self.state.document
        if document.roles.target is None:
            return [("Choose…", self.value)]
        target = document.table.column(document.roles.target)
        labels, usual = list(classes_of(target))[:MOST_CLASSES], usual_positive(target)
        options: list[tuple[str, Any]] = [(text, text) for text in labels]
        if self.value is None and usual in labels:
            return [(text, None if text == usual else text) for text in labels]
        return options if self.value in labels else [("Choose…", self.value), *options]


class StartField(Field):
    """A named start, or a number in a box beside the list."""

    def __init__(self, state: State, name: str) -> None:
        super().__init__(state, name, QWidget())
        self._choice, self._number = Choice(self.declared.label), NumberField(state, name)
        self._choice.chosen.connect(self.enter)
        self._number.refused.connect(self.refused)
        self.widget.setLayout(row(self._choice, self._number.widget))
        self.widget.setFocusProxy(self._choice)
        self.widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def display(self) -> None:
        is_named = self.value in self.declared.choices
        named = [(title, value) for value, title in self.declared.choices.items()]
        self._choice.offer([*named, ("A number", 0.0 if is_named else self.value)], self.value)
        self._number.widget.setVisible(not is_named)
        self._number.display()


_SPECIAL_FIELDS: dict[str, Callable[[State, str], Field]] = {
    "positive": PositiveField,
    "start": StartField,
    "min_leaf": MinLeafField,
}


def field_for(state: State, name: str) -> Field:
    declared = DECLARATIONS[name]
    if name in _SPECIAL_FIELDS:
        return _SPECIAL_FIELDS[name](state, name)
    if declared.span is None:
        return ChoiceField(state, name)
    return WholeField(state, name) if declared.span.whole else NumberField(state, name)


def caption(control: QWidget) -> QLabel:
    name = label(control.accessibleName(), "muted")
    name.setToolTip(control.toolTip())
    return name
