"""Reading a plot as a person would: its writing, and its pixels measured against its ticks."""

from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from PySide6.QtCore import QBuffer, QRectF
from PySide6.QtGui import QFontMetricsF, QPainter, QTransform
from PySide6.QtSvg import QSvgGenerator

from gbgui.ui.widgets.theme import Ink, colour, font
from tests.driving import pixels


class Writing(NamedTuple):
    text: str
    box: QRectF


def svg_writing(svg):
    """Each piece of text, with the box that it has at the plots' size of type."""
    found, metrics = [], QFontMetricsF(font(12))
    for group in ElementTree.fromstring(svg).iterfind(".//{*}g[{*}text]"):
        transform = QTransform(*map(float, group.get("transform")[7:-1].split(",")))
        for text in group.iterfind("{*}text"):
            box = QRectF(0, -metrics.ascent(), metrics.horizontalAdvance(text.text), metrics.height())
            box = transform.mapRect(box.translated(float(text.get("x")), float(text.get("y"))))
            # Qt writes a line in runs, one for each script.
            if found and abs(found[-1].box.right() - box.left()) < 3 and found[-1].box.top() == box.top():
                found[-1] = Writing(found[-1].text + text.text, found[-1].box | box)
            else:
                found.append(Writing(text.text, box))
    return [Writing(text.strip(), box) for text, box in found]


def writing(plot):
    """The text that the plot's own items paint, where the screen does show ink for it."""
    buffer, generator, bounds = QBuffer(), QSvgGenerator(), QRectF(plot.rect())
    generator.setOutputDevice(buffer)
    generator.setResolution(plot.logicalDpiX())
    with QPainter(generator) as painter:
        plot.scene().render(painter, bounds, bounds)
    inked = np.abs(pixels(plot) - colour(Ink.CARD).getRgb()[:3]).max(axis=2) > 80

    def shows(box):
        left, top, right, bottom = map(round, box.adjusted(0, 2, 0, -2).getCoords())
        return (
            bounds.contains(QRectF(left, top, right - left, bottom - top))
            and inked[top:bottom, left:right].any()
        )

    return [each for each in svg_writing(bytes(buffer.data().data())) if shows(each.box)]


def texts(plot):
    return [each.text for each in writing(plot)]


def ticks(plot, axis):
    """The texts along "x" or "y", from the least value to the greatest, each with its pixel."""
    area, found = plot.view.area, {}
    for text, box in writing(plot):
        if axis == "x" and 0 < box.center().y() - area.bottom() < 18:
            found[text] = box.center().x()
        elif axis == "y" and 0 < area.left() - box.right() < 10 and box.center().y() > area.top() - 2:
            found[text] = box.center().y()
    return dict(sorted(found.items(), key=lambda tick: tick[1], reverse=axis == "y"))


def by_the_ticks(plot, x, y):
    """The pixel of a point, found from the numbers on the axes and nothing else."""
    at = []
    for axis, value in (("x", x), ("y", y)):
        (first, start), *_, (last, end) = ticks(plot, axis).items()
        low, high = (float(text.replace("−", "-").replace(",", "")) for text in (first, last))
        at.append(start + (value - low) / (high - low) * (end - start))
    return tuple(at)


def extent(image, ink):
    """The left, top, right and bottom of the pixels that have this colour."""
    rows, columns = np.nonzero(np.abs(image - colour(ink).getRgb()[:3]).max(axis=2) < 40)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def has_ink(image, at, ink):
    return np.abs(image[int(at[1]), int(at[0])] - colour(ink).getRgb()[:3]).max() < 40
