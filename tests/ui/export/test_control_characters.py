import unicodedata
from xml.etree import ElementTree

import pytest

from gbgui.ui.export.cards import card_drawing
from gbgui.ui.export.report import write_report
from gbgui.ui.export.report_content import run_report
from gbgui.ui.pages.stages.panels.tree_panel import TreePanel
from tests.documents import document_of

CONTROLS = "\x01\x08\x1b\x7f\uffff"


@pytest.fixture
def fit(state, settle):
    state.load(document_of({"stages": 1}, **{"ba\x02nd": [f"a{CONTROLS}b", "c", "c"], "y": [83, 55, 92]}))
    settle(state)
    return state.frame.fit


def test_every_svg_is_well_formed(window, fit):
    texts = {
        card: list(ElementTree.fromstring(card_drawing(card, "st\x03age").svg()).itertext())
        for card in window.cards()
    }
    assert any(text.startswith("ba\ufffdnd is") for text in texts[window.findChild(TreePanel).card])


def test_a_web_page_holds_none(fit, tmp_path):
    write_report(tmp_path / "r.html", "On \x04 and \udce9", run_report(fit, [1], 1, 4, lambda share: None), 4)
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert {each for each in page if unicodedata.category(each) in ("Cc", "Cn")} == {"\n"}
    assert "<td>a\ufffd\ufffd\ufffd\ufffd\ufffdb</td>" in page


def test_the_metadata_of_a_pdf_is_well_formed(fit, tmp_path):
    write_report(tmp_path / "r.pdf", "On \x04", run_report(fit, [1], 1, 4, lambda share: None), 4)
    content = (tmp_path / "r.pdf").read_bytes()
    metadata = content[content.index(b"<x:xmpmeta") : content.index(b"<?xpacket end")]
    assert "On \ufffd" in ElementTree.fromstring(metadata).itertext()
