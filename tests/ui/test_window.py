import gc
import weakref
from collections import Counter

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMessageBox,
    QScrollBar,
    QSplitter,
    QTextBrowser,
    QWidget,
)

from gbgui.document.edits import SetCell
from gbgui.document.position import Position
from gbgui.formats.examples import EXAMPLES
from gbgui.ui.pages.stages.panels.fit_panel import FitPanel
from gbgui.ui.shell.app import ErrorReporter
from gbgui.ui.shell.menus import commands
from gbgui.ui.shell.window import PAGES, MainWindow
from gbgui.ui.widgets.theme import Ink, colour
from tests.driving import example, inked, pixels, press


def command(menu, text):
    return next(each for each in commands(menu) if each.text() == text)


def test_every_example_opens_filled_with_its_advice(window, state, settle):
    for each in EXAMPLES:
        command(window.menus.examples, each.title).trigger()
        settle(state)
        assert state.frame.position == Position(1)
        assert each.hint in window.status.message.text()
        assert (
            inked(window.findChild(FitPanel), Ink.CARD)
            < 0.97 * pixels(window.findChild(FitPanel))[..., 0].size
        )


def test_no_two_commands_share_a_key_and_help_lists_them(window):
    actions = {*window.actions(), *commands(window.menus.main)}
    keys = Counter(key.toString() for each in actions for key in each.shortcuts())
    assert [key for key, count in keys.items() if count > 1] == []
    press(window, "F1")
    page = window.findChild(QTextBrowser)
    assert all(text in page.toPlainText() for text in ("Step", "PgDown", "Undo", "Ctrl+S"))
    page.window().close()


def test_every_control_has_a_name(window):
    controls = QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, QAbstractItemView
    for title in PAGES:
        window.show_page(title)
        for widget in window.findChildren(QWidget):
            part_of_another = isinstance(widget, QScrollBar | QHeaderView) or isinstance(
                widget.parent(), controls
            )
            if isinstance(widget, controls) and widget.isVisible() and not part_of_another:
                assert widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()), (
                    title,
                    widget,
                )


@pytest.mark.parametrize("large", [False, True])
def test_every_page_is_whole_at_1280_by_720(window, qtbot, large):
    if large:
        window.findChild(QAction, "larger_text").trigger()
    window.resize(1280, 720)
    for title in PAGES:
        window.show_page(title)
        qtbot.wait(1)
        needed = window.layout().minimumSize()
        assert needed.width() <= 1280 and needed.height() <= 720, title


def test_the_dark_theme_reaches_the_plots_and_is_remembered(window, state):
    window.findChild(QAction, "dark").trigger()
    assert pixels(window).mean() < 60
    assert tuple(pixels(window.findChild(FitPanel).plot)[-1, 0]) == colour(Ink.CARD).getRgb()[:3]
    second = MainWindow(state)
    assert second.findChild(QAction, "dark").isChecked()
    second.files.close()
    second.deleteLater()


def test_the_layout_is_remembered(window, state, qtbot):
    window.findChild(QSplitter, "stages").setSizes([900, 500])
    window.close()
    second = MainWindow(state)
    second.resize(1440, 900)
    second.show()
    assert second.findChild(QSplitter, "stages").sizes()[0] > 800
    second.layouts.reset()
    assert second.findChild(QSplitter, "stages").sizes()[0] < 600
    second.close()
    second.deleteLater()


def test_an_unexpected_error_is_shown_once_and_keeps_the_work(window, state, qtbot):
    state.apply(SetCell(0, 0, 99.0))
    reporter = ErrorReporter(window)
    for _ in range(2):
        reporter.report(KeyError, KeyError("<lost>"), None)
    qtbot.waitUntil(lambda: window.findChild(QMessageBox) is not None)
    (box,) = window.findChildren(QMessageBox)
    next(button for button in box.buttons() if button.text() == "Copy details").click()
    assert "KeyError: '<lost>'" in QGuiApplication.clipboard().text()
    assert state.document.table.columns[0].values[0] == 99


def test_a_replaced_table_and_its_run_are_let_go(window, state, settle, app):
    state.load(example("Claims"))
    settle(state)
    for title in ("Model", "Stages"):
        window.show_page(title)
        settle(state)
        window.grab()
    old = weakref.ref(state.frame.run), weakref.ref(state.document.table.columns[0].values)
    state.load(example("Three weights"))
    settle(state)
    window.grab()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert [reference() is None for reference in old] == [True, True]


def test_an_exception_while_painting_does_not_end_the_process(window, qtbot, monkeypatch):
    monkeypatch.setattr("gbgui.ui.widgets.card.paint_badge", lambda *_: [][0])
    with qtbot.captureExceptions() as caught:
        window.findChild(FitPanel).card.update()
        qtbot.waitUntil(lambda: bool(caught))
    assert caught[0][0] is IndexError


def test_opening_a_table_from_the_lab_goes_to_its_stages(window, state, settle):
    window.show_page("Lab")
    window.resize(1300, 800)
    state.load(example("Rent, squared"))
    settle(state)
    assert window.data_panel.isVisible()


def test_pages_built_ahead_stay_out_of_the_way_until_opened(window, state, settle, qtbot):
    window.build_pages()
    qtbot.waitUntil(lambda: len(window.pages) == 4)
    assert [title for title, page in window.pages.items() if page.isVisible()] == ["Stages"]
    window.stepping.next_stage.trigger()
    assert (state.position.stage, state.tasks.running) == (2, [])
    window.show_page("Model")
    settle(state)
    assert window.pages["Model"].trace is not None
