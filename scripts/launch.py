"""Set gbgui up and run it, given nothing but Python 3.9 or newer.

python3 scripts/launch.py [ARGS]         open the window; ARGS are those of `gbgui`
python3 scripts/launch.py test [ARGS]    run every check; ARGS go to pytest
python3 scripts/launch.py installer      on Linux, build the Windows installer
python3 scripts/launch.py wine ARGS      on Linux, run Windows Python on this clone
"""

from __future__ import annotations

import ctypes
import hashlib
import importlib.util
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import urllib.request
from pathlib import Path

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
# What a command needs besides: a library, or a program.
MORE_PACKAGES = {
    "test": {"libgomp1": "libgomp.so.1", "xauth": "xauth", "xvfb": "xvfb-run"},
    "installer": {"nsis": "makensis"},
    "wine": {
        "binutils-mingw-w64-x86-64": "x86_64-w64-mingw32-ld",
        "wine": "wine",
        "wine64": "/usr/lib/wine/wine64",
    },
}
# The system and processor -> the newest Python 3.x with a wheel of every locked package, and the oldest
# glibc or macOS that Qt's wheel runs on.
WHEELS = {
    ("linux", "x86_64"): (15, "2.34"),
    ("linux", "aarch64"): (15, "2.39"),
    ("darwin", "arm64"): (15, "14.0"),
    ("darwin", "x86_64"): (13, "14.0"),
    ("win32", "amd64"): (15, ""),
}
OLDEST, USUAL = 11, 13

CHECKS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
PYTEST = ["pytest", "--numprocesses=auto", "--maxprocesses=4"]


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_packages(command: str) -> list[str]:
    if sys.platform == "darwin" and command == "test":
        # LightGBM and XGBoost look for it among Homebrew's files.
        found = any(Path(brew, "opt", "libomp").exists() for brew in ("/opt/homebrew", "/usr/local"))
        return [] if found else ["libomp"]
    if sys.platform != "linux":
        return []
    signs = {**QT_LIBRARIES, **MORE_PACKAGES.get(command, {})}
    return [
        package for package, sign in signs.items() if not (loads if ".so" in sign else shutil.which)(sign)
    ]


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
    return (
        subprocess.call([*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "sh", "-c", script], stdout=2) == 0
    )


def advice(packages: list[str]) -> str:
    names = " ".join(packages)
    if sys.platform == "darwin":
        return f"System packages are missing. Install them with:\n  brew install {names}"
    if shutil.which("apt-get"):
        return f"System packages are missing. Install them with:\n  sudo apt-get install {names}"
    return f"System packages are missing. Install your distribution's equivalents of:\n  {names}"


def locked(name: str) -> dict[str, str]:
    """A package's version, and the url and hash of its first wheel. Python 3.9 has no tomllib."""
    lock = (ROOT / "uv.lock").read_text(encoding="utf-8")
    entry = rf'^name = "{name}"\nversion = "(?P<version>.*?)"'
    found = re.search(entry + r'.*?^wheels.*?url = "(?P<url>.*?)", hash = "(?P<hash>.*?)"', lock, re.M | re.S)
    assert found
    return found.groupdict()


def pip_command() -> list[str]:
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    # Debian's Python has neither pip nor ensurepip, but pip runs straight from its wheel.
    wheel = locked("pip")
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


def this_machine() -> tuple[str, str, str]:
    """The system, the processor that this Python was built for, and the version of glibc or macOS."""
    if sys.platform == "win32":
        return sys.platform, sysconfig.get_platform().rpartition("-")[2], ""
    if sys.platform == "darwin":
        # `platform.mac_ver` says 10.16 in an older build of Python.
        release = subprocess.check_output(["sw_vers", "-productVersion"], text=True).strip()
    else:
        library, release = platform.libc_ver()
        release = release if library == "glibc" else ""
    return sys.platform, platform.machine(), release


def this_python() -> int | None:
    """The x of 3.x, unless this is a kind of Python that Qt has no wheel for."""
    is_usual = sys.implementation.name == "cpython" and not sysconfig.get_config_var("Py_GIL_DISABLED")
    return sys.version_info[1] if is_usual else None


def numbers(release: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", release)]


def choose_python() -> str:
    """This Python if the locked packages have wheels for it, or else one for uv to find or fetch."""
    system, processor, release = this_machine()
    if system == "win32" and processor != "amd64":
        # Windows on Arm runs this too, and LightGBM, which the tests use, has no other wheel.
        return another_python(f"cpython-3.{USUAL}-windows-x86_64", "a 64-bit Python for Intel or AMD")
    if (system, processor) not in WHEELS:
        sys.exit(f"gbgui cannot run here: Qt or numba has no wheel for {system} on {processor}.")
    newest, least = WHEELS[system, processor]
    if numbers(release) < numbers(least):
        needed = f"{'macOS' if system == 'darwin' else 'glibc'} {least} or newer"
        sys.exit(f"gbgui cannot run here: Qt needs {needed}, and this system has {release or 'none'}.")
    if this_python() in range(OLDEST, newest + 1):
        return sys.executable
    return another_python(f"cpython-3.{USUAL}", f"a standard Python from 3.{OLDEST} to 3.{newest}")


def another_python(request: str, needed: str) -> str:
    print(
        f"The libraries of gbgui need {needed}, so it will find or download Python 3.{USUAL}.\n"
        "If that fails, install it from python.org and run this command again.",
        file=sys.stderr,
    )
    return request


def uv_run() -> list[str]:
    """`uv run` adds what the lock file lists and removes nothing, so the benchmark packages stay."""
    python = [] if (ROOT / ".venv").exists() else ["--python", choose_python()]
    return [private_uv(), "run", "--frozen", "--project", str(ROOT), *python]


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
    command = arguments[0] if arguments else ""
    missing = missing_packages(command)
    if missing and install_packages(missing):
        missing = []
    # Carry on without them: the text commands need none, and a Wayland desktop only some.
    if missing:
        print(advice(missing), file=sys.stderr)
    if command == "test":
        status = run_checks(arguments[1:])
    elif command in ("installer", "wine"):
        script = ["python", "-m", f"scripts.windows.{command}", *arguments[1:]]
        status = subprocess.call([*uv_run(), "--group", "test", *script], cwd=ROOT)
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
