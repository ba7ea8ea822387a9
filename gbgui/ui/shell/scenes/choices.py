"""What the controls in a panel's header are set to, such as the feature along a plot."""

from collections.abc import Iterable, Iterator, Mapping

from PySide6.QtWidgets import QToolButton

from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.controls import Choice, Tabs

_Control = Choice | Tabs | QToolButton


def read_choices(cards: Iterable[Card]) -> dict[str, str]:
    return {name: _text(control) for card in cards for name, control in _controls(card)}


def make_choices(cards: Iterable[Card], choices: Mapping[str, str]) -> None:
    """One that is no longer on offer is passed over."""
    for card in cards:
        for name, control in _controls(card):
            if name in choices and choices[name] != _text(control):
                _choose(control, choices[name])


def _controls(card: Card) -> Iterator[tuple[str, _Control]]:
    """One at a time, since each choice decides which controls follow it. Tabs go by their panel's name."""
    switches = [
        each for each in card.findChildren(QToolButton) if each.isCheckable() and each.accessibleName()
    ]
    found: list[_Control] = [*card.findChildren(Choice), *card.findChildren(Tabs), *switches]
    for control in [each for each in found if not card.body.isAncestorOf(each)]:
        if control.isVisibleTo(card):
            yield control.accessibleName() or card.accessibleName(), control


def _text(control: _Control) -> str:
    if isinstance(control, Choice):
        return control.currentText()
    if isinstance(control, Tabs):
        return control.buttons[control.index].text()
    return "on" if control.isChecked() else "off"


def _choose(control: _Control, text: str) -> None:
    if isinstance(control, Choice):
        if (index := control.findText(text)) >= 0:
            control.setCurrentIndex(index)
            control.activated.emit(index)
    elif isinstance(control, Tabs):
        for tab in control.buttons:
            if tab.text() == text:
                tab.click()
    else:
        control.click()
