import pytest

from gbgui.core.losses import LOSSES
from gbgui.document.position import Phase, Position
from gbgui.lessons.algorithm import pseudocode
from gbgui.lessons.render import note_text
from gbgui.lessons.rounding import write_number
from gbgui.lessons.stage import narrated_working
from tests.documents import document_of
from tests.lessons.test_stage import example, steps_for
from tests.trained_models import replayed


def sentence(prepared, run, m, phase=Phase.UPDATE, **more):
    working = narrated_working(prepared, run, Position(m, phase), run.vectors(m), 1, **more)
    return note_text(working.steps[0])


def test_three_weights_are_told_as_by_hand():
    told = example("Three weights")
    assert sentence(told.prepared, told.run, 0).endswith("gets the mean of weight, 76.67.")
    assert [sentence(told.prepared, told.run, 1, phase) for phase in Phase] == [
        "Row 2 has weight 55 and is predicted 76.67, which leaves a residual of −21.67.",
        "Tree 1 sorts the rows into 2 leaves, and row 2 is in R₁, whose mean residual is −21.67.",
        "Of all the steps along h, the loss is least at 1 times the tree's correction.",
        "Tree 1 moved row 2's prediction from 76.67 to 74.5, and the loss fell from 372.3 to 305.4.",
    ]


def test_islr_is_told_in_its_own_terms():
    told = example("Three weights", step="fixed", start="zero", depth=None, splits=1, stages=1)
    lines = pseudocode(told.document, told.prepared)
    assert Phase.LINE_SEARCH not in [line.phase for line in lines]
    assert "d = 1 split to r" in lines[2].text and f"B = {told.document.settings.stages}" in lines[0].text
    assert sentence(told.prepared, told.run, 1, as_islr=True).startswith(
        "Adding λ = 0.1 times f̂¹ moved f̂ for row 2 from 0 to 5.5 and r from 55 to 49.5,"
    )


@pytest.mark.parametrize("loss", LOSSES)
def test_every_method_has_its_lines_and_the_engines_numbers(loss):
    y = {"logistic": [0, 1] * 6, "exponential": [0, 1] * 6, "softmax": list("abcb") * 3}
    x = [1, 2, 3, 9, 5, 8, 7, 4, 6, 10, 11, 12]
    for step in steps_for(loss):
        settings = {"loss": loss, "step": step, "stages": 2, "depth": 1, "min_cover": 0.0}
        document = document_of(settings, x=x, y=y.get(loss, range(2, 14)))
        prepared, run = replayed(document)
        lines, vectors = pseudocode(document, prepared), run.vectors(2)
        assert [line.phase for line in lines] == [None, *Phase]
        assert lines[-1].text.endswith(run.recipe.step.update_name)
        numbers = {
            Phase.LINE_SEARCH: vectors.term.step.leaf_gamma[vectors.leaf[1]],
            Phase.UPDATE: vectors.stage.loss,
        } | ({} if step == "adaboost" else {Phase.GRADIENT: vectors.g[1]})
        for phase, value in numbers.items():
            assert f" {write_number(float(value), 4).text}" in sentence(prepared, run, 2, phase), step
