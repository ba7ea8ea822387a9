"""How a text file separates and quotes its fields."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from gbgui.text.labels import is_value

_SAMPLE_LINES = 60
_QUOTED = re.compile(r'"[^"]*"')
_MASK = "¤"
_BEFORE_A_TIME = re.compile(r"(?<=\d) (?=\d\d?:\d\d)")
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str | None = None

    def split(self, lines: Iterable[str], strict: bool = False) -> Iterator[list[str]]:
        if self.separator == " ":
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=True,
            strict=strict,
        )

    def fits(self, lines: Iterable[str]) -> bool:
        """Whether every quote closes, at the end of its field."""
        try:
            list(self.split(lines, strict=True))
        except csv.Error:
            return False
        return True


def declared_separator(line: str) -> str | None:
    """Excel's sep= line."""
    declaration = _DECLARATION.fullmatch(line.rstrip("\n "))
    return declaration[1] if declaration and declaration[1] != '"' else None


def find_dialect(start: str, separator: str | None) -> Dialect:
    """From the start of a text."""
    lines = [line for line in start.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES] if line.strip()]
    dialect = Dialect(separator or declared_separator(lines[0] if lines else "") or _separator(lines))
    edge = re.escape(dialect.separator)
    single_quoted = re.compile(rf"(?:^|{edge}) *'[^']*'(?:{edge}|$)")
    if '"' not in start and lines and single_quoted.search(lines[0]) and dialect.separator != "'":
        return replace(dialect, quote="'")
    # R's write.table puts a backslash before a quote within quotes.
    escaping = replace(dialect, escape="\\")
    if '\\"' in start and dialect.separator != "\\" and not dialect.fits(lines) and escaping.fits(lines):
        return escaping
    return dialect


def quotes_its_codes(start: str, separator: str) -> bool:
    """Whether codes such as "NY" are always in quotes, as R writes them. A bare NA is then no code."""
    bare_codes = set(re.findall(r"\b[A-Z]{2}\b", _QUOTED.sub(_MASK, start))) - {"NA"}
    edge = re.escape(separator)
    return not bare_codes and re.search(rf'(?m)(?:^|{edge})"[A-Z]{{2}}"(?:{edge}|$)', start) is not None


def with_gaps_marked(block: str, separator: str) -> str:
    """With <NA>, which is never a label, for each field that is a bare NA."""
    edge, quotes, counted_to = re.escape(separator), 0, 0

    def marked(found: re.Match[str]) -> str:
        nonlocal quotes, counted_to
        quotes, counted_to = quotes + block.count('"', counted_to, found.start()), found.start()
        return "NA" if quotes % 2 else "<NA>"

    return re.sub(rf"NA(?<![^{edge}\n]NA)(?![^{edge}\n])", marked, block)


def _separator(lines: list[str]) -> str:
    lines = [line for line in lines if not line.startswith("#")] or lines
    bare = _QUOTED.sub(_MASK, "\n".join(lines)).split("\n")
    seen = {mark: sum(mark in line for line in bare) for mark in ",;\t|"}
    candidates = [mark for mark, count in seen.items() if 3 * count >= max(len(bare), 2 * max(seen.values()))]
    if (candidates in ([], [","]) and _is_spaced(bare)) or (candidates == ["\t"] and _tabs_only_align(bare)):
        return " "
    if candidates == [","] and "," not in bare[0] and all(is_value(line) for line in bare if "," in line):
        return ";"  # one column, with decimal commas
    # Commas fall evenly by chance, as in "Length, m;Width, m" over 1,5;2,5. The other marks do not.
    marked = [line for line in bare if any(mark in line for mark in candidates)]
    candidates = [mark for mark in candidates if mark != "," and _is_steady(mark, marked)] or candidates
    if len(candidates) < 2:
        return candidates[0] if candidates else ","
    return max(candidates, key=lambda mark: (_tidiness(mark, bare, candidates), seen[mark]))


def _tidiness(mark: str, lines: list[str], candidates: list[str]) -> float:
    """How well it parts the lines: evenly, with no rival mark left but in a number or a phrase."""
    rows = [line.split(mark) for line in lines]
    evenness = sum(1 - 1 / len(row) for row in rows) / len(set(map(len, rows)))
    fields = [field.strip().replace(", ", " ") for row in rows for field in row]
    whole = sum(not any(rival in field for rival in candidates) or is_value(field) for field in fields)
    return evenness * (whole + 1) / len(fields)


def _is_steady(mark: str, lines: list[str]) -> bool:
    """Whether every line has it equally often, but for titles above a header that has no comma."""
    first = next(index for index, line in enumerate(lines) if mark in line)
    return len({line.count(mark) for line in lines[first:]}) == 1 and not (first and "," in lines[first])


def _is_spaced(lines: list[str]) -> bool:
    """Whether spaces part the fields, rather than the words of a label or the digits of 1 234."""
    lines = [_BEFORE_A_TIME.sub("T", line) if "," in line else line for line in lines]
    body = lines[len(lines) // 2 :]
    if any(re.search(r"(?<!\d),|,(?!\d)", line) for line in body) or all(map(is_value, body)):
        return False
    rows = [fields for fields in map(str.split, body) if len(fields) > 1]
    if 2 * sum(any(is_value(field) or field == _MASK for field in row) for row in rows) <= len(body):
        return False
    # Some line must name the columns, unless the very first is a row like the last.
    spaced = [line.split() for line in lines if "," not in line and len(line.split()) > 1]
    first = lines[0].split()
    is_row = len(first) == len(rows[-1]) and all(is_value(field) for field in first if "," in field)
    return is_row or any(not any(map(is_value, row)) for row in spaced)


def _tabs_only_align(lines: list[str]) -> bool:
    """Whether spaces part numbers between the tabs, and blanks of either kind part every line alike."""
    tabbed = [line for line in lines if "\t" in line]
    fields = (field for line in tabbed for field in line.split("\t") if not is_value(field.strip()))
    crowded = sum(sum(map(is_value, field.split())) > 1 for field in fields)
    return 2 * crowded > len(tabbed) and len({len(line.split()) for line in tabbed}) == 1
