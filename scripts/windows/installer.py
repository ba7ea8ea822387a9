"""Builds dist/gbgui-VERSION-setup.exe, a per-user installer for Windows, from the lock file."""

import json
import re
import shutil
import sys
from importlib.metadata import distributions, version
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from scripts.windows.runtime import PYTHON, ROOT, WORK, add_packages, fetch, run, site_packages

PAYLOAD = WORK / "payload"
MOST_BYTES = 150_000_000
UNUSED = (
    *("bin", "etc", "include", "libs", "Scripts", "share", "Tools"),
    *(f"Library/{name}" for name in ("include", "lib", "share", "ssl", "bin/*.exe", "bin/t[ck]*.dll")),
    *(f"Lib/{name}" for name in ("ensurepip", "idlelib", "test", "tkinter", "turtledemo", "venv")),
    *(f"Lib/site-packages/{name}" for name in ("bin", "pip", "pip-*", "pyqtgraph/examples", "**/tests")),
    *(
        "DLLs/_tkinter.pyd",
        "DLLs/_test*",
        "*/*sqlite3*",
        "Library/bin/sqlite3.dll",
        "**/__pycache__",
        "**/*.pdb",
        "**/*.lib",
    ),
)
# gbgui's own, and those that pyqtgraph imports.
QT_MODULES = "Core|Gui|Widgets|Svg|OpenGL|OpenGLWidgets|Test"
QT_FILES = re.compile(rf"Qt6?({QT_MODULES})\.(dll|pyd)|.*\.py|(pyside6\.abi3|.*140.*)\.dll|plugins|support")
QT_PLUGINS = re.compile("iconengines|imageformats|platforms|styles")
LICENCE_NAME = re.compile("licen[cs]e|copying|notice|authors", re.IGNORECASE)
STANDARD_TEXTS = {
    "Apache-2.0": Path("/usr/share/common-licenses/Apache-2.0"),
    "GPL-3.0": Path("/usr/share/common-licenses/GPL-3"),
    "LGPL-3.0": Path("/usr/share/common-licenses/LGPL-3"),
    "MIT": Path(__file__).with_name("MIT.txt"),
}
OWN_LICENCES = {
    "Inter, the font": [ROOT / "assets" / "fonts" / "OFL.txt"],
    "The example tables": [ROOT / "assets" / "examples" / "CREDITS.md"],
}
LICENCES = """gbgui is under the MIT licence. It carries the following, unchanged but for parts left out.
Their licences are in the folders of the same names. STIX Two Math, in ziamath, has the same licence as
Inter. DejaVu Sans, in ziafont, holds its own within the font file.

Qt and PySide6 are used under the GNU LGPL 3. Their sources are at https://download.qt.io/official_releases/,
and you may replace their libraries in runtime\\Lib\\site-packages\\PySide6. The notices of what Qt itself
contains are at https://doc.qt.io/qt-6/licenses-used-in-qt.html.

"""


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def trim(runtime: Path) -> None:
    for pattern in UNUSED:
        for path in list(runtime.glob(pattern)):
            remove(path)
    qt = site_packages(runtime) / "PySide6"
    for folder, kept in ((qt, QT_FILES), (qt / "plugins", QT_PLUGINS)):
        for path in list(folder.iterdir()):
            if not kept.fullmatch(path.name):
                remove(path)


def python_licences(folder: Path, runtime: Path) -> dict[str, list[Path]]:
    """By name and version, for Python and the libraries that it is built on."""
    records = [json.loads(path.read_bytes()) for path in folder.glob("*.json")]
    return {
        f"{record['name']} {record['version']}": [
            *Path(record["extracted_package_dir"], "info", "licenses").rglob("*")
        ]
        for record in records
        if any((runtime / name).exists() for name in record["files"])
    }


def package_licences(runtime: Path) -> dict[str, list[Path]]:
    found = {}
    for package in distributions(path=[str(site_packages(runtime))]):
        files = [Path(str(file.locate())) for file in package.files or () if LICENCE_NAME.search(str(file))]
        named = package.metadata.get_all("License-Expression") or package.metadata.get_all("License") or [""]
        # Some wheels only name their licence, and their authors.
        if not files or "LGPL" in named[0]:
            texts = [text for name, text in STANDARD_TEXTS.items() if name in named[0]]
            files += [
                Path(str(file.locate())) for file in package.files or () if texts and file.name == "METADATA"
            ]
            files += texts
        found[f"{package.name} {package.version}"] = files
    return found


def write_licences(licences: dict[str, list[Path]]) -> None:
    for name, paths in licences.items():
        files = [path for path in paths if path.is_file()]
        if not files:
            sys.exit(f"Found no licence for {name}.")
        folder = PAYLOAD / "licences" / name
        folder.mkdir(parents=True)
        for file in files:
            is_taken = (folder / file.name).exists()
            shutil.copy(file, folder / (f"{file.parent.name}-{file.name}" if is_taken else file.name))
    listing = "\n".join(sorted(licences, key=str.casefold))
    (PAYLOAD / "licences" / "README.txt").write_text(f"{LICENCES}{listing}\n", newline="\r\n")


def write_pictures() -> None:
    """The icon, and the panel at the side of the installer's pages."""
    image = QImage(256, 256, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "assets" / "icons" / "gbgui.svg")).render(painter)
    icon = Image.frombytes("RGBA", (256, 256), bytes(image.constBits()))
    icon.save(PAYLOAD / "gbgui.ico")
    # Twice its size at 100%, to stay sharp on a scaled screen.
    panel, mark = Image.new("RGB", (328, 628), "#f1f3f8"), icon.resize((176, 176))
    panel.paste(mark, (76, 60), mark)
    panel.save(WORK / "panel.bmp")


def main() -> None:
    runtime, output = PAYLOAD / "runtime", ROOT / "dist" / f"gbgui-{version('gbgui')}-setup.exe"
    remove(PAYLOAD)
    fetch(runtime, f"python={PYTHON}")
    add_packages(runtime)
    records = shutil.move(runtime / "conda-meta", PAYLOAD)
    trim(runtime)
    write_licences(python_licences(Path(records), runtime) | package_licences(runtime) | OWN_LICENCES)
    remove(Path(records))
    write_pictures()
    (PAYLOAD / "gbgui.cmd").write_text('@"%~dp0runtime\\python.exe" -I -m gbgui %*\n', newline="\r\n")
    output.parent.mkdir(exist_ok=True)
    defined = {"VERSION": version("gbgui"), "PAYLOAD": PAYLOAD, "OUTPUT": output}
    script = Path(__file__).with_suffix(".nsi")
    run("makensis", "-V2", "-WX", *(f"-D{name}={value}" for name, value in defined.items()), script)
    size = output.stat().st_size
    print(f"{output}: {size / 1e6:.0f} MB")
    if size > MOST_BYTES:
        sys.exit(f"That is over the limit of {MOST_BYTES / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
