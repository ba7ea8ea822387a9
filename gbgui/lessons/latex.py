"""Unicode mathematics and prose, turned into LaTeX."""

import re
import unicodedata
from functools import lru_cache

_SUBSCRIPTS, _SUPERSCRIPTS = "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₘ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵖ"
_LEVEL = str.maketrans(_SUBSCRIPTS + _SUPERSCRIPTS, "0123456789ijkm0123456789-p")
_COMMANDS = {
    "α": r"\alpha ",
    "γ": r"\gamma ",
    "δ": r"\delta ",
    "ε": r"\varepsilon ",
    "θ": r"\theta ",
    "μ": r"\mu ",
    "ν": r"\nu ",
    "ρ": r"\rho ",
    "λ": r"\lambda ",
    "ℓ": r"\ell ",
    "Σ": r"{\textstyle\sum}",
    "∂": r"{\partial}",
    "∇": r"\nabla ",
    "½": r"\tfrac{1}{2}",
    "−": "-",
    "×": r"\times ",
    "·": r"\cdot ",
    "≈": r"\approx ",
    "≠": r"\ne ",
    "≤": r"\le ",
    "≥": r"\ge ",
    "⇒": r"\Rightarrow ",
    "←": r"\leftarrow ",
    "⋯": r"\cdots ",
    "‖": r"\Vert ",
    "∞": r"\infty ",
    "±": r"\pm ",
    "′": "'",
    "″": "''",
    "°": r"^{\circ}",
}
_SPECIALS = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": "$<$",
        ">": "$>$",
        "|": "$|$",
    }
)
_TO_COMMANDS = str.maketrans(_COMMANDS)
_MARKS = "".join(_COMMANDS) + _SUBSCRIPTS + _SUPERSCRIPTS
# A mark with the single letters and digits that touch it: "Σrᵢhᵢ" and "F₁", but only the "²" of "area²".
_MATHEMATICS = re.compile(rf"((?:(?<![A-Za-z])[A-Za-z])?(?:[{_MARKS}]\*?(?:[A-Za-z](?![A-Za-z]))?)+)")

# TeX refuses a second script of one kind, as in "m²°", unless something stands between the two.
_BETWEEN_SCRIPTS = re.compile(
    f"(?<=[°*′″])(?=[{_SUBSCRIPTS}{_SUPERSCRIPTS}°*′″])|(?<=[{_SUPERSCRIPTS}])(?=[{_SUBSCRIPTS}°*′″])"
)
# What pdflatex can set with no more packages or fonts: most of Latin and Greek, and the commoner signs.
_SETTABLE = re.compile("(?![«»ÐÞðþĄąĐđĘęĮįŉŊŋŲųΐ])[\xa0-ſΆ-ώ–—‘’“”†‡•…‰€™←-↕√∩∪∫∈]")


@lru_cache(maxsize=4096)
def math_latex(text: str) -> str:
    text = re.sub(r"[a-z]{3,}", _upright, text)
    text = re.sub(r"(?<=\d),(?=\d)", "{,}", text)
    text = re.sub(f"[{_SUBSCRIPTS}]+", lambda run: f"_{{{run[0].translate(_LEVEL)}}}", text)
    text = re.sub(f"[{_SUPERSCRIPTS}]+", lambda run: f"^{{{run[0].translate(_LEVEL)}}}", text)
    return text.replace("*", "^{*}").translate(_TO_COMMANDS).strip()


def prose_latex(text: str) -> str:
    """Whatever the text holds, LaTeX prints it and never runs it. The result is ASCII."""
    pieces = _MATHEMATICS.split(unicodedata.normalize("NFC", text))
    return "".join(
        f"${math_latex(_BETWEEN_SCRIPTS.sub('{}', piece))}$" if place % 2 else _words_latex(piece)
        for place, piece in enumerate(pieces)
    ).replace("$$", "${}$")


def _words_latex(text: str) -> str:
    # Two hyphens would join into a dash.
    return re.sub("-(?=-)", "-{}", re.sub("[^ -~]", _character_latex, text.translate(_SPECIALS)))


def _character_latex(found: re.Match[str]) -> str:
    """Other scripts are spelt in Latin letters, and a control character is given by its code."""
    from anyascii import anyascii
    from pylatexenc.latexencode import unicode_to_latex

    character = found[0]
    if character.isspace():
        return " "
    if _SETTABLE.match(character):
        latex: str = unicode_to_latex(character, unknown_char_policy="keep", unknown_char_warning=False)
        if latex.isascii():
            return latex
    spelt: str = anyascii(character)
    return spelt.translate(_SPECIALS) if spelt.isprintable() else f"[U+{ord(character):04X}]"


def _upright(word: re.Match[str]) -> str:
    return rf"\mathrm{{{word[0]}}}"
