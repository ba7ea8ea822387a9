"""The kinds of problem, and the endless set that a seed gives."""

from collections.abc import Callable
from dataclasses import dataclass

from gbgui.lessons.practice import concepts, directions, gradients, methods, prediction, trees
from gbgui.lessons.practice.dice import Dice
from gbgui.lessons.practice.exercise import Exercise


@dataclass(frozen=True)
class Topic:
    """`key` seeds the problems: changing it, or the order of a topic's draws, changes every shared set."""

    key: str
    title: str
    draw: Callable[[Dice], Exercise]


_BASIC = (
    Topic("start", "F₀ and the first residuals", trees.start_exercise),
    Topic("leaves", "Leaf values", trees.leaf_values_exercise),
    Topic("stump", "The best stump", trees.stump_exercise),
    Topic("downhill", "Is it downhill?", directions.downhill_exercise),
    Topic("gamma", "The best step γ*", directions.best_step_exercise),
    Topic("constant", "γ* for a constant h", directions.constant_exercise),
    Topic("reduction", "The fall in the loss", directions.reduction_exercise),
    Topic("shrunken", "The loss after shrinkage", directions.shrunken_exercise),
    Topic("prediction", "Predict a new row", prediction.prediction_exercise),
)
_FURTHER = (
    Topic("zero", "Two trees from a zero start", methods.two_trees_exercise),
    Topic("gradient", "Another loss's gradient", gradients.gradient_exercise),
    Topic("newton", "Log-odds and a Newton leaf", methods.newton_exercise),
    Topic("gain", "A second-order gain", methods.gain_exercise),
    Topic("alpha", "AdaBoost's α", methods.alpha_exercise),
    Topic("concepts", "What ν, depth and trees do", concepts.concept_exercise),
)
TOPICS = _BASIC + _FURTHER


@dataclass(frozen=True)
class Mix:
    """Kinds that take turns. Adding one to a mix would change every shared set of it."""

    key: str
    title: str
    topics: tuple[Topic, ...]


MIXES = Mix("basics", "The basics", _BASIC), Mix("further", "Beyond the basics", _FURTHER)
LARGEST_SEED = 999_999_999


@dataclass(frozen=True)
class PracticeSet:
    """Problems count from 1. One depends on the seed, its kind and its number, whichever mix it is met in."""

    seed: int = 1
    kind: Topic | Mix = MIXES[0]

    @property
    def topics(self) -> tuple[Topic, ...]:
        return self.kind.topics if isinstance(self.kind, Mix) else (self.kind,)

    def topic_of(self, number: int) -> Topic:
        return self.topics[(number - 1) % len(self.topics)]

    def exercise(self, number: int) -> Exercise:
        topic = self.topic_of(number)
        return topic.draw(Dice(f"{self.seed}/{topic.key}/{number}", self.seed + number))
