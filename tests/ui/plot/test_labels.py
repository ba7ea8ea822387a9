import numpy as np
import pytest

from gbgui.core.fit.curves import loss_along
from gbgui.document.position import Position
from gbgui.ui.charts.search_curves import Curve, leaf_searches_picture
from gbgui.ui.charts.stage_search import search_picture
from gbgui.ui.frame import Selection
from gbgui.ui.plot.marks import Dots, Label, Polyline
from tests.driving import change_settings, example
from tests.reading_plots import writing


def distance(box, x, y):
    return np.hypot(max(box.left() - x, x - box.right(), 0), max(box.top() - y, y - box.bottom(), 0))


def test_a_steps_label_is_nearer_its_own_dot_than_any_other_in_a_small_plot(plot):
    plot.resize(405, 195)
    rng, astray, checked = np.random.default_rng(0), 0, 0
    for _ in range(40):
        steps, curvatures = rng.normal(0, 1, 8), rng.uniform(1, 10, 8)
        curves = {leaf: Curve.parabola(0, steps[leaf] * B, B) for leaf, B in enumerate(curvatures)}
        picture = leaf_searches_picture(curves, steps, 0.1, int(np.argmax(steps**2 * curvatures)), "caption")
        plot.show_picture(picture)
        boxes = dict(writing(plot))
        dots = [plot.view.pixel(mark.x, mark.y) for mark in picture.marks if isinstance(mark, Dots)]
        for label in (mark for mark in picture.marks if isinstance(mark, Label) and not mark.optional):
            box = boxes[label.text]
            own = distance(box, *plot.view.pixel(label.x, label.y))
            astray += own > min(distance(box, *dot) for dot in dots) + 4
            checked += 1
    assert (astray, checked) == (0, 80)


@pytest.mark.parametrize("example_name", ["Penguins by species", "Eight fruits", "Palmer penguins"])
def test_the_labelled_leafs_curve_is_seen_down_to_its_lowest_point(state, settle, example_name):
    state.load(example(example_name))
    change_settings(state, step="newton", stages=4)
    state.go(Position(3))
    settle(state)
    frame = state.frame
    for leaf, node in enumerate(frame.term.tree.leaf_nodes):
        picture = search_picture(frame, Selection(node=node))
        [curve] = [mark for mark in picture.marks if isinstance(mark, Polyline) and mark.ink == leaf]
        assert picture.y.span[0] < curve.y.min()
        best = loss_along(frame.vectors, leaf).best
        assert best is None or max(curve.x[0], picture.x.span[0]) < best < min(curve.x[-1], picture.x.span[1])
