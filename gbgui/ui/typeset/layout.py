"""Worked steps flowed into lines of a given width."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from PySide6.QtGui import QFont, QFontMetricsF

from gbgui.lessons.equation_tokens import spell
from gbgui.lessons.render import note_text
from gbgui.lessons.steps import Command, Equation, Fold, Heading, Note, Step
from gbgui.ui.typeset.formulas import GlyphBox, set_formula
from gbgui.ui.widgets.text_cache import shaped_text
from gbgui.ui.widgets.theme import Ink

# The maths font is small for its size, so formulas are set larger than the prose around them.
_FORMULA_SCALE = 1.24
MARKER = 0.75
# A narrower sheet, in ems, is a column, which reads best with one equation to a line.
_COLUMN = 36
_RESULT_INKS = {"γ*": Ink.ACCENT, "νγ*": Ink.AFTER}


@dataclass(frozen=True)
class Words:
    """`offer` is the fold or link that a click on them stands for. A fold's are led by a marker."""

    text: str
    width: float
    ink: Ink
    offer: Fold | Command | None = None
    unfolded: bool = False
    bold: bool = False


@dataclass(frozen=True)
class Formula:
    box: GlyphBox
    width: float
    ink: Ink


@dataclass
class TextLine:
    """A line that `runs_on` belongs with the next: it is a heading, or its equation or sentence goes on."""

    ascent: float
    descent: float
    gap_above: float
    top: float = 0.0
    runs_on: bool = False
    items: list[tuple[float, Formula | Words]] = field(default_factory=list)

    @property
    def baseline(self) -> float:
        return self.top + self.ascent

    @property
    def bottom(self) -> float:
        return self.baseline + self.descent


@dataclass(frozen=True)
class Flow:
    """Lengths are pixels. `em` is the size of the formulas."""

    lines: tuple[TextLine, ...]
    font: QFont
    em: float
    width: float

    @property
    def height(self) -> float:
        return self.lines[-1].bottom if self.lines else 0.0


def lay_out(
    steps: Iterable[Step],
    width: float,
    font: QFont,
    digits: int,
    unfolded: Container[str] | None = None,
    packed: bool = False,
) -> Flow:
    """`unfolded` holds the titles of the open folds. None is for print: all open, and no links.

    `packed` lets equations share a line even in a narrow sheet, for one that has little height.
    """
    flow = _LineBreaker(width, font, digits, unfolded, packed)
    flow.add(steps)
    lines = tuple(line for line in flow.lines if line.items)
    for above, line in pairwise(lines):
        line.top = above.bottom + line.gap_above
    return Flow(lines, font, flow.em, width)


def in_bold(font: QFont) -> QFont:
    bold = QFont(font)
    bold.setBold(True)
    return bold


class _LineBreaker:
    """Equations share a line while they fit, and so do sentences, but the two never mix."""

    def __init__(
        self, width: float, font: QFont, digits: int, unfolded: Container[str] | None, packed: bool
    ) -> None:
        self._width, self._digits, self._unfolded = width, digits, unfolded
        self._font, self._metrics = font, QFontMetricsF(font)
        self.em = round(font.pixelSize() * _FORMULA_SCALE)
        self._bold_metrics = QFontMetricsF(in_bold(font))
        self._is_column = width < _COLUMN * self.em and not packed
        self.lines: list[TextLine] = []
        self._margin = self._x = 0.0
        self._in_prose = False
        self._break()

    def add(self, steps: Iterable[Step]) -> None:
        for step in steps:
            match step:
                case Equation():
                    self._equation(step)
                case Note(quiet=quiet, warning=warning):
                    if step.starts_line:
                        self._break()
                    ink = Ink.ERROR if warning else Ink.MUTED if quiet else Ink.TEXT
                    self._sentence(note_text(step, self._digits).strip(), ink)
                case Heading(text):
                    self._heading(text, Ink.TEXT)
                case Command() if self._unfolded is not None:
                    self._offer(step.text, step)
                case Fold():
                    self._fold(step)

    def _equation(self, equation: Equation) -> None:
        sides = set_formula(spell(equation, self._digits), (self._width - self._margin) / self.em - 1.5)
        widths = [sum(box.width for box in side) * self.em for side in sides]
        label = self._words(f"{equation.label}:  ", Ink.MUTED) if equation.label else None
        if equation.starts_line:
            self._break()
        self._start(sum(widths) + (label.width if label else 0), gap=2.2 * self.em, prose=False)
        hanging = self._margin + 1.5 * self.em
        if label:
            self._place(label)
        name = equation.sides[0]
        accent = _RESULT_INKS.get(name, Ink.TEXT) if isinstance(name, str) else Ink.TEXT
        for side, width in zip(sides, widths, strict=True):
            ink = accent if side is sides[0] or side is sides[-1] else Ink.TEXT
            if self._x + width > self._width >= hanging + width:
                self._wrap(hanging)
            for box in side:
                if self._x + box.width * self.em > self._width:
                    self._wrap(hanging)
                self._place(Formula(box, box.width * self.em, ink))
        if self.lines[-1].items[0][0] == hanging:
            self._break()

    def _sentence(self, text: str, ink: Ink) -> None:
        # A short equation within a sentence stays on one line.
        text = re.sub(" ([=≈<>≤−+]) ", "\u00a0\\1\u00a0", text)
        # More characters than any line holds. Measuring all the rest at each line would take quadratic time.
        most = max(int(self._width / self.em * 8), 1)
        words = self._words(text[:most], ink)
        self._start(words.width, gap=0.5 * self.em, prose=True)
        while len(text) > most or self._x + words.width > self._width:
            fitting = self._fitting(words.text)
            self._place(self._words(fitting, ink))
            text = text[len(fitting) :].lstrip()
            words = self._words(text[:most], ink)
            if not words.text:
                self._break(gap=0.12)
                return
            self._wrap(gap=0.12)
        self._place(words)

    def _fitting(self, text: str) -> str:
        room = self._width - self._x
        end = min(len(text), int(room / self._metrics.averageCharWidth() * 1.4) + 1)
        while end > 1 and ((text[end : end + 1] or " ") != " " or self._advance(text[:end]) > room):
            space = text.rfind(" ", 0, end)
            if space <= 0 and self._advance(text[:end]) <= room:
                break
            end = space if space > 0 else end - 1
        return text[:end]

    def _heading(self, text: str, ink: Ink) -> None:
        self._break(gap=0.85)
        self._place(Words(text, self._bold_metrics.horizontalAdvance(text), ink, bold=True))
        self._wrap()

    def _fold(self, fold: Fold) -> None:
        if self._unfolded is not None and fold.title not in self._unfolded:
            self._offer(fold.title, fold)
            return
        if self._unfolded is None:
            self._heading(fold.title, Ink.ACCENT)
        else:
            self._break()
            self._offer(fold.title, fold, unfolded=True)
        self._margin += self.em
        self._break()
        self.add(fold.steps)
        self._margin -= self.em
        self._break()

    def _offer(self, text: str, offer: Fold | Command, unfolded: bool = False) -> None:
        width = self._advance(text) + (MARKER * self.em if isinstance(offer, Fold) else 0)
        self._start(width, gap=self.em, prose=True)
        self._place(Words(text, width, Ink.ACCENT, offer, unfolded))

    def _start(self, width: float, gap: float, prose: bool) -> None:
        if self.lines[-1].items:
            shares = prose == self._in_prose and (prose or not self._is_column)
            if shares and self._x + gap + width <= self._width:
                self._x += gap
            else:
                self._break()
        self._in_prose = prose

    def _wrap(self, x: float | None = None, gap: float = 0.42) -> None:
        self.lines[-1].runs_on = True
        self._break(x, gap)

    def _break(self, x: float | None = None, gap: float = 0.42) -> None:
        self.lines.append(TextLine(self._metrics.ascent(), self._metrics.descent(), gap * self.em))
        self._x = self._margin if x is None else x

    def _place(self, item: Formula | Words) -> None:
        line = self.lines[-1]
        line.items.append((self._x, item))
        self._x += item.width
        if isinstance(item, Formula):
            line.ascent = max(line.ascent, item.box.ascent * self.em)
            line.descent = max(line.descent, item.box.descent * self.em)

    def _words(self, text: str, ink: Ink) -> Words:
        return Words(text, shaped_text(text, self._font).width, ink)

    def _advance(self, text: str) -> float:
        return self._metrics.horizontalAdvance(text)
