import random
import tracemalloc
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from gbgui.core.errors import InputError
from gbgui.core.fit.recipe import LeafOverride
from gbgui.document import editing
from gbgui.document.document import Lab, Role, Roles, blank_document, new_document, same_fit, suggested_target
from gbgui.document.edits import DeleteColumns, DeleteRows, SetCell, SetLab, SetLeafEdits, SetSettings
from gbgui.document.fitting import prepare
from gbgui.document.history import History
from gbgui.document.limits import MAX_COLUMNS
from gbgui.document.table import Column, Kind, Table
from tests.documents import cells, document_of, snapshot, table_of, texts

ENTRIES = ["1", "2.5", "-3", "", "a", "b & c", "2024-02-29"]


def sample():
    return document_of(x=[1, 2, None, 4], c=["a", "b", "a", None], y=[10, 20, 30, 40])


def done(document, edit):
    return edit.apply(document)[0]


def random_edit(rng, document):
    table = document.table
    makers = [
        lambda: editing.insert_rows(table, rng.randint(0, len(table)), rng.randint(1, 3)),
        lambda: editing.insert_columns(document, rng.randint(0, len(table.columns)), rng.randint(1, 2)),
        lambda: SetSettings(replace(document.settings, nu=rng.uniform(0.1, 1))),
        lambda: SetLab(Lab(r=str(rng.random()))),
        lambda: SetLeafEdits((LeafOverride(1, "tree", 0, rng.random()),)),
        lambda: editing.fill_blank_table(document, table_of(u=[1, 2], v=["p", "q"])),
    ]
    if len(table) and table.columns:
        rows = np.array(sorted(rng.sample(range(len(table)), rng.randint(1, min(3, len(table))))))
        place = rng.randrange(len(table.columns))
        column, block = table.columns[place], [rng.choices(ENTRIES[: rng.choice((4, 7))], k=2) for _ in "ab"]
        makers += 2 * [
            lambda: editing.enter_texts(
                document, rows[-1] + np.arange(2), [place, place + 1], block, "paste"
            ),
            lambda: editing.clear_cells(rows, [column]),
            lambda: SetCell(int(rows[0]), column.id, column.values[rows[-1]]),
            lambda: DeleteRows(rows),
            lambda: DeleteColumns({column.id}),
            lambda: editing.rename_column(column, rng.choice("xyzuvw")),
            lambda: editing.rename_row(table, int(rows[0]), rng.choice(ENTRIES)),
            lambda: editing.change_kind(document, column, rng.choice(list(Kind))),
            lambda: editing.change_role(document, [column.id], rng.choice(list(Role))),
            lambda: editing.leave_out(document, rows, rng.random() < 0.7),
        ]
    return rng.choice(makers)()


def assert_sound(document):
    table, roles = document.table, document.roles
    used = [
        held for held in (roles.target, roles.weight, roles.exposure, *roles.features) if held is not None
    ]
    assert len(set(used)) == len(used)
    assert set(used) <= {column.id for column in table.columns}
    assert len({column.name for column in table.columns}) == len(table.columns)
    assert len(set(table.row_ids)) == len(table)
    assert all(len(column.values) == len(table) for column in table.columns)
    assert document.left_out.tolist() == sorted(set(document.left_out) & set(table.row_ids))
    with suppress(InputError):
        prepare(document)


@pytest.mark.parametrize("seed", range(25))
def test_any_edits_undo_to_the_start_and_redo_to_the_end(seed):
    rng, history = random.Random(seed), History(sample())
    seen = [snapshot(history.document)]
    for _ in range(40):
        with suppress(InputError):
            history.do(random_edit(rng, history.document))
            seen.append(snapshot(history.document))
        assert snapshot(history.document) == seen[-1]
        assert_sound(history.document)
    assert len(seen) > 20
    for expected in seen[-2::-1]:
        history.undo()
        assert snapshot(history.document) == expected
    assert history.undo_label is None
    for expected in seen[1:]:
        history.redo()
        assert snapshot(history.document) == expected


def test_a_merged_drag_and_its_amendment_undo_as_one():
    edits = (LeafOverride(1, "tree", 0, 5.0),)
    start = replace(sample(), leaf_edits=edits)
    history = History(start)
    history.do(SetCell(0, 2, 11), merge="drag")
    history.amend(SetLeafEdits(()))
    for value in (12, 13):
        history.do(SetCell(0, 2, value), merge="drag")
    history.undo()
    assert snapshot(history.document) == snapshot(start)
    assert (history.undo_label, history.redo_label) == (None, "edit cell")
    history.redo()
    assert (cells(history.document)["y"][0], history.document.leaf_edits) == ("13", ())


def test_an_undo_ends_a_merge_and_a_new_edit_ends_redo():
    history = History(sample())
    history.do(SetCell(1, 2, 21))
    history.do(SetCell(0, 2, 11), merge="drag")
    history.undo()
    history.do(SetCell(0, 2, 12), merge="drag")
    assert history.redo_label is None
    history.undo()
    assert cells(history.document)["y"] == ["10", "21", "30", "40"]


def test_an_edit_shares_the_columns_that_it_leaves_alone():
    before = sample()
    after = done(before, SetCell(0, 2, 1.5))
    assert after.table.columns[0] is before.table.columns[0]
    assert not same_fit(before, after)
    assert same_fit(before, replace(before, settings=replace(before.settings, stages=7), lab=Lab(r="1")))


def test_a_block_past_the_edge_grows_the_table():
    block = [["41", "50"], ["p", "q"]]
    grown = done(sample(), editing.enter_texts(sample(), np.array([3, 4]), [2, 3], block, "paste"))
    assert cells(grown)["y"] == ["10", "20", "30", "41", "50"]
    assert cells(grown)["x1"] == ["", "", "", "p", "q"]
    assert grown.roles.features == (0, 1, 3)


def test_one_bad_entry_refuses_the_whole_block():
    with pytest.raises(InputError, match=r"In y, .*oops"):
        editing.enter_texts(sample(), np.array([0, 1]), [1, 2], [["z", "z"], ["1", "oops"]], "paste")


def test_an_empty_column_takes_the_kind_of_what_is_typed():
    def typed(document, text):
        return done(document, editing.enter_texts(document, np.array([0]), [1], [[text]], "edit"))

    text = typed(blank_document(), "yes")
    assert (text.table.columns[1].kind, text.settings.loss) == (Kind.CATEGORY, "logistic")
    number = typed(typed(text, ""), "5")
    assert (number.table.columns[1].kind, number.settings.loss) == (Kind.NUMBER, "squared")
    blank = blank_document()
    codes = done(blank, editing.change_kind(blank, blank.table.columns[1], Kind.CATEGORY))
    assert typed(codes, "5").table.columns[1].levels == ("5",)


def test_a_change_of_type_keeps_the_values_or_is_refused():
    document = sample()
    as_text = done(document, editing.change_kind(document, document.table.columns[0], Kind.CATEGORY))
    assert as_text.table.columns[0].levels == ("1", "2", "4")
    back = done(as_text, editing.change_kind(as_text, as_text.table.columns[0], Kind.NUMBER))
    assert snapshot(back) == snapshot(document)
    with pytest.raises(InputError, match="In c, “a”"):
        editing.change_kind(document, document.table.columns[1], Kind.NUMBER)


def test_a_new_row_is_never_left_out_in_the_place_of_a_deleted_one():
    document = done(sample(), editing.leave_out(sample(), np.array([3]), True))
    document = done(document, DeleteRows(np.array([3])))
    document = done(document, editing.insert_rows(document.table, 3, 1))
    assert not document.is_left_out(slice(None)).any()


@pytest.mark.parametrize("place", ["row name", "cell"])
def test_undo_holds_a_new_label_and_no_copy_of_the_others(place):
    rows = 5000
    names = Column(0, "name", Kind.CATEGORY, np.arange(float(rows)), tuple(f"n{row}" for row in range(rows)))
    history = History(new_document(Table((names,), np.arange(rows), names), None))

    def rename(row):
        document = history.document
        if place == "cell":
            history.do(editing.enter_texts(document, np.array([row]), [0], [[f"new {row}"]], "type"))
        else:
            history.do(editing.rename_row(document.table, row, f"new {row}"))

    tracemalloc.start()
    try:
        rename(0)
        before = tracemalloc.get_traced_memory()[0]
        for row in range(1, 6):
            rename(row)
        held = tracemalloc.get_traced_memory()[0] - before
    finally:
        tracemalloc.stop()
    assert held < names.values.nbytes
    for _ in range(6):
        history.undo()
    table = history.document.table
    assert table.row_labels.levels == table.columns[0].levels == names.levels


def test_names_follow_their_rows():
    document = done(sample(), editing.rename_row(sample().table, 2, "Ann"))
    document = done(document, editing.insert_rows(document.table, 0, 1))
    assert texts(document.table.row_labels) == ["", "", "", "Ann", ""]


@pytest.mark.parametrize(("name", "cause"), [(" ", "needs a name"), ("y ", "already a column called y")])
def test_a_column_needs_a_name_of_its_own(name, cause):
    with pytest.raises(InputError, match=cause):
        done(sample(), editing.rename_column(sample().table.columns[0], name))


def test_the_table_cannot_grow_past_its_limits():
    with pytest.raises(InputError, match="limit"):
        editing.insert_columns(sample(), 0, MAX_COLUMNS)


def test_the_loss_and_the_features_follow_the_target():
    classify = done(sample(), editing.change_role(sample(), [1], Role.TARGET))
    assert (classify.roles, classify.settings.loss) == (Roles(1, (0, 2)), "logistic")
    assert done(classify, editing.change_role(classify, [2], Role.TARGET)).settings.loss == "squared"
    assert done(sample(), editing.change_role(sample(), [0], Role.EXPOSURE)).settings.loss == "poisson"
    with pytest.raises(InputError, match="c does not hold numbers"):
        editing.change_role(sample(), [1], Role.WEIGHT)


def test_the_suggested_target_is_the_last_number_that_varies():
    assert suggested_target(table_of(a=[1, 2], b=[3, 4], c=["p", "q"], d=[5, 5])) == 1
