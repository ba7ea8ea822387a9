"""How what is on show differs from a lesson's scene."""

import numpy as np

from gbgui.document.document import Document
from gbgui.document.position import Position
from gbgui.document.settings import DECLARATIONS
from gbgui.document.table import same_table
from gbgui.lessons.course.questions import Live


def departures(document: Document, position: Position, live: Live) -> set[str]:
    """The names of the settings that differ, and of whatever else would change a number."""
    now = live.document
    same = {
        "table": same_table(now.table, document.table) and np.array_equal(now.left_out, document.left_out),
        "model": now.model is None,
        "roles": now.roles == document.roles,
        "leaf": now.leaf_edits == document.leaf_edits,
        "lab": now.lab == document.lab,
        "position": live.position == position,
        "trial": live.trial_nu is None and live.trial_l2 is None,
        **{name: getattr(now.settings, name) == getattr(document.settings, name) for name in DECLARATIONS},
    }
    return {name for name, is_same in same.items() if not is_same}
