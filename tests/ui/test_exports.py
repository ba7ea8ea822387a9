import csv
import os
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QAction, QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMenu

from gbgui.cli import main
from gbgui.core.errors import InputError
from gbgui.document.position import Position
from gbgui.formats.stage_list import parse_stages
from gbgui.ui.export.cards import card_drawing
from gbgui.ui.pages.stages.panels.tree_panel import TreePanel
from gbgui.ui.plot.plot import Plot
from gbgui.ui.shell.window import PAGES
from gbgui.ui.typeset.view import WorkingView
from gbgui.ui.widgets.entry_dialog import EntryDialog
from tests.documents import document_of
from tests.driving import example

AWKWARD = {"<i>band": ["<15.75", "a&b", "<15.75"], "y": [83, 55, 92]}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.sources = [], [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture
def save_as(monkeypatch, tmp_path):
    def choose(name):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / name), ""))
        return tmp_path / name

    return choose


def export(window, name, stages):
    window.findChild(QAction, name).trigger()
    dialog = [each for each in window.findChildren(EntryDialog) if each.isVisible()][-1]
    QTest.keyClicks(dialog.entry, stages + "\r")
    return dialog


def test_stage_lists():
    assert parse_stages("10, 0 – 2; 2", 10) == [0, 1, 2, 10]
    for text, cause in (
        ("", "not a stage"),
        ("1-", "not a stage"),
        ("-1", "not a stage"),
        ("3-11", "no stage 11"),
    ):
        with pytest.raises(InputError, match=cause):
            parse_stages(text, 10)


def test_every_panel_of_every_page_exports_in_every_format(window, state, settle, qtbot):
    qtbot.waitUntil(lambda: window.findChild(WorkingView).sheet is not None, timeout=60_000)
    for title in PAGES:
        window.show_page(title)
        settle(state)
        for card in window.cards():
            drawing = card_drawing(card)
            image = QImage.fromData(drawing.png())
            assert image.size() == drawing.size * 2
            body = image.copy(0, 70, image.width(), image.height() - 70).scaled(200, 100)
            assert len({body.pixel(x, y) for x in range(200) for y in range(0, 100, 3)}) > 2, drawing.title
            assert drawing.title in "".join(ElementTree.fromstring(drawing.svg()).itertext())
            assert drawing.pdf().startswith(b"%PDF")


def test_a_panel_keeps_labels_as_text_and_copies(window, state, settle, save_as):
    state.load(document_of(**AWKWARD))
    settle(state)
    card, menu, path = window.findChild(TreePanel).card, QMenu(window), save_as("tree.svg")
    window.exports.fill_card_menu(menu, card)
    copy, save, _ = menu.actions()
    save.trigger()
    assert "<i>band is a&b" in list(ElementTree.parse(path).getroot().itertext())
    copy.trigger()
    assert QGuiApplication.clipboard().image().width() == card.width() * 2
    QGuiApplication.clipboard().clear()


def test_the_working_table_holds_the_published_numbers(window, state, settle, save_as):
    state.load(example("Rent, squared"))
    settle(state)
    path = save_as("working.csv")
    refused = export(window, "export_working", "1-4")
    assert "no stage 4" in refused.problem.text()
    refused.reject()
    export(window, "export_working", "0-3")
    lines = list(csv.DictReader(path.read_text().splitlines()))
    assert [line["stage"] for line in lines] == [str(stage) for stage in range(4) for _ in range(5)]
    assert (lines[0]["h"], lines[0]["F_after"], lines[9]["h"], lines[9]["leaf"]) == ("", "1418", "582", "2")
    F = [1195.416667, 1195.416667, 1349.583333, 1349.583333, 2000]
    assert [float(line["F_after"]) for line in lines[-5:]] == pytest.approx(F)


def test_a_report_is_self_contained_and_keeps_text_as_text(window, state, settle, save_as):
    state.load(document_of({"stages": 3}, **AWKWARD), Position(2))
    settle(state)
    path = save_as("report.html")
    export(window, "report_stages", "0, 2")
    page = Page(path)
    assert {"Stage 0", "Stage 2", "<i>band", "<15.75", "a&b", "Shrinkage ν"} <= set(page.texts)
    assert "Stage 1" not in page.texts
    assert "i" not in page.tags
    assert page.tags.count("svg") == 6
    assert all(source.startswith(("data:", "#")) for source in page.sources)
    path = save_as("report.pdf")
    export(window, "report_stages", "0-3")
    assert path.read_bytes().count(b"/Type /Page\n") > 3


def test_a_report_of_the_lab(window, save_as):
    path = save_as("lab.html")
    window.findChild(QAction, "report_lab").trigger()
    assert "8/5 = 1.6" in path.read_text(encoding="utf-8")
    assert Page(path).tags.count("img") == 3


def test_the_command_line_writes_a_report_with_no_screen(tmp_path):
    table = tmp_path / "three.csv"
    table.write_text("age,weight\n34,83\n22,55\n51,92\n")
    screenless = {
        name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")
    }
    arguments = ["fit", table, "--target", "weight", "--stages", "2", "--report", tmp_path / "out.html"]
    subprocess.run(
        [sys.executable, "main.py", *arguments], cwd=Path(__file__).parents[2], env=screenless, check=True
    )
    assert "(83 + 55 + 92)/3 ≈ 76.67" in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_a_report_never_replaces_the_table(tmp_path, capsys):
    table = tmp_path / "three.csv"
    table.write_text("age,weight\n34,83\n")
    assert main(["fit", str(table), "--target", "weight", "--report", str(table)]) == 2
    assert ".html or .pdf" in capsys.readouterr().err
    assert table.read_text() == "age,weight\n34,83\n"


def test_no_text_in_an_svg_is_hidden_by_a_clip(window, state, settle):
    """Qt's SVG writer goes on using a clip after the painter has been restored."""
    state.select(row=2)
    checked = 0
    for title in PAGES:
        window.show_page(title)
        settle(state)
        for card in window.cards():
            root = ElementTree.fromstring(card_drawing(card).svg())
            corners = {
                f"url(#{clip.get('id')})": np.array(re.findall(r"-?[\d.]+", clip[0].get("d")), float).reshape(
                    -1, 2
                )
                for clip in root.iterfind(".//{*}clipPath")
            }
            for clipped in root.iterfind(".//{*}g[@clip-path]") if card.findChild(Plot) else ():
                a, b, c, d, e, f = map(float, clipped[0].get("transform")[7:-1].split(","))
                box = corners[clipped.get("clip-path")]
                for text in clipped.iterfind(".//{*}text"):
                    x, y = float(text.get("x")), float(text.get("y"))
                    at = a * x + c * y + e, b * x + d * y + f
                    assert (box.min(axis=0) <= at).all() and (at <= box.max(axis=0)).all(), text.text
                    checked += 1
    assert checked > 100
