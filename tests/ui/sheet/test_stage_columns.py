from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from gbgui.document.document import Role, assign_role
from gbgui.document.edits import DeleteRows
from gbgui.document.position import Phase, Position
from gbgui.ui.export.images import Drawing
from gbgui.ui.sheet.rows import RowBadge
from gbgui.ui.widgets.theme import Ink, colour
from tests.documents import document_of
from tests.driving import example


def numbers(texts):
    return [float(text.replace("−", "-")) for text in texts]


def test_the_columns_fill_in_phase_by_phase(user):
    filled, position = [], Position(0)
    for _ in range(6):
        user.state.go(position)
        filled.append(" ".join(name for name, texts in user.shown(user.sheet.stage).items() if all(texts)))
        position = position.forward()
    assert filled == ["F₀", "F₀ r", "F₀ r leaf h", "F₀ r leaf h", "F₀ r leaf h F₁", "F₁ r"]


def test_the_numbers_are_those_of_the_stage(user):
    user.state.go(Position(2))
    before, r, leaf, h, after = (texts[7] for texts in user.shown(user.sheet.stage).values())
    assert (leaf, numbers([before, r, h, after])) == (
        "R₃",
        pytest.approx([81.62, 14.38, 8.62, 85.94], abs=0.05),
    )
    assert not user.sheet.stage_model.index(0, 0).flags() & Qt.ItemFlag.ItemIsEditable


def test_a_link_shows_the_prediction_beside_the_score(user):
    user.load(document_of({"nu": 1.0, "step": "per-leaf"}, x=[1, 2], e=[2, 0.5], y=[1, 4]))
    user.state.go(Position(1, Phase.GRADIENT))
    shown = user.shown(user.sheet.stage)
    assert (numbers(shown["μ₀"]), numbers(shown["g"])) == ([4, 1], [-3, 3])
    user.state.go(Position(1))
    shown = user.shown(user.sheet.stage)
    assert (numbers(shown["μ₁"]), numbers(shown["F₁"])) == ([1, 4], pytest.approx(np.log([0.5, 8]), abs=0.01))


@pytest.mark.parametrize(
    "y",
    [
        [1e6 + 0.1, 1e6 + 0.5],
        [1e-9, 5e-9],
        [1e12, 5e12],
        [0.001, 0.005],
        [1.7e9, 1.7e9 + 500],
        [1 + 1e-8, 1 + 5e-8],
    ],
)
def test_scores_are_told_apart_at_any_scale(user, y):
    user.load(document_of({"nu": 1.0}, x=[1, 2], y=y))
    assert numbers(user.shown(user.sheet.stage)["F₁"]) == pytest.approx(y, rel=0, abs=(y[1] - y[0]) / 20)


def test_the_stage_and_the_target_stay_in_view_beside_many_columns(user):
    user.load(document_of({"stages": 1}, **{f"x{n}": [n, 0] for n in range(40)}, y=[1, 2], z=[3, 4]))
    QApplication.processEvents()
    data, stage = user.sheet.data, user.sheet.stage
    assert user.sheet.rect().contains(stage.geometry())
    assert stage.column_header.length() <= stage.viewport().width()
    assert user.shown(stage)["y"] == ["1", "2"]
    stage.doubleClicked.emit(stage.model().index(1, 0))
    user.type("5")
    assert user.shown(stage)["y"] == user.shown(data)["y"] == ["1", "5"]


def test_a_small_table_fills_the_sheet_exactly(user):
    QApplication.processEvents()
    for grid in (user.sheet.data, user.sheet.stage):
        assert grid.column_header.length() == grid.viewport().width()
        assert grid.row_header.length() <= grid.viewport().height()


def test_the_two_grids_scroll_together_to_a_selected_row(user):
    user.load(document_of({"stages": 1}, x=range(300), y=range(300)))
    user.state.select(row=299)
    data, stage = user.sheet.data, user.sheet.stage
    assert data.rowAt(0) == stage.rowAt(0) > 250
    assert data.currentIndex().row() == 299


def test_a_click_selects_the_row_and_a_leaf_lights_its_rows(user):
    user.click(3, 1, grid=user.sheet.stage)
    assert user.state.selection.row == 3
    picture = user.sheet.data.viewport().grab().toImage()
    assert picture.pixelColor(QPoint(2, user.sheet.data.rowViewportPosition(3) + 3)) == colour(Ink.SELECTED)
    user.state.select(node=user.state.frame.term.tree.leaf_nodes[0])
    lit = [user.sheet.rows[line].lit_leaf == 0 for line in range(12)]
    assert lit == [leaf == "R₁" for leaf in user.shown(user.sheet.stage)["leaf"]]
    assert not user.sheet.stage.blocks()


def test_rows_that_are_not_fitted_are_marked(user):
    user.load(document_of({"holdout": 0.2, "subsample": 0.5}, x=range(11), y=[None, *range(10)]))
    lines, frame = [user.sheet.rows[line] for line in range(11)], user.state.frame
    assert (lines[0].excluded, user.shown(user.sheet.stage)["r"][0]) == ("no target", "")
    assert [line.mark is RowBadge.HELD_OUT for line in lines[1:]] == frame.run.held_out.tolist()
    assert [line.mark is RowBadge.DRAWN for line in lines[1:]] == frame.vectors.drawn.tolist()
    assert user.panel.card.hint.text() == "11 rows · ◇ held out · ● drawn"


def test_headings_say_why_a_column_is_no_feature(user):
    user.load(document_of(id=[1, 2], same=[7, 7], w=[1, 2], x=[1, 2], y=[3, 4]))
    notes = [user.sheet.data_model.heading(place).note for place in range(5)]
    assert notes == ["identifier", "constant", "weight", "", ""]


def test_an_old_frame_is_never_shown_beside_other_rows(user):
    user.state.apply(DeleteRows(np.array([0])))
    assert not any(user.shown(user.sheet.stage)["r"])
    user.settle()
    assert all(user.shown(user.sheet.stage)["r"])


def test_labels_stay_text_in_tooltips(user):
    user.load(document_of(c=["<15.75", "b"], y=[1, 2]))
    assert "&lt;15.75" in user.sheet.data_model.index(0, 0).data(Qt.ItemDataRole.ToolTipRole)


def test_a_row_of_short_exact_numbers_adds_up_in_a_narrow_panel(user):
    user.panel.resize(360, 440)
    rents = [1160, 1200, 1280, 1450, 2000]
    user.load(document_of({"nu": 1.0, "depth": 1}, sqfeet=[750, 800, 850, 900, 950], y=rents))
    QApplication.processEvents()
    first = {name: texts[0] for name, texts in user.shown(user.sheet.stage).items()}
    assert first == {"F₀": "1418", "r": "−258", "leaf": "R₁", "h": "−145.5", "F₁": "1272.5"}


def test_rounding_noise_reads_as_zero(user):
    user.load(document_of({"nu": 0.9, "depth": 2}, x=range(5), y=[2, 3, 7, 8, 15]))
    user.state.go(Position(100))
    user.settle()
    assert user.state.frame.vectors.g.any()
    assert user.shown(user.sheet.stage)["r"] == ["0"] * 5


@pytest.mark.parametrize("width", [240, 300, 360, 470])
def test_the_target_is_whole_however_narrow_the_panel(user, width):
    user.panel.resize(width, 440)
    user.load(document_of({"stages": 1}, **{f"x{n}": [n, 0, 1] for n in range(12)}, y=[15001, 27013, 9007]))
    QApplication.processEvents()
    stage, model = user.sheet.stage, user.sheet.stage_model
    assert user.shown(stage)["y"] == ["15001", "27013", "9007"]
    assert stage.columnWidth(0) >= model.widths(model.digits)[0] - 3
    assert user.sheet.rect().contains(stage.geometry())


def test_wide_data_under_a_link_gets_room_from_the_stage(user):
    user.panel.resize(330, 440)
    features = {f"x{n}": [n, 0, 1] for n in range(20)}
    user.load(document_of({"loss": "poisson", "step": "newton"}, **features, y=[0, 1, 3]))
    assert list(user.shown(user.sheet.stage)) == ["y", "F₀", "g", "leaf", "γⱼ", "F₁"]
    user.state.go(Position(2, Phase.TREE))
    assert list(user.shown(user.sheet.stage)) == ["y", "F₁", "g", "leaf", "h", "μ₁"]
    user.choose("show_stage")
    assert list(user.shown(user.sheet.stage)) == ["y"]


def test_a_narrow_table_of_classes_keeps_the_gradient_and_tells_the_rest_on_hover(user):
    user.panel.resize(426, 340)
    user.load(example("Penguins by species"))
    user.state.go(Position(3))
    user.settle()
    QApplication.processEvents()
    assert list(user.shown(user.sheet.stage)) == ["y", "F₂", "g", "leaf", "γⱼ", "F₃", "p₃"]
    data = user.sheet.data
    assert data.columnWidth(0) + data.columnWidth(1) <= data.viewport().width()
    model = user.sheet.stage_model
    tip = model.index(0, model.columnCount() - 4).data(Qt.ItemDataRole.ToolTipRole)
    assert all(name in tip for name in ("Adelie", "Chinstrap", "Gentoo"))


def test_a_row_under_newton_can_be_checked_from_left_to_right(user):
    user.panel.resize(800, 440)
    settings = {"loss": "logistic", "step": "newton", "nu": 0.5, "depth": 1, "min_leaf": 1}
    user.load(document_of(settings, x=[1, 2, 3, 4], y=[0, 0, 0, 1]))
    shown = user.shown(user.sheet.stage)
    assert list(shown) == ["F₀", "g", "leaf", "h", "γⱼ", "νγⱼ", "F₁", "p₁"]
    # p = 1/4, so the last row has g = 3/4 and a curvature of 3/16.
    last = numbers(shown[name][3] for name in ("F₀", "h", "γⱼ", "νγⱼ", "F₁"))
    assert last == pytest.approx([-np.log(3), 0.75, 4, 2, 2 - np.log(3)], abs=1e-3)
    for phase, due in ((Phase.TREE, [False, False]), (Phase.LINE_SEARCH, [True, False])):
        user.state.go(Position(1, phase))
        assert [all(user.shown(user.sheet.stage)[name]) for name in ("γⱼ", "νγⱼ")] == due


def test_a_symbol_that_is_also_a_columns_name_says_what_it_is(user):
    document = document_of(price=[1, 2, 4], y=[3, 1, 2], h=[1, 5, 2])
    user.load(assign_role(document, 0, Role.TARGET))
    headings = [user.sheet.stage_model.heading(place) for place in range(6)]
    assert [(each.title, each.note) for each in headings if each.note] == [("price", "target"), ("h", "tree")]


def test_an_export_holds_sixty_rows_as_text_and_counts_the_rest(user):
    user.load(document_of({"stages": 1}, c=[f"<{n}" for n in range(100)], y=range(100)))
    svg = ElementTree.fromstring(Drawing("Data", *user.sheet.whole_drawing(470)).svg())
    texts = {text.strip() for text in svg.itertext()}
    assert {"c", "y", "F₀", "r", "leaf", "h", "F₁", "<0", "<59", "Not shown: 40 rows."} <= texts
    assert "<60" not in texts
