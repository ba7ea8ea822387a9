"""Shares the sheet's width between the data and the stage's numbers."""

from gbgui.ui.sheet.stage_model import StageModel
from gbgui.ui.theme import scaled

_DIGITS = (6, 5, 4, 3)
_LEAST_DATA_WIDTH = 70
# Beside data that scrolls anyway, the stage's numbers may take this much of the width for more digits.
_STAGE_SHARE = 0.45


class Widths:
    """The stage's columns only ever widen until `forget`, so that they hold still from step to step."""

    def __init__(self, stage: StageModel) -> None:
        self._stage = stage
        self._held: dict[int, list[int]] = {}

    def forget(self) -> None:
        self._held = {}

    def share(self, room: int, data: list[int]) -> tuple[list[int], list[int]]:
        """The widths of the data's columns and of the stage's. Also sets the digits that the stage shows."""
        for digits in _DIGITS:
            stage = self._stage_widths(digits)
            if sum(stage) <= room - sum(data) or (sum(data) > room and sum(stage) <= _STAGE_SHARE * room):
                break
        self._stage.digits = digits
        spare = room - sum(data) - sum(stage)
        if spare > 0:
            each, rest = divmod(spare, len(data) + len(stage))
            stage = [width + each + (place == 0) * rest for place, width in enumerate(stage)]
            return [width + each for width in data], stage
        squeeze = min(1, max(room - scaled(_LEAST_DATA_WIDTH), 0) / sum(stage))
        return data, [int(width * squeeze) for width in stage]

    def _stage_widths(self, digits: int) -> list[int]:
        widths, held = self._stage.widths(digits), self._held.get(digits, [])
        if len(held) == len(widths):
            widths = list(map(max, widths, held))
        self._held[digits] = widths
        return widths
