"""Why a run ended before its last stage, in words."""

from typing import NamedTuple

from gbgui.core.losses.solvers import CAP, Outcome


class Ending(NamedTuple):
    """`brief` follows a count of stages. `cause` is a whole sentence."""

    brief: str
    cause: str


ENDINGS = {
    Outcome.DIVERGED: Ending("then diverged", "Diverged: the step would overflow, so F stays."),
    Outcome.PERFECT: Ending(
        "ending with a perfect tree",
        f"A perfect tree: ε = 0, so no γ is best, and γ is set to {CAP:g}.",
    ),
    Outcome.CHANCE: Ending(
        "ending no better than chance",
        "No better than chance: ε = ½, so γ* = 0 and F stays.",
    ),
}


def outcome_text(outcome: Outcome, is_last: bool) -> str:
    """AdaBoost's two outcomes do not always end the run."""
    return ENDINGS[outcome].cause + " The run ends here." * is_last
