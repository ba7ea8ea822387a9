import pytest

from gbgui.document.model_opening import open_model
from gbgui.document.position import Phase, Position
from gbgui.formats.models import read_model
from gbgui.lessons.stage import stage_working
from tests.trained_models import expected, replayed, table_of, unpack, with_roles


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    return unpack(tmp_path_factory.mktemp("models"))


@pytest.mark.parametrize(
    "name",
    [
        "catboost-1.2.10/squared.json",
        "lightgbm-4.7.0/stump.txt",
        "lightgbm-4.7.0/quantile.txt",
        "spark-4.3.0/logistic",
        "xgboost-3.4.1/forest.json",
    ],
)
def test_every_phase_and_leaf_of_a_trained_model_is_worked_even_if_empty(cases, name):
    document = with_roles(table_of(cases / "sample.csv"), target=expected(cases / name)[0])
    prepared, run = replayed(open_model(document, read_model(cases / name), name).document)
    assert "comes from the model" in repr(stage_working(prepared, run, Position(0), run.vectors(0)))
    for leaf in range(run.stages[0].terms[0].tree.leaf_count):
        told = {
            phase: repr(stage_working(prepared, run, Position(1, phase), run.vectors(1), leaf=leaf))
            for phase in Phase
        }
        assert "learning rate" in told[Phase.TREE] and "the model holds" in told[Phase.UPDATE]
