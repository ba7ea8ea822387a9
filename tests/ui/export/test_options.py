from xml.etree import ElementTree

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from gbgui.document.position import Position
from gbgui.ui.export.cards import card_drawing
from gbgui.ui.export.options import Style, StyleDialog
from gbgui.ui.pages.stages.panels.fit_panel import FitPanel
from gbgui.ui.pages.stages.panels.tree_panel import TreePanel
from gbgui.ui.typeset.view import WorkingView
from gbgui.ui.widgets.style import apply_style
from tests.driving import change_settings, channels, choose, example, pixels


def test_an_export_is_the_same_from_either_theme_and_leaves_the_window_alone(window, state, settle, qtbot):
    def exports(dark_window):
        apply_style(dark_window)
        found = {}
        for title in ("Stages", "Validate"):
            window.show_page(title)
            qtbot.waitUntil(lambda: not state.tasks.running, timeout=60_000)
            qtbot.wait(1)
            # The page alone: in Qt 6.11 three pixels at the edge of the stage's box differ in every grab.
            before = pixels(window.stack)
            for card in window.cards():
                found[title, card.title.text()] = card_drawing(card, "", Style(QSize(640, 400), 1.25)).image(
                    1
                )
            assert (pixels(window.stack) == before).all(), title
        return found

    qtbot.waitUntil(lambda: window.findChild(WorkingView).sheet is not None, timeout=60_000)
    window.findChild(TreePanel).tabs.buttons[1].click()
    state.select(row=3)
    light, dark = exports(False), exports(True)
    for name, image in light.items():
        assert channels(image).mean() > 220, name
        assert np.abs(channels(image) - channels(dark[name])).mean() < 0.05, name


def test_the_options_are_kept_for_later_pictures(window):
    window.exports.fill_card_menu(menu := QMenu(window), window.findChild(FitPanel).card)
    copy, _, options, *_ = menu.actions()
    options.trigger()
    dialog = window.findChild(StyleDialog)
    choose(dialog.choices["size"], "Small")
    choose(dialog.choices["theme"], "Dark")
    dialog.buttons.accepted.emit()
    copy.trigger()
    image = QGuiApplication.clipboard().image()
    QGuiApplication.clipboard().clear()
    assert (image.size(), image.pixelColor(1, 1).name()) == (QSize(1280, 800), "#1b202a")
    options.trigger()
    again = window.findChildren(StyleDialog)[-1]
    assert [each.currentText() for each in again.choices.values()] == ["Small, 640 × 400", "Normal", "Dark"]
    again.reject()


def test_a_panned_tree_exports_whole_and_stays_panned(window, state, settle):
    state.load(example("Hitters"), Position(1))
    change_settings(state, depth=5, splits=None, min_leaf=1, stages=1)
    settle(state)
    panel = window.findChild(TreePanel)
    for _ in range(4):
        panel.diagram.zoom_in()
    panel.diagram.centerOn(panel.diagram.sceneRect().bottomRight())
    before = pixels(panel.diagram)
    drawing = card_drawing(panel.card, "", Style(QSize(960, 720)))
    leaves = 0
    for group in ElementTree.fromstring(drawing.svg()).iterfind(".//{*}g"):
        for text in group.iterfind("{*}text"):
            a, b, c, d, e, f = map(float, group.get("transform")[7:-1].split(","))
            x, y = float(text.get("x")), float(text.get("y"))
            assert 0 <= a * x + c * y + e <= drawing.size.width()
            assert 0 <= b * x + d * y + f <= drawing.size.height()
            leaves += text.text[0] == "R" and text.text[1] in "₁₂₃₄₅₆₇₈₉"
    assert leaves == state.frame.term.tree.leaf_count > 16
    assert (pixels(panel.diagram) == before).all()
