"""The process that `gbgui.show` starts, as `from_python FILE [TITLE]`. It prints `open` once its window is.

With a title, FILE is a temporary copy of a document, which is then saved nowhere.
"""

import os
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from gbgui.formats.examples import EXAMPLES
from gbgui.formats.saved.document_file import load_document
from gbgui.ui.files.origin import Origin
from gbgui.ui.shell.app import run_application
from gbgui.ui.shell.window import MainWindow


def opener(path: Path, title: str | None = None) -> Callable[[MainWindow], None]:
    if title is None:
        return lambda window: window.files.open_path(path)
    # Read before there is a window, and so before the caller is told that the copy may go.
    copies = [load_document(path)]

    def open_copy(window: MainWindow) -> None:
        document, position = copies.pop()
        window.state.load(replace(document, lab=window.state.document.lab), position)
        window.files.saving.set_origin(Origin(title))

    return open_copy


def main(path: str, title: str | None = None) -> int:
    open_it = opener(Path(path), title)

    def start(window: MainWindow) -> None:
        print("open", flush=True)
        # Nobody reads the pipe after that line.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        open_it(window)

    return run_application(EXAMPLES[0].load(), start, opens_another=True)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
