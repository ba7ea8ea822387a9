"""The choices that settle how a table is read, and the questions that ask for them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, NamedTuple

from gbgui.core.errors import InputError
from gbgui.document.table import Kind, Table

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "pipe", " ": "space"}
MARK_NAMES = {".": "point", ",": "comma"}
ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
NO_HEADER = 0


@dataclass(frozen=True)
class ReadOptions:
    """Each field is a flag of the same name. None leaves the choice to the file. Lines count from 1."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: int | None = None
    dates: str | None = None
    sheet: str | None = None
    ragged: Literal["skip", "pad"] | None = None
    totals: Literal["drop", "keep"] | None = None
    last_line: int | None = None
    columns: range | None = None
    dash_is_zero: bool = False
    row_names: bool = False
    skip_lines: tuple[int, ...] = ()
    missing: tuple[str, ...] = ()
    not_missing: tuple[str, ...] = ()
    percent: tuple[str, ...] = ()
    first_year: tuple[tuple[str, int], ...] = ()
    types: tuple[tuple[str, Kind], ...] = ()

    def updated(self, changes: "ReadOptions") -> "ReadOptions":
        """With every choice that `changes` makes. Lists are added to."""
        made = changes.made()
        return replace(
            self, **{k: getattr(self, k) + v if isinstance(v, tuple) else v for k, v in made.items()}
        )

    def made(self) -> dict[str, Any]:
        chosen = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in chosen if value != field.default}


@dataclass(frozen=True)
class Pasted:
    """Text from the clipboard, read in place of a file."""

    text: str


class Row(NamedTuple):
    line: int
    cells: Sequence[str]


@dataclass(frozen=True)
class Reading:
    """`notes` say what was dropped or converted, and `options` what was found or chosen.

    A `typed` source, such as Parquet, has no separator or header to choose.
    """

    table: Table
    notes: tuple[str, ...]
    options: ReadOptions
    sheets: tuple[str, ...] = ()
    typed: bool = False


@dataclass(frozen=True)
class Answer:
    label: str
    changes: ReadOptions

    @property
    def flags(self) -> str:
        return self.flags_after("--")

    def flags_after(self, prefix: str) -> str:
        words = []
        for name, value in self.changes.made().items():
            flag = prefix + name.replace("_", "-")
            if name in ("types", "first_year"):
                words += [f"{flag.removesuffix('s')} {_quoted(f'{column}={to}')}" for column, to in value]
            elif name in ("missing", "not_missing", "percent"):
                words += [f"{flag}={_quoted(word)}" for word in value]
            elif name == "skip_lines":
                words.append(f"{flag} {','.join(map(str, value))}")
            elif name == "columns":
                words.append(f"{flag} {value.start}-{value.stop - 1}")
            elif name == "header":
                words.append(f"{flag} {value or 'none'}")
            elif name == "decimal":
                words.append(f"{flag} {MARK_NAMES[value]}")
            else:
                words.append(flag if value is True else f"{flag} {_quoted(str(value))}")
        return " ".join(words)


class Question(InputError):
    """The file can be read in more than one way. The message lists the flag for each answer.

    The reader adds the `excerpt` of rows around `line`, and `sheets` and `typed` as in a `Reading`.
    """

    def __init__(self, text: str, answers: Sequence[Answer], line: int | None = None) -> None:
        self.text, self.answers, self.line = text, tuple(answers), line
        super().__init__(self.with_flags("--"))
        self.excerpt: tuple[Row, ...] = ()
        self.sheets: tuple[str, ...] = ()
        self.typed = False

    def for_rows_like(self, like: Table) -> "Question":
        """Without the answers that would give a column another kind than the model needs."""
        kinds = {column.name: column.kind for column in like.columns}
        kept = [a for a in self.answers if all(kinds.get(n, kind) is kind for n, kind in a.changes.types)]
        question = Question(self.text, kept or self.answers, self.line)
        question.excerpt, question.sheets, question.typed = self.excerpt, self.sheets, self.typed
        return question

    def with_flags(self, prefix: str) -> str:
        choices = [(answer.flags_after(prefix), answer.label) for answer in self.answers]
        width = max(len(flags) for flags, _ in choices)
        lines = "".join(f"\n  {flags:<{width}}  {label}" for flags, label in choices)
        return f"{self.text} Settle it with one of:{lines}"


def _quoted(word: str) -> str:
    return word if word.replace("=", "").replace("_", "").replace("-", "").isalnum() else f'"{word}"'
