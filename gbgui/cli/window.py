"""`gbgui [FILE]`: the window."""

import argparse
import gc
from functools import partial
from pathlib import Path

from gbgui.cli.flags import add_setting_flags, chosen
from gbgui.cli.table import add_reading_flags, reading_options
from gbgui.core.errors import InputError
from gbgui.lessons.course import LESSONS
from gbgui.scripting.configuring import configure


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a table or a .gbgui document")
    parser.add_argument(
        "--lesson",
        type=int,
        choices=range(1, len(LESSONS) + 1),
        metavar="N",
        help=f"open a built-in lesson, from 1 to {len(LESSONS)}",
    )
    add_setting_flags(parser)
    add_reading_flags(parser)


def run(args: argparse.Namespace) -> int:
    if args.file and not args.file.exists():
        raise InputError(f"There is no file or command called {args.file}. Check the name, or see --help.")
    if args.model and not args.file:
        raise InputError("A model needs rows to run on. Name their table too: gbgui FILE --model MODEL.")
    gc.disable()  # As the application will. Collecting during its imports is a tenth of the launch.
    from gbgui.ui.shell.app import run_window

    return run_window(
        args.file,
        reading_options(args),
        partial(configure, chosen(args)),
        ask_target=args.target is None and args.model is None,
        ask_leaks=args.features is None and args.model is None,
        lesson=args.lesson,
    )
