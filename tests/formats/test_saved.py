import json
import random
import zipfile
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest

from gbgui.core.errors import InputError
from gbgui.core.fit.run import Run
from gbgui.document.document import Lab, Pin, Roles, blank_document
from gbgui.document.fitting import new_run, prepare
from gbgui.document.position import Phase, Position
from gbgui.document.settings import Settings
from gbgui.document.table import Table
from gbgui.document.values import cell_text
from gbgui.formats.examples import EXAMPLES
from gbgui.formats.saved.document_file import load_document, save_document
from gbgui.formats.saved.entries import SETTING_KEYS

# Written by the first release. It must open to the same numbers for ever, so never write it again.
VERSION_1 = Path(__file__).with_name("version-1.gbgui")
VERSION_1_DEFAULTS = {"step": "line-search", "min_leaf": 1, "many_levels": "always"}


def everything(document):
    table = document.table
    columns = [c for c in (*table.columns, table.row_labels) if c]
    cells = [(c.id, c.name, c.kind, c.levels, c.values.tobytes()) for c in columns]
    rest = document.roles, document.settings, document.leaf_edits, document.lab
    return cells, table.row_ids.tolist(), document.left_out.tolist(), rest


def edited(tmp_path, change, members=None):
    """The version-1 file with its index changed, and some members replaced."""
    path = tmp_path / "edited.gbgui"
    with zipfile.ZipFile(VERSION_1) as source, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        index = json.loads(source.read("document.json"))
        change(index)
        changed = {"document.json": json.dumps(index), **(members or {})}
        for name in source.namelist():
            archive.writestr(name, changed.get(name, source.read(name)))
    return path


def test_version_1_opens_to_what_was_saved():
    document, position = load_document(VERSION_1)
    table = document.table
    assert [(column.id, column.name, column.kind) for column in table.columns] == [
        (0, "age", "number"),
        (3, "région <&>", "category"),
        (1, "start", "date"),
        (4, "w", "number"),
        (2, "y", "number"),
    ]
    assert [cell_text(column, 1) for column in table.columns] == [
        "",
        "=1+1",
        "2021-05-18 06:00:00",
        "2",
        "0.30000000000000004",
    ]
    assert (cell_text(table.row_labels, 0), table.row_ids.tolist()) == ("Al", [0, 1, 7, 2, 3, 5])
    assert (document.roles, document.left_out.tolist()) == (Roles(2, (0, 3, 1), weight=4), [7])
    assert document.settings == Settings(
        stages=3, nu=0.5, depth=None, splits=1, start="zero", seed=7, exact=True, **VERSION_1_DEFAULTS
    )
    assert (document.lab, position) == (Lab("1, 2", "1/2, 1", "a, b", 0.25), Position(2, Phase.LINE_SEARCH))


def test_version_1_fits_to_the_same_numbers():
    prepared = prepare(load_document(VERSION_1)[0])
    first, *_, last = Run(prepared.problem, prepared.recipe).grow(3)
    assert (first.terms[0].edited, first.terms[0].h[0]) == ({0}, 3)
    # With h = 3 on y = 1, 0.3, 2 (weights 1, 2, 1) and h = 11 on y = 10, 12 (weights 1, 1).
    assert first.terms[0].step.gamma == pytest.approx((3 * 3.6 + 11 * 22) / (9 * 4 + 121 * 2), rel=1e-14)
    assert last.loss == pytest.approx(4.245836330935251, rel=1e-12)


@pytest.mark.parametrize(
    "make",
    [
        lambda: load_document(VERSION_1)[0],
        blank_document,
        lambda: blank_document(0),
        lambda: replace(blank_document(), table=Table((), np.arange(0)), roles=Roles()),
        *(example.load for example in EXAMPLES),
    ],
)
def test_a_document_reopens_as_it_was(make, tmp_path):
    document, path = make(), tmp_path / "a.gbgui"
    save_document(path, document, Position(7, Phase.TREE))
    again, position = load_document(path)
    assert (everything(again), position) == (everything(document), Position(7, Phase.TREE))


def test_pinned_runs_reopen_to_the_last_digit_though_their_columns_have_gone(tmp_path):
    pins = (
        Pin(
            Settings(nu=0.3, holdout=0.2),
            Roles(9, (8, 0)),
            np.array([1 / 3, 1e-300]),
            np.array([0.1, np.inf]),
        ),
        Pin(Settings(loss="logistic", positive="<b>"), Roles(1, weight=0), np.array([0.7]), np.empty(0)),
    )
    save_document(path := tmp_path / "a.gbgui", replace(blank_document(), pins=pins), Position())
    again = load_document(path)[0].pins
    assert [(pin.settings, pin.roles, list(pin.training)) for pin in again] == [
        (pin.settings, pin.roles, list(pin.training)) for pin in pins
    ]
    np.testing.assert_equal([pin.unseen for pin in again], [np.array([0.1, np.nan]), np.empty(0)])
    assert load_document(VERSION_1)[0].pins == ()


@pytest.mark.parametrize(
    ("change", "count", "cause"),
    [
        ({}, 31, "more than 30 pinned runs"),
        ({"training": []}, 1, "has no losses"),
        ({"training": [1.0] * 10_002}, 1, "losses are out of range"),
        ({"training": [10**400]}, 1, "losses are out of range"),
        ({"unseen": [float("nan")]}, 1, "losses are out of range"),
        ({"unseen": ["1"]}, 1, "out of place"),
        ({"settings": {"nu": 7}}, 1, "Shrinkage ν must be"),
        ({"roles": {"target": 0, "features": [0]}}, 1, "roles do not match"),
    ],
)
def test_a_damaged_pin_names_the_cause(change, count, cause, tmp_path):
    pin = {"settings": {}, "roles": {"target": 2}, "training": [2, 1.5]} | change
    with pytest.raises(InputError, match=cause):
        load_document(edited(tmp_path, lambda index: index.update(version=2, pins=[pin] * count)))


def test_version_2_opens_to_what_was_saved_and_fits_to_the_same_numbers():
    document, position = load_document(VERSION_1.with_name("version-2.gbgui"))
    assert (document.settings, position) == (
        Settings(loss="tweedie", stages=3, nu=0.5, depth=1),
        Position(2, Phase.TREE),
    )
    assert [(pin.settings.nu, list(pin.training)) for pin in document.pins] == [(0.2, [2.5, 1.25])]
    prepared = prepare(document)
    run = Run(prepared.problem, prepared.recipe)
    assert np.exp(run.f0) == pytest.approx([24 / 4.85], rel=1e-14)
    assert list(run.grow(3))[-1].loss == pytest.approx(2.5387912512334423, rel=1e-12)


def finished(document):
    run = new_run(prepare(document))
    list(run.grow(document.settings.stages))
    return run


def test_version_2_keeps_classes_named_held_out_rows_and_scenes():
    document = load_document(VERSION_1.with_name("version-2-lecture.gbgui"))[0]
    (scene,), run = document.scenes, finished(document)
    assert (scene.note, scene.panels, scene.row_id, scene.class_name) == (
        "λ <b>shortens</b>",
        ("Data",),
        4,
        "b",
    )
    assert (scene.settings.l2, scene.settings.min_gain, scene.settings.min_cover) == (2.5, 0.125, 0.5)
    assert run.stages[0].terms[2].h[1] == 0.25
    assert (run.stages[-1].loss, run.stages[-1].held_out_loss) == pytest.approx(
        (3.034538491049192, 5.13983432596326), rel=1e-9
    )


def test_version_2_keeps_a_trained_model():
    run = finished(load_document(VERSION_1.with_name("version-2-model.gbgui"))[0])
    from_xgboost = [2.426476, 5.0, 7.498222, 5.0, 7.498222]
    assert run.vectors(3).after[[0, 1, 5, 22, 23]] == pytest.approx(from_xgboost, abs=2e-6)


def test_every_setting_is_saved():
    assert SETTING_KEYS.keys() == {field.name for field in fields(Settings)}


def test_what_a_file_leaves_out_takes_its_default(tmp_path):
    def strip(index):
        index["settings"] = {"nu": 0.25}
        del index["lab"], index["position"], index["leaf-values"]

    document, position = load_document(edited(tmp_path, strip))
    assert (document.settings, document.lab, document.leaf_edits, position) == (
        Settings(nu=0.25, **VERSION_1_DEFAULTS),
        Lab(),
        (),
        Position(),
    )


@pytest.mark.parametrize(
    ("change", "members", "cause"),
    [
        (lambda index: index.update(version=99), None, "newer gbgui, in version 99"),
        (lambda index: index.update(format="other"), None, "another format"),
        (lambda index: index["settings"].update(nu=7), None, "Shrinkage ν must be"),
        (lambda index: index["settings"].update(momentum=1), None, "setting called momentum"),
        (lambda index: index["roles"].update(target=99), None, "roles do not match"),
        (lambda index: index["roles"].update(target=0), None, "roles do not match"),
        (lambda index: index["table"].update(rows=10**12), None, "10,000,000 rows"),
        (lambda index: index["table"].update(rows=5), None, "row ids"),
        (lambda index: None, {"columns/1.f64": np.full(6, 9.0).tobytes()}, "values of région"),
        (lambda index: None, {"columns/0.f64": np.full(6, np.inf).tobytes()}, "values of age"),
        (lambda index: None, {"columns/0.f64": b"12345"}, "damaged"),
        (lambda index: None, {"document.json": "[" * 100_000}, "damaged"),
    ],
)
def test_a_damaged_or_newer_file_names_the_cause(change, members, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        load_document(edited(tmp_path, change, members))


def test_any_wrong_value_in_the_index_gives_a_document_or_a_message(tmp_path):
    rng, refused = random.Random(0), 0

    def spoil(node):
        key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if isinstance(node[key], dict | list) and node[key] and rng.random() < 0.85:
            spoil(node[key])
        else:
            node[key] = rng.choice([None, -1, 1.5, "x", [], {}, [[]], True, 10**400, float("nan")])

    for _ in range(200):
        try:
            save_document(tmp_path / "again.gbgui", *load_document(edited(tmp_path, spoil)))
        except InputError:
            refused += 1
    assert refused > 120


def test_damaged_bytes_never_give_other_numbers(tmp_path):
    rng, whole, path = random.Random(0), VERSION_1.read_bytes(), tmp_path / "a.gbgui"
    expected, refused = everything(load_document(VERSION_1)[0]), 0
    for turn in range(300):
        at = rng.randrange(len(whole))
        path.write_bytes(whole[:at] + (rng.randbytes(1) + whole[at + 1 :]) * bool(turn % 5))
        try:
            assert everything(load_document(path)[0]) == expected
        except InputError:
            refused += 1
    assert refused > 200
