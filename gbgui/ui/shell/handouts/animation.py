"""A range of stages as a GIF."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from gbgui.core.errors import InputError
from gbgui.document.document import Document, Scene
from gbgui.document.position import Phase, Position
from gbgui.document.presets import skipped_phases
from gbgui.formats.progress import Progress
from gbgui.text.bidi import isolated
from gbgui.ui.export.options import Style
from gbgui.ui.frame import Frame
from gbgui.ui.shell.handouts.slide import Slide, Words
from gbgui.ui.shell.handouts.studio import Studio

MOST_FRAMES = 500
# In milliseconds.
_STAGE_DELAY, _PHASE_DELAY, _FIRST_DELAY, _LAST_DELAY = 400, 1100, 1200, 2500
_HEADING_SIZE, _MARGIN = 13, 10
# Up to this width, a frame gets two pixels for each of the screen's, as a PNG does.
_SMALL = 720
_REHEARSAL_SHARE = 0.25


def positions_of(document: Document, stages: Sequence[int], by_phase: bool) -> list[Position]:
    phases = [each for each in Phase if each not in skipped_phases(document)] if by_phase else [Phase.UPDATE]
    count = len(stages) * len(phases) - (len(phases) - 1) * (0 in stages)
    if count > MOST_FRAMES:
        raise InputError(
            f"That is {count:,} frames, and an animation holds up to {MOST_FRAMES}. Choose fewer stages."
        )
    return [Position(stage, phase) for stage in stages for phase in (phases if stage else [Phase.UPDATE])]


def place_text(frame: Frame) -> str:
    stage, phase = frame.position.stage, frame.position.phase
    parts = [f"Stage {stage:,}", *[phase.title.lower()] * (not frame.position.finished)]
    return ", ".join([*parts, *([isolated(frame.class_name)] if frame.class_name else [])])


def write_animation(
    studio: Studio,
    document: Document,
    view: Scene,
    positions: Sequence[Position],
    style: Style,
    path: Path,
    progress: Progress,
) -> None:
    """`view` has the panels and their choices. A selected node belongs to one tree, so it is dropped."""
    from gbgui.formats.gif import write_gif

    assert style.size is not None
    scale, start = 2 if style.size.width() <= _SMALL else 1, partial(progress, 0)
    studio.stage(document, replace(view, node=None, lit=""), start)
    slide = Slide(studio, style, Words("Stage"), _HEADING_SIZE * style.text, _MARGIN, start)

    def visit(share: float, extent: float) -> Iterator[Position]:
        for place, position in enumerate(positions):
            studio.state.go(position)
            studio.settle(partial(progress, share + extent * place / len(positions)))
            yield position

    def frames() -> Iterator[tuple[NDArray[np.uint8], int]]:
        for position, delay in zip(visit(_REHEARSAL_SHARE, 1 - _REHEARSAL_SHARE), delays, strict=True):
            frame = studio.state.frame
            if frame is None or frame.position != position:
                raise InputError(studio.state.fitter.refusal or f"The run has no stage {position.stage:,}.")
            yield _pixels(slide.drawing(Words(place_text(frame)), shrinks=False).image(scale)), delay

    # An axis that holds still gives way only to widen, so after a rehearsal it has room for every frame.
    for _ in visit(0, _REHEARSAL_SHARE):
        pass
    delays = _delays(positions)
    write_gif(path, frames())


def _delays(positions: Sequence[Position]) -> list[int]:
    """A whole stage passes more quickly than a phase, which has more to read."""
    delays = [
        _STAGE_DELAY if before.finished and position.finished else _PHASE_DELAY
        for before, position in pairwise(positions[:-1])
    ]
    return [_FIRST_DELAY, *delays, _LAST_DELAY][-len(positions) :]


def _pixels(image: QImage) -> NDArray[np.uint8]:
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)[..., :3]
