"""Opening a trained model on a table, and answering its dialog."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from gbgui.core.errors import InputError
from gbgui.document.document import Role
from gbgui.document.editing import change_role
from gbgui.document.model_opening import open_model
from gbgui.document.position import Position
from gbgui.formats.models import read_model
from gbgui.formats.saved.document_file import load_document, save_document
from gbgui.ui.files.model_actions import TableWanted
from gbgui.ui.files.model_dialog import ModelDialog
from tests.driving import LEFT, choose
from tests.trained_models import expected, opened, table_of, with_roles


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    event = QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    window.files.eventFilter(window, event)


@pytest.fixture
def asked(shown, state, settle):
    def wait():
        dialog = shown(ModelDialog)
        settle(state)
        return dialog

    return wait


@pytest.fixture
def assert_replays(state, settle):
    def check(path, offset=0):
        settle(state)
        _, rows, margins = expected(path)
        state.go(Position(len(margins)))
        places = [state.frame.index_of(row) for row in rows]
        scores = (state.frame.vectors.all_after + offset)[:, [at for at in places if at is not None]]
        np.testing.assert_allclose(scores.T, margins[-1][[at is not None for at in places]], 1e-5, 1e-5)

    return check


def test_a_model_then_its_table(window, state, settle, shown, asked, model_cases, assert_replays):
    path = model_cases / "xgboost-3.4.1/exposure.json"
    drop(window, path)
    assert "exposure.json" in shown(TableWanted).name
    drop(window, model_cases / "table.csv")
    dialog = asked()
    assert not dialog.confirm.isEnabled() and "Choose the column" in dialog.verdict.text()
    choose(dialog.form.roles[Role.TARGET], "claims")
    choose(dialog.form.held_out.column, "trained")
    choose(dialog.form.held_out.value, "0")
    dialog.form.use_exposure.click()
    QTest.keyClicks(dialog.form.rate, "-")
    assert not dialog.confirm.isEnabled()
    dialog.form.rate.clear()
    dialog.form.use_rate.click()
    settle(state)
    assert "as its training rows did" in dialog.verdict.text()
    dialog.confirm.click()
    settle(state)
    assert (state.frame.run.recipe.nu, state.frame.run.held_out.sum()) == (0.3, 8)
    assert window.files.saving.origin.title == "table.csv"
    assert_replays(path, state.frame.run.problem.offset)


def test_a_table_then_its_model_is_one_edit(window, state, settle, asked, model_cases, assert_replays):
    path = model_cases / "lightgbm-4.7.0/softmax.txt"
    state.load(own := with_roles(table_of(model_cases / "table.csv"), target=expected(path)[0]))
    window.files.open_path(path)
    dialog = asked()
    assert not dialog.form.rate.isVisible() and "Adelie" in dialog.form.classes.placeholderText()
    dialog.confirm.click()
    assert_replays(path)
    assert window.files.saving.origin.is_outdated_by(state.document)
    state.undo()
    assert (state.document.model, state.document.roles, state.document.settings) == (
        None,
        own.roles,
        own.settings,
    )


def test_a_folder_and_its_table_dropped_together(window, asked, model_cases, assert_replays, state, settle):
    path = model_cases / "spark-4.3.0/squared"
    drop(window, model_cases / "table.csv", path)
    dialog = asked()
    choose(dialog.form.roles[Role.TARGET], expected(path)[0])
    dialog.confirm.click()  # While the check is still under way.
    assert_replays(path)


def test_the_covers_find_a_wrong_order(window, state, settle, asked, model_cases, assert_replays):
    path = model_cases / "xgboost-1.7.6/catrev.json"
    document = with_roles(table_of(model_cases / "table.csv"), ("trained", "0"), target=expected(path)[0])
    # As the command line's --model does.
    window.files.open_path(
        model_cases / "table.csv",
        configure=lambda _: open_model(document, read_model(path), path.name).document,
        ask_target=False,
    )
    dialog = asked()
    assert "Torgersen, Dream, Biscoe" in dialog.verdict.text()
    assert dialog.features.isVisible() and not dialog.confirm.isEnabled()
    dialog.follow.click()
    dialog.confirm.click()
    assert_replays(path)


def test_an_unmatched_feature_is_given_its_column(
    window, state, settle, asked, model_cases, assert_replays, tmp_path
):
    path = model_cases / "lightgbm-4.7.0/squared.txt"
    (tmp_path / "new.csv").write_text((model_cases / "table.csv").read_text().replace("flipper", "wing", 1))
    state.load(with_roles(table_of(tmp_path / "new.csv"), target=expected(path)[0]))
    window.files.open_path(path)
    dialog = asked()
    assert "flipper" in dialog.verdict.text() and not dialog.trust.isVisible()
    choose(dialog.features.column, "bill_depth")
    settle(state)
    assert "do not go where" in dialog.verdict.text() and not dialog.confirm.isEnabled()
    choose(dialog.features.column, "wing")
    dialog.confirm.click()
    assert_replays(path)


@pytest.mark.parametrize(
    "name", ["xgboost-3.4.1/exposure.json", "xgboost-3.4.1/logistic.json", "xgboost-3.4.1/softmax.json"]
)
def test_a_later_answer_changes_nothing_else(window, state, settle, asked, command, model_cases, name):
    state.load(before := opened(model_cases, name))
    command("match_model")
    dialog = asked()
    QTest.keyClicks(dialog.form.rate, "0.25\r")
    settle(state)
    after = state.document
    assert state.frame.run.recipe.nu == 0.25 and after.table.columns == before.table.columns
    assert (after.roles, after.settings.positive) == (before.roles, before.settings.positive)
    assert (after.model.sources, after.model.classes) == (before.model.sources, before.model.classes)
    assert after.model.exposure_is_offset == before.model.exposure_is_offset


def test_closing_and_fitting_are_undone(window, state, settle, command, model_cases, tmp_path):
    state.load(before := opened(model_cases, "lightgbm-4.7.0/squared.txt"))
    settle(state)
    losses = [stage.loss / state.frame.run.fitted_weight for stage in state.frame.run.stages]
    command("close_model")
    settle(state)
    assert (state.frame.library, state.document.settings.step) == ("", "auto")
    assert not window.files.models.close.isVisible()
    state.undo()
    command("fit_model")
    settle(state)
    assert (state.frame.library, state.document.settings.nu) == ("", before.model.rate)
    save_document(tmp_path / "own.gbgui", state.document, state.position)
    (pin,) = load_document(tmp_path / "own.gbgui")[0].pins
    assert (pin.library, pin.training[1:].tolist()) == ("LightGBM", losses)
    state.undo()
    assert (state.document.model, state.document.pins) == (before.model, ())


def test_a_refused_model_changes_nothing(window, state, shown, model_cases):
    before = state.document
    drop(window, model_cases / "lightgbm-4.7.0/linear.txt")
    box = shown(QMessageBox)
    assert "linear" in box.text().removeprefix("Could not open linear.txt") and state.document is before
    box.accept()


def test_its_features_cannot_be_ignored(model_cases):
    document = opened(model_cases, "lightgbm-4.7.0/squared.txt")
    with pytest.raises(InputError, match="its own features"):
        change_role(document, document.model.columns[:1], Role.IGNORED)


def test_a_base_rate_is_asked_for(window, state, settle, asked, model_cases, tmp_path):
    """The model began at the mean count, and these exposures are far from 1."""
    sample = pd.read_csv(model_cases / "sample.csv")
    sample.assign(exposure=50 * sample.exposure).to_csv(tmp_path / "rows.csv", index=False)
    table = table_of(tmp_path / "rows.csv")
    state.load(with_roles(table, target="claims", exposure="exposure"))
    window.files.open_path(model_cases / "xgboost-3.4.1/poisson.json")
    dialog = asked()
    assert "where it began" in dialog.verdict.text() and not dialog.confirm.isEnabled()
    dialog.follow.click()
    settle(state)
    dialog.confirm.click()
    settle(state)
    totals = {each.name: each.values.sum() for each in table.columns}
    assert np.exp(state.frame.run.f0[0]) == pytest.approx(totals["claims"] / totals["exposure"])
