from fractions import Fraction

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QSlider, QTableView

from gbgui.document.position import Phase, Position
from gbgui.ui.pages.stages.panels.fit_panel import FitPanel
from gbgui.ui.pages.stages.panels.line_search_panel import LineSearchPanel
from gbgui.ui.pages.stages.panels.residuals_panel import ResidualsPanel
from gbgui.ui.pages.stages.panels.tree_panel import TreePanel
from gbgui.ui.widgets.card import Card
from tests.driving import LEFT, change_settings, click, press

PHASE_PANELS = ResidualsPanel, TreePanel, LineSearchPanel, FitPanel


def command(window, name):
    return window.findChild(QAction, name)


def test_opens_at_the_end_of_stage_one_with_every_panel_filled(window, state):
    assert state.frame.position == Position(1, Phase.UPDATE)
    cards = window.cards()
    assert len(cards) == 7
    assert all(card.body is not card.message for card in cards)


def test_step_names_the_next_phase_and_lights_its_panel(window, state):
    for phase, name in zip(Phase, ("gradient", "tree", "line search", "update"), strict=True):
        assert command(window, "step").text() == f"Step: {name}"
        click(window.stepping_bar.buttons[command(window, "step")])
        assert state.frame.position == Position(2, phase)
        assert [window.findChild(panel).card.lit for panel in PHASE_PANELS] == [
            each is phase for each in Phase
        ]


def test_a_phase_still_to_come_says_what_it_will_show(window):
    press(window, "Right")
    for panel in (TreePanel, LineSearchPanel):
        card = window.findChild(panel).card
        assert card.body is card.message
        assert "It will show" in card.message.text()


@pytest.mark.parametrize(
    ("keys", "position"),
    [
        (["PgDown"], Position(2, Phase.GRADIENT)),
        (["PgUp"], Position(1, Phase.LINE_SEARCH)),
        (["Right", "Left"], Position(1)),
        (["Right", "Shift+Right"], Position(2)),
        (["Right", "Right", "Shift+Left"], Position(1)),
        (["End"], Position(20)),
        (["Home", "Left", "Shift+Left"], Position(0)),
        (["Home", "Right"], Position(1, Phase.GRADIENT)),
    ],
)
def test_keys(window, state, keys, position):
    press(window, *keys)
    assert state.frame.position == position


def test_the_table_keeps_its_arrow_keys_but_a_clicker_still_steps(window, state):
    window.findChild(QTableView).setFocus()
    press(window, "Right", "End")
    assert state.position == Position(1)
    press(window, "PgDown")
    assert state.position == Position(2, Phase.GRADIENT)


def test_the_slider_and_its_box_move_without_refitting(window, state):
    run = state.frame.run
    window.findChild(QSlider, "stage").setValue(13)
    assert state.frame.position == Position(13)
    press(window, "Ctrl+G")
    QTest.keyClicks(window.stepping_bar.box, "7\r")
    assert state.frame.position == Position(7)
    assert state.frame.run is run
    assert not state.tasks.running


def test_play_stops_at_the_last_stage_and_stepping_past_it_adds_one(window, state, qtbot, settle):
    press(window, "End", "Shift+Left", "Shift+Left", "]", "]", "Space")
    assert command(window, "play").text() == "Pause"
    qtbot.waitUntil(lambda: command(window, "play").text() == "Play")
    assert (state.position, state.last_stage) == (Position(20), 20)
    run = state.frame.run
    press(window, "Right")
    settle(state)
    assert (state.frame.position, state.last_stage) == (Position(21, Phase.GRADIENT), 21)
    assert state.frame.run is run


def test_a_change_keeps_the_stage_and_phase(window, state, settle):
    press(window, "Shift+Right", "Right", "Right")
    change_settings(state, nu=0.2)
    assert state.updating
    assert window.status.activity.text() == "Updating…"
    settle(state)
    assert (state.frame.position, state.frame.run.recipe.nu) == (Position(3, Phase.TREE), 0.2)
    press(window, "Ctrl+Z")
    settle(state)
    assert state.frame.run.recipe.nu == 0.5


def test_a_panel_fills_the_window_and_the_keys_still_work(window, state, qtbot):
    card = window.findChild(TreePanel).card
    QTest.mouseDClick(card, LEFT, pos=card.title.geometry().center())
    qtbot.waitUntil(lambda: card.width() > 1400 and card.height() > 750)
    assert [each for each in window.findChildren(Card) if each.isVisible()] == [card]
    press(window, "Shift+Right")
    assert state.frame.position == Position(2)
    QTest.keyClick(window, Qt.Key.Key_Escape)
    assert all(each.isVisible() for each in window.cards())
    assert window.findChild(ResidualsPanel).residuals.before is state.frame.vectors.g


def test_a_typed_setting_is_entered_by_enter_a_click_or_a_clicker(window, state):
    box, step = (
        window.settings.findChild(QLineEdit, "nu"),
        window.stepping_bar.buttons[command(window, "step")],
    )
    at_step = step.mapTo(window, step.rect().center())
    endings = {
        "1/4": lambda: press(window, "Return"),
        "0.2": lambda: QTest.mouseClick(window.windowHandle(), LEFT, pos=at_step),
        "0.125": lambda: press(window, "PgDown"),
    }
    for text, finish in endings.items():
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, text)
        finish()
        assert state.document.settings.nu == float(Fraction(text))
        assert not box.hasFocus()


def test_the_keyboard_reaches_each_view_of_the_tree(window):
    tree = window.findChild(TreePanel)
    tree.tabs.buttons[0].setFocus()
    press(window, "Tab", "Space")
    assert tree.card.body is tree.outline
    assert [tab.isChecked() for tab in tree.tabs.buttons] == [False, True, False]
