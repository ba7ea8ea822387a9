"""Errors and notes, in the words of Python's keywords."""

import inspect
import re
import shlex
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from gbgui.api.keywords import Keywords
from gbgui.core.errors import InputError
from gbgui.formats.tables import Question, ReadOptions
from gbgui.text.labels import split_labels

_FLAG = re.compile(r"(?<![^\s(])--([a-z][a-z0-9-]*)")
_SHELL_WORD = r"""(?:'[^']*'|"'"|[\w@%+=:,./-])+"""
_LEVELS = re.compile(rf"--levels {_SHELL_WORD}(?: --levels {_SHELL_WORD})*")
_SWITCHES = {name for name, kind in Keywords.__annotations__.items() if kind is bool}
# The examples that messages give of a flag's value.
_EXAMPLES = {
    r"--(features|classes) A,B,C": r"\1=['A', 'B', 'C']",
    r"--levels COL=A,B,C": "levels={'COL': ['A', 'B', 'C']}",
    r"--match FEATURE=(COL(=LABEL)?)": r"match={'FEATURE': '\1'}",
    r'--features ""': "features=[]",
    r"--(at) (\d+)": r"\1=\2",
    r"(?<=Add )--(loss|at) (\w+)": r"\1='\2'",
    r"--exposure-as weight": "exposure_as='weight'",
    r"--step second-order": "step='second-order'",
}


class Note(UserWarning):
    """Something that gbgui did with your data and that you should know, such as leaving out a leak."""


@contextmanager
def in_python() -> Iterator[list[str]]:
    """Gives a list for notes, which become warnings at the end. They and any error then name keywords."""
    notes: list[str] = []
    try:
        yield notes
    except Question as question:
        answers = (f"\n  {_as_keywords(each.changes)}  # {each.label}" for each in question.answers)
        raise InputError(f"{question.text} Settle it with one of:{''.join(answers)}") from None
    except InputError as error:
        raise InputError(in_keywords(str(error))) from None
    finally:
        notes[:] = map(in_keywords, notes)
        for note in notes:
            _warn(note)


def in_keywords(text: str) -> str:
    for example, keyword in _EXAMPLES.items():
        text = re.sub(example, keyword, text)
    return _FLAG.sub(_keyword, _LEVELS.sub(_levels, text))


def _keyword(flag: re.Match[str]) -> str:
    name = flag[1].replace("-", "_")
    if name != "at" and name not in Keywords.__annotations__:
        return flag[0]
    return f"{name}=True" if name in _SWITCHES else f"{name}="


def _levels(flags: re.Match[str]) -> str:
    pairs = (word.partition("=") for word in shlex.split(flags[0])[1::2])
    return f"levels={ {name: list(split_labels(labels)) for name, _, labels in pairs}!r}"


def _as_keywords(options: ReadOptions) -> str:
    made: dict[str, Any] = {k: list(v) if isinstance(v, tuple) else v for k, v in options.made().items()}
    if made.pop("types", None):
        made["type"] = {name: kind.value for name, kind in options.types}
    if options.first_year:
        made["first_year"] = dict(options.first_year)
    if options.columns:
        made["columns"] = options.columns[0], options.columns[-1]
    if "header" in made:
        made["header"] = options.header or "none"
    return ", ".join(f"{name}={value!r}" for name, value in made.items())


def _warn(text: str) -> None:
    """At the caller's line. `warnings.warn` would say nothing when a cell is run again."""
    frame = inspect.currentframe()
    assert frame
    while frame.f_back and frame.f_globals.get("__name__", "").split(".")[0] in ("gbgui", "contextlib"):
        frame = frame.f_back
    warnings.warn_explicit(text, Note, frame.f_code.co_filename, frame.f_lineno)
