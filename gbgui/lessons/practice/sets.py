"""The kinds of problem, and the endless set that a seed gives."""

from collections.abc import Callable
from dataclasses import dataclass

from gbgui.lessons.practice import directions, prediction, trees
from gbgui.lessons.practice.dice import Dice
from gbgui.lessons.practice.exercise import Exercise


@dataclass(frozen=True)
class Topic:
    """`key` seeds the problems: changing it, or the order of a topic's draws, changes every shared set."""

    key: str
    title: str
    draw: Callable[[Dice], Exercise]


TOPICS = (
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


@dataclass(frozen=True)
class PracticeSet:
    """Problems count from 1. With no topic they take each in turn, in the order that a run meets them."""

    seed: int = 1
    topic: Topic | None = None

    def topic_of(self, number: int) -> Topic:
        return self.topic or TOPICS[(number - 1) % len(TOPICS)]

    def exercise(self, number: int) -> Exercise:
        topic = self.topic_of(number)
        return topic.draw(Dice(f"{self.seed}/{topic.key}/{number}"))
