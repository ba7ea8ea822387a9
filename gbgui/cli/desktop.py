"""`gbgui desktop`: a place among the user's applications, which also opens documents on a double-click."""

import argparse
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from gbgui.core.errors import InputError
from gbgui.formats.atomic import write_atomically
from gbgui.formats.saved.document_file import SUFFIX
from gbgui.resources import ASSETS

_TYPE = "application/x-gbgui"
_ENTRY = """[Desktop Entry]
Type=Application
Name=gbgui
Comment=Gradient boosting, one step at a time
Exec={command} %f
Icon=gbgui
Categories=Education;Math;
MimeType={type};
StartupWMClass=gbgui
"""
_MIME = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{_TYPE}">
    <comment>gbgui document</comment>
    <icon name="gbgui"/>
    <glob pattern="*{SUFFIX}"/>
  </mime-type>
</mime-info>
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="take it away again")


def run(args: argparse.Namespace) -> int:
    if sys.platform == "win32":
        raise InputError("On Windows, the installer adds gbgui to the Start menu. See docs/install.md.")
    place = (_set_bundle if sys.platform == "darwin" else _set_entry)(args.remove)
    print(f"{'Removed' if args.remove else 'Added'} {place}")
    return 0


def _set_entry(remove: bool) -> Path:
    data = user_data_path()
    entry = data / "applications" / "gbgui.desktop"
    files = {
        entry: _ENTRY.format(command=" ".join(map(_quoted, _command())), type=_TYPE).encode(),
        data / "mime" / "packages" / "gbgui.xml": _MIME.encode(),
        data / "icons/hicolor/scalable/apps/gbgui.svg": (ASSETS / "icons" / "gbgui.svg").read_bytes(),
    }
    _set_files(files, remove)
    for tool, folder in (("update-mime-database", data / "mime"), ("update-desktop-database", entry.parent)):
        if shutil.which(tool):
            subprocess.run([tool, folder], capture_output=True, check=False)
    return entry


def _set_bundle(remove: bool) -> Path:
    bundle = Path.home() / "Applications" / "gbgui.app"
    program = bundle / "Contents" / "MacOS" / "gbgui"
    document = {
        "CFBundleTypeName": "gbgui document",
        "CFBundleTypeExtensions": [SUFFIX[1:]],
        "CFBundleTypeRole": "Editor",
    }
    info = {
        "CFBundleName": "gbgui",
        "CFBundleIdentifier": "org.gbgui.gbgui",
        "CFBundlePackageType": "APPL",
        "CFBundleExecutable": program.name,
        "CFBundleDocumentTypes": [document],
        "NSHighResolutionCapable": True,
    }
    script = f'#!/bin/sh\nexec {shlex.join(_command())} "$@"\n'
    _set_files({bundle / "Contents" / "Info.plist": plistlib.dumps(info), program: script.encode()}, remove)
    if remove:
        with suppress(OSError):
            for folder in program.parents[:3]:
                folder.rmdir()
    else:
        program.chmod(0o755)
    return bundle


def _set_files(files: dict[Path, bytes], remove: bool) -> None:
    try:
        for path, content in files.items():
            if remove:
                path.unlink(missing_ok=True)
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                with write_atomically(path) as file:
                    file.write(content)
    except OSError as error:
        raise InputError(f"Could not change {error.filename}: {error.strerror}.") from error


def _command() -> list[str]:
    """This copy of gbgui. With -P, code in the folder of a clicked document is never imported."""
    in_a_clone = ASSETS.parent / "main.py"
    return [sys.executable, *([str(in_a_clone)] if in_a_clone.exists() else ["-P", "-m", "gbgui"])]


def _quoted(word: str) -> str:
    """A desktop entry unescapes backslashes twice: as a value, and then as a command."""
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("\\", "\\\\").replace("%", "%%") + '"'
