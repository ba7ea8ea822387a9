import numpy as np

from gbgui.ui.charts.search_curves import Curve, leaf_searches_picture
from gbgui.ui.plot.marks import Dots, Label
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
