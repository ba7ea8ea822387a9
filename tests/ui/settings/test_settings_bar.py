import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from gbgui.document.settings import DECLARATIONS
from gbgui.ui.settings.bar import SettingsBar
from tests.documents import document_of


@pytest.fixture
def bar(state):
    bar = SettingsBar(state)
    bar.notices = []
    state.noticed.connect(bar.notices.append)
    bar.show()
    yield bar
    if bar.dialog:
        bar.dialog.hide()
    bar.hide()
    bar.deleteLater()


def control(parent, name):
    return parent.findChild(QWidget, name)


def options(choice):
    return [choice.itemText(index) for index in range(choice.count())]


def choose(choice, text):
    choice.setCurrentIndex(options(choice).index(text))
    choice.activated.emit(choice.currentIndex())


def enter(box, text):
    box.selectAll()
    QTest.keyClick(box, Qt.Key.Key_Backspace)
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return)


def test_the_bar_shows_the_settings_and_changes_none(bar, state):
    assert [control(bar, name).currentText() for name in ("target", "loss", "step", "tree_size")] == [
        "weight",
        "Squared",
        "Auto: Line search",
        "Splits",
    ]
    assert (control(bar, "splits").value(), control(bar, "nu").text()) == (2, "0.5")
    bar.show_more()
    assert state.history.undo_label is None


def test_each_drag_of_nu_refits_live_and_undoes_as_one(bar, state, settle):
    slider, reached = control(bar, "nu_slider"), []
    start = slider.rect().center()
    for _ in range(2):
        QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=start)
        for _ in range(3):
            start += QPoint(3, 0)
            QTest.mouseMove(slider, start)
            settle(state)
            reached.append(state.frame.run.recipe.nu)
        QTest.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=start)
    assert reached == sorted(set(reached))
    state.undo()
    assert state.document.settings.nu == reached[2]
    state.undo()
    assert (state.document.settings.nu, slider.value(), state.history.undo_label) == (0.5, 50, None)


def test_a_typed_nu_keeps_its_digits_and_a_bad_one_is_refused(bar, state):
    enter(control(bar, "nu"), "0.0012")
    assert state.document.settings.nu == 0.0012
    for bad, cause in (("2", "at most 1"), ("half", "half"), ("", "number")):
        enter(control(bar, "nu"), bad)
        assert cause in bar.notices[-1].text
        assert (state.document.settings.nu, control(bar, "nu").text()) == (0.0012, "0.0012")


def test_depth_and_splits_take_turns(bar, state):
    enter(control(bar, "splits"), "20")
    choose(control(bar, "tree_size"), "Depth")
    assert (state.document.settings.depth, state.document.settings.splits) == (8, None)
    assert (control(bar, "depth").isVisible(), control(bar, "splits").isVisible()) == (True, False)


def test_newton_is_offered_only_where_it_applies(bar, state):
    choose(control(bar, "step"), "Newton")
    choose(control(bar, "loss"), "Huber")
    assert options(control(bar, "step")) == ["Auto: Line search", "Line search", "Per leaf", "Fixed"]
    assert state.document.settings.step == "per-leaf"


def test_the_window_shows_what_auto_came_to(bar, state, settle):
    state.load(document_of(x=range(200), y=[0, 1] * 100))
    settle(state)
    least = control(bar.show_more(), "min_leaf")
    assert (control(bar, "step").currentText(), least.text()) == ("Auto: Newton", "Auto: 8")
    assert control(bar, "step").closed_text == "Newton"
    assert not control(bar.dialog, "many_levels").isVisible()
    choose(control(bar, "step"), "Line search")
    least.stepUp()
    settle(state)
    assert state.frame.term.step.gamma > 1 and state.document.settings.min_leaf == 1
    least.stepDown()
    settle(state)
    assert (state.document.settings.min_leaf, least.text()) == ("auto", "Auto: 8")
    bar.dialog.close()


def test_a_text_target_is_classified(bar, state, settle):
    state.load(document_of(two=list("nyny"), three=list("abcc"), y=range(4)))
    choose(control(bar, "target"), "two")
    assert (control(bar, "loss").currentText(), control(bar, "positive").currentText()) == ("Logistic", "y")
    choose(control(bar, "target"), "three")
    assert "3 classes, so each stage grows a tree for each" in bar.notices[-2].text
    assert bar.notices[-1].text == "two, the last target, is now a feature."
    choose(control(bar, "loss"), "Logistic")
    choose(control(bar, "positive"), "c")
    settle(state)
    assert state.frame.run.problem.y.tolist() == [0, 0, 1, 1]
    choose(control(bar, "target"), "y")
    assert (state.document.settings.loss, control(bar, "positive").isVisible()) == ("squared", False)


def test_counts_are_offered_poisson_loss_and_then_an_exposure(bar, state, settle):
    state.load(document_of(x=[1, 2, 3], Exposure=[1, 2, 3], y=[0, 2, 1]))
    assert (bar.notices[-1].offer, state.document.settings.loss) == ("Use Poisson loss", "squared")
    bar.notices[-1].accept()
    assert bar.notices[-1].offer == "Use Exposure as the exposure"
    bar.notices[-1].accept()
    settle(state)
    assert (state.frame.prepared.exposure.name, len(state.frame.prepared.columns)) == ("Exposure", 1)


def test_whole_measurements_are_not_taken_for_counts(bar, state):
    state.load(document_of(x=[1, 2, 3], y=[55, 66, 57]))
    assert bar.notices == []


def test_every_setting_has_a_control_that_shows_when_it_applies(bar):
    dialog = bar.show_more()
    assert all(control(bar, name).accessibleName() for name in DECLARATIONS)
    particular = ("delta", "alpha", "power", "positive", "exposure")
    for loss, expected in {
        "Squared": [],
        "Huber": ["delta"],
        "Logistic": ["positive"],
        "Tweedie": ["power", "exposure"],
    }.items():
        choose(control(bar, "loss"), loss)
        assert [name for name in particular if control(dialog, name).isVisible()] == expected


def test_the_dialog_applies_at_once_and_refuses_in_place(bar, state):
    dialog = bar.show_more()
    enter(control(dialog, "holdout"), "25%")
    choose(control(dialog, "exact"), "Binned")
    assert (state.document.settings.holdout, state.document.settings.exact) == (0.25, False)
    enter(control(dialog, "splits"), "1")
    control(dialog, "splits").stepDown()
    assert "needs a limit" in dialog.form.problem.text()
    assert (control(dialog, "splits").value(), dialog.isVisible()) == (1, True)


def test_a_preset_applies_and_shows_that_it_holds(bar, state):
    islr = bar.show_more().presets.buttons["ISLR, Algorithm 8.2"]
    islr.click()
    assert (state.document.settings.step, state.document.settings.start, islr.isChecked()) == (
        "fixed",
        "zero",
        True,
    )
    state.undo()
    assert not islr.isChecked()


def test_features_are_filtered_and_ticked(bar, state):
    state.load(document_of({"stages": 1}, **{f"x{n}": [n, -1] for n in range(30)}, y=[1, 2]))
    picker = bar.show_more().features
    picker.none.click()
    QTest.keyClicks(picker.filter, "X2")
    picker.all.click()
    picker.list.setCurrentIndex(picker.list.model().index(0))
    QTest.keyClick(picker.list, Qt.Key.Key_Space)
    assert state.document.roles.features == tuple(range(20, 30))


def test_a_weight_stops_being_a_feature_until_it_is_released(bar, state):
    weight = bar.show_more().form.weight
    choose(weight, "age")
    assert (state.document.roles.weight, state.document.roles.features) == (0, (1, 2))
    choose(weight, "None")
    assert (state.document.roles.weight, sorted(state.document.roles.features)) == (None, [0, 1, 2])
