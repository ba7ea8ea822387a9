"""Lesson 7: two famous methods, as cases of one recipe."""

from dataclasses import replace

from gbgui.document.position import Phase, Position
from gbgui.document.settings import Settings
from gbgui.lessons.course.questions import Ask, Pick, Try
from gbgui.lessons.course.script import (
    DATA,
    FIT,
    RESIDUALS,
    SEARCH,
    STUMPS,
    TREE,
    Sample,
    Script,
)

_ADABOOST = replace(STUMPS, stages=3, nu=1.0, loss="exponential", step="adaboost", start="zero")
_XGBOOST = Settings(step="second-order", start="zero", stages=5, nu=0.3, depth=2, l2=0.0)
_DOSES = Sample({"dose": [10, 20, 30, 40], "effect": [-10, 8, 10, -8]})
SCRIPT = s = Script("From AdaBoost to XGBoost", "Ten points, AdaBoost", _ADABOOST)

s.go(1, Phase.GRADIENT)
s.show(FIT)
s.say(
    "AdaBoost: trees that vote",
    "AdaBoost came before gradient boosting, and looks quite different. Here are ten points, yellow or "
    "blue. Each tree draws one straight cut, and votes for one colour on each side. Each point has a "
    "weight, written D, which says how much it matters. At first, each has {0.1|D(1)}.",
    Ask(
        "The best first cut gets three points wrong. What is their total weight?",
        "{0.3|error()}",
        "Yes. This is the tree's error, written ε and said “epsilon”.",
        "Add up the weights of three points.",
        {
            "{3|10 * error()}": "That is how many there are. Add up their weights.",
            "{0.7|1 - error()}": "That is the weight of the points that it gets right.",
        },
    ),
    lit=FIT,
)
s.go(1, Phase.TREE)
s.show(TREE, FIT)
s.say(
    "A say in the vote",
    "This tree votes yellow, written {1|h(1)}, on the far left, and blue, {−1|h(3)}, elsewhere. Its three "
    "mistakes are ringed. A better tree gets a bigger say in the final vote. Its say, α or “alpha”, is its "
    "log-odds of being right, as in lesson 6. The odds here are {0.7|1 - error()} to {0.3|error()}, so α is "
    "{0.847|2 * gamma}.",
    Pick(
        "What say would a tree get if it were right only half of the time?",
        {
            "None": "Yes. A fifty-fifty chance has a log-odds of zero. A coin toss tells us nothing.",
            "Half as much": "Its chance of being right is fifty-fifty. What is the log-odds of that?",
        },
        0,
    ),
    lit=FIT,
)
s.go(2, Phase.GRADIENT)
s.show(DATA, FIT)
s.say(
    "Mistakes grow heavier",
    "Now the weights change. Each mistake grows to {0.167|D(5)}, and each other point shrinks to "
    "{0.071|D(1)}. The three mistakes hold half of all the weight. So the next tree cannot just repeat the "
    "first. It must attend to what the first got wrong.",
    Try(
        "Press Run to end, to add the second and third trees.",
        "Each tree gets three points wrong. Yet their vote gets all ten right.",
        ("position",),
        lambda live: live.position == Position(3),
    ),
    lit=FIT,
)
s.show(RESIDUALS)
s.say(
    "It was a gradient all along",
    "Later it was seen that AdaBoost is gradient boosting, with a loss called exponential loss. Here are "
    "that loss's arrows, after the first tree. A mistake's arrow has length {1.528|abs(g(5))}, and any "
    "other has {0.655|abs(g(1))}. All ten lengths add up to {9.165|L(1)}.",
    Ask(
        "What share of the total length is one mistake's arrow? Give two decimals.",
        "{0.17|D(5)}",
        "Yes, and that is its weight D. The weights are just the arrows' lengths. And α is twice the line "
        "search's γ*.",
        "Divide {1.528|abs(g(5))} by {9.165|L(1)}.",
        {"{0.07|D(1)}": "That is for a point that was right. Use the longer arrow."},
    ),
    lit=RESIDUALS,
    row=5,
)
s.use(_DOSES, _XGBOOST)
s.go(1, Phase.GRADIENT)
s.show(DATA, RESIDUALS)
s.say(
    "XGBoost: two sums",
    "XGBoost is a popular program that builds on Newton's step, from lesson 6. For a group of rows, it "
    "calls the sum of the arrows G, and the sum of the curvatures H. Here are four doses of a drug, and a "
    "first guess of zero. Under squared loss every curvature, ℓ″ in the table, is {1|curvature(1)}, so H "
    "just counts the rows.",
    Ask(
        "Rows 2 and 3 will share a leaf. What is its step, G ÷ H?",
        "{9|step(2) / nu}",
        "Yes: {18|G(2)} ÷ {2|H(2)}. Under squared loss, Newton's step is simply the mean residual.",
        "G is {8|g(2)} + {10|g(3)}, and H is the number of rows.",
        {"{18|G(2)}": "That is G. Now divide it by H."},
    ),
    lit=RESIDUALS,
)
s.say(
    "A brake on small leaves",
    "A leaf with few rows may be just noise. So XGBoost adds a penalty to H, written λ and said “lambda”. A "
    "leaf's step becomes G ÷ (H + λ). It is as if each leaf had some extra rows that ask for no change.",
    Ask(
        "That leaf has G = {18|G(2)} and H = {2|H(2)}. What is its step when λ is {1|given}?",
        "{6|run(l2=1.0).step(2) / nu}",
        "Yes, it loses a third. A leaf of one row would lose half, and a leaf of a thousand would hardly "
        "notice.",
        "Add λ to H first. Then divide G by that.",
        {
            "{9|step(2) / nu}": "That is with no penalty. Add λ to H first.",
            "{10|G(2) / H(2) + 1}": "λ is added to H, before you divide.",
        },
    ),
)
s.change(replace(_XGBOOST, l2=1.0))
s.go(1, Phase.LINE_SEARCH)
s.show(DATA, SEARCH)
s.say(
    "Feel the brake",
    "The solid curve is that leaf's loss for each size of step. It is lowest at {9|G(2) / H(2)}. The dashed "
    "curve has the penalty added. With λ at {1|l2}, it is lowest at {6|step(2) / nu}, and that is the step "
    "that XGBoost picks.",
    Try(
        "Drag the λ slider, at the top of this panel, to the right.",
        "The dashed bowl narrows, and its lowest point slides towards zero. A larger λ makes a more "
        "cautious model.",
        ("trial",),
        lambda live: (live.trial_l2 or 0) > 1,
    ),
    lit=SEARCH,
    row=2,
)
s.go(1, Phase.TREE)
s.show(TREE)
s.say(
    "Is a question worth asking?",
    "The same sums choose the tree's questions. Each group gets a score, S = G² ÷ (H + λ), which is large "
    "when its arrows agree. A question's gain is the S of its two sides, less the S of the group that it "
    "splits.",
    Pick(
        "The top box has all four rows, and its S is {0|root_score()}. Why?",
        {
            "Its arrows cancel out": (
                "Yes. They add up to zero, so no one step can help them all. A split lets each side go "
                "its own way."
            ),
            "Its guesses are right": (
                "They miss by as much as {10|abs(g(1))}. But add up the four arrows: {−10|g(1)}, "
                "{8|g(2)}, {10|g(3)} and {−8|g(4)}."
            ),
        },
        0,
    ),
    lit=TREE,
)
s.say(
    "Pruning",
    "The top question gains {75|gain(1)}, and the one below it gains {115|gain(2)}. XGBoost can demand a "
    "least gain. It first grows the tree. Then it works up from the bottom, and removes each last question "
    "that gains too little. This is called pruning.",
    Pick(
        "We demand a gain of {100|given}. Which questions are removed?",
        {
            "The top one": (
                "It does fall short. But pruning starts from the bottom, and stops at a question that "
                "is good enough."
            ),
            "Both": "The lower one gains {115|gain(2)}, which is enough.",
            "Neither": "Yes. The lower one is good enough, and it protects the weak question that leads to "
            "it.",
        },
        2,
    ),
    lit=TREE,
)
s.go(1)
s.show(DATA, RESIDUALS, TREE)
s.say(
    "One recipe",
    "Choose a loss. Find its arrows, grow a tree, find a step, and take a share of it. AdaBoost and XGBoost "
    "are both this recipe. They differ in the loss, and in how they find the tree and the step. Press "
    "Finish to get the whole window back, and try one of the Examples, or a table of your own.",
)
