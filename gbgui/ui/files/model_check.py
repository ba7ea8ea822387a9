"""What a set of answers about a trained model leads to, in words for its dialog."""

from contextlib import suppress
from dataclasses import dataclass

from gbgui.core.errors import InputError
from gbgui.document.model_covers import Verdict
from gbgui.document.model_matching import Answers, match_features
from gbgui.document.model_opening import ModelQuestion, ModelRequest, Opening, Topic, open_model
from gbgui.document.table import Table
from gbgui.document.trained_model import Cover, Source
from gbgui.text.labels import shortened
from gbgui.text.phrases import listed
from gbgui.ui.session.tasks import Task

_ADVICE = {
    Topic.COLUMNS: "Select a feature to choose its column.",
    Topic.LEVELS: "Select a feature to give its labels in the model's order.",
    Topic.CLASSES: "Choose another target, or give the model's classes.",
    Topic.COVERS: "Check those features, the held-out rows, the weight and the exposure.",
}


@dataclass(frozen=True)
class Check:
    """Either an `opening` or a `problem`. `sources` are the best so far, and read `table`."""

    request: ModelRequest
    table: Table
    sources: tuple[Source | None, ...]
    opening: Opening | None = None
    problem: InputError | None = None

    @property
    def question(self) -> ModelQuestion | None:
        return self.problem if isinstance(self.problem, ModelQuestion) else None

    @property
    def unmatched(self) -> list[int]:
        return [place for place in sorted(self.request.trained.used) if self.sources[place] is None]

    @property
    def can_be_trusted(self) -> bool:
        """Whether the user's word would settle the question."""
        question = self.question
        return bool(question and question.match and not self.unmatched)

    @property
    def agrees(self) -> bool:
        return self.opening is not None and self.opening.covers.verdict is Verdict.AGREES

    @property
    def text(self) -> str:
        if question := self.question:
            if question.topic is Topic.TARGET:
                return "Choose the column that the model predicts."
            if question.topic is Topic.START:
                return f"{question.text} Use that if it began at the mean rate, or check the exposure."
            advice = self._finding(question.suggestion) if question.suggestion else _ADVICE[question.topic]
            return f"{question.text} {advice}"
        if self.opening is None:
            return str(self.problem)
        if self.agrees:
            return "These rows fill the model's leaves as its training rows did."
        if self.opening.covers.verdict is Verdict.DIFFERS:
            return (
                "These rows do not fill the leaves as the training rows did. The match stands on your word."
            )
        if self.request.trained.cover is Cover.UNKNOWN:
            return "The model records no covers, so the match cannot be checked."
        return (
            "The match cannot be checked: these are other rows than it was trained on, "
            "or have another target, weight or exposure."
        )

    def _finding(self, better: Answers) -> str:
        said = self.request.answers.levels
        orders = [
            f"{shortened(name)} in the order {listed([*map(shortened, order)], 6)}"
            for name, order in better.levels.items()
            if name not in said
        ]
        return f"They do with {'; '.join(orders[:4]) or 'zeros taken as missing'}."


def check_model(request: ModelRequest, task: Task) -> Check:
    try:
        opening = open_model(*request, progress=task.report)
    except InputError as error:
        return _unsettled(request, error)
    assert opening.document.model is not None
    return Check(request, opening.document.table, opening.document.model.sources, opening)


def _unsettled(request: ModelRequest, problem: InputError) -> Check:
    """The features are worth showing even while something else is in the way."""
    document, trained = request.document, request.trained
    match = problem.match if isinstance(problem, ModelQuestion) else None
    with suppress(InputError):
        free = sorted(document.roles.features)
        match = match or match_features(trained, document.table, free, document.roles.target, request.answers)
    table, sources = (
        (match.table, match.sources) if match else (document.table, (None,) * len(trained.features))
    )
    return Check(request, table, sources, problem=problem)
