"""Lesson 2: a residual is the downhill slope of a loss."""

from dataclasses import replace

from gbgui.document.position import Phase
from gbgui.lessons.course.questions import Ask, Pick, Try
from gbgui.lessons.course.script import (
    DATA,
    FIT,
    LOSS,
    RESIDUALS,
    ROW_LOSS,
    STUMPS,
    THREE_WEIGHTS,
    TREE,
    Script,
)

_SQUARED = replace(STUMPS, step="fixed", nu=0.5)
SCRIPT = s = Script("Residuals are a gradient", THREE_WEIGHTS, _SQUARED)
_BOWL = {ROW_LOSS: "on"}

s.go(1, Phase.GRADIENT)
s.show(DATA)
s.say(
    "A price for each miss",
    "Here are the three people again, each guessed at {80|F0} kg. Column r holds the residuals. To say how "
    "bad a guess is, we give it a penalty, called its loss. The usual one is squared loss: square the "
    "residual, then halve it.",
    Ask(
        "Row 3's residual is {20|g(3)}. What is its loss?",
        "{200|loss(3)}",
        "Yes. Row 2 misses by {4|g(2)} and pays only {8|loss(2)}. Big misses cost far more.",
        "Multiply {20|g(3)} by itself, and take half.",
        {
            "{400|g(3) ** 2}": "That is the square. Now halve it.",
            "{100|(g(3) / 2) ** 2}": "Square first, and halve afterwards.",
        },
    ),
    lit=DATA,
    row=3,
)
s.say(
    "Nudge the guess",
    "Row 3 really weighs {100|y(3)} kg. A guess of {79|F0 - 1} would have a loss of {220.5|loss(3, 79)}. A "
    "guess of {81|F0 + 1} would have a loss of {180.5|loss(3, 81)}. So the loss has a slope: its change for "
    "each kilogram that the guess goes up.",
    Ask(
        "What is the slope between those two guesses?",
        "{−20|slope(3)}",
        "Yes. Now look at row 3's residual. It is the same number, with the other sign.",
        "Divide the change in the loss by the change in the guess.",
        {
            "{20|-slope(3)}": "The size is right. But the loss falls as the guess rises, so the slope is "
            "negative.",
            "{−40|2 * slope(3)}": "That is the change in the loss. The guess moved two kilograms, so divide "
            "by two.",
            "{40|-2 * slope(3)}": "The loss falls, so its change is negative. Then divide by the two "
            "kilograms.",
        },
    ),
    row=3,
)
s.show(DATA, RESIDUALS)
s.say(
    "The loss is a bowl",
    "The curve on the right is row 3's loss, written ℓ, for every guess F. It is a bowl, with its bottom at "
    "the true weight. The dot is our guess, and the dashed line shows the slope there. Flip the sign of the "
    "slope and you get g, which points downhill: towards a bigger guess.",
    Ask(
        "Row 1's residual is {−24|g(1)}. What do you expect the slope of its loss to be?",
        "{24|slope(1)}",
        "Yes. Its guess is too high, so raising it would add to the loss.",
        "For row 3 the residual was {20|g(3)} and the slope was {−20|slope(3)}. Do the same here.",
        {"{−24|g(1)}": "That is the residual itself. The slope has the other sign."},
    ),
    lit=RESIDUALS,
    row=3,
    choices=_BOWL,
)
s.say(
    "The residual points downhill",
    "Row 1 sits on the other wall of its bowl, so downhill is to the left. It is the same for every row: "
    "the residual is minus the slope. A long arrow means a steep wall, and much to gain.",
    Try(
        "Click row 2 in the table. Where on its bowl do you expect it to be?",
        "It is near the bottom, where the bowl is almost flat. So its arrow is short.",
        done=lambda live: live.row == 1,
    ),
    lit=RESIDUALS,
    row=1,
    choices=_BOWL,
)
s.say(
    "A list of slopes",
    "Write down every row's slope: {24|slope(1)}, {−4|slope(2)}, {−20|slope(3)}. A list of slopes is called "
    "a gradient. Flip the signs and you have the negative gradient, g, which points downhill. Under squared "
    "loss, that is exactly the list of residuals.",
    Ask(
        "Add up the rows' losses, {288|loss(1)}, {8|loss(2)} and {200|loss(3)}. What is the total loss?",
        "{496|L(0)}",
        "Yes. This total is written L. It is the one number that boosting tries to make small.",
        "Just add the three numbers.",
    ),
    lit=RESIDUALS,
)
s.go(1)
s.show(LOSS, FIT)
s.say(
    "Walking downhill",
    "One stage moves the guesses roughly along the arrows. It takes the total loss L from {496|L(0)} down "
    "to {172|L(1)}. Find the slopes, step downhill, and repeat: this is called gradient descent.",
    Try(
        "Press Next stage a few times, and watch L.",
        "The steps get smaller, because the bowls flatten near the bottom.",
        ("position",),
        lambda live: live.position.stage >= 3,
    ),
    lit=LOSS,
)
s.go(1, Phase.TREE)
s.show(DATA, RESIDUALS, TREE)
s.say(
    "Why grow a tree at all?",
    "The arrows are the best way downhill. The tree's corrections, drawn as level lines, are only a rough "
    "copy of them. Row 2 asks for {4|g(2)} and is given {12|h(2)}.",
    Pick(
        "Why not skip the tree, and move each guess along its own arrow?",
        {
            "It would be slower": "It would be faster, in fact. Think of someone who is not in the table.",
            "The loss would rise": "It would fall, for these rows. Think of someone who is not in the table.",
            "Strangers have no arrow": (
                "Yes. An arrow needs the true weight. A tree turns the arrows into a rule that needs "
                "only an age."
            ),
        },
        2,
    ),
    lit=TREE,
)
s.go(1, Phase.GRADIENT)
s.show(DATA)
s.say(
    "Another loss",
    "Why think of slopes, when residuals are simpler? Because slopes work for any loss. Take absolute loss: "
    "the penalty is just the size of the miss. For row 3, a guess of {79|F0 - 1} now costs "
    "{21|absolute.loss(3, 79)}, and a guess of {81|F0 + 1} costs {19|absolute.loss(3, 81)}.",
    Ask(
        "Find the slope, and flip its sign. What is row 3's arrow now?",
        "{1|absolute.g(3)}",
        "Yes. Each kilogram gains the same, however far off the guess is.",
        "Divide the change in the loss by the change in the guess. Then flip the sign.",
        {
            "{−1|absolute.slope(3)}": "That is the slope. Flip its sign to point downhill.",
            "{20|g(3)}": "That was its arrow under squared loss. Work out the new slope.",
            "{2|2 * absolute.g(3)}": "The guess moved two kilograms, so divide by two.",
        },
    ),
    row=3,
)
s.change(replace(_SQUARED, loss="absolute", step="per-leaf"))
s.show(DATA, RESIDUALS)
s.say(
    "The same recipe",
    "Under absolute loss the bowl is a V, and the best first guess is the middle weight, {84|F0}. The "
    "arrows are {−1|g(1)}, {0|g(2)} and {1|g(3)}. They are no longer the residuals, so they are called "
    "pseudo-residuals, or just g. The tree is grown on g.",
    Pick(
        "Suppose that row 3 weighed {150|given} kg. What would happen to its arrow?",
        {
            "It would grow": "Under squared loss it would. But a V is equally steep all the way up.",
            "It would stay the same": "Yes. So one wild value cannot take over the tree. Lesson 5 puts that "
            "to use.",
        },
        1,
    ),
    lit=RESIDUALS,
    row=3,
    choices=_BOWL,
)
s.change(_SQUARED)
s.go(1, Phase.TREE)
s.show(DATA, RESIDUALS, TREE)
s.say(
    "That is gradient boosting",
    "Choose a loss. Find each row's slope, and flip its sign. Grow a tree that copies those arrows, and "
    "step along it. Chasing residuals is this recipe with squared loss. The tree says which way to go. "
    "Lesson 3 asks how far.",
)
