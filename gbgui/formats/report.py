"""A report as one HTML file that needs nothing else."""

import base64
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape

_STYLE = """
body { font: 14px/1.5 'gbgui Sans', system-ui, sans-serif; color: #1a2030; background: #fff;
       max-width: 880px; margin: 40px auto; padding: 0 20px; overflow-wrap: anywhere; }
h1 { font-size: 26px; } h3 { font-size: 15px; margin: 22px 0 6px; } h2, h3 { break-after: avoid; }
h2 { font-size: 19px; margin-top: 36px; padding-top: 14px; border-top: 1px solid #dde1e9; }
table { border-collapse: collapse; margin: 10px 0; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: 3px 10px; text-align: right; border-bottom: 1px solid #eceef3; overflow-wrap: break-word; }
th { color: #5d677c; border-color: #aab2c1; } th:first-child, td:first-child { text-align: left; }
img, svg { max-width: 100%; height: auto; break-inside: avoid; } img, svg { display: block; }
img { margin: 16px 0; }
.wide { overflow-x: auto; } .short, tr { break-inside: avoid; }
"""
SHORT_TABLE = 26
"""Up to so many lines, with the heading, a table is printed on one page."""


@dataclass(frozen=True)
class ReportHeading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class ReportTable:
    """The first row is the heading."""

    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Image:
    description: str
    png: bytes
    width: int


@dataclass(frozen=True)
class Svg:
    """Markup that the product made, and the only part that is not escaped."""

    element: str


Part = str | ReportHeading | ReportTable | Image | Svg


def report_html(title: str, parts: Iterable[Part], font_faces: str) -> Iterator[str]:
    yield (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{font_faces}{_STYLE}</style></head>\n"
        f"<body><h1>{escape(title)}</h1>\n"
    )
    yield from map(_html, parts)
    yield "</body></html>\n"


def _html(part: Part) -> str:
    match part:
        case ReportHeading(text, level):
            return f"<h{level}>{escape(text)}</h{level}>\n"
        case ReportTable(rows):
            lines = "".join(_row(cells, "td" if number else "th") for number, cells in enumerate(rows))
            return f'<div class="wide{" short" * (len(rows) <= SHORT_TABLE)}"><table>{lines}</table></div>\n'
        case Image(description, png, width):
            source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
            return f'<img alt="{escape(description)}" width="{width}" src="{source}">\n'
        case Svg(element):
            return f"{element}\n"
        case text:
            return f"<p>{escape(text)}</p>\n"


def _row(cells: Sequence[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>\n"
