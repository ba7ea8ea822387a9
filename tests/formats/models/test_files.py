import json
import pickle
import random
import shutil
import zipfile
from functools import cache

import numpy as np
import pytest

from gbgui.core.errors import InputError
from gbgui.document.model_covers import Verdict
from gbgui.document.model_matching import Answers
from gbgui.document.model_opening import open_model
from gbgui.document.position import Position
from gbgui.formats.models import is_model, read_model
from gbgui.formats.saved.document_file import load_document, save_document
from tests.trained_models import ARCHIVE, expected, replayed, table_of, unpack, with_roles

with zipfile.ZipFile(ARCHIVE) as archive:
    MODELS = sorted(
        {
            "/".join(name.split("/")[:2])
            for name in archive.namelist()
            if "/" in name and "expected" not in name
        }
    )
REFUSED = {
    "huber.json": "the objective reg:pseudohubererror",
    "dump.json": "dump.*save_model",
    "1.7.6/squared.model": "old binary format.*save_model",
    ".cbm": "binary format.*save_model",
    "onehot.json": "without their labels.*pool=",
    "linear.txt": "linear leaves",
    "ova.txt": "the objective multiclassova",
    "rf.txt": "random forest",
    "sqrt.txt": "square root",
}
REVERSED = {"island": ("Torgersen", "Dream", "Biscoe"), "colony": tuple("xqmkfcba")}
# Trained on fewer rows than half, with covers that are not kept, or with weights that the library makes up.
UNCHECKED = ("early", "3.4.1/vector", "3.4.1/absolute", "3.4.1/quantile")
table = cache(table_of)


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    return unpack(tmp_path_factory.mktemp("models"))


def opened(cases, name):
    path = cases / name
    answers = Answers(
        features=("bill length", "bill_depth", "flipper", "tags") if "numpy" in name else None,
        levels=REVERSED if "1.7.6/catrev" in name else {},
        zero_is_missing="missing0" in name,
    )
    roles = {"target": expected(path)[0]} | ({"exposure": "exposure"} if "exposure" in name else {})
    document = with_roles(table(cases / "table.csv"), ("trained", "0"), **roles)
    return open_model(document, read_model(path), path.name, answers)


@pytest.mark.parametrize("name", MODELS)
def test_a_model_replays_to_its_margins_at_every_stage_or_is_refused(cases, name):
    assert is_model(cases / name)
    if reason := next((text for end, text in REFUSED.items() if name.endswith(end)), None):
        with pytest.raises(InputError, match=reason):
            read_model(cases / name)
        return
    document, covers = opened(cases, name)
    prepared, run = replayed(document)
    _, rows, margins = expected(cases / name)
    if name.startswith("xgboost") and prepared.exposure:
        margins -= np.log(prepared.exposure.values[rows])[:, None]
    tolerance = np.abs(margins).max() * (1e-6 if name.startswith("xgboost") else 1e-12)
    assert len(run.stages) == len(margins)
    for stage, wanted in enumerate(margins, 1):
        scores = run.ensemble(stage).scores([column.values[rows] for column in prepared.columns])
        np.testing.assert_allclose(scores.T, wanted, rtol=0, atol=tolerance)
        np.testing.assert_array_equal(run.vectors(stage).all_after[:, rows], scores)
    assert covers.verdict is Verdict.AGREES or any(part in name for part in UNCHECKED)


@pytest.mark.parametrize(
    "name",
    [
        "xgboost-1.7.6/catrev.json",
        "xgboost-3.4.1/forest.json",
        "xgboost-3.4.1/exposure.json",
        "lightgbm-4.7.0/zero.txt",
        "lightgbm-4.7.0/huber.txt",
        "catboost-1.2.10/onehot.pool.json",
        "spark-4.3.0/logistic",
    ],
)
def test_a_saved_document_holds_the_whole_model(cases, tmp_path, name):
    document = opened(cases, name).document
    save_document(first := tmp_path / "first.gbgui", document, Position(1))
    again = load_document(first)[0]
    runs = [replayed(each)[1] for each in (document, again)]
    np.testing.assert_array_equal(*(run.vectors(6).all_after for run in runs))
    assert runs[0].stages[-1].loss == runs[1].stages[-1].loss
    save_document(second := tmp_path / "second.gbgui", again, Position(1))
    assert first.read_bytes() == second.read_bytes()


def damaged(data, dice):
    data, at = bytearray(data), dice.randrange(len(data))
    digits = [place for place, byte in enumerate(data) if chr(byte) in "0123456789"] or [at]
    match dice.randrange(5):
        case 0:
            del data[at:]
        case 1:
            data[at] = dice.randrange(256)
        case 2:
            del data[at : at + dice.randrange(1, 40)]
        case _:
            at = dice.choice(digits)
            data[at : at + 1] = dice.choice(
                [b"0", b"7", b"-3", b"9999999999", b"1e999", b"NaN", b"null", b"[]"]
            )
    return bytes(data)


@pytest.mark.parametrize(
    "name",
    [
        "xgboost-3.4.1/cat.json",
        "xgboost-3.4.1/catrev.ubj",
        "lightgbm-4.7.0/cat.txt",
        "catboost-1.2.10/onehot.pool.json",
        "spark-4.3.0/logistic",
    ],
)
def test_seeded_damage_gives_a_model_or_a_message(cases, tmp_path, name, rounds=40):
    source, dice, refused = cases / name, random.Random(name), 0
    path = (shutil.copytree if source.is_dir() else shutil.copy)(source, tmp_path / source.name)
    files = sorted(path.rglob("part-*")) or [path]
    document = with_roles(table(cases / "sample.csv"), target=expected(source)[0])
    for _ in range(rounds):
        whole = (file := dice.choice(files)).read_bytes()
        file.write_bytes(damaged(whole, dice))
        try:
            replayed(open_model(document, read_model(path), name, Answers(trust_match=True)).document)
        except InputError:
            refused += 1
        file.write_bytes(whole)
    assert 0 < refused < rounds


def test_seeded_damage_to_a_saved_model_gives_a_model_or_a_message(cases, tmp_path, rounds=60):
    save_document(path := tmp_path / "a.gbgui", opened(cases, "lightgbm-4.7.0/cat.txt").document, Position(1))
    with zipfile.ZipFile(path) as saved:
        members = {name: saved.read(name) for name in saved.namelist()}
    dice, refused = random.Random(0), 0
    for _ in range(rounds):
        hit = dice.choice(["document.json", "model/trees.jsonl"])
        with zipfile.ZipFile(path, "w") as saved:
            for name, data in members.items():
                saved.writestr(name, damaged(data, dice) if name == hit else data)
        try:
            replayed(load_document(path)[0])
        except InputError:
            refused += 1
    assert 0 < refused < rounds


def with_first_tree(cases, tmp_path, **changes):
    saved = json.loads((cases / "xgboost-3.4.1/squared.json").read_text())
    saved["learner"]["gradient_booster"]["model"]["trees"][0].update(changes)
    (path := tmp_path / "model.json").write_text(json.dumps(saved))
    return path


def chain(depth):
    left = [node + 1 if node % 2 == 0 and node < 2 * depth else -1 for node in range(2 * depth + 1)]
    ones = [1] * len(left)
    return {
        "left_children": left,
        "right_children": [child + (child > 0) for child in left],
        "split_conditions": [30 + node / 10 for node in range(len(left))],
        "split_indices": [0] * len(left),
        **dict.fromkeys(["default_left", "sum_hessian", "loss_changes"], ones),
    }


def test_a_tree_may_be_as_deep_as_the_limit_and_no_deeper(cases, tmp_path):
    trained = read_model(with_first_tree(cases, tmp_path, **chain(200)))
    document = with_roles(table(cases / "table.csv"), target="mass")
    document = open_model(document, trained, "deep", Answers(trust_match=True)).document
    tree = replayed(document)[1].stages[0].terms[0].tree
    assert (len(tree.path(200)), len(tree.signature), tree.leaf_rows.sum()) == (201, 16, 350)
    with pytest.raises(InputError, match="more than 200 levels"):
        read_model(with_first_tree(cases, tmp_path, **chain(201)))


def test_a_circle_a_huge_file_and_a_pickle_are_refused(cases, tmp_path):
    with pytest.raises(InputError, match="circle"):
        read_model(with_first_tree(cases, tmp_path, left_children=[1, 1] + [-1] * 13))
    with (path := with_first_tree(cases, tmp_path)).open("r+b") as file:
        file.truncate(250_000_001)
    with pytest.raises(InputError, match="more than 250,000,000 bytes"):
        read_model(path)
    path.write_bytes(pickle.dumps({"any": "object"}))
    with pytest.raises(InputError, match=r"(?s)pickle.*save_model"):
        read_model(path)
    assert not is_model(cases / "table.csv")
