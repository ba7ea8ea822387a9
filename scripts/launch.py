"""Set gbgui up and run it, given nothing but Python 3.11 or newer.

python scripts/launch.py [ARGS]         open the window; ARGS are those of `gbgui`
python scripts/launch.py test [ARGS]    run every check; ARGS go to pytest
"""

import ctypes
import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".uv"

# Debian package -> what shows that it is installed.
QT_LIBRARIES = {
    "libdbus-1-3": "libdbus-1.so.3",
    "libegl1": "libEGL.so.1",
    "libfontconfig1": "libfontconfig.so.1",
    "libgl1": "libGL.so.1",
    "libglib2.0-0": "libglib-2.0.so.0",
    "libxcb-cursor0": "libxcb-cursor.so.0",
    "libxcb-icccm4": "libxcb-icccm.so.4",
    "libxcb-keysyms1": "libxcb-keysyms.so.1",
    "libxcb-shape0": "libxcb-shape.so.0",
    "libxkbcommon-x11-0": "libxkbcommon-x11.so.0",
    "libxkbcommon0": "libxkbcommon.so.0",
}
VIRTUAL_SCREEN = {"xvfb": "xvfb-run", "xauth": "xauth"}

CHECKS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
PYTEST = ["pytest", "--numprocesses=auto", "--maxprocesses=4"]


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_packages(testing: bool) -> list[str]:
    if sys.platform != "linux":
        return []
    missing = [package for package, library in QT_LIBRARIES.items() if not loads(library)]
    if testing:
        missing += [package for package, program in VIRTUAL_SCREEN.items() if not shutil.which(program)]
    return missing


def install_packages(packages: list[str]) -> bool:
    """Install with apt, asking first at a terminal. False when that is declined or not possible."""
    if not shutil.which("apt-get"):
        return False
    at_terminal = sys.stdin is not None and sys.stdin.isatty()
    sudo = []
    if sys.platform == "linux" and os.geteuid() != 0:
        if not shutil.which("sudo"):
            return False
        sudo = ["sudo"] if at_terminal else ["sudo", "--non-interactive"]
    if at_terminal:
        print(f"gbgui needs {', '.join(packages)}.\nInstall with apt-get? [Y/n] ", end="", flush=True)
        if sys.stdin.readline().lower() not in ("\n", "y\n", "yes\n"):
            return False
    # One unreachable source fails the update, and the others may still serve.
    script = f"apt-get update -qq; apt-get install -qq --no-install-recommends {shlex.join(packages)}"
    return subprocess.call([*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "sh", "-c", script]) == 0


def advice(packages: list[str]) -> str:
    names = " ".join(packages)
    if shutil.which("apt-get"):
        return f"System packages are missing. Install them with:\n  sudo apt-get install {names}"
    return f"System packages are missing. Install your distribution's equivalents of:\n  {names}"


def locked(name: str) -> dict[str, Any]:
    import tomllib  # Here, so that an older Python gets as far as the message about its version.

    lock = tomllib.loads((ROOT / "uv.lock").read_text(encoding="utf-8"))
    packages: list[dict[str, Any]] = lock["package"]
    return next(package for package in packages if package["name"] == name)


def pip_command() -> list[str]:
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    # Debian's Python has neither pip nor ensurepip, but pip runs straight from its wheel.
    wheel = locked("pip")["wheels"][0]
    with urllib.request.urlopen(wheel["url"], timeout=60) as response:
        content = response.read()
    if f"sha256:{hashlib.sha256(content).hexdigest()}" != wheel["hash"]:
        sys.exit("The download of pip does not match uv.lock. Run this command again.")
    TOOLS.mkdir(exist_ok=True)
    (TOOLS / "pip.whl").write_bytes(content)
    return [sys.executable, str(TOOLS / "pip.whl" / "pip")]


def private_uv() -> str:
    """The locked version of uv, kept inside the checkout so that nothing else on the machine changes."""
    version = locked("uv")["version"]
    folder = TOOLS / version
    places = os.pathsep.join(str(folder / name) for name in ("bin", "Scripts"))
    if not shutil.which("uv", path=places):
        print("Setting up gbgui. This happens once and downloads about 250 MB.", file=sys.stderr)
        options = [
            "--quiet",
            "--upgrade",
            "--no-user",
            "--disable-pip-version-check",
            "--target",
            str(folder),
        ]
        environment = {**os.environ, "PIP_ROOT_USER_ACTION": "ignore", "PIP_REQUIRE_VIRTUALENV": "0"}
        subprocess.call([*pip_command(), "install", *options, f"uv=={version}"], env=environment)
    return shutil.which("uv", path=places) or sys.exit(
        "Could not install uv. Check the network and try again."
    )


def uv_run() -> list[str]:
    """`uv run` adds what the lock file lists and removes nothing, so the benchmark packages stay."""
    command = [private_uv(), "run", "--frozen", "--project", str(ROOT)]
    if not (ROOT / ".venv").exists():
        # The locked libraries have no wheels past 3.15, and uv can fetch that Python.
        command += ["--python", sys.executable if sys.version_info < (3, 16) else "3.15"]
    return command


def run_checks(pytest_arguments: list[str]) -> int:
    run = [*uv_run(), "--group", "test"]
    if status := subprocess.call([*run, "python", "--version"]):
        return status
    failed = []
    for check in (*CHECKS, PYTEST + pytest_arguments):
        print(f"\n$ {shlex.join(check)}", flush=True)
        if subprocess.call([*run, *check], cwd=ROOT):
            failed.append(shlex.join(check))
    if failed:
        print("\nFailed: " + "; ".join(failed), file=sys.stderr)
    return 1 if failed else 0


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"gbgui needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    testing = arguments[:1] == ["test"]
    missing = missing_packages(testing)
    if missing and install_packages(missing):
        missing = []
    # Carry on without them: the text commands need none, and a Wayland desktop only some.
    if missing:
        print(advice(missing), file=sys.stderr)
    if testing:
        status = run_checks(arguments[1:])
    else:
        status = subprocess.call([*uv_run(), "python", str(ROOT / "main.py"), *arguments])
    # Qt's own last words blame xcb-cursor, whichever library it lacks.
    if missing and status:
        print("\n" + advice(missing), file=sys.stderr)
    return status


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"Could not set gbgui up: {error}")
