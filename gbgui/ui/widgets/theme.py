"""Colours and type. Code names a colour by its meaning, and looks it up when it paints."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from functools import cache, lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPen

from gbgui.resources import ASSETS

FAMILY = "gbgui Sans"


class Ink(Enum):
    """Each meaning's colour on the light theme and on the dark one."""

    WINDOW = "#f3f4f8", "#12151c"
    CARD = "#ffffff", "#1b202a"
    SHADE = "#f3f4f8", "#232935"
    GRID = "#eceef3", "#272e3b"
    BORDER = "#dde1e9", "#323a4a"
    FAINT = "#aab2c1", "#5b667b"
    MUTED = "#5d677c", "#9ba6ba"
    TEXT = "#1a2030", "#e7eaf1"
    # γ*, the current phase and the selection.
    ACCENT = "#2356d7", "#719cff"
    SELECTED = "#e3eafb", "#263554"
    # νγ*, and everything that the update leaves behind.
    AFTER = "#c94c04", "#ff9350"
    # Rows that the fit did not see: hold-out and cross-validation.
    UNSEEN = "#0a7ca5", "#4cc6e8"
    # The part that a scene's note speaks of.
    LIT = "#f2b705", "#f5cb42"
    ERROR = "#c22b3a", "#ff7d88"
    GOOD = "#187a45", "#5ccf8e"

    # Enum's own hash is written in Python, and colours are looked up hundreds of times a paint.
    __hash__ = object.__hash__


# Neighbours stay apart for colour-blind eyes, and a leaf's name always stands beside its colour.
_LEAVES = (
    ("#088378", "#3fd0c0"),
    ("#963a9c", "#d88ade"),
    ("#996d00", "#ecc04a"),
    ("#4d4fa3", "#a3a5f5"),
    ("#538210", "#a5d65c"),
    ("#c43f72", "#ff8fb8"),
    ("#14406b", "#b5e0f7"),
    ("#82573a", "#cfa27f"),
)
LEAF_COLOURS = len(_LEAVES)

Paint = Ink | int | str
"""A meaning, the index of a leaf, or "#rrggbb" for a colour that is the same on both themes."""


@dataclass
class Look:
    dark: bool = False
    scale: float = 1.0


look = Look()


@contextmanager
def themed(dark: bool) -> Iterator[None]:
    """For painting an export. No event may be handled meanwhile, or the window would paint in it too."""
    was, look.dark = look.dark, dark
    try:
        yield
    finally:
        look.dark = was


def counterparts() -> dict[str, str]:
    """Each colour of the other theme, with that of the same meaning in the current one."""
    return {pair[not look.dark]: pair[look.dark] for pair in (*(ink.value for ink in Ink), *_LEAVES)}


def colour(paint: Paint, alpha: float = 1.0) -> QColor:
    """The colour in the current theme. It is shared, so copy it before changing it."""
    return _colour(paint, alpha, look.dark)


@lru_cache(maxsize=1024)
def _colour(paint: Paint, alpha: float, dark: bool) -> QColor:
    if not isinstance(paint, str):
        paint = (paint.value if isinstance(paint, Ink) else _LEAVES[paint % LEAF_COLOURS])[dark]
    result = QColor(paint)
    result.setAlphaF(alpha)
    return result


def tint(paint: Paint, share: float) -> QColor:
    """As pale as a see-through colour on a card, but opaque, so that overlaps do not darken."""
    ink, card = colour(paint), colour(Ink.CARD)
    channels = (ink.red(), card.red()), (ink.green(), card.green()), (ink.blue(), card.blue())
    return QColor(*(round(share * fore + (1 - share) * back) for fore, back in channels))


def pen(paint: Paint, width: float = 1.0, dashed: bool = False, alpha: float = 1.0) -> QPen:
    result = QPen(colour(paint, alpha), width * look.scale if width > 1 else width)
    result.setCapStyle(Qt.PenCapStyle.FlatCap)
    result.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if dashed:
        result.setDashPattern([4 / width, 3 / width])
    return result


def scaled(pixels: float) -> int:
    """A length that grows with the text in the projector mode."""
    return round(pixels * look.scale)


def font(pixels: float = 13, bold: bool = False) -> QFont:
    """The product's font. It is shared, so copy it before changing it."""
    return _font(scaled(pixels), bold)


@cache
def _font(pixels: int, bold: bool) -> QFont:
    _load_fonts()
    result = QFont(FAMILY)
    result.setPixelSize(pixels)
    result.setBold(bold)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    result.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return result


@cache
def _load_fonts() -> None:
    for path in (ASSETS / "fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(path))
