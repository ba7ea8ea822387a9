"""Lesson 3: the line search, its two sums, and the usual slips."""

from dataclasses import replace

from gbgui.document.document import Lab
from gbgui.document.position import Phase
from gbgui.lessons.course.questions import Ask, Pick, Try
from gbgui.lessons.course.script import (
    DATA,
    SEARCH,
    STUMPS,
    THREE_WEIGHTS,
    TREE,
    Script,
)

SCRIPT = s = Script("How far to go", THREE_WEIGHTS, replace(STUMPS, step="line-search", nu=0.5))
_PROBLEM, _VECTORS, _MISTAKES = "Problem", "Vectors", "Common mistakes"

s.lab(Lab("3, -1, 2", "2, 0, 1"))
s.show(_PROBLEM, page="Lab")
s.say(
    "A direction, but no distance",
    "Here are three rows with residuals r of {3|r[0]}, {−1|r[1]} and {2|r[2]}. Someone proposes the "
    "corrections h, which we call the direction: {2|h[0]}, {0|h[1]} and {1|h[2]}. We may add any multiple "
    "of h to the guesses. That multiple is the step size, written γ and said “gamma”.",
    Ask(
        "Take γ = {2|given}. The first row's guess rises by γ × h. What residual is left in that row?",
        "{−1|r[0] - 2 * h[0]}",
        "Yes. The step went too far for this row. What is left is always r − γ × h.",
        "The guess was {3|r[0]} too low, and it rises by {2|given} × {2|h[0]}.",
        {
            "{4|2 * h[0]}": "That is how far the guess rises. Subtract it from the residual.",
            "{1|r[0] - h[0]}": "Subtract γ × h from the residual, and mind the sign.",
            "{7|r[0] + 2 * h[0]}": "Raising a guess lowers its residual. Subtract.",
        },
    ),
    lit=_PROBLEM,
)
s.say(
    "Score a step",
    "One γ must serve all the rows, so we judge it by the total loss. Square each residual that is left, "
    "add them, and halve. We write this L(γ). With no step at all, L is half of {9|r[0] ** 2} + "
    "{1|r[1] ** 2} + {4|r[2] ** 2}, which is {7|L(0)}.",
    Ask(
        "With γ = {1|given}, the residuals left are {1|r[0] - h[0]}, {−1|r[1] - h[1]} and {1|r[2] - h[2]}. "
        "What is L?",
        "{1.5|L(1)}",
        "Yes. That is much better than {7|L(0)}. Could another γ do better still?",
        "Square each of the three, add them, and halve.",
        {
            "{3|2 * L(1)}": "That is the sum of the squares. Now halve it.",
            "{0.5|(sum(r) - sum(h)) / 2}": "Square them first. The square of a negative number is positive.",
        },
    ),
)
s.show(SEARCH, page="Lab")
s.say(
    "Try every step",
    "This curve is L for every γ. Drag the diamond along it to try a step. The lowest point is the best "
    "step, written γ* and said “gamma star”. Looking for it is called a line search. The letters on the "
    "plot come later.",
    Pick(
        "What happens to the loss if you go twice as far as γ*?",
        {
            "It falls further": "Drag the diamond past the lowest point, and watch L.",
            "It is back at {7|L(2 * gamma)}": "Yes. The curve is symmetric, so twice the best step gains "
            "nothing at all.",
            "It doubles": "Drag the diamond to {3.2|2 * gamma}, and compare its height with the start.",
        },
        1,
    ),
    lit=SEARCH,
)
s.show(_VECTORS, SEARCH, page="Lab")
s.say(
    "A: do h and r agree?",
    "The black arrows are r, and the green ones are h. Two sums of them find γ* with no searching. For the "
    "first, multiply r by h in each row, and add. This is A. It is large when h points the same way as r. "
    "The curve starts downhill with a slope of −A.",
    Ask(
        "r is {3|r[0]}, {−1|r[1]}, {2|r[2]}, and h is {2|h[0]}, {0|h[1]}, {1|h[2]}. What is A?",
        "{8|A}",
        "Yes: {6|r[0] * h[0]} + {0|r[1] * h[1]} + {2|r[2] * h[2]}. A is positive, so a step along h will "
        "help.",
        "Multiply the pairs, row by row. Then add the three products.",
        {
            "{12|sum(r) * sum(h)}": "You added first and then multiplied. Multiply within each row first.",
            "{4|sum(r)}": "That is the sum of r alone. Multiply each r by its h first.",
        },
    ),
    lit=_VECTORS,
)
s.say(
    "B: how big is h?",
    "For the second sum, square h in each row, and add. This is B. It says how fast the curve bends "
    "upwards: each unit of γ adds B to the slope. A big h overshoots sooner.",
    Ask(
        "h is {2|h[0]}, {0|h[1]}, {1|h[2]}. What is B?",
        "{5|B}",
        "Yes: {4|h[0] ** 2} + {0|h[1] ** 2} + {1|h[2] ** 2}.",
        "Square each h, and add the three squares.",
        {
            "{9|sum(h) ** 2}": "You added first and then squared. Square each h first.",
            "{3|sum(h)}": "That is the sum of h. Square each one first.",
            "{2.5|B / 2}": "B is not halved. Only the loss is.",
        },
    ),
    lit=_VECTORS,
)
s.say(
    "The best step is A ÷ B",
    "The slope starts at {−8|-A}, and each unit of γ adds {5|B} to it. At the lowest point the slope is "
    "zero. That takes {8|A} ÷ {5|B} = {1.6|gamma} units. So γ* = A ÷ B, and the loss there is only "
    "{0.6|L(gamma)}.",
    Try(
        "In the Vectors panel, drag the tip of a green h arrow up or down.",
        "The curve and γ* follow. A longer h tends to need a shorter step. If h opposes r so much that A is "
        "negative, no step helps.",
        ("lab",),
    ),
    lit=SEARCH,
)
s.lab(Lab("3, 1, -2", "4, 2, -2"))
s.show(_PROBLEM, page="Lab")
s.say(
    "Your turn",
    "Here is a new problem, with the curve hidden. The residuals r are {3|r[0]}, {1|r[1]} and {−2|r[2]}. "
    "The corrections h are {4|h[0]}, {2|h[1]} and {−2|h[2]}. You may type a fraction.",
    Ask(
        "What is γ*?",
        "{0.75|gamma}",
        "Yes: A is {18|A} and B is {24|B}. This h is too long, so the best step is less than the whole of "
        "it.",
        "Find A, the sum of r × h. Find B, the sum of h × h. Then divide A by B.",
        {
            "{0.5|sum(r) / sum(h)}": "That is the sum of r over the sum of h. Multiply within each row "
            "before you add.",
            "{0.08|sum(r) / B}": "Your B is right. But the top is the sum of r × h, and not of r alone.",
            "{1.33|B / A}": "That is upside down. A goes on top.",
            "{−0.75|-gamma}": "Check the signs. Two negatives multiply to a positive.",
            "{18|A}": "That is A. Now divide it by B.",
        },
    ),
    lit=_PROBLEM,
)
s.lab(Lab("3, 1, -2", "4, 2, -2", nu=0.5))
s.show(SEARCH, _MISTAKES, page="Lab")
s.say(
    "The usual slips",
    "The best step here is {0.75|gamma}. The list shows wrong ways to work it out, where Σ means “add up "
    "over the rows”. Click each one to see where it lands on the curve. The commonest is to add before "
    "multiplying.",
    Pick(
        "Slip d is about the shrinkage ν, which is {0.5|nu} here. If you made ν smaller, what would γ* do?",
        {
            "Get smaller": (
                "The step that we take would: that is ν × γ*, shown in orange. But the curve itself "
                "would not move."
            ),
            "Stay at {0.75|gamma}": "Yes. First find the best step. Only then take a share of it, ν × γ*.",
        },
        1,
    ),
    lit=_MISTAKES,
)
s.go(1, Phase.TREE)
s.show(DATA, TREE)
s.say(
    "Back to the tree",
    "Here is the first tree for the three weights. Its h is the mean residual in each leaf. The table has "
    "all that you need: r is {−24|g(1)}, {4|g(2)}, {20|g(3)}, and h is {−24|h(1)}, {12|h(2)}, {12|h(3)}.",
    Ask(
        "What is γ* for this tree?",
        "{1|gamma}",
        "Yes. A and B are both {864|A}. That is no accident.",
        "A is {576|g(1) * h(1)} + {48|g(2) * h(2)} + {240|g(3) * h(3)}. Now find B, and divide.",
        {
            "{0.5|nu * gamma}": "That is ν × γ*. Leave the shrinkage out of γ*.",
            "{864|A}": "That is A, and B too. Now divide one by the other.",
        },
    ),
    lit=DATA,
)
s.go(1, Phase.LINE_SEARCH)
s.show(TREE, SEARCH)
s.say(
    "Means are already the best",
    "Under squared loss, the mean is the best correction that a leaf can have. No stretching can improve "
    "it, so γ* is always {1|gamma}. That is why lesson 1 needed no search. Under other losses, γ* can be "
    "far from that, and the search matters.",
    Try(
        "Spoil a leaf. Double-click R₁ in the tree, and change its h to {−60|given}.",
        "γ* moves to make up for it. It can only stretch or shrink the whole tree, so the lowest loss is "
        "higher than before.",
        ("leaf",),
    ),
    lit=TREE,
)
s.go(1)
s.show(DATA, SEARCH)
s.say(
    "Three different things",
    "The tree, h, says which way to go. The line search, γ* = A ÷ B, says how far is best. The shrinkage, "
    "ν, says what share of that we take. The new guess is the old one plus ν × γ* × h.",
    Try(
        "Drag the orange point down to the bottom of the curve.",
        "The whole step gives the lowest loss on these rows. So why ever stop short? That is lesson 4.",
        ("trial",),
        lambda live: (live.trial_nu or 0) >= 0.95,
    ),
    lit=SEARCH,
)
