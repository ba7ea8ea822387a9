import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parent.parent
USE_THE_ASSETS = """
import sys
from PySide6.QtGui import QFontInfo, QGuiApplication
from gbgui.formats.examples import EXAMPLES
from gbgui.resources import ASSETS
from gbgui.ui.widgets.theme import FAMILY, font

app = QGuiApplication([])
assert ASSETS.is_relative_to(sys.argv[1]), ASSETS
assert QFontInfo(font()).family() == FAMILY
assert all(len(example.load().table) for example in EXAMPLES)
"""


def test_the_wheel_holds_its_assets_and_runs_outside_the_checkout(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    for folder in ("examples", "fonts", "icons"):
        shipped = {path.name for path in (site / "gbgui" / "assets" / folder).iterdir()}
        assert shipped == {path.name for path in (ROOT / "assets" / folder).iterdir()}
    assert list(site.glob("*.dist-info/licenses/LICENSE"))
    environment = {**os.environ, "PYTHONPATH": str(site)}
    subprocess.run([sys.executable, "-c", USE_THE_ASSETS, site], cwd=tmp_path, env=environment, check=True)
