import pytest
from PySide6.QtWidgets import QMessageBox

from gbgui.document.document import Role, assign_role
from gbgui.ui.files.import_dialog import ImportDialog
from gbgui.ui.settings.roles import RoleChoice
from gbgui.ui.sheet.commands import ColumnCommands
from tests.driving import choose

COUNTS = [0, 0, 1, 0, 2, 0] * 400


@pytest.fixture
def claims(tmp_path):
    rows = (f"{min(y, 1)},{y},{20 + n * 7 % 41},{n * 13 % 101}" for n, y in enumerate(COUNTS))
    (tmp_path / "claims.csv").write_text("\n".join(["clm,claims,age,value", *rows]))
    return tmp_path / "claims.csv"


@pytest.fixture
def launch(window, state, claims, settle):
    def launch(target, path=claims, **options):
        window.files.open_path(
            path, configure=lambda d: assign_role(d, target, Role.TARGET), ask_target=False, **options
        )
        settle(state)

    return launch


def features(state):
    return [column.name for column in state.frame.prepared.columns]


def question(window):
    return next((box for box in window.findChildren(QMessageBox, "leaks") if box.isVisible()), None)


def press(box, text):
    next(button for button in box.buttons() if button.text() == text).click()


@pytest.mark.parametrize("way", ["launch", "box", "menu"])
@pytest.mark.parametrize(("answer", "kept"), [("Leave it out", []), ("Keep it", ["clm"])])
def test_a_leak_is_out_until_it_is_kept(window, state, settle, launch, way, answer, kept):
    launch(1 if way == "launch" else 3)
    if way == "box":
        choose(window.findChild(RoleChoice, "target"), "claims")
    elif way == "menu":
        commands = window.findChild(ColumnCommands)
        commands._sheet.data.setCurrentIndex(commands._sheet.data.sheet.index(0, 1))
        commands.set_role(Role.TARGET)
    settle(state)
    assert question(window).text() == "clm gives claims away." and features(state) == ["age", "value"]
    press(question(window), answer)
    settle(state)
    assert features(state) == [*kept, "age", "value"]


def test_one_undo_brings_back_the_target_and_the_features(window, state, settle, launch):
    launch(3)
    before = state.document.roles
    choose(window.findChild(RoleChoice, "target"), "claims")
    settle(state)
    question(window).close()
    state.undo()
    settle(state)
    assert state.document.roles == before and question(window) is None


def test_features_named_at_launch_are_not_asked_about(window, state, launch):
    launch(1, ask_leaks=False)
    assert question(window) is None and "clm" in features(state)


@pytest.mark.parametrize("kept", [[], ["clm"]])
def test_the_import_dialog_asks_in_place(window, state, settle, claims, kept):
    window.files.open_path(claims)
    settle(state)
    dialog = window.findChild(ImportDialog)
    assert not dialog.keep.isVisible()
    choose(dialog.target, "claims")
    assert not dialog.confirm.isEnabled()
    settle(state)
    assert "clm gives claims away" in dialog.leak_heading.text()
    assert dialog.preview.contents.headings[0].use == "ignored: leak"
    if kept:
        dialog.keep.click()
    dialog.confirm.click()
    settle(state)
    assert features(state) == [*kept, "age", "value"] and question(window) is None


def test_a_launch_with_no_usable_feature_shows_why(window, launch, tmp_path):
    (path := tmp_path / "sales.csv").write_text("Month,Sales\n" + "".join(f"m{n},{n}\n" for n in range(12)))
    launch(1, path)
    dialog = window.findChild(ImportDialog)
    assert "Month (identifier)" in dialog.plan.text()
    dialog.reject()
