"""Lesson 6: probabilities, log-odds and Newton's step."""

from dataclasses import replace

from gbgui.document.position import Phase
from gbgui.document.settings import Settings
from gbgui.lessons.course.questions import Ask, Pick, Try
from gbgui.lessons.course.script import (
    DATA,
    FIT,
    LOSS,
    RESIDUALS,
    ROW_LOSS,
    STUMPS,
    TREE,
    Sample,
    Script,
)

_EXAM = Sample({"hours": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10], "passed": [0, 1, 0, 1, 1, 1, 1, 1, 1, 1]})
_NEWTON = replace(STUMPS, loss="logistic", step="newton", nu=0.5)
SCRIPT = s = Script("Classes and probabilities", _EXAM, _NEWTON)

s.show(DATA)
s.say(
    "Yes or no",
    "Ten students revised for some hours, and sat an exam. A pass is written {1|y(2)} and a fail {0|y(1)}. "
    "The two outcomes are called classes. We will predict the chance of a pass, a probability, written p.",
    Ask(
        "The first guess is the same for everyone. What is p, as a decimal?",
        "{0.8|p(1)}",
        "Yes. It is the mean of the column, as ever.",
        "Divide the number of passes by the number of students.",
        {
            "{8|sum(ys)}": "That is the number of passes. Divide by the number of students.",
            "{0.2|1 - p(1)}": "That is the chance of a fail.",
            "{80|100 * p(1)}": "Right, in per cent. Now write it as a decimal.",
        },
    ),
    unfitted=True,
)
s.say(
    "Odds",
    "We cannot just add corrections to p. A few pushes upwards would carry it past certainty. We need a "
    "scale with no ends. The first move is to use odds: the chance of a pass divided by the chance of a "
    "fail. Odds have no ceiling.",
    Ask(
        "p is {0.8|p(1)}. What are the odds of a pass?",
        "{4|exp(F0)}",
        "Yes: four passes for every fail.",
        "Divide {0.8|p(1)} by {0.2|1 - p(1)}.",
        {"{0.25|exp(-F0)}": "Those are the odds of a fail. Put the pass on top."},
    ),
    unfitted=True,
)
s.say(
    "Log-odds",
    "Odds still cannot go below zero, so we take their logarithm. This is the log-odds, and it is our F. A "
    "fifty-fifty chance has odds of one, and an F of zero. Each doubling of the odds adds {0.693|F0 / 2}, "
    "and each halving takes that away. Odds of {4|exp(F0)} are two doublings, so F₀ = {1.386|F0}.",
    Pick(
        "Another student has F = {−1.386|-F0}. What is their chance of a pass?",
        {
            "Below zero": "F can be negative, but p never is. Start from odds of one, and halve them twice.",
            "{0.2|chance(-F0)}": "Yes. The odds are one to four. Any F at all turns back into a proper "
            "probability.",
            "{0.5|chance(0)}": "That is for an F of zero. A negative F means that a fail is likelier.",
        },
        1,
    ),
    lit=DATA,
)
s.say(
    "The arrows",
    "The loss for classes is called logistic loss. It charges little for being sure and right, and a lot "
    "for being sure and wrong. Its arrow g, the downhill slope of lesson 2, is simple: the outcome minus p.",
    Ask(
        "Row 1 failed, and its p is {0.8|p(1)}. What is its arrow?",
        "{−0.8|g(1)}",
        "Yes. It is a long arrow, because that fail was a surprise.",
        "A fail counts as {0|y(1)}. Subtract p from that.",
        {
            "{0.8|-g(1)}": "It is the outcome minus p, so mind the sign.",
            "{0.2|g(2)}": "That is the arrow of a student who passed.",
            "{−1.386|-F0}": "Subtract p, and not F.",
        },
    ),
    row=1,
)
s.go(1, Phase.TREE)
s.show(DATA, RESIDUALS, TREE)
s.say(
    "A tree, as always",
    "Each pass has an arrow of {0.2|g(2)}, and each fail {−0.8|g(1)}. The tree is grown on these, and asks "
    "if the hours are at most {3.5|cut()}. But there is a catch. The arrows are differences in p, and we "
    "must add to F. A leaf's mean, h, gives the direction but not the distance.",
    lit=TREE,
)
s.show(DATA, RESIDUALS)
s.say(
    "How sharply the loss bends",
    "On the right is row 4's loss for every F. Its slope flattens as F rises. How fast a slope changes is "
    "called the curvature. Under logistic loss, a row's curvature is the chance of a pass times the chance "
    "of a fail.",
    Ask(
        "p is {0.8|p(4)}. What is this row's curvature?",
        "{0.16|curvature(4)}",
        "Yes. So far it is the same in every row, because they all have the same p.",
        "Multiply {0.8|p(4)} by {0.2|1 - p(4)}.",
        {"{0.64|p(4) ** 2}": "Multiply by the chance of a fail, which is {0.2|1 - p(4)}."},
    ),
    lit=RESIDUALS,
    row=4,
    choices={ROW_LOSS: "on"},
)
s.show(DATA, TREE)
s.say(
    "Newton's step",
    "The arrow says how steep the loss is. The curvature says how fast that steepness runs out. Divide one "
    "by the other, and you have how far the slope would last at that rate. This is Newton's step. For a "
    "leaf, divide the sum of the arrows by the sum of the curvatures.",
    Ask(
        "Leaf R₂ has {7|rows(4)} rows, each with arrow {0.2|g(4)} and curvature {0.16|curvature(4)}. What "
        "is its step?",
        "{1.25|step(4) / nu}",
        "Yes: {1.4|G(4)} ÷ {1.12|H(4)}. It is the same idea as A ÷ B in lesson 3.",
        "Add up the arrows. Add up the curvatures. Divide the first sum by the second.",
        {
            "{0.2|h(4)}": "That is the mean arrow. Divide it by the curvature.",
            "{0.8|H(4) / G(4)}": "That is upside down. The arrows go on top.",
            "{8.75|G(4) / curvature(4)}": "Add up the curvatures too, over all {7|rows(4)} rows.",
        },
    ),
    lit=TREE,
    row=4,
)
s.go(1)
s.show(DATA, FIT)
s.say(
    "Back to probabilities",
    "With a shrinkage ν of {0.5|nu}, we add half of that step. For those who revised longer, F goes from "
    "{1.386|F0} to {2.011|F(4)}, so p rises to {0.88|p(4)}. For the other three, p falls to {0.48|p(1)}.",
    Try(
        "Press Play, and watch the orange line, which is p.",
        "It creeps towards the top and the bottom, but can never pass them. The log-odds see to that.",
        ("position",),
        lambda live: live.position.stage >= 6,
    ),
    lit=FIT,
)
s.use("Two classes in two features", Settings(loss="logistic", step="newton", stages=50, nu=0.2, min_leaf=5))
s.go(1)
s.show(LOSS, FIT)
s.say(
    "A bigger example",
    "Here are {300|n} shots at a target. The hits, in yellow, lie mostly in a round patch. The shading "
    "shows p at each place, after one tree. A tree asks about one direction at a time, so it can only draw "
    "boxes. The dashed curve is a kind of held-out loss.",
    Try(
        "Can boxes make a round patch? Press Run to end.",
        "They can, nearly. Many small boxes add up to a rounded shape.",
        ("position",),
        lambda live: live.position.stage >= 30,
    ),
    lit=FIT,
)
s.use("Eight fruits, three classes", replace(_NEWTON, loss="softmax"))
s.show(DATA)
s.say(
    "More than two classes",
    "These fruits are of three kinds. Now each row has three scores F, one for each kind. A rule called "
    "softmax turns them into three probabilities that add up to one. The arrows are as before: for lemon, a "
    "lemon counts as {1|given} and any other fruit as {0|given}.",
    Ask(
        "Two of the eight are lemons, so every row's p for lemon starts at {0.25|p(5)}. What is a lemon's "
        "arrow?",
        "{0.75|g(5)}",
        "Yes. And each of the other fruits has a lemon arrow of {−0.25|g(1)}.",
        "It is the outcome minus p, and a lemon's outcome is {1|given}.",
        {
            "{−0.25|g(1)}": "That is the arrow of a fruit that is not a lemon.",
            "{−0.75|-g(5)}": "It is the outcome minus p, so mind the sign.",
        },
    ),
    class_name="lemon",
    row=5,
)
s.go(1, Phase.TREE)
s.show(DATA, RESIDUALS, TREE)
s.say(
    "The same recipe again",
    "Each stage grows one tree for each kind. This is the lemon tree. To see the others, choose a fruit "
    "beside Target, at the top. So classes need just two new ideas: add up on a scale with no ends, and let "
    "the curvature say how far to step.",
    lit=TREE,
    class_name="lemon",
)
