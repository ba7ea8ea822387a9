"""Lesson 1: from the mean of three weights to a prediction for a new row."""

from dataclasses import replace

from gbgui.document.position import Phase, Position
from gbgui.lessons.course.questions import Ask, Pick, Try
from gbgui.lessons.course.script import (
    DATA,
    FIT,
    NU,
    RESIDUALS,
    STUMPS,
    THREE_WEIGHTS,
    TREE,
    Script,
)

SCRIPT = s = Script("Many small corrections", THREE_WEIGHTS, replace(STUMPS, step="fixed", nu=0.5))

s.show(DATA)
s.say(
    "Three people",
    "Here are three people, with their ages and their weights in kilograms. We want a rule that guesses a "
    "weight from an age. Boosting starts with a poor guess, and then corrects it a little at a time. The "
    "grey columns will fill in as we go.",
    Ask(
        "The first guess is the same for everyone: the mean weight. What is it?",
        "{80|F0}",
        "Yes. It ignores age, but it is a start. Press Next to go on.",
        "Add the three weights, and divide by three.",
        {
            "{240|sum(ys)}": "That is the total. Now divide it by three.",
            "{84|median(ys)}": "That is the middle weight. The mean is the total divided by three.",
            "{40|mean(xs)}": "That is the mean age. We are guessing weights.",
        },
    ),
    unfitted=True,
)
s.say(
    "The first guess",
    "We call our guess F. The new column, F₀, is the guess with no corrections yet: {80|F0} kg for "
    "everyone. It misses every time. A miss is called a residual, r. It is the true weight, which we call "
    "y, minus the guess.",
    Ask(
        "What is the residual in row 1?",
        "{−24|residual(1)}",
        "Yes. The minus sign says that this guess must come down.",
        "Take the weight, {56|y(1)}, and subtract the guess, {80|F0}.",
        {"{24|-residual(1)}": "The size is right. But it is the weight minus the guess, so mind the sign."},
    ),
    lit=DATA,
    row=1,
)
s.go(1, Phase.GRADIENT)
s.show(DATA, RESIDUALS)
s.say(
    "What is left to fix",
    "Column r holds the residuals: {−24|g(1)}, {4|g(2)} and {20|g(3)}. Each is also drawn as an arrow. An "
    "arrow shows which way that person's guess should move, and how far.",
    Pick(
        "We will make two groups, with one correction for each. Which two people belong together?",
        {
            "Rows 1 and 2": "Their arrows point opposite ways. One correction could not help both.",
            "Rows 2 and 3": "Yes. Both guesses are too low, so one push upwards helps both.",
            "Rows 1 and 3": "Their arrows are both long, but they point opposite ways.",
        },
        1,
    ),
    lit=RESIDUALS,
)
s.say(
    "One correction for a group",
    "Rows 2 and 3 must share one correction. Row 2 needs {4|g(2)} kg more, and row 3 needs {20|g(3)} kg "
    "more. The fairest single number is the mean of the two.",
    Ask(
        "What is their correction?",
        "{12|h(2)}",
        "Yes. Row 1 is alone in its group, so it simply gets its own residual.",
        "Add the two residuals, and divide by two.",
        {
            "{24|g(2) + g(3)}": "That is their total. Take the mean.",
            "{92|(y(2) + y(3)) / 2}": "That is the mean of their weights. A correction is the mean of the "
            "residuals.",
        },
    ),
    lit=RESIDUALS,
)
s.go(1, Phase.TREE)
s.show(DATA, RESIDUALS, TREE)
s.say(
    "A tree",
    "A tree sorts people into groups by asking questions. This one asks: is the age at most {30|cut()}? The "
    "groups are its leaves, named R₁ and R₂. Each leaf holds a correction, h: the mean of its residuals.",
    Pick(
        "A stranger is {25|given} years old. Which correction does the tree give them?",
        {
            "{−24|h(1)}": "Yes. The tree needs only an age, so it works for people it has never seen.",
            "{12|h(2)}": "That is the leaf for “no”. Is the stranger's age at most {30|cut()}?",
        },
        0,
    ),
    lit=TREE,
)
s.say(
    "Take only a part",
    "One small tree is a rough guide, so we take only a share of its correction. That share is the "
    "shrinkage, written ν and said “new”. Here ν is {0.5|nu}. So the new guess is the old guess plus half "
    "of h.",
    Ask(
        "Row 3's guess is {80|F0}, and its h is {12|h(3)}. What is its new guess?",
        "{86|F(3, 1)}",
        "Yes: {80|F0} + {0.5|nu} × {12|h(3)}. It is a small step in the right direction.",
        "Add half of {12|h(3)} to {80|F0}.",
        {
            "{92|F0 + h(3)}": "That takes the whole correction. Take half of it.",
            "{90|F0 + nu * g(3)}": "That uses row 3's own residual. Use its leaf's correction, h.",
            "{6|nu * h(3)}": "That is the step. Now add it to the old guess.",
        },
    ),
    lit=NU,
    row=3,
)
s.go(1)
s.show(DATA, FIT)
s.say(
    "One stage is done",
    "F₁ is the guess after one correction: {68|F(1)}, {86|F(2)} and {86|F(3)}. In the plot, the dots are "
    "the true weights, and the orange line is the new guess at each age. Find the residuals, grow a tree, "
    "take a step: that is one stage of boosting.",
    Try(
        "The next stage starts from F₁. Press the wide Step button once.",
        "Column r now holds what the last stage left to fix.",
        ("position",),
        lambda live: live.position.stage >= 2,
    ),
    lit=FIT,
)
s.go(2, Phase.GRADIENT)
s.show(DATA, RESIDUALS)
s.say(
    "Do it again",
    "The residuals are now {−12|g(1)}, {−2|g(2)} and {14|g(3)}. All three are shorter than before. The "
    "second tree will look only at these. Its job is to fix what the first tree left.",
    Pick(
        "The second tree also makes two groups. Who will be alone this time?",
        {
            "Row 1": "That was last time. Now row 2's arrow points down too.",
            "Row 2": "One question about age cannot pick out the person in the middle.",
            "Row 3": "Yes. It is the only guess that is still too low.",
        },
        2,
    ),
    lit=RESIDUALS,
)
s.go(2, Phase.TREE)
s.show(DATA, RESIDUALS, TREE)
s.say(
    "A second tree",
    "The second tree asks a new question: is the age at most {50|cut()}? Its corrections are {−7|h(1)} and "
    "{14|h(3)}. The first tree is not changed or thrown away. The second is added to it.",
    Ask(
        "Row 3's guess is now {86|F(3)}. What will it be after this stage?",
        "{93|F(3, 2)}",
        "Yes. It has gone from {80|F0} to {86|F(3)} to {93|F(3, 2)}, on its way to {100|y(3)}.",
        "Add half of its h, which is {14|h(3)}, to {86|F(3)}.",
        {
            "{100|F(3) + h(3)}": "That takes the whole correction. Take half of it.",
            "{87|F0 + nu * h(3)}": "Start from the latest guess, {86|F(3)}, and not from the first.",
        },
    ),
    lit=TREE,
    row=3,
)
s.go(2)
s.show(DATA, FIT)
s.say(
    "Many small corrections",
    "Every later stage does just the same. No single tree is much good. But each one removes a part of what "
    "is left, and the parts add up.",
    Try(
        "Press Play, and watch the orange line close in on the dots.",
        "After {10|stages} stages, every guess is within {0.1|worst(10)} kg of the truth.",
        ("position",),
        lambda live: live.position == Position(10),
    ),
    lit=FIT,
)
s.say(
    "Someone new",
    "Back to two trees. The first adds {−12|step(1, 1)} if the age is at most {30|cut(1)}, and otherwise "
    "{6|step(3, 1)}. The second adds {−3.5|step(1, 2)} if the age is at most {50|cut(2)}, and otherwise "
    "{7|step(3, 2)}. These numbers are already halved. With the first guess, they are the whole rule.",
    Ask(
        "A stranger is {45|given} years old. Starting from {80|F0}, what weight does the rule guess?",
        "{82.5|predict(45)}",
        "Yes: {80|F0} + {6|step(3, 1)} − {3.5|-step(1, 2)}. You did not need to know their weight.",
        "Put the age to each tree's question. Add both answers to {80|F0}.",
        {
            "{86|F0 + step(3, 1)}": "That is after the first tree. Now add the second tree's answer.",
            "{76.5|F0 + step(1, 2)}": "That leaves out the first tree. Every tree counts.",
            "{93|predict(60)}": "Look at the second question again. Is the age at most {50|cut(2)}?",
        },
    ),
)
s.show("Predict a new row", "From F₀ to the prediction", page="Model")
s.say(
    "The rule at work",
    "A rule like this is called a model, and its guess is a prediction. On the left, type {45|given} as the "
    "age. The bars start from F₀, add a step for each tree, and end at {82.5|predict(45)}. Then try other "
    "ages.",
    lit="Predict a new row",
    row=1,
)
s.go(3)
s.show(DATA, RESIDUALS, TREE, FIT)
s.say(
    "That is boosting",
    "Start with the mean. Find the residuals. Grow a small tree on them. Add a share of it to the guess. "
    "Repeat. Real models do just this, with more rows and hundreds of trees.",
    Try(
        "All of this is live. In the Fit panel, drag one of the solid dots up or down.",
        "You changed a weight, and every stage was worked out again. Lesson 2 shows why residuals are the "
        "right thing to chase.",
        ("table",),
    ),
    lit=FIT,
)
