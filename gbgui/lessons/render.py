"""Worked steps as plain text and as LaTeX."""

from collections.abc import Iterable, Iterator

from gbgui.lessons.equation_tokens import Stack, Token, TokenRole, spell
from gbgui.lessons.latex import math_latex, prose_latex
from gbgui.lessons.rounding import DEFAULT_DIGITS, write_number
from gbgui.lessons.steps import Equation, Fold, Heading, Note, Step, Working

_SPACING = {TokenRole.OPERATOR: " {} ", TokenRole.RELATION: " {} ", TokenRole.COMMA: "{} "}


def as_text(working: Working, digits: int = DEFAULT_DIGITS) -> str:
    """One step a line, with every derivation unfolded."""
    return "\n".join([working.title, *_text_lines(working.steps, digits, "  ")]) + "\n"


def as_latex(working: Working, digits: int = DEFAULT_DIGITS) -> str:
    """Paragraphs for the body of a document that loads amsmath."""
    return "\n\n".join(_latex_paragraphs((Fold(working.title, working.steps),), digits)) + "\n"


def equation_text(equation: Equation, digits: int = DEFAULT_DIGITS) -> str:
    return _tokens_text(spell(equation, digits))


def note_text(note: Note, digits: int = DEFAULT_DIGITS) -> str:
    return "".join(
        part
        if isinstance(part, str)
        else equation_text(part, digits)
        if isinstance(part, Equation)
        else write_number(part, digits).text
        for part in note.parts
    )


def _text_lines(steps: Iterable[Step], digits: int, indent: str) -> Iterator[str]:
    for step in steps:
        match step:
            case Equation(label=label):
                yield indent + (f"{label}: " if label else "") + equation_text(step, digits)
            case Note():
                yield indent + note_text(step, digits)
            case Heading(text):
                yield from ("", indent + text)
            case Fold(title, inner):
                yield from ("", indent + title)
                yield from _text_lines(inner, digits, indent + "  ")


def _tokens_text(tokens: Iterable[Token]) -> str:
    return "".join(
        _tokens_text(token.inline)
        if isinstance(token, Stack)
        else _SPACING.get(token.role, "{}").format(token.text)
        for token in tokens
    )


def _latex_paragraphs(steps: Iterable[Step], digits: int) -> Iterator[str]:
    for step in steps:
        match step:
            case Equation(label=label):
                # Inline mathematics in display style, because only that breaks across lines by itself.
                formula = rf"$\displaystyle {_tokens_latex(spell(step, digits))}$"
                yield f"{prose_latex(label)}: {formula}" if label else formula
            case Note():
                yield prose_latex(note_text(step, digits))
            case Heading(text):
                yield rf"\textit{{{prose_latex(text)}}}"
            case Fold(title, inner):
                yield rf"\textbf{{{prose_latex(title)}}}"
                yield from _latex_paragraphs(inner, digits)


def _tokens_latex(tokens: Iterable[Token]) -> str:
    return " ".join(
        rf"\frac{{{_tokens_latex(token.top)}}}{{{_tokens_latex(token.bottom)}}}"
        if isinstance(token, Stack)
        else token.latex or math_latex(token.text)
        for token in tokens
    ).replace(" ^", "^")
