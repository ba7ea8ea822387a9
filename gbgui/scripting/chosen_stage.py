"""`--at`: the stage that new rows are scored and explained with."""

from gbgui.core.errors import InputError
from gbgui.core.fit.run import Run
from gbgui.core.fit.validation import folds_to_fit
from gbgui.core.judging.unseen_loss import UnseenLoss, best_stage
from gbgui.lessons.judging import verdict, warning

BEST = "best"


def check_stage(at: int | str | None, last: int) -> None:
    if isinstance(at, int) and at > last:
        raise InputError(
            f"--at {at} is past the last stage, {last:,}. Choose an earlier one, or fit more stages."
        )


def chosen_stage(run: Run, at: int | str | None) -> tuple[int, str]:
    """And anything that the user should be told about it."""
    last = len(run.stages)
    check_stage(at, last)
    if at == BEST:
        stage = best_stage(run)
        folds = "five-fold cross-validation" if folds_to_fit(run) > 1 else "one held-out fold"
        judge = folds if run.held_out is None else "the held-out rows"
        return stage, f"Using stage {stage:,} of {last:,}, the best by {judge}."
    stage, unseen = at if isinstance(at, int) else last, UnseenLoss.of(run)
    return stage, f"{verdict(unseen, stage)} Add --at best." if unseen and warning(unseen, stage) else ""
