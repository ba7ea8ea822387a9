"""Opens the window in a process of its own. `ui/shell/from_python.py` is the other end."""

import os
import subprocess
import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from gbgui.document.document import Document
from gbgui.document.position import Position
from gbgui.formats.atomic import open_to_read
from gbgui.formats.saved.document_file import SUFFIX, save_document

_OPEN = b"open"


def show_file(path: Path) -> None:
    with open_to_read(path):
        _start(str(path.absolute()))


def show_document(document: Document, position: Position, title: str) -> None:
    """The folder is the user's alone, and goes as soon as the window has read it."""
    with TemporaryDirectory(prefix="gbgui-") as folder:
        save_document(path := Path(folder, f"copy{SUFFIX}"), document, position)
        _start(str(path), title)


def _start(*arguments: str) -> None:
    # The same packages as here, but nothing from the working folder, where a random.py would break it.
    paths = [*filter(None, sys.path), str(Path(__file__).parents[2])]
    variables = {
        "PYTHONPATH": os.pathsep.join(paths),
        "PYTHONIOENCODING": "utf-8",
        # Or, on Windows, Qt would give its reasons to a debugger.
        "QT_FORCE_STDERR_LOGGING": "1",
    }
    with TemporaryFile() as errors:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "gbgui.ui.shell.from_python", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=os.environ | variables,
            # Interrupting or restarting a notebook must not close a window with edits in it.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert process.stdout
        try:
            with process.stdout as lines:
                is_open = any(line.strip() == _OPEN for line in lines)
        except KeyboardInterrupt:
            process.kill()
            process.wait()
            raise
        if not is_open:
            status = process.wait()
            errors.seek(0)
            said = errors.read().decode(errors="replace").strip()[-2000:]
            raise RuntimeError(
                "The window could not open. It needs a screen on the machine that runs Python: without one, "
                "use gbgui.fit(…).save(…), and open that file elsewhere. "
                f"It ended with status {status}.\n\n{said}"
            )
    threading.Thread(target=process.wait, name="gbgui window", daemon=True).start()
