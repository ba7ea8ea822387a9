"""What the settings left at `auto` come to."""

from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses import Loss

NEWTON_REACH = 4.0
"""Newton's step to a rare class, or to a far-off mean, can be thousands of times too long."""


def usual_step(loss: type[Loss]) -> StepRule:
    """One γ* for the whole tree stalls on a kink, and under a link it throws the sure rows far out."""
    if not loss.link.is_identity:
        return StepRule.NEWTON
    return StepRule.PER_LEAF if loss.has_kinks else StepRule.LINE_SEARCH


def usual_min_leaf(loss: Loss, step: StepRule, training_rows: int) -> int:
    """Under a link, a leaf of a few rows asks for a score near ±∞, unless the rule itself holds it back."""
    return 1 if loss.link.is_identity or step.reweighs else min(max(training_rows // 25, 1), 20)
