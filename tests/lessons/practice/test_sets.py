"""Each answer is checked from what the student is shown, without the formulas that made it."""

import hashlib
import re
from fractions import Fraction

import pytest

from gbgui.core.fit.run import Run
from gbgui.document.document import Lab
from gbgui.document.fitting import prepare
from gbgui.lessons.practice.marking import mark_answers
from gbgui.lessons.practice.sets import MIXES, TOPICS, PracticeSet
from gbgui.lessons.render import as_text
from gbgui.lessons.steps import Equation, Working
from gbgui.lessons.typed import parse_fraction, parse_vector

BY_KEY = {topic.key: topic for topic in TOPICS}


def drawn(key, count=25):
    return [PracticeSet(seed, BY_KEY[key]).exercise(seed % 3 + 1) for seed in range(count)]


def answers(exercise):
    return [blank.answer for blank in exercise.blanks]


def given(exercise, name):
    [value] = [
        step.sides[1] for step in exercise.given if isinstance(step, Equation) and step.sides[0] == name
    ]
    return getattr(value, "items", None) or Fraction(str(value))


def numbers(cells):
    return [parse_fraction(cell) for cell in cells]


def loss(r, h, step):
    return sum((a - step * b) ** 2 for a, b in zip(r, h, strict=True)) / 2


def lowest_point(r, h):
    """Of the parabola through three of its values."""
    left, middle, right = (loss(r, h, step) for step in (-1, 0, 1))
    return (left - right) / (left - 2 * middle + right) / 2


def scatter(values):
    return sum((value - sum(values) / len(values)) ** 2 for value in values)


def fitted(document):
    prepared = prepare(document)
    run = Run(prepared.problem, prepared.recipe)
    return run, list(run.grow(document.settings.stages))


@pytest.mark.parametrize("key", ["gamma", "reduction", "shrunken"])
def test_line_search_answers(key):
    for exercise in drawn(key):
        r, h, lab = given(exercise, "r"), given(exercise, "h"), exercise.opens
        assert (parse_vector(lab.r, "r"), parse_vector(lab.h, "h")) == (r, h)
        gamma = lowest_point(r, h)
        nu = Fraction(1) if key == "reduction" else given(exercise, "ν")
        expected = {
            "gamma": gamma,
            "reduction": loss(r, h, 0) - loss(r, h, gamma),
            "shrunken": loss(r, h, nu * gamma),
        }
        assert answers(exercise) == [expected[key]]
        assert gamma > 0 and lab.nu == float(nu)


def test_any_residuals_with_the_given_sum_have_that_step():
    for exercise in drawn("constant"):
        h = given(exercise, "h")
        lopsided = [given(exercise, "Σrᵢ")] + [0] * (len(h) - 1)
        in_lab = parse_vector(exercise.opens.r, "r")
        assert answers(exercise) == [lowest_point(lopsided, h)] == [lowest_point(in_lab, h)]


def test_downhill_means_that_a_tiny_step_helps():
    signs = set()
    for exercise in drawn("downhill"):
        r, h = given(exercise, "r"), given(exercise, "h")
        A = (loss(r, h, -1) - loss(r, h, 1)) / 2
        assert answers(exercise) == [A, loss(r, h, Fraction(1, 10**9)) < loss(r, h, 0)]
        signs.add((A > 0) - (A < 0))
    assert signs == {-1, 0, 1}


def test_leaf_values_leave_residuals_that_cancel():
    for exercise in drawn("leaves"):
        _, (_, *r), (_, *leaves) = exercise.grid
        for blank in exercise.blanks:
            inside = [value for value, leaf in zip(numbers(r), leaves, strict=True) if leaf in blank.label]
            assert inside and sum(inside) == len(inside) * blank.answer
        assert isinstance(exercise.opens, Lab) and len(exercise.opens.leaves.split(",")) == len(r)


def test_the_start_is_the_engines():
    for exercise in drawn("start"):
        f0, *r = answers(exercise)
        assert sum(r) == 0 and [f0 + value for value in r] == numbers(exercise.grid[2][1:])
        assert fitted(exercise.opens)[0].f0 == pytest.approx(f0)


def test_the_best_stump_is_unique_and_is_the_engines():
    for exercise in drawn("stump"):
        x, r = (numbers(row[1:]) for row in exercise.grid[1:])
        (least, cut), (runner_up, _), *_ = sorted(
            (scatter(r[:k]) + scatter(r[k:]), k) for k in range(1, len(x))
        )
        assert least < runner_up
        assert answers(exercise) == [
            (x[cut - 1] + x[cut]) / 2,
            sum(r[:cut]) / cut,
            sum(r[cut:]) / len(r[cut:]),
        ]
        first = fitted(exercise.opens)[1][0].terms[0]
        assert [first.tree.nodes[0].split.threshold, *first.h] == pytest.approx(answers(exercise))


def test_the_trees_of_a_prediction_are_the_ones_that_its_table_grows():
    for exercise in drawn("prediction"):
        row = dict(re.findall(r"(\w+) = (\d+)", exercise.question))
        run, stages = fitted(exercise.opens)
        total = 0
        for (_, question, *leaves), stage in zip(exercise.grid[1:], stages, strict=True):
            name, threshold = question.split(" ≤ ")
            split = stage.terms[0].tree.nodes[0].split
            assert (run.problem.features[split.feature].name, split.threshold) == (name, float(threshold))
            assert list(stage.terms[0].h) == pytest.approx(numbers(leaves))
            total += numbers(leaves)[int(row[name]) > Fraction(threshold)]
        assert answers(exercise) == [given(exercise, "F₀") + given(exercise, "ν") * total]
        assert run.f0 == pytest.approx(given(exercise, "F₀"))


@pytest.mark.parametrize("key", BY_KEY)
def test_answers_are_kind_and_every_listed_mistake_is_wrong_and_recognised(key, calculator_check):
    def typed(values):
        return [f"{v:.3f}" if isinstance(v, float) else v if isinstance(v, bool) else str(v) for v in values]

    for exercise in drawn(key):
        if BY_KEY[key] in MIXES[0].topics:
            assert all(10_000 % answer.denominator == 0 for answer in answers(exercise))
        assert mark_answers(exercise, typed(answers(exercise))).right
        assert exercise.slips
        solution = as_text(exercise.solution)
        calculator_check(solution, 4)
        for slip in exercise.slips:
            marking = mark_answers(exercise, typed(slip.answers))
            assert not marking.right and slip in marking.slips
            assert slip.why in solution


def test_a_seed_gives_the_same_problems_for_ever():
    assert [PracticeSet(2027).exercise(number).answer_text for number in range(1, 11)] == [
        "F₀ = 40; r₁ = −5; r₂ = 6; r₃ = −1",
        "h in R₁ = 5; h in R₂ = 1.5",
        "t = 33; h on the left = −5; h on the right = 5",
        "A = 0; Downhill: no",
        "γ* = 1.4",
        "γ* = 0.6",
        "L(0) − L(γ*) = 6.4",
        "L(νγ*) = 17.5",
        "F₃ = 118.5",
        "F₀ = 30; r₁ = −15; r₂ = 9; r₃ = 6",
    ]


@pytest.mark.parametrize(
    ("key", "digest"),
    [
        ("basics", "50f1e25a39f3"),
        ("further", "b5ea24433758"),
        ("start", "60c1db98be68"),
        ("leaves", "7303ffd39957"),
        ("stump", "67b75c0b7928"),
        ("downhill", "909e7e6543fd"),
        ("gamma", "c7100ffb2469"),
        ("constant", "627d18caf7b7"),
        ("reduction", "4741a45b5ce0"),
        ("shrunken", "4af7059171f7"),
        ("prediction", "c72fb3fe895f"),
    ],
)
def test_shared_sets_keep_every_word_and_number(key, digest):
    sets = [PracticeSet(seed, (BY_KEY | {mix.key: mix for mix in MIXES})[key]) for seed in (1, 2027)]
    text = "".join(
        repr((as_text(Working("", each.given)), each.grid, each.question, each.answer_text))
        for problems in sets
        for each in map(problems.exercise, range(1, 21))
    )
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == digest
