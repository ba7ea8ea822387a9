"""Formulas as boxes of glyphs, measured in ems.

ziamath needs milliseconds for a formula, so it sets each symbol once, and numbers are put together from its
font's glyphs. It is imported on first use.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from threading import Thread
from typing import Any, NamedTuple

from gbgui.lessons.equation_tokens import Atom, Stack, Token, TokenRole
from gbgui.lessons.latex import math_latex

_AXIS = 0.258
_SCRIPT_SCALE, _SCRIPT_RISE = 0.7, 0.38
_RULE, _RULE_GAP, _RULE_OVERHANG = 0.055, 0.17, 0.1
_SPACE_AROUND = {TokenRole.RELATION: 0.3, TokenRole.OPERATOR: 0.22}
_SUBSCRIPT_DIGIT = re.compile("[₀-₉]")
_BRACKET = re.compile(r"(\(|\)²?(?![⁰¹²³⁴-⁹⁻ᵖ₀-₉ᵢⱼₘ*′″]))")
_LAYOUT_SIZE = 100


class Glyph(NamedTuple):
    """y runs downwards from the baseline."""

    number: int
    x: float
    y: float
    scale: float


class Rule(NamedTuple):
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class GlyphBox:
    """`symbols` gives the left edge, right edge and text of each symbol, for tooltips."""

    width: float
    ascent: float = 0.0
    descent: float = 0.0
    glyphs: tuple[Glyph, ...] = ()
    rules: tuple[Rule, ...] = ()
    symbols: tuple[tuple[float, float, str], ...] = ()


@cache
def math_font() -> Any:
    from ziamath.zmath import Latex

    return Latex("x").font


_loader = Thread(target=math_font, name="typesetter")


def start_loading() -> None:
    """Import ziamath in the background, once."""
    if _loader.ident is None:
        _loader.start()


def finish_loading() -> None:
    if _loader.is_alive():
        _loader.join()


def is_loaded() -> bool:
    return _loader.ident is not None and not _loader.is_alive()


def set_formula(tokens: Sequence[Token], widest: float) -> list[list[GlyphBox]]:
    """One list of boxes for each side of the equation. A line may break after any box."""
    sides: list[list[list[GlyphBox]]] = [[[]]]
    for token in _fitting(tokens, widest):
        role = token.role if isinstance(token, Atom) else None
        if role is TokenRole.RELATION:
            sides.append([[]])
        elif role is TokenRole.OPERATOR:
            sides[-1].append([])
        sides[-1][-1].append(_token_box(token))
        if role is TokenRole.COMMA:
            sides[-1].append([])
    return [[_row(piece) for piece in side] for side in sides]


def _fitting(tokens: Sequence[Token], widest: float) -> Iterator[Token]:
    """A built-up fraction cannot break, so one that is too wide is set on the line."""
    for token in tokens:
        if isinstance(token, Stack) and _token_box(token).width > widest - 2:
            yield from token.inline
        else:
            yield token


@lru_cache(maxsize=2048)
def _token_box(token: Token) -> GlyphBox:
    if isinstance(token, Stack):
        return _stack(_row(map(_token_box, token.top)), _row(map(_token_box, token.bottom)))
    if token.role is TokenRole.NUMBER:
        return _row(map(_character, token.text))
    if token.role is TokenRole.COMMA:
        return _row((_character(","), GlyphBox(0.25)))
    if token.latex or any(character.isalpha() or character == "½" for character in token.text):
        pieces = [] if token.latex else list(filter(None, _BRACKET.split(token.text)))
        # Brackets cost ziamath most, and what stands between them has mostly been set already.
        return _row(_token_box(Atom(piece)) for piece in pieces) if len(pieces) > 1 else _symbol(token)
    space = GlyphBox(_SPACE_AROUND.get(token.role, 0.08 if token.text == "×" else 0.0))
    return _row((space, *map(_character, token.text), space))


def _symbol(atom: Atom) -> GlyphBox:
    # F₁₇ is set as F₀₀ and then given its digits, so that a new stage or row needs nothing new of ziamath.
    box = _typeset(atom.latex or math_latex(_SUBSCRIPT_DIGIT.sub("₀", atom.text)))
    digits = [] if atom.latex else [_subscript(digit) for digit in _SUBSCRIPT_DIGIT.findall(atom.text)]
    glyphs = tuple(
        glyph._replace(number=digits.pop(0)) if digits and glyph.number == _subscript("₀") else glyph
        for glyph in box.glyphs
    )
    return GlyphBox(box.width, box.ascent, box.descent, glyphs, box.rules, ((0.0, box.width, atom.text),))


def _subscript(digit: str) -> int:
    return _typeset(math_latex("x" + digit)).glyphs[-1].number


@cache
def _character(character: str) -> GlyphBox:
    plain = unicodedata.normalize("NFKC", character)
    scale, rise = (1.0, 0.0) if plain == character else (_SCRIPT_SCALE, _SCRIPT_RISE)
    font = math_font()
    glyph, em = font.glyph(plain), font.info.layout.unitsperem / scale
    placed = Glyph(glyph.index, 0.0, -rise, scale)
    return GlyphBox(
        glyph.advance() / em, glyph.bbox.ymax / em + rise, -glyph.bbox.ymin / em - rise, (placed,)
    )


@cache
def _typeset(latex: str) -> GlyphBox:
    from ziamath import drawable
    from ziamath.zmath import Latex

    # ziamath tucks a subscript so far under γ that the two touch.
    root = Latex(
        latex.replace(r"\gamma _{", r"\gamma _{\hspace{0.07em}"), size=_LAYOUT_SIZE, inline=True
    ).node
    glyphs, rules = [], []
    for node, x, y in _drawables(root, 0.0, 0.0):
        if isinstance(node, drawable.Glyph):
            glyphs.append(Glyph(node.glyph.index, x, y, round(node.size / _LAYOUT_SIZE, 3)))
        elif isinstance(node, drawable.HLine):
            rules.append(Rule(x, y, node.length / _LAYOUT_SIZE, node.lw / _LAYOUT_SIZE))
    extents = (max(root.xadvance(), root.bbox.xmax), root.bbox.ymax, -root.bbox.ymin)
    width, ascent, descent = (extent / _LAYOUT_SIZE for extent in extents)
    return GlyphBox(width, ascent, descent, tuple(glyphs), tuple(rules))


def _drawables(node: Any, x: float, y: float) -> Iterator[tuple[Any, float, float]]:
    yield node, x / _LAYOUT_SIZE, y / _LAYOUT_SIZE
    for (across, down), child in zip(getattr(node, "nodexy", ()), node.nodes, strict=False):
        yield from _drawables(child, x + across, y + down)


def _row(boxes: Iterable[GlyphBox]) -> GlyphBox:
    placed, x = [], 0.0
    for box in boxes:
        placed.append((box, x, 0.0))
        x += box.width
    return placed[0][0] if len(placed) == 1 else _joined(placed, x)


def _stack(top: GlyphBox, bottom: GlyphBox) -> GlyphBox:
    width = max(top.width, bottom.width) + 4 * _RULE_OVERHANG
    bar = GlyphBox(
        width, rules=(Rule(_RULE_OVERHANG, -_AXIS - _RULE / 2, width - 2 * _RULE_OVERHANG, _RULE),)
    )
    # Least heights keep the baselines of neighbouring fractions level.
    above = -_AXIS - _RULE_GAP - max(top.descent, 0.2)
    below = -_AXIS + _RULE_GAP + max(bottom.ascent, 0.75)
    parts = [(top, (width - top.width) / 2, above), (bar, 0, 0), (bottom, (width - bottom.width) / 2, below)]
    return _joined(parts, width)


def _joined(placed: Sequence[tuple[GlyphBox, float, float]], width: float) -> GlyphBox:
    return GlyphBox(
        width,
        max((box.ascent - y for box, _, y in placed), default=0.0),
        max((box.descent + y for box, _, y in placed), default=0.0),
        tuple(Glyph(n, gx + x, gy + y, scale) for box, x, y in placed for n, gx, gy, scale in box.glyphs),
        tuple(Rule(rx + x, ry + y, w, h) for box, x, y in placed for rx, ry, w, h in box.rules),
        tuple((left + x, right + x, text) for box, x, _ in placed for left, right, text in box.symbols),
    )
