"""Shares out the sheet's room: between its lines, and between the data and the stage's numbers."""

from gbgui.ui.sheet.stage_model import StageModel
from gbgui.ui.widgets.theme import scaled

# By digits shown, the padding that a column may lose. More than four have to leave room to spare.
_GIVE = {6: -16, 5: -8, 4: 0, 3: 3}
_TIGHT_LINE, _USUAL_LINE, _ROOMY_LINE = 22, 25, 30
_LEAST_DATA_WIDTH = 110
# Beside data that scrolls anyway, the stage's numbers may take this much of the width.
_SHARE_FOR_MORE_DIGITS, _SHARE_FOR_FOUR_DIGITS = 0.4, 0.6
# How far the stage's columns may be narrowed before something else has to give.
_MOST_SQUEEZE, _SQUEEZE_FOR_SPARES = 0.8, 0.9


def line_height(room: int, lines: int) -> int:
    """A short table closes up a little to be seen whole."""
    snug = room // max(lines, 1)
    return min(snug, scaled(_ROOMY_LINE)) if snug >= scaled(_TIGHT_LINE) else scaled(_USUAL_LINE)


class Widths:
    """The stage's columns only ever widen until `forget`, so that they hold still from step to step."""

    def __init__(self, stage: StageModel) -> None:
        self._stage = stage
        self.shows_stage = True
        self._held: dict[int, list[int]] = {}

    def forget(self) -> None:
        self._held = {}

    def share(self, room: int, data: list[int]) -> tuple[list[int], list[int]]:
        """The widths of the data's columns and of the stage's, which gives up digits to let all the data fit.

        The stage's copy of y has no width unless the data has to scroll.
        """
        if not self.shows_stage:
            self._stage.digits = 4
            y, *others = self._stage.widths(4)
            return data, [y * (sum(data) > room), *(0 for _ in others)]
        idle = self._stage.idle_places
        # Digits beyond four go first, then the columns that a check can do without, then the fourth digit.
        for digits, hidden in ((6, []), (5, []), (4, []), (4, idle[:1]), (4, idle), (3, idle)):
            stage = self._stage_widths(digits, [0, *hidden])
            count = len(data) + sum(map(bool, stage))
            if (spare := room - sum(data) - sum(stage)) >= -min(scaled(_GIVE[digits]) * count, room // 10):
                self._stage.digits = digits
                each, rest = divmod(spare, count)
                stage = [width and width + each + (place == 1) * rest for place, width in enumerate(stage)]
                return [width + each for width in data], stage
        stage = _without(self._stage.widths(min(_GIVE)), [0, *idle])
        if room - sum(data) >= _MOST_SQUEEZE * sum(stage):
            self._stage.digits = min(_GIVE)
            return data, _squeezed(stage, room - sum(data))
        return data, self._beside_scrolling_data(room)

    def _beside_scrolling_data(self, room: int) -> list[int]:
        """Digits and idle columns go first, then padding, then the spare columns. y stays whole."""
        idle = self._stage.idle_places
        for digits, hidden in ((6, []), (5, []), (4, []), (4, idle), (3, idle)):
            stage = self._stage_widths(digits, hidden)
            if sum(stage) <= room * (_SHARE_FOR_MORE_DIGITS if digits > 4 else _SHARE_FOR_FOUR_DIGITS):
                self._stage.digits = digits
                return stage
        self._stage.digits = digits
        most = max(room - scaled(_LEAST_DATA_WIDTH), 0)
        if sum(stage) > most:
            self.forget()
            stage = self._stage_widths(digits, idle)
        stage = [width and width - scaled(_GIVE[digits]) for width in stage]
        for place in self._stage.spare_places:
            if _SQUEEZE_FOR_SPARES * sum(stage[1:]) > most - stage[0]:
                stage[place] = 0
        y = min(stage[0], most // 2)
        return [y, *_squeezed(stage[1:], most - y)]

    def _stage_widths(self, digits: int, hidden: list[int]) -> list[int]:
        widths, held = self._stage.widths(digits), self._held.get(digits, [])
        if len(held) == len(widths):
            widths = list(map(max, widths, held))
        self._held[digits] = widths
        return _without(widths, hidden)


def _without(widths: list[int], hidden: list[int]) -> list[int]:
    return [0 if place in hidden else width for place, width in enumerate(widths)]


def _squeezed(widths: list[int], room: int) -> list[int]:
    share = min(1, room / sum(widths))
    return [int(width * share) for width in widths]
