"""A trained model's stage. Its start, leaves and step are given, so they are read off and not derived."""

from gbgui.core.fit.curves import loss_along
from gbgui.document.rules import rule_text
from gbgui.lessons.expressions import Quotient, Sum
from gbgui.lessons.stage.facts import StageFacts
from gbgui.lessons.stage.tree import leaf_mean, sampling_notes
from gbgui.lessons.steps import Step, aside, chain, say
from gbgui.text.digits import leaf_name, subscript


def given_start_steps(facts: StageFacts) -> list[Step]:
    source = "F₀ comes from the model" + ", and an exposure may have taken its place" * bool(
        facts.prepared.exposure and not facts.vectors.f0
    )
    return [
        chain("F₀", facts.vectors.f0),
        chain("L(F₀)", facts.run.loss0),
        say(f"{source}. It need not be the best constant for these rows."),
    ]


def given_tree_steps(facts: StageFacts) -> list[Step]:
    term, leaf = facts.term, facts.leaf
    shrunk = Quotient(float(term.update[leaf]), facts.vectors.nu)
    rule = rule_text(term.tree, term.tree.leaf_nodes[leaf], facts.prepared.columns)
    return [
        chain(f"h({leaf_name(leaf)})", shrunk, float(term.h[leaf])),
        say(f"{facts.row_name} is in {leaf_name(leaf)}, where {rule}."),
        say(f"h is the model's leaf value ÷ its learning rate ν. Compare the mean of {facts.g} there:"),
        leaf_mean(facts, leaf, "mean") if facts.count(leaf) else aside("No training row is in this leaf."),
        *sampling_notes(facts),
        *_other_trees(facts),
    ]


def given_search_steps(facts: StageFacts) -> list[Step]:
    terms = facts.stage.terms
    A = chain("A", f"{facts.sigma}{facts.g}ᵢhᵢ", sum(term.A for term in terms))
    if facts.prepared.classes:
        A = chain("A", f"Σₖ{facts.sigma}gᵢₖhᵢₖ", sum(term.A for term in terms))
    taken = say(
        "The step taken is ", chain("γ", "ν", facts.vectors.nu), ". γ* is where the true loss is least."
    )
    steps: list[Step] = [taken, A]
    if not any(term.B for term in terms):
        return [say("h is 0 in every training row, so no step changes their loss.")]
    if facts.run.loss.is_quadratic and len(terms) == 1:
        B = facts.term.B
        steps += [
            chain("B", f"{facts.sigma}hᵢ²", B),
            chain("γ*", Quotient("A", "B"), Quotient(facts.term.A, B), facts.term.A / B),
        ]
    elif not facts.small:
        steps.append(say("The plot of L(γ) marks γ*."))
    elif (best := loss_along(facts.vectors).best) is None:
        steps.append(say("L(γ) falls for ever along h, so it has no finite minimum."))
    else:
        steps.append(chain("γ*", best))
    return [*steps, *sampling_notes(facts), *_other_trees(facts)]


def given_update_steps(facts: StageFacts) -> list[Step]:
    vectors, index = facts.vectors, facts.index
    row = [float(column.values[facts.run.problem.rows[index]]) for column in facts.prepared.columns]
    is_trial = vectors.nu != facts.run.recipe.nu
    own = (term for term in facts.stage.terms if term.output == vectors.output)
    parts = float(vectors.before[index]), *(float(term.update[term.tree.leaf_of(row)]) for term in own)
    return [
        chain(facts.new, f"{facts.old} + νh"),
        chain(facts.new, Sum(parts), float(vectors.after[index]), label=facts.row_name),
        chain(f"L(F{subscript(facts.m - 1)})", facts.stage.loss_before),
        chain(f"L({facts.new})", facts.stage.loss),
        say(
            "νh is the leaf value that the model holds"
            + ", but at the ν that you are trying" * is_trial
            + "."
        ),
        *_held_out_loss(facts),
        *_other_trees(facts),
    ]


def _held_out_loss(facts: StageFacts) -> list[Step]:
    loss = facts.stage.held_out_loss
    return [] if loss is None else [chain("L", loss, label="Held-out rows")]


def _other_trees(facts: StageFacts) -> list[Step]:
    trees, shown = facts.vectors.parts, facts.vectors.part + 1
    text = f"This stage has {trees:,} trees, and a row's h is their sum. Tree {shown:,} is on show."
    return [aside(text)] if trees > 1 else []
