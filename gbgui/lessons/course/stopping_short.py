"""Lesson 4: overfitting, the held-out curve and shrinkage."""

from dataclasses import replace

from gbgui.document.position import Phase
from gbgui.document.settings import Settings
from gbgui.lessons.course.questions import Ask, Pick, Try
from gbgui.lessons.course.script import (
    FIT,
    LOSS,
    NU,
    SEARCH,
    STUMPS,
    THREE_WEIGHTS,
    Script,
)

_BOLD = Settings(nu=1.0, depth=2, stages=100)
_TESTED = replace(_BOLD, holdout=0.3)
_NOISY = "A run that overfits"
SCRIPT = s = Script("Why stop short", _NOISY, _BOLD)

s.go(3)
s.show(FIT)
s.say(
    "A pattern, and noise",
    "These {150|n} points follow a smooth wave, plus random noise. The orange line is our guess at y, for "
    "each x, after {3|stage} trees. The shrinkage ν is {1|nu}, so each tree's step is taken in full. A good "
    "model would find the wave and ignore the noise.",
    Pick(
        "What will the line look like after {100|stages} trees?",
        {
            "A smooth wave": "We would like that. But a tree cannot tell wave from noise. It chases any "
            "residual.",
            "Much the same": "There are residuals left, and each new tree will chase them.",
            "A jagged scribble": "Yes. Each tree chases what is left, even when only noise is left.",
        },
        2,
    ),
    lit=FIT,
)
s.say(
    "Too much of a good thing",
    "Every stage lowers the loss on these points. That is all that boosting is asked to do, and it does not "
    "know when to stop.",
    Try(
        "Press Run to end.",
        "The line now visits nearly every point. It has learnt the noise by heart. This is called "
        "overfitting.",
        ("position",),
        lambda live: live.position.stage >= 100,
    ),
    lit=FIT,
)
s.change(_TESTED)
s.go(1)
s.say(
    "Keep some rows back",
    "To catch overfitting, we hide some rows from the trees. Here {45|n - fitted} rows, the hollow "
    "diamonds, are held out. The trees learn from the other {105|fitted}, the training rows. The held-out "
    "rows stand in for the strangers that the model will meet later.",
    Pick(
        "As we add trees, what will the loss on the held-out rows do?",
        {
            "Keep falling": "The training loss will. But the held-out rows have different noise.",
            "Fall, then rise": "Yes. The wave is shared by all the rows, so learning it helps. The noise is "
            "not.",
            "Only rise": "The first trees learn the wave, and the held-out rows follow that wave too.",
        },
        1,
    ),
    lit=FIT,
)
s.go(100)
s.show(LOSS, FIT)
s.say(
    "Two curves",
    "Each curve is the mean loss of a row, labelled ½ MSE. On the training rows it falls almost to zero. On "
    "the held-out rows it is lowest at stage {2|best}, with {0.85|held(best)}, and it ends at "
    "{1.24|held(100)}. Only that dashed curve says how good the model is.",
    Try(
        "Press “Go to best”, at the top of the loss panel.",
        "Keeping only the trees up to here is called early stopping. But with so few trees, the wave is "
        "crude.",
        ("position",),
        lambda live: live.position.stage == 2,
    ),
    lit=LOSS,
)
s.go(1, Phase.LINE_SEARCH)
s.show(LOSS, SEARCH)
s.say(
    "Inside an early stage",
    "Here is the line search of lesson 3: how the loss changes with the step size γ along the first tree. "
    "Now the held-out rows have a curve too. The best step is {1|gamma} for the training rows, and "
    "{1.03|held_gamma()} for the held-out rows. They agree, so this tree has found something real.",
    Pick(
        "A later tree fits only noise. Where will the held-out rows' best step be?",
        {
            "Near zero, or below": "Yes. Such a tree is of no use to them, so they would rather not move.",
            "In the same place": (
                "That holds for the training rows, which the tree was made to fit. The others have "
                "different noise."
            ),
            "Much further on": "That would mean that they want more of this tree. But it knows nothing about "
            "them.",
        },
        0,
    ),
    lit=SEARCH,
)
s.go(4, Phase.LINE_SEARCH)
s.say(
    "Inside a later stage",
    "By stage {4|stage}, the training rows still ask for a step of {1|gamma}. The held-out rows ask for "
    "{−0.81|held_gamma()}, a step backwards. We take the whole step, and their loss goes up. This is "
    "overfitting, seen in a single stage. The training rows cannot warn us, since the tree was made to suit "
    "them.",
    Try(
        "Press Next stage several times, and watch the dashed bowl's lowest point.",
        "It jumps about, and is often below zero. These trees are chasing noise.",
        ("position",),
        lambda live: live.position.stage >= 7,
    ),
    lit=SEARCH,
)
s.use(THREE_WEIGHTS, replace(STUMPS, nu=0.5))
s.go(1)
s.show(SEARCH)
s.say(
    "Stopping short is cheap",
    "What does it cost to trust a tree less? Here is the first stage of the three weights. The whole step "
    "would lower the loss from {496|L(0)} to {64|run(nu=1.0).L(1)}, a gain of "
    "{432|L(0) - run(nu=1.0).L(1)}. Half of the step lowers it to {172|L(1)}.",
    Ask(
        "What share of the gain does half of the step get? Give a decimal or a fraction.",
        "{0.75|(L(0) - L(1)) / (L(0) - run(nu=1.0).L(1))}",
        "Yes. The curve is steepest at the start, so a short step gets the best part. Later trees can pick "
        "up the rest.",
        "Half of the step gains {496|L(0)} − {172|L(1)}. Divide that by {432|L(0) - run(nu=1.0).L(1)}.",
        {
            "{0.5|nu}": "It would be, on a straight slope. Work out {496|L(0)} − {172|L(1)} first.",
            "{324|L(0) - L(1)}": "That is the gain. Now divide it by {432|L(0) - run(nu=1.0).L(1)}.",
            "{75|100 * (L(0) - L(1)) / (L(0) - run(nu=1.0).L(1))}": "Right, in per cent. Now write it as a "
            "decimal.",
        },
    ),
    lit=SEARCH,
)
s.use(_NOISY, _TESTED)
s.go(100)
s.show(LOSS, FIT)
s.say(
    "Try small steps",
    "Back to the wave. With small steps, no one tree can do much harm. Most of the wave is still there "
    "after each step, so tree after tree works on it. The noise has to wait its turn.",
    Try(
        "Press Pin in the loss panel, to keep these curves. Then set the shrinkage ν, at the top, to "
        "{0.1|given}.",
        "The held-out loss falls more slowly. But it gets lower, and it stays low for far longer.",
        ("nu",),
        lambda live: live.document.settings.nu <= 0.15,
    ),
    lit=NU,
)
s.change(replace(_TESTED, nu=0.1))
s.go(50)
s.say(
    "Slower, and better",
    "With ν at {0.1|nu}, the best stage is {50|best}. The held-out loss there is {0.76|held(best)}, against "
    "{0.85|run(nu=1.0).held(2)} for the best of the full steps. The line is much more like a wave.",
    Pick(
        "If you halve ν, where will the best stage be?",
        {
            "About half as far": "Shorter steps cover less ground. Will that take fewer trees, or more?",
            "In the same place": "Each tree now does half as much. The same number of trees gets only half "
            "as far.",
            "About twice as far": "Yes. A smaller ν needs more trees. Its price is time.",
        },
        2,
    ),
    lit=FIT,
)
s.say(
    "How it is done in practice",
    "Hold some rows out. Choose a small ν. Grow plenty of trees, and keep them up to the stage where the "
    "held-out loss is lowest. Never judge a model by its training loss.",
    Try(
        "A tree's depth is how many questions it may ask one after another. Raise Depth, at the top, to "
        "{5|given}.",
        "Deeper trees can pick out single points, so they start to overfit sooner.",
        ("depth",),
        lambda live: (live.document.settings.depth or 0) >= 4,
    ),
    lit=LOSS,
)
