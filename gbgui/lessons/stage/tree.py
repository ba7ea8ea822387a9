"""The second phase: each leaf's value, as a sum over a count."""

import numpy as np

from gbgui.core.fit.adaboost import own_values
from gbgui.core.fit.step_rules import StepRule
from gbgui.document.rules import rule_text
from gbgui.lessons.expressions import LONGEST_IN_FULL, Quotient
from gbgui.lessons.rounding import without_noise
from gbgui.lessons.stage.adaboost import vote_step, why_votes
from gbgui.lessons.stage.facts import StageFacts
from gbgui.lessons.steps import Equation, Note, Step, aside, chain, fold, say, warn
from gbgui.text.digits import leaf_name, subscript
from gbgui.text.phrases import counted


def tree_steps(facts: StageFacts) -> list[Step]:
    term, g, worked = facts.term, facts.g, facts.leaves_worked
    votes = facts.run.recipe.step is StepRule.ADABOOST
    steps: list[Step] = [vote_step(facts, leaf) if votes else leaf_mean(facts, leaf, "h") for leaf in worked]
    steps += [*edit_notes(facts), *sampling_notes(facts)]
    if term.tree.leaf_count == 1:
        h = "its vote" if votes else f"the mean of {g}"
        steps.append(say(f"No split was made, so one leaf holds every row, and h is {h}."))
    else:
        rule = rule_text(term.tree, term.tree.leaf_nodes[facts.leaf], facts.prepared.columns)
        steps.append(say(f"{facts.row_name} is in {leaf_name(facts.leaf)}, where {rule}."))
    mean = "weighted mean" if facts.weighted else "mean"
    usual = aside(f"A leaf holds the {mean} of its {g}, never the total."), _why_the_mean(facts)
    rule_of_leaf, why = why_votes() if votes else usual
    steps.append(rule_of_leaf)
    if rest := term.tree.leaf_count - len(worked):
        steps.append(aside(f"Not worked here: {counted(rest, 'more leaf', 'more leaves')}."))
    return [*steps, why]


def leaf_mean(facts: StageFacts, leaf: int, symbol: str) -> Equation:
    tree = facts.term.tree
    node = tree.nodes[tree.leaf_nodes[leaf]]
    terms = facts.weighted_sum(lambda i: float(facts.vectors.g[i]), leaf)
    weight = float(facts.term.weights[leaf])
    size = np.abs(facts.vectors.g[facts.shown(leaf)]).max() or np.abs(facts.term.h).max()
    mean = without_noise(float(facts.term.means[leaf]), float(size))
    summed = Quotient(mean * weight, weight) if node.rows > LONGEST_IN_FULL else None
    sides = Quotient(terms, weight), summed, mean
    if symbol == "h" and leaf not in facts.term.edited:
        return chain(_leaf_value(leaf), *sides)
    return chain("mean" if symbol == "h" else symbol + subscript(leaf + 1), *sides, label=leaf_name(leaf))


def _leaf_value(leaf: int) -> str:
    """Within a stage, a subscript on h is always a row."""
    return f"h({leaf_name(leaf)})"


def edit_notes(facts: StageFacts) -> list[Note]:
    term = facts.term
    ignored = (
        " This step rule uses only the regions, so that changes nothing." * facts.run.recipe.step.by_leaf
    )
    name, own = own_values(term, facts.run.recipe.step)
    return [
        warn(
            f"{leaf_name(leaf)} was changed by hand to ",
            chain(_leaf_value(leaf), float(term.h[leaf])),
            f", in place of its {name}, ",
            float(own[leaf]),
            "." + ignored,
        )
        for leaf in sorted(term.edited)
    ]


def sampling_notes(facts: StageFacts) -> list[Note]:
    drawn, training = facts.count(), facts.run.fitted_rows
    if facts.sampled:
        return [aside(f"The sums run over the {drawn:,} rows drawn for this stage, out of {training:,}.")]
    if facts.run.held_out is not None:
        return [aside(f"The sums run over the {counted(training, 'training row')} only.")]
    return []


def _why_the_mean(facts: StageFacts) -> Step:
    g, total = facts.g, facts.sigma
    meaning = (
        "S is the loss that this leaf is left with when c is added to its F."
        if facts.run.loss.is_quadratic
        else "Whatever the loss, the tree is fitted to g by least squares. ℓ returns in the next phase."
    )
    return fold(
        "Why the mean",
        chain("S(c)", f"½{total}({g}ᵢ − c)²", label="Over one leaf"),
        chain(
            Quotient("dS", "dc"),
            f"−{total}({g}ᵢ − c) = 0 ⇒ c",
            Quotient(f"{total}{g}ᵢ", "Σwᵢ" if facts.weighted else "n"),
        ),
        say(meaning),
    )
