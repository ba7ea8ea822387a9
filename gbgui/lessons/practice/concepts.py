"""Multiple-choice questions on what ν, the depth and the number of trees do."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from gbgui.lessons.practice.dice import Dice
from gbgui.lessons.practice.directions import SQUARED_ERROR, Numbers
from gbgui.lessons.practice.exercise import LETTERS, Blank, Exercise, Slip
from gbgui.lessons.practice.tables import stump_document
from gbgui.lessons.steps import say

_ROWS = 120


@dataclass(frozen=True)
class Question:
    """Each wrong option has the name of its mistake, and why it is one. `settings` show the answer."""

    asks: str
    right: str
    because: str
    hint: str
    wrong: tuple[tuple[str, str, str], ...]
    settings: dict[str, Any] = field(default_factory=dict)


def _halved_nu(dice: Dice) -> Question:
    nu, trees = dice.pick((0.1, 0.2)), dice.pick((20, 40, 60))
    return Question(
        f"With ν = {nu}, {trees} trees reach some training loss. About how many do with ν = {nu / 2}?",
        f"{2 * trees}",
        "Each tree goes half as far, so about twice as many cover the same ground.",
        "ν is the share of each tree's correction that is kept.",
        (
            (f"{trees // 2}", "Smaller taken for faster", "A smaller ν takes shorter steps."),
            (
                f"{trees}",
                "ν taken for a mere scale",
                "Each tree removes less, so more is left for later ones.",
            ),
            ("No number is enough", "Shrinkage taken for a ceiling", "Later trees take up what is left."),
        ),
        {"nu": nu / 2, "stages": 2 * trees},
    )


def _first_tree(dice: Dice) -> Question:
    nu = dice.pick((0.05, 0.1, 0.2))
    return Question(
        f"ν is lowered from 0.5 to {nu}. Which is the first tree whose splits can change?",
        "The second",
        "Tree 1 is fitted to y − F₀, in which ν has no part. Tree 2 is fitted to what ν times tree 1 left.",
        "Which residuals depend on ν?",
        (
            ("The first", "ν applied too early", "A tree is shrunk only after it has been fitted."),
            ("Only the last", "ν applied at the end", "Every stage is shrunk before the next is fitted."),
            ("None of them", "ν taken for a mere scale", "It changes the residuals that later trees see."),
        ),
        {"nu": nu},
    )


def _share_left(dice: Dice) -> Question:
    nu, h = dice.pick((0.1, 0.2, 0.25)), 20 * dice.whole(1, 4)
    return Question(
        f"The residuals in a leaf have a mean of {h}. What is their mean after the update, with ν = {nu}?",
        f"{h * (1 - nu):g}",
        f"Each prediction in the leaf rises by {nu} × {h}, so a share 1 − ν of the mean is left.",
        "By how much does each prediction in the leaf move?",
        (
            ("0", "No shrinkage", "Only ν = 1 removes the whole mean."),
            (f"{h * nu:g}", "The step, not the rest", "That is how far the predictions move."),
            (f"{h * (1 + nu):g}", "Sign reversed", "As F rises, y − F falls."),
        ),
        {"nu": nu, "stages": 1},
    )


def _why_shrink(dice: Dice) -> Question:
    nu = dice.pick((0.05, 0.1))
    return Question(
        f"On noisy data two runs, with ν = 1 and {nu}, stop at their least held-out loss. What is usual?",
        f"ν = {nu} stops later, with a lower held-out loss",
        "Short steps let no one tree's noise count for much, and it takes more of them to fit the signal.",
        "A tree fits some noise along with the signal. How much of it does each run keep?",
        (
            (
                f"ν = {nu} stops sooner, with a lower held-out loss",
                "Smaller taken for faster",
                "It needs more trees.",
            ),
            (
                "ν = 1 has the lower held-out loss",
                "Training taken for testing",
                "A whole step suits the training rows.",
            ),
            (
                "They end with the same model",
                "ν taken for a mere scale",
                "After the first, their trees differ.",
            ),
        ),
        {"nu": nu, "stages": 150},
    )


def _training_loss(dice: Dice) -> Question:
    trees = dice.pick((100, 200, 300))
    return Question(
        f"With no subsampling, what does the training loss do as trees 1 to {trees} are added?",
        "It never rises",
        "A tree of leaf means points downhill, and a share ν of the best step along it cannot overshoot.",
        "What does each stage choose its step to do?",
        (
            ("It falls, then rises", "Training taken for testing", "That is the held-out loss."),
            (
                "It falls by the same amount each time",
                "A steady fall",
                "The residuals shrink, and so do the gains.",
            ),
            (
                "It rises and falls by chance",
                "Boosting taken for bagging",
                "Each tree corrects those before it.",
            ),
        ),
        {"stages": trees},
    )


def _held_out_loss(dice: Dice) -> Question:
    trees = dice.pick((300, 400, 500))
    return Question(
        f"On a small, noisy table, what does the held-out loss usually do as trees 1 to {trees} are added?",
        "It falls, then rises",
        "Early trees fit the signal. Later ones fit the training rows' noise, which other rows do not share.",
        "What is left in the residuals once the signal has been fitted?",
        (
            ("It falls to 0", "Training taken for testing", "No model can predict the noise in unseen rows."),
            (
                "It falls, then stays level",
                "Boosting taken for bagging",
                "Unlike a forest, boosting can overfit.",
            ),
            (
                "It rises from the first tree",
                "All fitting taken for overfitting",
                "The first trees find real signal.",
            ),
        ),
        {"stages": trees},
    )


def _more_trees(dice: Dice) -> Question:
    trees = dice.pick((10, 25, 50))
    return Question(
        f"The number of trees is raised from {trees} to {2 * trees}. What happens to the first {trees}?",
        "Nothing",
        "Boosting works forwards: a stage adds one tree, and never goes back to the earlier ones.",
        "What does a tree depend on when it is fitted?",
        (
            (
                "Each counts half as much",
                "Trees averaged",
                "A forest averages its trees. Boosting adds them.",
            ),
            (
                "Their leaf values are refitted",
                "A joint fit",
                "Only the newest tree is fitted at each stage.",
            ),
            ("They get other splits", "Looking ahead", "A tree knows nothing of those that will follow."),
        ),
        {"stages": 2 * trees},
    )


def _leaves(dice: Dice) -> Question:
    depth = dice.whole(3, 5)
    return Question(
        f"At most how many leaves has a tree of depth {depth}?",
        f"{2**depth}",
        "Each level can split every leaf in two.",
        "Depth counts the questions on the way from the root to a leaf.",
        (
            (
                f"{depth + 1}",
                "Depth taken for splits",
                f"That is a tree of {depth} splits, which is ISLR's d.",
            ),
            (f"{2 * depth}", "Two more a level", "Each level doubles the leaves."),
            (f"{2**depth - 1}", "The splits counted", "A tree has one more leaf than it has splits."),
        ),
        {"depth": depth, "stages": 1},
    )


def _stumps(dice: Dice) -> Question:
    trees = dice.pick((100, 200, 500))
    return Question(
        f"Which of these can a model of {trees} stumps never fit?",
        "An effect of age that differs by region",
        "A stump asks about one feature, so stumps add up to separate effects, with no interaction.",
        "How many features can one stump ask about?",
        (
            (
                "An effect of age that rises and then falls",
                "Stumps taken for lines",
                "Many steps make any curve.",
            ),
            (
                "Separate effects of age and of region",
                "One feature in all",
                "Each stump picks its own feature.",
            ),
            ("A jump at one age", "Boosting taken for smoothing", "One stump is just such a jump."),
        ),
        {"depth": 1, "stages": trees},
    )


def _interaction(dice: Dice) -> Question:
    depth = dice.whole(2, 3)
    return Question(
        f"A table has 20 features. At most how many can act together in one leaf's rule, at depth {depth}?",
        f"{depth}",
        f"The way to a leaf asks at most {depth} questions, each about one feature.",
        "Follow one row from the root to its leaf.",
        (
            ("1", "Trees taken for stumps", "A later question applies only to one side of an earlier one."),
            (f"{2**depth}", "The leaves counted", "A row follows only one path."),
            (
                "All 20, given enough trees",
                "More trees taken for deeper ones",
                "Trees are added, never nested.",
            ),
        ),
        {"depth": depth, "stages": 1},
    )


def _deeper(dice: Dice) -> Question:
    depth = dice.whole(4, 6)
    return Question(
        f"On a small, noisy table the depth is raised from 1 to {depth}, and ν is kept. What is usual?",
        "The training loss falls faster, and the best stage comes sooner",
        "A deeper tree fits more of the residuals, noise included, so the signal is used up in fewer stages.",
        "How much of the residuals can one tree fit?",
        (
            (
                "The training loss falls more slowly",
                "Depth taken for shrinkage",
                "More leaves fit r more closely.",
            ),
            (
                "The held-out loss is lower at every stage",
                "Training taken for testing",
                "Small leaves fit noise.",
            ),
            (
                "Only the time to fit changes",
                "Depth taken for a detail",
                "It sets how much each tree can learn.",
            ),
        ),
        {"depth": depth},
    )


# Their number is prime, so that a mix of kinds meets them all before any comes again.
QUESTIONS: tuple[Callable[[Dice], Question], ...] = (
    _halved_nu,
    _training_loss,
    _leaves,
    _first_tree,
    _held_out_loss,
    _stumps,
    _share_left,
    _more_trees,
    _interaction,
    _why_shrink,
    _deeper,
)


def concept_exercise(dice: Dice) -> Exercise:
    question = dice.in_turn(QUESTIONS)(dice)
    options = dice.sample([question.right, *(text for text, _, _ in question.wrong)], len(question.wrong) + 1)
    letter = dict(zip(options, LETTERS, strict=False))
    settings: dict[str, Any] = {"stages": 100, "nu": 0.1, "depth": 2, "holdout": 0.4} | question.settings
    return Exercise(
        given=(say(SQUARED_ERROR),),
        question=question.asks,
        options=tuple(options),
        blanks=(Blank("Answer", letter[question.right]),),
        hint=question.hint,
        steps=(say(f"{letter[question.right]}: {question.right}. {question.because}"),),
        candidate_slips=tuple(Slip(title, why, (letter[text],)) for text, title, why in question.wrong),
        opens=stump_document(_noisy_table(), **settings),
        opens_at=settings["stages"],
    )


@cache
def _noisy_table() -> dict[str, Numbers]:
    dice = Dice("concepts")
    age, area, noise = dice.vector(_ROWS, 18, 80), dice.vector(_ROWS, 20, 120), dice.vector(_ROWS, -30, 30)
    return {
        "age": age,
        "area": area,
        "cost": tuple(50 + a + b // 2 + c for a, b, c in zip(age, area, noise, strict=True)),
    }
