"""The command line. A command is a module with `add_arguments(parser)` and `run(args)`."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from gbgui.core.errors import InputError

BAD_INPUT = 2
# A command's module is imported only when it is run, to keep every launch quick.
COMMANDS = {
    "fit": "fit a table and print the stages, or predictions for new rows",
    "table": "print a table as it was read",
    "solve": "work one line search on a given r and h",
    "desktop": "add gbgui to your applications, on Linux or macOS",
}


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    _prepare_streams()
    name = arguments.pop(0) if arguments and arguments[0] in COMMANDS else "window"
    command = import_module(f"gbgui.cli.{name}")
    parser = _parser(name)
    command.add_arguments(parser)
    try:
        status: int = command.run(parser.parse_args(arguments))
        sys.stdout.flush()
    except InputError as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return BAD_INPUT
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL) or error.filename:
            raise
        # The reader, such as `head`, has had enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return 130
    return status


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # pythonw has no console.
            setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _parser(name: str) -> argparse.ArgumentParser:
    if name in COMMANDS:
        description = COMMANDS[name][0].upper() + COMMANDS[name][1:] + "."
        return argparse.ArgumentParser(f"gbgui {name}", description=description, allow_abbrev=False)
    others = "\n".join(f"  gbgui {command:<9}{summary}" for command, summary in COMMANDS.items())
    return argparse.ArgumentParser(
        "gbgui",
        usage="gbgui [FILE] [SETTINGS]",
        description=f"Step through gradient boosting in a window.\n\nwithout a window:\n{others}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
