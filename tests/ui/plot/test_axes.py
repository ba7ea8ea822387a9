"""The ticks, titles, legend and caption that a plot shows."""

from itertools import combinations

import numpy as np
import pytest

from gbgui.ui.plot.marks import Label
from gbgui.ui.plot.picture import Axis, Picture, dot_key, line_key
from gbgui.ui.widgets.theme import Ink
from tests.driving import pixels
from tests.reading_plots import extent, texts, ticks, writing

UNIT = Axis("", (0, 1))


@pytest.mark.parametrize(
    ("axis", "expected"),
    [
        (Axis("", (-0.31, 0.31)), "−0.3 −0.2 −0.1 0 0.1 0.2 0.3"),
        (Axis("", (0, 2.2), whole=True), "0 1 2"),
        (Axis("", (-12, 52), first=0, last=30), "0 10 20 30"),
        (Axis("", (0, 6.2e6)), "0 1M 2M 3M 4M 5M 6M"),
        (Axis("", (1000.001, 1000.0072)), " ".join(f"1000.00{digit}" for digit in range(1, 8))),
        (Axis("", (18262, 18264.4), dates=True), "2020-01-01 2020-01-02 2020-01-03"),
        (Axis("", (-0.5, 2.5), ["low", "mid", "high"]), "low mid high"),
        (Axis("", (0, 1), ()), ""),
    ],
)
def test_ticks_are_round_and_stand_at_their_values(plot, axis, expected):
    plot.show_picture(Picture(UNIT, axis, []))
    shown = ticks(plot, "y")
    assert list(shown) == expected.split()
    gaps = np.diff(list(shown.values()))
    assert gaps == pytest.approx(gaps[:1].repeat(len(gaps)), abs=1)


def test_ticks_reach_the_corners_and_grid_lines_meet_them(plot):
    plot.show_picture(Picture(Axis("", (0, 10)), Axis("", (0, 60)), []))
    across, up, area, image = ticks(plot, "x"), ticks(plot, "y"), plot.view.area, pixels(plot)
    assert (across["0"], across["10"]) == pytest.approx((area.left(), area.right()), abs=1)
    assert (up["0"], up["60"]) == pytest.approx((area.bottom(), area.top()), abs=1.5)
    lines = np.flatnonzero(image[: int(area.bottom()) + 2, 200, 0] < 250)
    assert lines[::-1] == pytest.approx(list(up.values()), abs=1.5)


@pytest.mark.parametrize(
    "axis",
    [
        Axis("", (-0.5, 39.5), [f"a long level {number}" for number in range(40)]),
        Axis("", (123456.001, 123456.009)),
        Axis("", (10000, 19000), dates=True),
    ],
)
def test_long_ticks_never_overlap(plot, axis):
    plot.show_picture(Picture(axis, UNIT, []))
    boxes = [box for _, box in writing(plot) if box.top() > plot.view.area.bottom()]
    assert len(boxes) >= 2
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


def test_users_text_stays_text(plot):
    said = [f"<b>{part}</b>&amp;" for part in ("x", "y", "level", "key", "caption", "label")]
    x, y = Axis(said[0], (-1, 1), [said[2]]), Axis(said[1], (0, 1))
    plot.show_picture(Picture(x, y, [Label(0, 0.5, said[5])], [dot_key(said[3], Ink.TEXT)], said[4]))
    assert set(said) <= set(texts(plot))


def test_titles_are_centred_and_shortened_to_fit(plot):
    plot.show_picture(Picture(Axis("age", (0, 1)), Axis("weight " * 30, (0, 1)), []))
    boxes, area = dict(writing(plot)), plot.view.area
    upright = next(box for text, box in boxes.items() if text.startswith("weight") and text.endswith("…"))
    assert boxes["age"].center().x() == pytest.approx(area.center().x(), abs=3)
    assert upright.center().y() == pytest.approx(area.center().y(), abs=3)


def test_the_legend_wraps_above_the_plot_and_follows_the_picture(plot):
    keys = [line_key(f"the run with a long name {number}", Ink.TEXT) for number in range(3)]
    plot.show_picture(Picture(UNIT, UNIT, [], [*keys, dot_key("last", Ink.AFTER)]))
    boxes = dict(writing(plot))
    assert boxes[keys[0].text].bottom() < boxes["last"].top() < boxes["last"].bottom() < plot.view.area.top()
    _, top, right, bottom = extent(pixels(plot), Ink.AFTER)
    assert 0 < boxes["last"].left() - right < 12
    assert (top + bottom) / 2 == pytest.approx(boxes["last"].center().y(), abs=2)
    plot.show_picture(Picture(UNIT, UNIT, [], keys[:1]))
    assert [text for text in texts(plot) if not text[0].isdigit()] == [keys[0].text]
