"""A lecture: built, given, saved and reopened."""

import json
import zipfile
from dataclasses import replace

import pytest
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from gbgui.core.errors import InputError
from gbgui.core.fit.recipe import LeafOverride
from gbgui.document.document import Lab, Roles, Scene
from gbgui.document.edits import DeleteColumns, SetCell, SetLeafEdits
from gbgui.document.position import Phase, Position
from gbgui.document.scenes import LONGEST_NOTE, SetScenes, scene_of
from gbgui.document.settings import Settings
from gbgui.formats.saved.document_file import load_document, save_document
from gbgui.ui.pages.stages.panels.loss_panel import LossPanel
from gbgui.ui.pages.stages.panels.tree_panel import TreePanel
from tests.driving import change_settings, click, example, press


@pytest.fixture
def do(window, qtbot, settle):
    def do(name=None):
        if name:
            command = window.findChild(QAction, name)
            assert command.isEnabled()
            command.trigger()
        settle(window.state)
        qtbot.waitUntil(lambda: window.scenes.staging.settled)

    return do


def add(window, do, note):
    do()
    do("add_scene")
    QTest.keyClicks(window.focusWidget(), note)
    press(window, "Return")


def on_show(window):
    return {card.accessibleName() for card in window.scenes.staging.cards_on_show()}


def notes(state):
    return [scene.note for scene in state.document.scenes]


def test_a_clicker_steps_until_there_are_scenes(window, state, do):
    bar = window.scenes.lecture_bar
    press(window, "PgDown")
    assert not bar.isVisible() and state.position == Position(2, Phase.GRADIENT)
    add(window, do, "a")
    state.go(Position(7))
    add(window, do, "b")
    assert bar.isVisible() and not window.scenes.next.isEnabled()
    press(window, "PgUp", "PgUp")
    assert state.position == Position(2, Phase.GRADIENT) and not window.scenes.previous.isEnabled()
    press(window, "PgDown", "PgDown")
    assert (state.position, bar.note.toPlainText()) == (Position(7), "b")
    for _ in range(4):
        do("undo")
    press(window, "PgUp")
    assert not bar.isVisible() and state.position == Position(7, Phase.LINE_SEARCH)


def test_a_lecture_reopens_whole_and_giving_it_is_no_edit(window, state, do, tmp_path, qtbot):
    tree, note = window.findChild(TreePanel), "<b>x</b> & y"
    state.load(example("Eight fruits"))
    do()
    click(window.findChild(LossPanel).pin)
    change_settings(state, nu=0.25)
    state.go(Position(3, Phase.TREE))
    state.show_class("plum")
    do()
    state.select(node=2)
    click(tree.tabs.buttons[1])
    add(window, do, "")
    for card, command in ((window.data_panel.card, "Hide this panel"), (tree.card, "Light this panel")):
        window.scenes.fill_card_menu(menu := QMenu(), card)
        next(each for each in menu.actions() if each.text() == command).trigger()
    do("update_scene")
    do("write_note")
    QTest.keyClicks(window.focusWidget(), note)
    panels, curve = on_show(window), state.document.pins[0].training
    click(tree.tabs.buttons[0])
    click(window.findChild(LossPanel).unpin)
    change_settings(state, nu=1.0)
    window.show_page("Model")
    state.select(row=4)
    add(window, do, "model")
    save_document(path := tmp_path / "lecture.gbgui", state.document, state.position)

    window.files.saving.set_origin(replace(window.files.saving.origin, saved=state.document))
    with qtbot.waitSignal(state.loaded):
        window.files.open_path(path)
    do("next_scene")
    assert (state.frame.run.recipe.nu, state.frame.position) == (0.25, Position(3, Phase.TREE))
    assert (state.frame.class_name, state.selection.node, tree.tabs.index) == ("plum", 2, 1)
    assert on_show(window) == panels and "Data" not in panels and window.scenes.staging.lit is tree.card
    assert state.document.pins[0].training.tolist() == curve.tolist()
    assert window.scenes.lecture_bar.note.toPlainText() == note and not window.isWindowModified()
    do("next_scene")
    assert (window.page_title, state.selection.row, state.document.pins) == ("Model", 4, ())
    assert not window.isWindowModified()
    change_settings(state, nu=0.7)
    assert window.isWindowModified() and window.scenes.lecture_bar.restore.isVisible()


def test_moving_loses_nothing_even_through_a_save(window, state, do, tmp_path):
    add(window, do, "a")
    change_settings(state, nu=0.2)
    add(window, do, "b")
    change_settings(state, nu=0.9)
    state.apply(SetCell(0, 3, 40.0))
    do()
    state.apply(SetLeafEdits((LeafOverride(1, state.frame.term.tree.signature, 0, 5.0),)))
    do()
    click(window.findChild(LossPanel).pin)
    own = state.document
    do("previous_scene")
    assert (state.document.settings.nu, state.document.pins, state.document.leaf_edits) == (0.5, (), ())
    assert state.document.table is own.table
    change_settings(state, nu=0.6)
    do("next_scene")
    save_document(path := tmp_path / "a.gbgui", state.document, state.position)
    do("undo")
    assert state.document.settings.nu == 0.6

    state.load(*load_document(path))
    do("own_view")
    assert state.document.settings.nu == 0.6
    do("own_view")
    assert (state.document.settings, state.document.leaf_edits) == (own.settings, own.leaf_edits)
    assert state.document.pins[0].repeats(own.pins[0])


def test_reordering_and_deleting_undo(window, state, do):
    for note in "abc":
        add(window, do, note)
    do("move_scene_earlier")
    do("move_scene_earlier")
    assert notes(state) == ["c", "a", "b"]
    do("undo")
    assert notes(state) == ["a", "c", "b"] and window.scenes.lecture_bar.note.toPlainText() == "c"
    do("delete_scene")
    assert notes(state) == ["a", "b"]
    do("undo")
    do("undo")
    do("undo")
    assert notes(state) == ["a", "b", ""]
    with pytest.raises(InputError, match="A note holds up to"):
        window.scenes.lecture.write_note("x" * (LONGEST_NOTE + 1))


def test_a_scene_outlives_its_column_and_its_names(window, state, do):
    scene = replace(
        scene_of(state.document, Position(2)), page="?", panels=("?",), lit="?", node=99, row_id=99
    )
    state.apply(SetScenes((scene,)))
    state.apply(DeleteColumns({0}))
    do("next_scene")
    assert state.frame.position == Position(2) and 0 not in state.document.roles.features
    assert "Data" in on_show(window) and (state.selection.row, state.selection.node) == (None, None)


@pytest.mark.parametrize(
    "damage",
    [
        {"note": 3},
        {"note": "x" * (LONGEST_NOTE + 1)},
        {"pins": [0]},
        {"node": -1},
        {"row": 2**70},
        {"panels": "Data"},
        {"choices": {"a": 1}},
        {"settings": {"nu": 2}},
        {"position": {"phase": "rest"}},
    ],
    ids=lambda damage: next(iter(damage)),
)
def test_a_damaged_scene_is_refused(tmp_path, damage):
    with pytest.raises(InputError, match="is damaged"):
        load_document(saved_with(tmp_path, {"scenes": [damage]}))


def saved_with(folder, scenes):
    document, good, path = example("Three weights"), folder / "good.gbgui", folder / "copy.gbgui"
    save_document(good, replace(document, scenes=(scene_of(document),)), Position())
    with zipfile.ZipFile(good) as source, zipfile.ZipFile(path, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, json.dumps(scenes) if name == "scenes.json" else source.read(name))
    return path


def test_the_saved_keys_stay_as_documented(tmp_path):
    scene = {
        "note": "n",
        "settings": {"nu": 0.25},
        "position": {"stage": 2, "phase": "tree"},
        "page": "Model",
    }
    scene |= {"panels": ["Fit"], "lit": "Fit", "choices": {"a": "b"}, "row": 2, "node": 1, "class": "c"}
    scene |= {"roles": {"target": 3}, "lab": {"r": "1"}, "pins": [0]}
    scene["leaf-values"] = [{"stage": 1, "tree": "t", "leaf": 0, "h": 3}]
    pins = [{"roles": {}, "settings": {}, "training": [9.5]}]
    document, _ = load_document(saved_with(tmp_path, {"scenes": [scene], "set-aside": [{}], "pins": pins}))
    (read,), (aside,) = document.scenes, document.set_aside
    assert replace(read, pins=()) == Scene(
        Settings(nu=0.25), Position(2, Phase.TREE), "n", "Model", ("Fit",), "Fit", (("a", "b"),), 2, 1, "c",
        Roles(3), (LeafOverride(1, "t", 0, 3.0),), Lab(r="1"),
    )  # fmt: skip
    assert read.pins[0].training.tolist() == [9.5] and aside == Scene(Settings(), Position())
