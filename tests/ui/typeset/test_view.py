import subprocess
import sys
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QByteArray, QPointF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest

from gbgui.core.losses import LOSSES
from gbgui.lessons.equation_tokens import spell
from gbgui.lessons.expressions import Quotient, plus
from gbgui.lessons.line_search_steps import line_search_working
from gbgui.lessons.stage.losses import loss_lesson
from gbgui.lessons.steps import Working, chain, say
from gbgui.ui.export.images import Drawing
from gbgui.ui.typeset.formulas import set_formula
from gbgui.ui.typeset.layout import Words, lay_out
from gbgui.ui.typeset.paint import paint_lines, sheet_svg
from gbgui.ui.typeset.view import WorkingView
from gbgui.ui.widgets.style import apply_style
from gbgui.ui.widgets.theme import font

WORKING = line_search_working(*([Fraction(value) for value in each] for each in ((3, -1, 2), (2, 0, 1))))


@pytest.fixture
def view(app, qtbot):
    view = WorkingView()
    view.resize(500, 200)
    view.show_working(WORKING)
    view.show()
    qtbot.waitUntil(lambda: view.sheet is not None, timeout=30_000)
    yield view
    view.hide()
    view.deleteLater()


def glyphs(side):
    (pieces,) = set_formula(spell(chain(side), 4), 1000)
    return [glyph.number for piece in pieces for glyph in piece.glyphs]


def dark_pixels(image):
    return {
        (x // 4, y // 4)
        for x in range(image.width())
        for y in range(image.height())
        if image.pixelColor(x, y).lightness() < 150
    }


def test_formulas_are_drawn_in_the_themes_ink(view):
    light = view.grab().toImage().copy(0, 20, 200, 50)
    apply_style(dark=True)
    dark = view.grab().toImage().copy(0, 20, 200, 50)
    assert 60 < len(dark_pixels(light)) < 400
    assert max(dark.pixelColor(x, y).lightness() for x in range(200) for y in range(50)) > 200
    assert dark.pixelColor(0, 0).lightness() < 60


@pytest.mark.parametrize("width", [150, 260, 420, 900])
def test_nothing_runs_past_the_edge_or_is_lost(app, width):
    name = "x" * 120
    long = chain("h", Quotient(plus(*(1.2345 * term for term in range(1, 9))), 8), 5.555)
    sheet = lay_out((*WORKING.steps, say(f"where {name} ≤ 3"), long), width, font(), 4)
    items = [(x, item) for line in sheet.lines for x, item in line.items]
    assert all(x + item.width <= width + 0.5 or (width < 200 and x < 30) for x, item in items)
    assert name in "".join(item.text for _, item in items if isinstance(item, Words))


def test_a_derivation_unfolds_from_the_keyboard_and_stays_open(view):
    folded = view.sheet.height
    view.offers[1].setFocus()
    QTest.keyClick(view.offers[1], Qt.Key.Key_Space)
    opened = view.sheet.height
    assert opened > folded + 60
    assert view.viewport().rect().contains(view.offers[1].geometry())
    view.show_working(WORKING)
    assert view.sheet.height == opened
    QTest.mouseClick(view.offers[1], Qt.MouseButton.LeftButton)
    assert view.sheet.height == folded


def test_the_type_grows_when_the_working_fills_a_window(view):
    usual = view.sheet.em
    view.resize(1260, 600)
    assert view.sheet.em > 1.4 * usual


def test_a_symbol_is_defined_under_the_pointer(view):
    view.show_working(Working("", (chain("νγ*", 1),)))
    assert [line.split()[0] for line in view.meaning_at(QPointF(16, 12)).splitlines()] == ["ν", "γ*"]
    assert view.meaning_at(QPointF(300, 12)) == ""


def test_subscripts_get_their_own_digits(app):
    letter, one, seven = glyphs("F₁₇")
    assert (glyphs("F₇₁"), glyphs("F₀₁")[2]) == ([letter, seven, one], one)
    assert len({one, seven, glyphs("F₀")[1]}) == 3


@pytest.mark.parametrize("loss", LOSSES.values())
def test_the_font_has_every_glyph_of_every_loss(app, loss):
    told = loss_lesson(loss())
    for side in (told.formula(), told.gradient(), told.gradient_term, told.curvature_term, -1.5e-9):
        found = [g.number for s in set_formula(spell(chain(side), 4), 1000) for box in s for g in box.glyphs]
        assert found
        assert min(found) > 0


@pytest.mark.parametrize("for_the_web", [True, False])
def test_svg_shows_what_the_painter_does_and_keeps_text_as_text(app, for_the_web):
    sheet = lay_out((chain("γ*", Quotient("Σrᵢhᵢ", 5), 1.6),), 200, font(), 4)
    images = [QImage(200, round(sheet.height + 2), QImage.Format.Format_RGB32) for _ in range(2)]
    for image in images:
        image.fill("white")
    with QPainter(images[0]) as painter:
        paint_lines(painter, sheet)
    drawing = Drawing("", images[0].size(), lambda painter: paint_lines(painter, sheet))
    with QPainter(images[1]) as painter:
        QSvgRenderer(QByteArray(sheet_svg(sheet, "").encode() if for_the_web else drawing.svg())).render(
            painter
        )
    painted, rendered = map(dark_pixels, images)
    assert len(painted & rendered) > 0.7 * len(painted | rendered)
    svg = ElementTree.fromstring(sheet_svg(lay_out((say("<15.75&b"),), 200, font(), 4), '"<'))
    assert ("".join(svg.itertext()), svg.get("aria-label")) == ("<15.75&b", '"<')


def test_importing_the_panel_does_not_import_the_typesetter():
    code = "import sys, gbgui.ui.pages.stages.panels.working_panel; sys.exit('ziamath' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_an_export_holds_every_line_with_the_folds_as_they_are(view):
    size, paint = view.whole_drawing(500)
    assert size.height() > view.sheet.height > view.height()
    words = [item.text for line in view.sheet.lines for _, item in line.items if isinstance(item, Words)]
    written = "".join(ElementTree.fromstring(Drawing("Working", size, paint).svg()).itertext())
    assert [text for text in words if "".join(text.split()) not in "".join(written.split())] == []
    view.offers[0].click()
    assert view.whole_drawing(500)[0].height() > size.height()
