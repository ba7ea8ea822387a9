"""Where the user stands in a run."""

from collections.abc import Container
from dataclasses import dataclass
from enum import IntEnum


class Phase(IntEnum):
    GRADIENT = 1
    TREE = 2
    LINE_SEARCH = 3
    UPDATE = 4

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()


@dataclass(frozen=True, order=True)
class Position:
    """The last phase that has been done. Stage 0 has only its finished state."""

    stage: int = 1
    phase: Phase = Phase.UPDATE

    @property
    def finished(self) -> bool:
        return self.phase is Phase.UPDATE

    def forward(self, skipped: Container[Phase] = ()) -> "Position":
        if self.finished:
            return Position(self.stage + 1, Phase.GRADIENT)
        moved = Position(self.stage, Phase(self.phase + 1))
        return moved.forward(skipped) if moved.phase in skipped else moved

    def backward(self, skipped: Container[Phase] = ()) -> "Position":
        if self.stage == 0 or self.phase is Phase.GRADIENT:
            return self.previous_stage()
        moved = Position(self.stage, Phase(self.phase - 1))
        return moved.backward(skipped) if moved.phase in skipped else moved

    def next_stage(self) -> "Position":
        return Position(self.stage + 1 if self.finished else self.stage)

    def previous_stage(self) -> "Position":
        return Position(max(self.stage - 1, 0))
