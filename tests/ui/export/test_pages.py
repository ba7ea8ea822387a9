import re

import pytest
from PySide6.QtGui import QImage, QPainter

from gbgui.lessons.expressions import plus
from gbgui.lessons.steps import Heading, Note, chain
from gbgui.ui.export.pages import WIDTH, Pages, Strip, on_paper, step_strips, table_strips, together
from gbgui.ui.widgets.theme import Ink, colour, look


@pytest.fixture
def flow(app):
    """Adds strips that note where they land, and returns those places and the number of pages."""
    places = []

    def strip(name, height, **options):
        def paint(painter):
            places.append((name, painter.transform().dy()))

        return Strip(height, paint, **options)

    def run(build):
        pages = Pages("Test")
        pages.add(build(strip))
        count = len(re.findall(rb"/Type /Page\b", pages.finish()))
        return [(name, y - places[0][1]) for name, y in places], count

    return run


def test_a_strip_that_does_not_fit_starts_a_page(flow):
    assert flow(lambda strip: [strip(n, 400) for n in "abc"]) == ([("a", 0), ("b", 400), ("c", 0)], 2)


def test_kept_strips_move_together(flow):
    places, _ = flow(lambda strip: [strip("a", 700), *together([strip("b", 100), strip("c", 300)])])
    assert places == [("a", 0), ("b", 0), ("c", 100)]


def test_a_block_taller_than_a_page_still_breaks(flow):
    assert flow(lambda strip: together([strip(n, 400) for n in range(5)]))[1] == 3


def test_a_heading_is_repeated_on_each_page(flow):
    def build(strip):
        heading = strip("heading", 20)
        return [heading, *(strip(n, 400, heading=heading) for n in "abc")]

    assert flow(build)[0][3:] == [("heading", 0), ("c", 20)]


def test_a_closing_gap_makes_no_empty_page(flow):
    assert flow(lambda strip: [strip("a", 900), Strip(300)])[1] == 1


def test_a_wide_table_stays_within_the_text(app):
    image = QImage(2 * WIDTH, 30, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    with QPainter(image) as painter:
        table_strips([["row", "a" * 200, "b" * 200], ["1", "2", "3"]])[0].paint(painter)
    inked = [x for x in range(image.width()) if image.pixelColor(x, 22).lightnessF() < 1]
    assert inked[-1] == pytest.approx(WIDTH, abs=1)


def test_paper_is_light_whatever_the_window_is(app, monkeypatch):
    light = colour(Ink.TEXT)
    monkeypatch.setattr(look, "dark", True)
    with on_paper():
        assert colour(Ink.TEXT) == light
    assert colour(Ink.TEXT) != light


def test_no_page_ends_on_a_heading_or_within_an_equation(app):
    *lines, last, after = step_strips([Heading("Sums"), chain("A", plus(*range(60)), 1770), chain("B", 1)])
    assert len(lines) > 2
    assert all(line.keep for line in lines)
    assert (last.keep, after.keep) == (False, False)


def test_each_item_of_a_list_has_its_own_line(app):
    assert len(step_strips([Note((text,), starts_line=True) for text in ("One.", "Two.")])) == 2


@pytest.mark.parametrize(("lines", "is_split"), [(12, False), (40, True)])
def test_only_a_long_table_is_split(flow, lines, is_split):
    def build(strip):
        table = table_strips([["row"], *[["1"]] * lines])[:-1]
        return [strip("text", 830), *(strip(n, each.height, keep=each.keep) for n, each in enumerate(table))]

    places, _ = flow(build)
    assert any(y >= 830 for _, y in places) == is_split
