"""The built-in lessons, a file for each. `script.py` says how one is written."""

from gbgui.lessons.course import (
    adaboost_to_xgboost,
    classes,
    corrections,
    gradient,
    how_far,
    other_losses,
    stopping_short,
)

LESSONS = tuple(
    each.SCRIPT.lesson()
    for each in (corrections, gradient, how_far, stopping_short, other_losses, classes, adaboost_to_xgboost)
)
