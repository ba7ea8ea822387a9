"""A Windows Python that holds gbgui and its locked packages, put together on Linux."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = Path(os.environ.get("GBGUI_BUILD") or ROOT / "build" / "windows").resolve()
PYTHON = "3.13"


def run(*command: str | Path) -> None:
    subprocess.run(command, cwd=ROOT, check=True)


def fetch(folder: Path, *packages: str) -> None:
    """Unpacks conda-forge's Windows builds. Its Python runs from any folder, and brings the C++ runtime."""
    if not shutil.which("micromamba"):
        sys.exit("This needs micromamba on the PATH, to fetch Python for Windows. See docs/install.md.")
    shutil.rmtree(folder, ignore_errors=True)
    source = "--platform=win-64", "--override-channels", "--channel=conda-forge"
    run("micromamba", "create", "--quiet", "--yes", "--always-copy", "--prefix", folder, *source, *packages)


def add_packages(folder: Path, *groups: str) -> None:
    uv = os.environ.get("UV", "uv")  # `uv run` names itself there.
    target = "--python-platform=windows", f"--python-version={PYTHON}", f"--target={site_packages(folder)}"
    install = uv, "pip", "install", "--quiet", "--no-deps", "--only-binary=:all:", "--link-mode=copy", *target
    with tempfile.TemporaryDirectory() as scratch:
        pins, chosen = Path(scratch, "pins.txt"), [f"--group={group}" for group in groups]
        run(uv, "export", "--quiet", "--frozen", "--no-emit-project", *chosen, "--output-file", pins)
        run(*install, "--require-hashes", "--requirements", pins)
        run(uv, "build", "--quiet", "--wheel", "--out-dir", scratch)
        run(*install, "--reinstall", *Path(scratch).glob("*.whl"))


def site_packages(folder: Path) -> Path:
    return folder / "Lib" / "site-packages"
