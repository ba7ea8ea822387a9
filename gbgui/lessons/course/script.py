"""A lesson, and the script that writes one scene by scene."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from gbgui.document.document import Lab, Roles, Scene
from gbgui.document.position import Phase, Position
from gbgui.document.settings import Settings
from gbgui.lessons.course.questions import Question, plain

DATA, LOSS, RESIDUALS, TREE = "Data", "Loss by stage", "Residual vectors", "Tree and leaf regions"
SEARCH, FIT, NU = "Line search", "Fit", "Shrinkage ν"
ORDER, ROW_LOSS, FIT_WAY = "Order of the residuals", "Show the selected row's loss", "What the fit plot shows"
STUMPS = Settings(depth=None, splits=1, min_leaf=1, stages=10)
# Whatever the learner had chosen before, a scene's note describes these.
_USUAL_CHOICES = {
    TREE: "Diagram",
    ORDER: "grouped by leaf",
    ROW_LOSS: "off",
    "What is plotted by stage": "loss",
    "Whose loss is drawn": "with held out",
}


@dataclass(frozen=True, eq=False)
class Sample:
    """A small table, whose last column is the target."""

    columns: Mapping[str, Sequence[float] | Sequence[str]]
    exposure: str | None = None


THREE_WEIGHTS = Sample({"age": [20, 40, 60], "weight": [56, 84, 100]})


@dataclass(frozen=True)
class LessonScene:
    """`table` may be the title of an example. `text` is the scene's note, with its figures' sources."""

    table: Sample | str
    scene: Scene
    heading: str
    text: str
    question: Question | None


@dataclass(frozen=True)
class Lesson:
    title: str
    scenes: tuple[LessonScene, ...]


class Script:
    """The table, the settings, the position and the panels hold from one scene to the next, until changed."""

    def __init__(self, title: str, table: Sample | str, settings: Settings) -> None:
        self._title, self._scenes = title, list[LessonScene]()
        self.use(table, settings)

    def use(self, table: Sample | str, settings: Settings) -> None:
        self._table, self._view = table, Scene(settings, Position(0), lab=Lab())

    def change(self, settings: Settings) -> None:
        self._view = replace(self._view, settings=settings)

    def lab(self, lab: Lab) -> None:
        self._view = replace(self._view, lab=lab)

    def go(self, stage: int, phase: Phase = Phase.UPDATE) -> None:
        self._view = replace(self._view, position=Position(stage, phase))

    def show(self, *panels: str, page: str = "Stages") -> None:
        self._view = replace(self._view, page=page, panels=panels)

    def say(
        self,
        heading: str,
        text: str,
        question: Question | None = None,
        lit: str = "",
        row: int | None = None,
        choices: Mapping[str, str] | None = None,
        class_name: str | None = None,
        unfitted: bool = False,
    ) -> None:
        """`row` counts from 1. An `unfitted` table has no target yet, so nothing gives an answer away."""
        columns = len(self._table.columns) if isinstance(self._table, Sample) else 0
        scene = replace(
            self._view,
            note=plain(text),
            lit=lit,
            row_id=None if row is None else row - 1,
            choices=tuple({**_USUAL_CHOICES, **(choices or {})}.items()),
            class_name=class_name,
            roles=Roles(features=tuple(range(columns))) if unfitted else None,
        )
        self._scenes.append(LessonScene(self._table, scene, heading, text, question))

    def lesson(self) -> Lesson:
        return Lesson(self._title, tuple(self._scenes))
