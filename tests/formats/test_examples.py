import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from gbgui.core.fit.run import Run
from gbgui.core.fit.validation import cross_validate
from gbgui.core.losses.solvers import Outcome
from gbgui.document.fitting import prepare
from gbgui.document.rules import rule_text
from gbgui.formats.examples import EXAMPLES


def fitted(title, **settings):
    document = next(example for example in EXAMPLES if example.title.startswith(title)).load()
    prepared = prepare(replace(document, settings=replace(document.settings, **settings)))
    run = Run(prepared.problem, prepared.recipe)
    list(run.grow(settings.get("stages", document.settings.stages)))
    return prepared, run


@pytest.mark.parametrize("title", [example.title for example in EXAMPLES])
def test_every_example_goes_downhill(title):
    _, run = fitted(title, stages=2)
    assert run.loss0 > run.stages[0].loss > run.stages[1].loss


def test_the_opening_table_needs_no_heavy_import():
    code = "import sys; from gbgui.formats.examples import EXAMPLES; EXAMPLES[0].load(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"pandas", "numba", "PySide6"} & set(loaded.split())


def test_the_opening_table_at_stage_two():
    prepared, run = fitted("Twelve")
    stage = run.stages[1]
    assert [
        rule_text(stage.terms[0].tree, node, prepared.columns) for node in stage.terms[0].tree.leaf_nodes
    ] == [
        "age ≤ 38",
        "age > 38 and gender is F",
        "age > 38 and gender is M",
    ]
    assert stage.terms[0].h == pytest.approx([-7.06, 0.26, 8.62], abs=0.006)
    assert stage.loss == pytest.approx(118.5, abs=0.05)


@pytest.mark.parametrize(
    ("title", "published"),
    [
        ("Rent, squared", [1195.416667, 1195.416667, 1349.583333, 1349.583333, 2000]),
        ("Rent, absolute", [1155, 1185, 1455, 1455, 2000]),
        ("Six viewers", [2.017652, 1.931905, -0.013751, -0.932947, -0.013751, 2.936847]),
    ],
)
def test_published_examples_end_where_their_sources_do(title, published):
    _, run = fitted(title)
    assert run.vectors(len(run.stages)).after == pytest.approx(published, abs=1e-6)


def test_a_leaf_of_one_class_is_capped_as_the_hint_says():
    assert fitted("Six viewers", step="per-leaf")[1].stages[0].outcome is Outcome.CAPPED


def test_huber_loss_strays_less_from_the_line():
    def strays(loss):
        _, run = fitted("Outliers", loss=loss)
        return np.abs(run.vectors(len(run.stages)).after - (10 + np.arange(1, 41) / 2)).max()

    assert strays("huber") < strays("squared") / 2


def test_the_overfitting_example_turns_up_early():
    _, run = fitted("A run that overfits", stages=40)
    losses = list(cross_validate(run, 40).losses)
    assert 3 < np.argmin(losses) < 20
    assert losses[-1] > 1.1 * min(losses)


def test_car_age_hardly_matters_to_the_claims():
    _, run = fitted("Claims")
    assert run.ensemble().influence(3)[2] < 0.1


def test_hitters_has_players_with_no_salary():
    assert fitted("Hitters", stages=0)[0].left_out == {"no target": 59}
