"""The kinds beyond the basics, held to the engine on the table that each problem opens."""

import re
from dataclasses import replace

import numpy as np
import pytest

from gbgui.core.fit.adaboost import row_weights, weighted_error
from gbgui.lessons.practice.concepts import QUESTIONS
from gbgui.lessons.practice.exercise import LETTERS
from gbgui.lessons.practice.marking import mark_answers
from gbgui.lessons.practice.sets import MIXES, PracticeSet
from gbgui.lessons.render import as_text
from gbgui.lessons.steps import Working
from tests.lessons.practice.test_sets import BY_KEY, answers, drawn, fitted, given, numbers


def run_of(exercise, **settings):
    document = exercise.opens
    return fitted(replace(document, settings=replace(document.settings, **settings)))[0]


def statement(exercise):
    return as_text(Working("", exercise.given))


def stated_thresholds(exercise):
    return [float(each) for each in re.findall(r"≤ (\d+)", statement(exercise))]


def thresholds(run):
    return [stage.terms[0].tree.nodes[0].split.threshold for stage in run.stages]


def test_residuals_after_two_trees():
    for exercise in drawn("zero"):
        run, row = run_of(exercise, stages=2), int(re.search(r"row (\d)", exercise.question)[1]) - 1
        assert (run.f0[0], run.recipe.nu) == (0, float(given(exercise, "ν")))
        assert stated_thresholds(exercise) == thresholds(run)
        assert answers(exercise) == pytest.approx([run.vectors(m).g_after[row] for m in (1, 2)])


def test_gradients():
    losses = set()
    for exercise in drawn("gradient"):
        run = run_of(exercise, stages=1)
        assert run.f0[0] == float(given(exercise, "F"))
        assert list(run.problem.y) == numbers(exercise.grid[1][1:])
        assert answers(exercise) == pytest.approx(list(run.vectors(1).g))
        losses.add(run.loss.name)
    assert len(losses) == 5


def test_log_odds_and_newtons_step():
    for exercise in drawn("newton"):
        run = run_of(exercise, stages=1)
        gamma = run.stages[0].terms[0].step.leaf_gamma[int("right" in exercise.question)]
        assert stated_thresholds(exercise) == thresholds(run)
        assert answers(exercise) == pytest.approx([run.f0[0], gamma])


def test_second_order_gain():
    for exercise in drawn("gain"):
        run = run_of(exercise, stages=1)
        term = run.stages[0].terms[0]
        assert stated_thresholds(exercise) == thresholds(run)
        assert list(run.vectors(1).g) == numbers(exercise.grid[2][1:])
        assert answers(exercise) == pytest.approx([term.tree.gain[0], term.step.leaf_gamma[0]])


def test_adaboosts_alpha():
    for exercise in drawn("alpha"):
        run = run_of(exercise, stages=1)
        vectors = run.vectors(1)
        assert stated_thresholds(exercise) == thresholds(run)
        assert f"votes {'+' if vectors.term.h[0] > 0 else '−'}1 where" in statement(exercise)
        assert list(row_weights(vectors, slice(None))) == pytest.approx(numbers(exercise.grid[3][1:]))
        assert answers(exercise) == pytest.approx([weighted_error(vectors), 2 * vectors.term.step.gamma])


def test_a_logarithm_is_right_to_two_places_or_more():
    exercise = PracticeSet(0, BY_KEY["alpha"]).exercise(1)
    assert exercise.answer_text == "ε = 0.05; α ≈ 2.944"
    marks = [mark_answers(exercise, ["1/20", each]).right for each in ("2.94", "2.94444", "2.9", "2.95")]
    assert marks == [True, True, False, False]


def asked(words):
    """The question with these words, and the text of its right option."""
    problems = PracticeSet(1, BY_KEY["concepts"])
    [exercise] = [e for e in map(problems.exercise, range(1, len(QUESTIONS) + 1)) if words in e.question]
    return exercise, exercise.options[LETTERS.index(exercise.blanks[0].answer)]


def losses(run):
    return np.array([(stage.loss, stage.held_out_loss) for stage in run.stages]).T


def signatures(run):
    return [stage.terms[0].tree.signature for stage in run.stages]


def test_what_the_questions_say_of_nu():
    exercise, right = asked("About how many")
    slow = run_of(exercise)
    fast = run_of(exercise, nu=2 * slow.recipe.nu, stages=int(right) // 2)
    assert np.argmin(np.abs(losses(fast)[0] - slow.stages[-1].loss)) + 1 == pytest.approx(
        int(right) / 2, rel=0.2
    )

    exercise, right = asked("first tree whose")
    one, other = (signatures(run_of(exercise, nu=nu, stages=2)) for nu in (0.5, 0.05))
    assert (right, one[0] == other[0], one[1] == other[1]) == ("The second", True, False)

    exercise, right = asked("have a mean of")
    vectors = run_of(exercise).vectors(1)
    leaf = vectors.drawn & (vectors.leaf == 0)
    mean = float(re.search(r"mean of (\d+)", exercise.question)[1])
    assert float(right) == pytest.approx(mean * vectors.g_after[leaf].mean() / vectors.g[leaf].mean())

    exercise, right = asked("two runs")
    small, whole = losses(run_of(exercise, stages=80))[1], losses(run_of(exercise, nu=1.0, stages=20))[1]
    assert "later, with a lower" in right and small.argmin() > whole.argmin() and small.min() < whole.min()


def test_what_the_questions_say_of_the_number_of_trees():
    exercise, right = asked("what does the held-out loss")
    run = run_of(exercise, stages=300)
    training, held_out = losses(run)
    assert right == "It falls, then rises" and min(held_out[0], held_out[-1]) > 1.1 * held_out.min()
    assert asked("what does the training loss")[1] == "It never rises" and (np.diff(training) <= 0).all()
    exercise, right = asked("number of trees is raised")
    assert right == "Nothing" and (losses(run_of(exercise, stages=10))[0] == training[:10]).all()


def test_what_the_questions_say_of_depth():
    exercise, right = asked("how many leaves")
    assert run_of(exercise).recipe.shape.max_leaves == int(right)

    exercise, right = asked("act together")
    tree = run_of(exercise).stages[0].terms[0].tree
    assert max(len(tree.path(leaf)) - 1 for leaf in range(tree.leaf_count)) == int(right)

    exercise, right = asked("stumps never")
    corners = [np.array([25.0, 25, 70, 70]), np.array([30.0, 100, 30, 100])]
    stumps, deeper = (run_of(exercise, stages=20, depth=d).ensemble().scores(corners)[0] for d in (1, 2))
    assert "differs by" in right and abs(stumps @ [1, -1, -1, 1]) < 1e-9 < abs(deeper @ [1, -1, -1, 1])

    exercise, right = asked("depth is raised")
    deep, shallow = losses(run_of(exercise, stages=60)), losses(run_of(exercise, stages=60, depth=1))
    assert "falls faster" in right and (deep[0] < shallow[0]).all() and deep[1].argmin() < shallow[1].argmin()


def test_a_mix_meets_every_question_before_any_comes_again():
    problems = PracticeSet(4, MIXES[1])
    hints = {problems.exercise(6 * turn).hint for turn in range(1, len(QUESTIONS) + 1)}
    assert len(hints) == len(QUESTIONS)
