import pytest

from gbgui.formats.examples import EXAMPLES
from gbgui.lessons.render import as_text
from gbgui.lessons.rounding import read_number
from gbgui.ui.export.report_content import run_report
from gbgui.ui.export.report_trace import traced_row
from gbgui.ui.frame import Fit
from tests.documents import document_of
from tests.trained_models import replayed


def fit_of(document):
    return Fit(document, *replayed(document))


def test_a_report_ends_with_the_equation_and_a_row_as_by_hand(app):
    fit = fit_of(document_of({"stages": 2, "depth": 1, "nu": 0.5}, x=[1, 2, 3], y=[3, 9, 9]))
    *_, equation, table = run_report(fit, [], 2, 4, float)
    assert "F₂(x) = F₀ + νγ*₁h₁(x) + νγ*₂h₂(x)" in as_text(equation)
    assert table.rows[1:] == [
        ["0.  the start", "", "", "7"],
        ["1.  x ≤ 1.5", "R₁", "−2", "5"],
        ["2.  x ≤ 1.5", "R₁", "−1", "4"],
    ]


def test_a_long_run_of_classes_adds_up_to_the_predicted_classes_score():
    document = next(each for each in EXAMPLES if each.title.startswith("Eight fruits")).load()
    fit = fit_of(document)
    list(fit.run.grow(25))
    *_, table = traced_row(fit, 25, 10, 7)
    *lines, last = table.rows[1:]
    score = fit.run.vectors(25).all_after[:, 7].max()
    added = sum(read_number(line[2] or line[3]) for line in (*lines, last))
    assert (last[0], added, read_number(last[3])) == (
        "5 more stages",
        pytest.approx(score),
        pytest.approx(score),
    )
