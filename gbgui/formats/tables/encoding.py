"""Which encoding a file's bytes are in. This file also runs as a script, so it imports nothing from gbgui."""

import locale
import subprocess
import sys
import time
from collections.abc import Callable
from typing import BinaryIO

CODE_PAGE = locale.getencoding() if sys.platform == "win32" else "cp1252"
UNICODE = [
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
]


def detect_encoding(data: bytes) -> str:
    """Empty if the bytes are not text."""
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data), include_encodings=[*UNICODE, CODE_PAGE], no_match_encoding=CODE_PAGE
    )
    return found["encoding"] or ""


def detect_encoding_apart(file: BinaryIO, waiting: Callable[[], object]) -> str:
    """The same in another process, since chardet holds the interpreter for a second on a large file.

    `waiting` is called often, and cancels the work by raising.
    """
    with subprocess.Popen([sys.executable, "-P", __file__], stdin=file, stdout=subprocess.PIPE) as process:
        try:
            while process.poll() is None:
                waiting()
                time.sleep(0.005)
        finally:
            process.kill()
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        return process.communicate()[0].decode()


if __name__ == "__main__":
    print(detect_encoding(sys.stdin.buffer.read()), end="")
