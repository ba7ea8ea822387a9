"""Tables in and out: delimited text, workbooks, typed files, DataFrames and the clipboard."""

from gbgui.formats.tables.blocks import block_text, read_block
from gbgui.formats.tables.frames import read_frame
from gbgui.formats.tables.options import Answer, Pasted, Question, Reading, ReadOptions
from gbgui.formats.tables.reader import read_table
from gbgui.formats.tables.writer import csv_lines, write_csv

__all__ = [
    "Answer",
    "Pasted",
    "Question",
    "ReadOptions",
    "Reading",
    "block_text",
    "csv_lines",
    "read_block",
    "read_frame",
    "read_table",
    "write_csv",
]
