"""Colours that stand side by side stay apart for colour-blind eyes, and text stands out from its card."""

from itertools import combinations, pairwise

import numpy as np
import pytest

from gbgui.ui.widgets.theme import LEAF_COLOURS, Ink, colour, look

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
EYES = {
    "protan": [
        [0.152286, 1.052583, -0.204868],
        [0.114503, 0.786281, 0.099216],
        [-0.003882, -0.048116, 1.051998],
    ],
    "deutan": [
        [0.367322, 0.860646, -0.227968],
        [0.280085, 0.672501, 0.047413],
        [-0.011820, 0.042940, 0.968881],
    ],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(paint):
    rgb = np.array(colour(paint).getRgbF()[:3])
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def lab(paint, eye):
    x, y, z = np.cbrt(TO_XYZ @ np.clip(EYES[eye] @ linear(paint), 0, 1) / TO_XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.fixture(params=[False, True], ids=["light", "dark"], autouse=True)
def theme(request, monkeypatch):
    monkeypatch.setattr(look, "dark", request.param)


@pytest.mark.parametrize("eye", EYES)
def test_neighbours_differ(eye):
    pairs = [*pairwise(range(LEAF_COLOURS + 1)), *combinations((Ink.TEXT, Ink.ACCENT, Ink.AFTER), 2)]
    pairs += [(Ink.UNSEEN, Ink.TEXT), (Ink.UNSEEN, Ink.AFTER)]
    distances = {(a, b): round(float(np.linalg.norm(lab(a, eye) - lab(b, eye)))) for a, b in pairs}
    assert {pair: distance for pair, distance in distances.items() if distance < 15} == {}


def test_text_has_the_contrast_that_wcag_asks_for():
    def contrast(paint):
        dark, light = sorted(TO_XYZ[1] @ linear(each) + 0.05 for each in (paint, Ink.CARD))
        return light / dark

    inks = Ink.TEXT, Ink.MUTED, Ink.ACCENT, Ink.AFTER, Ink.UNSEEN, Ink.ERROR, Ink.GOOD, *range(LEAF_COLOURS)
    assert {ink: round(contrast(ink), 2) for ink in inks if contrast(ink) < 4.5} == {}
