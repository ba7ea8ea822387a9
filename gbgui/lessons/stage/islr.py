"""A stage in the terms of ISLR's Algorithm 8.2: f̂, r, λ and the tree f̂ᵇ."""

from gbgui.document.position import Phase
from gbgui.lessons.rounding import without_noise
from gbgui.lessons.stage.facts import StageFacts
from gbgui.lessons.stage.summary import loss_change, summary
from gbgui.lessons.steps import Note, aside, say
from gbgui.text.digits import superscript
from gbgui.text.phrases import counted

ISLR_NAMES = aside("In the panels and the sums, f̂ is written F, the tree f̂ᵇ is h, and λ is ν.")


def islr_summary(facts: StageFacts, phase: Phase) -> Note:
    vectors, index, row = facts.vectors, facts.index, facts.row_name.lower()
    y, before = float(vectors.y[index]), float(vectors.before[index])
    if facts.m == 0:
        return say(f"With no trees yet f̂ is 0, so each residual is just y: {row} has r = ", y, ".")
    r, tree = float(vectors.g[index]), "f̂" + superscript(facts.m)
    if phase is Phase.GRADIENT:
        return say(f"{facts.row_name} has y = ", y, " and f̂ = ", before, ", so its residual is r = ", r, ".")
    if phase is not Phase.UPDATE:
        splits, h = counted(facts.term.tree.leaf_count - 1, "split"), float(facts.term.h[facts.leaf])
        return say(f"The tree {tree} has {splits}, and for the residual of {row} it predicts ", h, ".")
    if not facts.stage.outcome.moves:
        return summary(facts, phase)
    after = float(vectors.after[index])
    added = "Adding λ = ", vectors.nu, f" times {tree} moved f̂ for {row} from ", before, " to ", after
    left = " and r from ", r, " to ", without_noise(y - after, y)
    return say(*added, *left, ", and ", *loss_change(facts), ".")
