"""Lesson 5: losses for outliers, and for claims with exposure."""

from dataclasses import replace

from gbgui.document.position import Phase
from gbgui.document.settings import Settings
from gbgui.lessons.course.questions import Ask, Pick, Try
from gbgui.lessons.course.script import (
    DATA,
    FIT,
    RESIDUALS,
    ROW_LOSS,
    STUMPS,
    TREE,
    Sample,
    Script,
)

_SQUARED = replace(STUMPS, nu=1.0, stages=3)
_ABSOLUTE = replace(_SQUARED, loss="absolute", step="per-leaf")
_RENTS = Sample({"area": [30, 40, 50, 60, 70], "rent": [500, 600, 700, 800, 2400]})
_CLAIMS = Sample(
    {"age": [20, 25, 50, 60], "years": [10, 10, 40, 40], "claims": [4, 6, 5, 5]}, exposure="years"
)
SCRIPT = s = Script("Other losses", _RENTS, _SQUARED)

s.go(1, Phase.GRADIENT)
s.show(DATA, RESIDUALS)
s.say(
    "One wild value",
    "Here are the rents of five flats. The last is far above the rest, and may be a typing mistake. Such a "
    "value is called an outlier. It drags the mean up to {1000|F0}. Under squared loss its arrow, "
    "{1400|g(5)}, is as long as all the others together.",
    Pick(
        "The first tree may ask one question. What will it do with it?",
        {
            "Part small flats from large": "That would be useful. But squared loss cares most about the "
            "biggest miss.",
            "Set the last flat apart": "Yes. A whole tree is spent on one doubtful number.",
        },
        1,
    ),
    lit=RESIDUALS,
    row=5,
)
s.change(_ABSOLUTE)
s.say(
    "Absolute loss",
    "Absolute loss charges just the size of a miss, with no squaring. Its best first guess is the middle "
    "rent, or median: {700|F0}. Each arrow g, the downhill slope of lesson 2, now says only “up” or “down”. "
    "The outlier has one vote, like any other flat.",
    Try(
        "In the table, double-click the rent of {2400|y(5)}, and make it ten times as much.",
        "While it stays the dearest flat, neither the first guess nor any arrow moves.",
        ("table",),
    ),
    lit=RESIDUALS,
)
s.go(1, Phase.TREE)
s.show(DATA, TREE)
s.say(
    "Each leaf finds its own step",
    "The tree is grown on those arrows, so it parts small flats from large. But arrows that say only “up” "
    "cannot say how far. So each leaf takes the step that is best for its own rows. Under absolute loss, "
    "that is the median of their residuals.",
    Ask(
        "Leaf R₂ has the residuals {0|residual(3)}, {100|residual(4)} and {1700|residual(5)}. What is its "
        "step?",
        "{100|step(5)}",
        "Yes. The outlier could be any size, and this step would be the same. The table calls a leaf's own "
        "step γⱼ.",
        "Put the three in order, and take the middle one.",
        {
            "{600|(residual(3) + residual(4) + residual(5)) / 3}": "That is their mean, which the outlier "
            "drags up. Take the middle one."
        },
    ),
    lit=TREE,
)
s.change(replace(_SQUARED, loss="huber", delta=300.0))
s.go(1, Phase.GRADIENT)
s.show(DATA, RESIDUALS)
s.say(
    "Huber loss: a bit of both",
    "Absolute loss ignores the size of every miss, which wastes good information. Huber loss is squared for "
    "small misses and straight for large ones. So an arrow is the residual, but cut off at a limit. The "
    "limit is written δ, “delta”, and here it is {300|delta}.",
    Ask(
        "Another flat has a residual of {−900|given}. What would its arrow be?",
        "{−300|arrow(-900)}",
        "Yes. It still pulls the right way, but no harder than the limit.",
        "An arrow keeps its direction, but is never longer than {300|delta}.",
        {
            "{−900|given}": "That is its arrow under squared loss. Cut it off at the limit.",
            "{300|-arrow(-900)}": "The length is right. It still points down.",
            "{−1|sign(arrow(-900))}": "That is its arrow under absolute loss.",
        },
    ),
    lit=RESIDUALS,
    row=5,
    choices={ROW_LOSS: "on"},
)
s.use("Outliers: squared against Huber", Settings(stages=30, depth=2, min_leaf=3))
s.go(30)
s.show(FIT)
s.say(
    "See the difference",
    "These {40|n} points lie along a line, but for three outliers. The orange guess comes from {30|stage} "
    "stages of squared loss. It lurches towards each outlier, and takes the neighbours with it.",
    Try(
        "At the top, change Loss from Squared to Huber.",
        "The guess stays closer to the line. But take care: if the large values are real, and you need "
        "totals, you must not ignore them.",
        ("loss",),
        lambda live: live.document.settings.loss == "huber",
    ),
    lit="Loss",
)
s.use(_CLAIMS, replace(STUMPS, loss="poisson", step="per-leaf", nu=1.0, stages=3))
s.show(DATA)
s.say(
    "Counting claims",
    "Now an insurer's table. Each row is a group of drivers: their age, the years for which they were "
    "insured in all, and their claims. More years give more chances to claim. So the years are called the "
    "exposure, and we predict a rate: claims per year.",
    Ask(
        "The first guess is one rate for everyone. What is it?",
        "{0.2|exp(F0)}",
        "Yes: {20|sum(ys)} claims in {100|sum(years)} years.",
        "Divide all the claims by all the years.",
        {
            "{5|mean(ys)}": "That is claims per row, or years per claim. Divide the claims by the years.",
            "{0.31|mean(ys / years)}": (
                "That is the mean of the four rates. A row with more years should count for more, so "
                "use the totals."
            ),
        },
    ),
    unfitted=True,
)
s.say(
    "Corrections that multiply",
    "Adding to a rate could push it below zero. So F is now the logarithm of the rate. You need just one "
    "fact about that: adding to F multiplies the rate, so it stays positive. The rate {0.2|exp(F0)} has F₀ "
    "= {−1.609|F0}. The last column, μ or “mew”, is the claims that we expect: the rate times the years.",
    Ask(
        "A new group is insured for {30|given} years. How many claims do we expect?",
        "{6|30 * exp(F0)}",
        "Yes. The model predicts a rate, and the exposure turns it into a count.",
        "Multiply the rate, {0.2|exp(F0)}, by the years.",
        {"{0.2|exp(F0)}": "That is for one year. Multiply it by the years."},
    ),
    lit=DATA,
)
s.go(1, Phase.GRADIENT)
s.show(DATA, RESIDUALS)
s.say(
    "Actual minus expected",
    "The loss for counts is called Poisson loss. Its arrow g is simple: the actual claims minus the "
    "expected claims. Row 1 had {4|y(1)} where we expected {2|mu(1)}, so its arrow is {2|g(1)}.",
    Pick(
        "Row 3 had more claims than row 1. Why does its arrow point down?",
        {
            "It was insured for longer": "Yes. In {40|years[2]} years we expected {8|mu(3)} claims, and "
            "there were only {5|y(3)}.",
            "Its drivers are older": "The model has not used age yet. Compare the two rows' years.",
        },
        0,
    ),
    lit=RESIDUALS,
)
s.go(1, Phase.TREE)
s.show(DATA, TREE)
s.say(
    "A factor for each leaf",
    "The tree parts the young drivers from the old. As before, each leaf takes the step that is best for "
    "its own rows. Here that is the step that makes their expected claims equal their actual claims.",
    Ask(
        "The young leaf had {10|y(1) + y(2)} claims, and we expected {4|mu(1) + mu(2)}. By what should its "
        "rate be multiplied?",
        "{2.5|exp(step(1))}",
        "Yes. Adding {0.916|step(1)} to F does just that.",
        "Divide the actual claims by the expected claims.",
        {
            "{6|g(1) + g(2)}": "That is the difference. We want a factor, so divide.",
            "{0.4|exp(-step(1))}": "That is upside down. Their rate must go up.",
        },
    ),
    lit=TREE,
)
s.go(1)
s.show(DATA, FIT)
s.say(
    "The loss is your choice",
    "The rates are now {0.5|exp(F(1))} for the young and {0.125|exp(F(3))} for the old. The recipe never "
    "changed: arrows, a tree, a step. The loss says what you want. Squared loss aims at the mean, absolute "
    "loss at the median, and Poisson loss at a rate.",
    lit=FIT,
)
