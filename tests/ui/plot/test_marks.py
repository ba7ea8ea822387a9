"""Where marks land, measured in pixels against the ticks, on screen and in exported files."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest

from gbgui.ui.export.images import Drawing
from gbgui.ui.plot.marks import ABOVE, LEFT, RIGHT, Box, Cloud, Dots, Label, Polyline, Segments, Shape, Tiles
from gbgui.ui.plot.picture import Axis, Picture, dot_key
from gbgui.ui.widgets.style import apply_style
from gbgui.ui.widgets.theme import Ink
from tests.driving import channels, inked, pixels
from tests.reading_plots import by_the_ticks, extent, has_ink, svg_writing, texts, writing

INK = Ink.AFTER
SHARES = np.linspace(0, 1, 200)
# Each is given its left, top, right and bottom, and inks that box and so many pixels round it.
MARKS = {
    "few dots": (lambda x0, y1, x1, y0: Dots([x0, x1, np.nan], [y0, y1, y0], INK, 9), 4),
    "many dots": (lambda x0, y1, x1, y0: Dots(x0 + (x1 - x0) * SHARES, y0 + (y1 - y0) * SHARES, INK, 5), 2),
    "diamonds": (lambda x0, y1, x1, y0: Dots([x0, x1], [y0, y1], INK, 12, Shape.DIAMOND), 5.5),
    "line": (lambda x0, y1, x1, y0: Polyline([x0, x1, np.nan, x0, x1], [y0, y1, y0, y1, y1], INK), 0),
    "long line": (lambda x0, y1, x1, y0: Polyline(x0 + (x1 - x0) * SHARES, y0 + (y1 - y0) * SHARES, INK), 0),
    "segments": (lambda x0, y1, x1, y0: Segments([x0, x1], y0, [x0, x1], [y0 / 2 + y1 / 2, y1], INK, 2), 0),
    "stems": (lambda x0, y1, x1, y0: Segments(x := x0 + (x1 - x0) * SHARES, y0, x, y1, INK), 0),
    "arrow": (lambda x0, y1, x1, y0: Segments(x0, y0, x1, y1, INK, 2, head=8), 0),
    "box": (lambda x0, y1, x1, y0: Box((x0, x1), (y0, y1), INK, 1), 0),
    "tiles": (
        lambda x0, y1, x1, y0: Tiles(
            np.array([-np.inf, x0, x1, np.inf]),
            np.array([-np.inf, y0, y1, np.inf]),
            np.pad([[1]], 1),
            [(Ink.CARD, 0), (INK, 1)],
        ),
        0,
    ),
    "cloud": (lambda x0, y1, x1, y0: Cloud(np.repeat([x0, x1], 9), np.repeat([y0, y1], 9), [INK]), 1),
}


def picture(*marks):
    return Picture(Axis("x", (0, 10)), Axis("y", (-20, 40)), marks)


def svg_pixels(plot):
    image = QImage(plot.size(), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(Drawing("", plot.size(), plot.paint_on).svg()).render(painter)
    return channels(image)


def around(left_top, right_bottom, margin):
    return pytest.approx((*np.subtract(left_top, margin), *np.add(right_bottom, margin)), abs=2.5)


@pytest.mark.parametrize("kind", MARKS)
def test_a_mark_lands_where_the_ticks_say_and_moves_with_the_next_picture(plot, kind):
    make, margin = MARKS[kind]
    for box in ((1.0, 35.0, 9.0, -15.0), (2.0, 10.0, 5.0, -10.0)):
        plot.show_picture(picture(make(*box)))
        expected = around(by_the_ticks(plot, *box[:2]), by_the_ticks(plot, *box[2:]), margin)
        assert extent(pixels(plot), INK) == expected
        assert extent(svg_pixels(plot), INK) == expected
    plot.show_picture(picture())
    assert not inked(plot, INK)


@pytest.mark.parametrize("kind", MARKS)
@pytest.mark.parametrize(("start", "unit"), [(0, 1e-240), (0, 1e-15), (0, 1e15), (0, 1e280), (1e15, 100)])
def test_a_mark_lands_in_the_same_place_at_any_scale(plot, kind, start, unit):
    make, margin = MARKS[kind]
    axis = Axis("", (start, start + 10 * unit))
    plot.show_picture(Picture(axis, axis, [make(*(start + unit * np.array([2, 9, 5, 1])))]))
    area = plot.view.area
    corners = [
        (area.left() + x * area.width(), area.top() + y * area.height()) for x, y in ((0.2, 0.1), (0.5, 0.9))
    ]
    assert extent(pixels(plot), INK) == around(*corners, margin)
    assert extent(svg_pixels(plot), INK) == around(*corners, margin)


@pytest.mark.parametrize("unit", [1e-240, 1, 1e280])
def test_what_is_infinite_stops_at_the_edge(plot, unit):
    axis, middle = Axis("", (0, 2 * unit)), float(unit)
    level, upright = (
        Segments(-np.inf, middle, np.inf, middle, INK, 2),
        Box((middle, middle), ink=0, alpha=1, least=14),
    )
    plot.show_picture(Picture(axis, axis, [upright, level]))
    area, (x, y) = plot.view.area, plot.view.area.center().toTuple()
    for image in (pixels(plot), svg_pixels(plot)):
        assert extent(image, INK) == around((area.left(), y), (area.right(), y), 0)
        assert extent(image, 0) == around((x - 7, area.top()), (x + 7, area.bottom()), 0)


def test_segments_are_not_joined_and_a_line_has_a_gap_at_nan(plot):
    for mark in (Segments([1, 7], 10, [3, 9], 10, INK, 4), Polyline([1, 3, np.nan, 7, 9], [10] * 5, INK, 4)):
        plot.show_picture(picture(mark))
        assert [has_ink(pixels(plot), by_the_ticks(plot, x, 10), INK) for x in (2, 5, 8)] == [
            True,
            False,
            True,
        ]


def test_fewer_dots_leave_none_behind(plot):
    for count in (200, 60):
        plot.show_picture(picture(Dots(10 * SHARES[:count], 0, INK, 5)))
    assert extent(pixels(plot), INK)[2] == pytest.approx(by_the_ticks(plot, 3, 0)[0], abs=3)


def test_later_marks_cover_earlier_ones(plot):
    box, dot = Box((4, 6), (0, 20), 0, 1), Dots(5, 10, INK, 12)
    plot.show_picture(picture(box, dot))
    assert inked(plot, INK) > 50
    plot.show_picture(picture(dot, box))
    assert not inked(plot, INK)


def test_a_label_stands_on_its_first_clear_side(plot):
    label = Label(5, 10, "γ* = 1", INK, (RIGHT, LEFT), bold=True)
    plot.show_picture(picture(label))
    (x, y), (left, top, _, bottom) = by_the_ticks(plot, 5, 10), extent(pixels(plot), INK)
    assert "γ* = 1" in texts(plot)
    assert 5 < left - x < 12 and top < y < bottom
    plot.show_picture(picture(Polyline([5, 10], [10, 10]), label))
    assert 5 < x - extent(pixels(plot), INK)[2] < 12


def test_labels_keep_apart_and_an_optional_one_gives_way(plot):
    labels = [
        Label(5, 10, text, sides=(ABOVE,), optional=text == "third") for text in ("first", "second", "third")
    ]
    plot.show_picture(picture(*labels, Label(50, 10, "out of sight")))
    boxes = dict(writing(plot))
    assert not boxes["first"].intersects(boxes["second"])
    assert not {"third", "out of sight"} & set(boxes)


def test_a_change_of_theme_recolours_what_is_on_show(plot):
    plot.show_picture(picture(*(make(2.0, 10.0, 5.0, -10.0) for make, _ in MARKS.values())))
    before = extent(pixels(plot), INK)
    apply_style(dark=True)
    assert extent(pixels(plot), INK) == pytest.approx(before, abs=1)
    assert inked(plot, Ink.CARD) > plot.width() * plot.height() / 2


@pytest.mark.parametrize(
    "gone", [{"legend": [dot_key("stays", INK)]}, {"marks": [Dots(2.0, 0.0, INK)]}, {"caption": "Short."}]
)
def test_what_goes_leaves_no_trace_though_a_corner_is_painted_meanwhile(plot, gone):
    keys = [dot_key("stays", INK), dot_key("goes away", INK)]
    first = replace(picture(Dots(8.0, 0.0, INK)), legend=keys, caption="A longer caption.")
    plot.show_picture(first)
    QTest.qWait(20)
    plot.show_picture(replace(first, **gone))
    plot.viewport().repaint(0, 100, 2, 2)
    QTest.qWait(20)
    # Unlike `grab`, this paints nothing afresh.
    on_screen = channels(plot.screen().grabWindow(plot.winId()).toImage())
    assert np.abs(on_screen - pixels(plot)).max() < 40


def test_a_dark_disc_has_a_pale_rim_in_the_dark_theme(plot):
    apply_style(dark=True)
    plot.show_picture(picture(Dots(5.0, 0.0, "#002a63", 12)))
    x, y = map(round, plot.view.pixel(5.0, 0.0))
    assert pixels(plot)[y - 8 : y + 8, x - 8 : x + 8].min(axis=2).max() > 100


def test_an_svg_is_made_of_shapes_and_text_wherever_it_is_put(plot):
    marks = [
        make(2.0, 10.0, 5.0, -10.0) for kind, (make, _) in MARKS.items() if kind not in ("tiles", "cloud")
    ]
    plot.show_picture(picture(*marks, Label(8, 30, "a label")))

    def moved(painter):
        painter.translate(30, 20)
        plot.paint_on(painter)

    svg = Drawing("", plot.size() * 2, moved).svg()
    assert b"<image" not in svg and b"non-scaling-stroke" not in svg.split(b"<path", 1)[1]
    assert {text.get("font-size") for text in ElementTree.fromstring(svg).iterfind(".//{*}text")} == {"12"}
    exported, shown = sorted(svg_writing(svg), key=str), writing(plot)
    assert sorted(text for text, _ in exported) == sorted(text for text, _ in shown)
    for text, box in shown:
        centre = box.translated(30, 20).center()
        assert any(text == other and (at.center() - centre).manhattanLength() < 1.5 for other, at in exported)
