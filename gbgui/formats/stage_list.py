"""A choice of stages, typed as a list of pages is: 0-3, 10."""

import re

from gbgui.core.errors import InputError

_ENTRY = re.compile(r"(\d{1,9})(?:[-–−](\d{1,9}))?")
_ALL_OF_A_SHORT_RUN = 10


def parse_stages(text: str, last: int) -> list[int]:
    """Ascending, and each once."""
    stages: set[int] = set()
    for entry in re.split(r"[,;\s]+", re.sub(r"\s*([-–−])\s*", r"\1", text).strip(" ,;")):
        if not (found := _ENTRY.fullmatch(entry)):
            raise InputError(f"“{entry}” is not a stage or a range of stages. Write them as 0-3, 10.")
        low, high = sorted((int(found[1]), int(found[2] or found[1])))
        if high > last:
            raise InputError(f"There is no stage {high}. The run ends at stage {last}.")
        stages.update(range(low, high + 1))
    return sorted(stages)


def usual_stages(last: int) -> str:
    return f"0-{last}" if last <= _ALL_OF_A_SHORT_RUN else f"0-3, {last}"
