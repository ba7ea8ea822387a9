"""Runs Windows Python on this clone, with the locked packages, under Debian 12's Wine 8.

launch.py wine -m pytest -n 2       the arguments go to python.exe
launch.py wine PROGRAM.exe [ARGS]   or name another program, such as the installer
"""

import os
import re
import select
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.windows.runtime import PYTHON, ROOT, WORK, add_packages, fetch, run, site_packages

WINE = "/usr/lib/wine/wine64"
PREFIX, RUNTIME = WORK / "wine", WORK / "testing"
SYSTEM = PREFIX / "drive_c" / "windows" / "system32"
ICU = 78
# Wine's own C runtime lacks functions that numpy calls.
NATIVE = "ucrtbase", "mscms"
# Its WMI aborts Python, its debugger waits for a click, and the rest would download or change the desktop.
DISABLED = "wbemprox", "winedbg.exe", "mscoree", "mshtml", "winemenubuilder.exe"
ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": f"{','.join(NATIVE)}=n,b;{','.join(DISABLED)}=",
    "WINEPREFIX": str(PREFIX),
    # Wine passes this on as QT_QPA_FONTDIR, where the offscreen platform looks for fonts.
    "WINEQT_QPA_FONTDIR": f"Z:{ROOT / 'assets' / 'fonts'}",
}


def wine(*command: str | Path) -> int:
    """Through pipes, since Python does not start under Wine if its output is a file."""
    pipe, environment = subprocess.PIPE, os.environ | ENVIRONMENT
    with subprocess.Popen(
        [WINE, *command], bufsize=0, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, env=environment
    ) as process:
        assert process.stdin and process.stdout
        process.stdin.close()
        # Wine's services inherit the pipe, and may keep it open long after the program has ended.
        while (is_ready := select.select([process.stdout], [], [], 0.2)[0]) or process.poll() is None:
            if is_ready:
                if not (output := process.stdout.read(65_536)):
                    break
                sys.stdout.buffer.write(output)
                sys.stdout.flush()
    return process.returncode


def write_library(name: str, exports: dict[str, str]) -> None:
    """A DLL whose functions are another's, or `zero`, which does nothing and returns 0."""
    with tempfile.TemporaryDirectory() as scratch:
        source, code, listing = (Path(scratch, name + suffix) for suffix in (".s", ".o", ".def"))
        source.write_text(".global zero\nzero: movl $0, %eax; ret\n")
        listing.write_text("EXPORTS\n" + "".join(f"{new} = {old}\n" for new, old in exports.items()))
        run("x86_64-w64-mingw32-as", source, "-o", code)
        (SYSTEM / f"{name}.dll").unlink(missing_ok=True)
        run("x86_64-w64-mingw32-ld", "--shared", "--entry=0", code, listing, "-o", SYSTEM / f"{name}.dll")


def make_prefix() -> None:
    """With stand-ins for the parts of Windows 10 that Wine 8 lacks."""
    wine("winecfg", "-v", "win10")
    subprocess.run(["wineserver", "--wait"], env=os.environ | ENVIRONMENT, check=True)
    # Random numbers, for the packages written in Rust.
    write_library("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})
    # Colour profiles, which Qt asks of each screen.
    profiles = "CloseColorProfile", "GetColorProfileFromHandle", "OpenColorProfileW", "WcsCreateIccProfile"
    write_library("mscms", dict.fromkeys(profiles, "zero"))
    # Text encodings, for QtCore. Windows has ICU's functions without the version in their names.
    fetch(WORK / "icu", "--no-deps", f"icu={ICU}")
    for part in ("dt", "uc"):
        shutil.copy(WORK / "icu" / "Library" / "bin" / f"icu{part}{ICU}.dll", SYSTEM)
    table = subprocess.check_output(
        ["x86_64-w64-mingw32-objdump", "-p", SYSTEM / f"icuuc{ICU}.dll"], text=True
    )
    converters = re.findall(rf"\b(ucnv_\w+)_{ICU}$", table, re.IGNORECASE | re.MULTILINE)
    write_library("icuuc", {name: f"icuuc{ICU}.{name}_{ICU}" for name in converters})


def main(arguments: list[str]) -> int:
    WORK.mkdir(parents=True, exist_ok=True)
    if not (SYSTEM / "icuuc.dll").exists():
        make_prefix()
    if arguments and arguments[0].lower().endswith(".exe"):
        return wine(*arguments)
    lock, installed = (ROOT / "uv.lock").read_bytes(), RUNTIME / "uv.lock"
    if not installed.exists() or installed.read_bytes() != lock:
        fetch(RUNTIME, f"python={PYTHON}")
        add_packages(RUNTIME, "test")
        # Only its metadata is wanted. The code that runs is the clone's.
        shutil.rmtree(site_packages(RUNTIME) / "gbgui")
        # Wine aborts on CopyFile2, and shutil does without it.
        start_up = f"Z:{ROOT}\nimport _winapi; vars(_winapi).pop('CopyFile2', None)\n"
        (site_packages(RUNTIME) / "clone.pth").write_text(start_up, encoding="utf-8")
        installed.write_bytes(lock)
    return wine(RUNTIME / "python.exe", *arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
