import re

import numpy as np
import pytest

from gbgui.core.fit.run import Run
from gbgui.document.fitting import prepare
from gbgui.document.position import Phase, Position
from gbgui.document.settings import steps_for
from gbgui.lessons.render import as_latex, as_text
from gbgui.lessons.rounding import write_number
from gbgui.lessons.stage import stage_working
from tests.documents import document_of
from tests.driving import example


def teller(document):
    prepared = prepare(document)
    run = Run(prepared.problem, prepared.recipe)
    list(run.grow(2))

    def told(m, phase=Phase.UPDATE, output=0, index=None, render=as_text):
        return render(stage_working(prepared, run, Position(m, phase), run.vectors(m, output), index))

    return run, told


@pytest.mark.parametrize(
    ("m", "phase", "line"),
    [
        (0, Phase.UPDATE, "(log(4) + log(2) + log(2))/3 ≈ 0.9242"),
        (0, Phase.UPDATE, "lemon: F₀ = log(nₖ) − c ≈ log(2) − 0.924196 ≈ −0.231"),
        (1, Phase.GRADIENT, "Row 5 is lemon. Its scores: F₀ ≈ (0.4621, −0.231, −0.231)"),
        (1, Phase.GRADIENT, "g = y − p = 1 − 0.25 = 0.75"),
        (1, Phase.LINE_SEARCH, "= 2×1.5/(3×0.375) ≈ 2.667"),
        (1, Phase.UPDATE, "Row 5, apple's R₁: F₁ ≈ 0.4621 + 0.5×(−0.8) = 0.0621"),
        (1, Phase.UPDATE, "Row 5 is predicted to be lemon, which is right."),
    ],
)
def test_eight_fruits_are_worked_as_by_hand(m, phase, line):
    assert line in teller(example("Eight fruits"))[1](m, phase, output=1, index=4)


@pytest.mark.parametrize("step", steps_for("softmax"))
@pytest.mark.parametrize(("classes", "rows"), [(3, 8), (4, 30), (11, 40)])
def test_any_class_passes_a_calculator_and_shows_the_engines_numbers(step, classes, rows, calculator_check):
    rng = np.random.default_rng(classes)
    settings = {"step": step, "depth": 2, "nu": 0.6, "min_cover": 0.0}
    settings |= {"subsample": 0.8, "holdout": 0.2} if classes == 4 else {}
    columns = {"x": rng.normal(size=rows), "y": [f"$é_{k % classes:02}" for k in range(rows)]}
    run, told = teller(document_of(settings, w=rng.integers(1, 4, rows), **columns))
    index, output = int(rng.integers(rows)), classes - 2
    texts = {phase: told(2, phase, output, index) for phase in Phase}
    assert sum(map(calculator_check, (told(0, output=output), *texts.values()))) > 12
    vectors = run.vectors(2, output)
    before, after = (
        np.exp(F[output, index]) / np.exp(F[:, index]).sum() for F in (vectors.all_before, vectors.all_after)
    )
    for phase, value in (
        (Phase.GRADIENT, before),
        (Phase.GRADIENT, (index % classes == output) - before),
        (Phase.UPDATE, vectors.after[index]),
        (Phase.UPDATE, after),
        *(
            []
            if step == "fixed"
            else [(Phase.LINE_SEARCH, vectors.term.step.leaf_gamma[vectors.leaf[index]])]
        ),
    ):
        assert f" {write_number(float(value), 4).text}\n" in texts[phase]
        assert told(2, phase, output, index, as_latex).isascii()
    assert ("(K − 1)/K" in texts[Phase.LINE_SEARCH]) == (run.recipe.step == "newton")
    if step == "line-search":
        assert re.search(r"class by class: .* [=≈] 0\n", texts[Phase.LINE_SEARCH])


def test_a_class_with_no_training_row_starts_from_half_a_row(calculator_check):
    for seed in range(50):
        run, told = teller(document_of({"holdout": 0.3, "seed": seed}, x=range(9), y="aaaabbbbc"))
        if run.held_out[-1]:
            break
    assert "counts as half a row: c." in told(0) and "log(0.5)" in told(0)
    assert calculator_check(told(0)) > 4
