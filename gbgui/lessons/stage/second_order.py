"""The working of the second-order rule: a row's curvature, the gain of a split, and the step G/(H + λ)."""

from gbgui.core.fit.recipe import Penalties
from gbgui.core.fit.second_order import NodeSums, curvature_name, node_sums, pruned_splits, row_curvatures
from gbgui.core.losses import Logistic
from gbgui.core.model.tree import Node
from gbgui.document.rules import rule_text, split_text
from gbgui.lessons.expressions import (
    HALF,
    Expression,
    Minus,
    Quotient,
    Square,
    long_vector,
    plus,
    shown_places,
    times,
)
from gbgui.lessons.rounding import subtractable
from gbgui.lessons.stage.facts import StageFacts
from gbgui.lessons.stage.gradient import predicted
from gbgui.lessons.stage.losses import loss_lesson
from gbgui.lessons.stage.outcomes import outcome_notes
from gbgui.lessons.stage.tree import edit_notes, sampling_notes
from gbgui.lessons.steps import Equation, Note, Step, aside, chain, fold, on_a_new_line, say, warn
from gbgui.lessons.xgboost_names import XGBOOST_NAMES
from gbgui.text.bidi import isolated
from gbgui.text.digits import leaf_name, subscript
from gbgui.text.phrases import counted
from gbgui.text.shortfall import shortfall

_MOST_SPLITS_WORKED, _MOST_PRUNED_TOLD = 3, 4


def with_curvature(facts: StageFacts, gradient: list[Step]) -> list[Step]:
    """The first phase's steps, with the row's curvature straight after its gradient."""
    place = next(
        (place for place, step in enumerate(gradient) if not isinstance(step, Equation)), len(gradient)
    )
    return [*gradient[:place], *_curvature_steps(facts), *gradient[place:]]


def _curvature_steps(facts: StageFacts) -> list[Step]:
    # To one of several classes, the loss curves as logistic loss does.
    loss, classes = facts.run.loss, facts.prepared.classes
    lesson, whose = (
        loss_lesson(Logistic() if classes else loss),
        f" for {isolated(classes[facts.vectors.output])}" if classes else "",
    )
    if loss.is_quadratic:
        return [
            say(
                "Every row's curvature is ",
                chain("ℓ″", 1),
                ", so H will add up the rows' weights." if facts.weighted else ", so H will count rows.",
            )
        ]
    y, factor = float(facts.vectors.y[facts.index]), loss.second_order_factor
    [value] = _curvatures(facts, [facts.index]).values()
    worked = lesson.curvature_at(y, predicted(facts, after=False)) if value > 1e-7 else None
    steps: list[Step] = [
        chain(
            "ℓ″",
            Quotient("∂²ℓ", "∂F²"),
            lesson.curvature(),
            worked,
            value / factor,
            label=f"{facts.row_name}, curvature{whose}",
        )
    ]
    if factor != 1:
        steps.append(
            chain(curvature_name(factor), times(factor, value / factor), value, label="As XGBoost counts it")
        )
    return on_a_new_line(steps)


def scored_tree_steps(facts: StageFacts) -> list[Step]:
    tree, sums, worked = facts.term.tree, _sums(facts), facts.leaves_worked
    splits = [node for node in tree.nodes if node.split]
    if len(splits) > _MOST_SPLITS_WORKED:
        splits = [tree.nodes[node] for node in tree.path(facts.leaf)[:-1]][-_MOST_SPLITS_WORKED:]
    steps: list[Step] = [
        chain("S", Quotient(Square("G"), "H + λ"), label="Similarity score"),
        *([chain("gain", "S(left) + S(right) − S", label="Of a split")] if splits else _no_split(facts)),
        *(step for node in splits for step in on_a_new_line([_gain(facts, node, sums)])),
        *_pruned_notes(facts),
        *(step for leaf in worked for step in on_a_new_line(_leaf_sums(facts, leaf, sums))),
        *edit_notes(facts),
        *sampling_notes(facts),
    ]
    if splits:
        rule = rule_text(tree, tree.leaf_nodes[facts.leaf], facts.prepared.columns)
        steps.append(say(f"{facts.row_name} is in {leaf_name(facts.leaf)}, where {rule}."))
        steps.append(aside("A node's G and H are those of its leaves, added up."))
    if rest := tree.leaf_count - len(worked):
        steps.append(aside(f"Not worked here: {counted(rest, 'more leaf', 'more leaves')}."))
    return [*steps, _why_the_score()]


def penalised_steps(facts: StageFacts) -> list[Step]:
    term, l2, sums = facts.term, facts.vectors.l2, _sums(facts)
    if not term.step.outcome.moves:
        return list(outcome_notes(facts))
    steps: list[Step] = [_step(facts, leaf, sums) for leaf in facts.leaves_worked]
    if len(steps) < len(term.h):
        every = (float(term.step.leaf_gamma[leaf]) for leaf in shown_places(len(term.h)))
        steps.append(chain("γⱼ", long_vector(every, len(term.h)), label="All leaves"))
    if l2 != (own := _penalties(facts).l2):
        steps.append(
            warn(
                "You are trying ",
                chain("λ", l2),
                " on these steps. The tree grew with ",
                chain("λ", own),
                ".",
            )
        )
    G, H, _ = sums.at(term.tree.leaf_nodes[facts.leaf])
    steps.append(say("Each γⱼ is the lowest point of a parabola for its leaf's loss, plus a penalty ½λγ²."))
    if l2 and G:
        steps += on_a_new_line(
            [
                chain(
                    Quotient("G", "H"),
                    Quotient(G, H),
                    G / H,
                    label=f"{leaf_name(facts.leaf)}, with no penalty",
                )
            ]
        )
        steps.append(
            chain(Quotient("H", "H + λ"), Quotient(H, plus(H, l2)), H / (H + l2), label="Share that λ leaves")
        )
    return [
        *steps,
        *edit_notes(facts),
        *sampling_notes(facts),
        aside("γⱼ takes the place of h. XGBoost's gamma is not this γ: it is the least gain."),
        _why_the_ratio(facts),
        fold(
            "XGBoost's names",
            *(Note((f"{name}: {meaning}",), starts_line=True) for name, meaning in XGBOOST_NAMES.items()),
        ),
    ]


def _penalties(facts: StageFacts) -> Penalties:
    assert facts.run.recipe.shape.penalties
    return facts.run.recipe.shape.penalties


def _sums(facts: StageFacts) -> NodeSums:
    return node_sums(facts.term.tree, _penalties(facts).l2)


def _curvatures(facts: StageFacts, indices: list[int]) -> dict[int, float]:
    values = row_curvatures(facts.run.loss, facts.vectors.y[indices], facts.score(indices))
    return dict(zip(indices, values.tolist(), strict=True))


def _gain(facts: StageFacts, node: Node, sums: NodeSums) -> Equation:
    split, l2 = node.split, _penalties(facts).l2
    assert split
    yes, no, whole = (sums.at(each) for each in (split.left, split.right, node.index))

    def score(G: float, H: float, _: float) -> Expression:
        return Quotient(Square(G), plus(H, l2))

    sides = plus(score(*yes), score(*no), Minus(score(*whole))), plus(yes[2], no[2], Minus(whole[2]))
    # Beside scores a billion times its size, no calculator could find the gain.
    shown = sides if subtractable(yes[2] + no[2], whole[2]) else ()
    return chain("gain", *shown, split.gain, label=split_text(split, facts.prepared.columns[split.feature]))


def _leaf_sums(facts: StageFacts, leaf: int, sums: NodeSums) -> list[Step]:
    G, H, _ = sums.at(facts.term.tree.leaf_nodes[leaf])
    terms = facts.weighted_sum(lambda i: float(facts.vectors.g[i]), leaf)
    steps: list[Step] = [chain("G", f"{facts.sigma}{facts.g}ᵢ", terms, G, label=leaf_name(leaf))]
    count = "Σwᵢ" if facts.weighted else "n"
    if facts.run.loss.is_quadratic:
        steps.append(chain("H", count, H))
    else:
        formula = curvature_name(facts.run.loss.second_order_factor).replace("ℓ″", f"{facts.sigma}ℓ″ᵢ")
        steps.append(
            chain(
                "H", formula, facts.weighted_sum(_curvatures(facts, facts.shown(leaf)).__getitem__, leaf), H
            )
        )
    if leaf == facts.leaf:
        weight, mean = float(facts.term.weights[leaf]), float(facts.term.means[leaf]) if G else 0.0
        name = "mean" if leaf in facts.term.edited else f"h({leaf_name(leaf)})"
        steps.append(chain(name, Quotient("G", count), Quotient(G, weight), mean))
    return steps


def _no_split(facts: StageFacts) -> list[Step]:
    if pruned_splits(facts.term.tree, 0):
        return [say("Every split was pruned, so one leaf holds every row.")]
    least, H = _penalties(facts).min_cover, float(facts.term.tree.cover[0])
    if 2 * least > H:
        need = "No split was made: each side needs the least cover, ", least, ", and all the rows have only "
        return [warn(*need, chain("H", H), ". Lower it under More….")]
    return [say("No split was made: none with enough rows and cover on each side gains over 10⁻⁶.")]


def _pruned_notes(facts: StageFacts) -> list[Step]:
    tree, least = facts.term.tree, _penalties(facts).min_gain
    cut = [
        (leaf, each.split) for leaf, node in enumerate(tree.leaf_nodes) for each in pruned_splits(tree, node)
    ]
    cut.sort(key=lambda each: each[0] != facts.leaf)
    notes: list[Step] = [
        say(
            f"Pruned from {leaf_name(leaf)}: {split_text(split, facts.prepared.columns[split.feature])} "
            f"fell short of the least gain, {shortfall(split.gain, least)}."
        )
        for leaf, split in cut[:_MOST_PRUNED_TOLD]
    ]
    if len(cut) > len(notes):
        notes.append(aside(f"Also pruned: {counted(len(cut) - len(notes), 'more split')}."))
    if any(node.split and node.split.gain < least for node in tree.nodes):
        notes.append(
            say(
                "Pruning works upwards, so a split under the least gain, ",
                least,
                ", stays if one below it does.",
            )
        )
    return notes


def _step(facts: StageFacts, leaf: int, sums: NodeSums) -> Equation:
    G, H, _ = sums.at(facts.term.tree.leaf_nodes[leaf])
    return chain(
        f"γ{subscript(leaf + 1)}",
        Quotient("G", "H + λ") if leaf == facts.leaves_worked[0] else None,
        Quotient(G, plus(H, facts.vectors.l2)),
        float(facts.term.step.leaf_gamma[leaf]) if G else 0.0,
        label=leaf_name(leaf),
    )


def _why_the_score() -> Step:
    return fold(
        "Why this score",
        chain("Q(γ)", "−Gγ + ½(H + λ)γ²", label="A leaf's parabola"),
        chain("Q(γⱼ)", Minus(Quotient(times(HALF, Square("G")), "H + λ")), "−½S", label="Its least value"),
        say("So a split lowers the leaves' parabolas by half its gain. As in XGBoost, the ½ is left out."),
    )


def _why_the_ratio(facts: StageFacts) -> Step:
    loss = facts.run.loss
    if loss.is_quadratic:
        fit = "Under squared error the parabola without its penalty is the true curve, and G/H is the mean."
    elif loss.second_order_factor != 1:
        fit = "H is twice the curvature, to be safe while every class's score moves at once."
    else:
        fit = "Where the parabola fits the true curve badly, the step can overshoot. λ guards against that."
    return fold(
        "Why G/(H + λ)",
        chain(f"Lⱼ(γ) − Lⱼ(0) {'=' if loss.is_quadratic else '≈'} −Gγ + ½Hγ²", label="Over one leaf"),
        chain("Q(γ)", "−Gγ + ½Hγ² + ½λγ²", label="With the penalty"),
        chain(Quotient("dQ", "dγ"), "−G + (H + λ)γ = 0 ⇒ γⱼ", Quotient("G", "H + λ")),
        say(fit),
    )
