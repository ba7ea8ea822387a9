"""An import in progress: the source, the choices so far, and the document that they lead to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from gbgui.core.errors import InputError
from gbgui.document.document import Document, Role, assign_role, new_document, suggested_target
from gbgui.document.leaks import Leak, find_leaks
from gbgui.document.model_opening import ModelQuestion, ModelRequest
from gbgui.document.no_features import why_no_features
from gbgui.document.table import Kind
from gbgui.document.usable import with_codes_as_categories
from gbgui.formats.tables import Pasted, Question, Reading, ReadOptions, read_table
from gbgui.text.bidi import isolated
from gbgui.text.labels import shortened
from gbgui.text.phrases import counted
from gbgui.ui.session.tasks import Task

Configure = Callable[[Document], Document]


@dataclass(frozen=True)
class Proposal:
    """`document` has the flags applied, unless they did not fit the table: then `objection` says why."""

    reading: Reading
    document: Document
    objection: str = ""
    leaks: dict[int | None, list[Leak]] = field(default_factory=dict)
    """By target, for those that have been checked."""
    model: ModelRequest | None = None
    """The flags' trained model, if it raised a question."""

    @property
    def needs_the_user(self) -> bool:
        return bool(self.objection or (not self.document.model and why_no_features(self.document)))

    def check(self, target: int | None, task: Task) -> None:
        document = self.document if target is None else assign_role(self.document, target, Role.TARGET)
        self.leaks[target] = find_leaks(document, task.report)

    def with_roles(self, roles: Mapping[str, Role]) -> Document:
        """With the roles chosen, by column name, and a suggested target if none was."""
        document, table = self.document, self.document.table
        ids = {column.name: column.id for column in table.columns}
        for name, role in roles.items():
            if name in ids:
                document = assign_role(document, ids[name], role)
        if document.roles.target is None:
            free = [
                c for c in table.columns if document.roles.of(c.id) is Role.FEATURE and c.name not in roles
            ]
            if (target := suggested_target(replace(table, columns=tuple(free)))) is not None:
                document = assign_role(document, target, Role.TARGET)
        return document


@dataclass(frozen=True)
class Import:
    source: Path | Pasted
    options: ReadOptions = field(default_factory=ReadOptions)
    configure: Configure = lambda document: document
    ask_leaks: bool = True

    def read(self, task: Task) -> Proposal | Question:
        try:
            reading = read_table(self.source, self.options, task.report)
        except Question as question:
            # Its traceback would keep the whole file in memory while the user thinks.
            question.__context__ = None
            return question.with_traceback(None)
        document = new_document(with_codes_as_categories(reading.table, dict(self.options.types)))
        try:
            proposal = Proposal(reading, self.configure(document))
        except ModelQuestion as question:
            proposal = Proposal(reading, document, str(question), model=question.request)
        except InputError as error:
            proposal = Proposal(reading, document, str(error))
        target = proposal.with_roles({}).roles.target
        if self.ask_leaks:
            proposal.check(target, task)
        else:
            proposal.leaks[target] = []
        return proposal


def plan_text(document: Document) -> str:
    """What will be fitted, to follow the target's name."""
    roles, settings = document.roles, document.settings
    if roles.target is None:
        return "No column varies, so there is nothing to predict yet."
    if cause := why_no_features(document):
        return f"{cause} To use one, click the role under its name."
    target = document.table.column(roles.target)
    text = f"from {counted(len(roles.features), 'feature')}"
    if settings.positive is not None:
        text += f": the chance of {isolated(shortened(settings.positive))} against the rest"
    elif target.kind is Kind.CATEGORY:
        text += ", as a probability"
    if document.exposure_in_use is not None:
        text += f", in proportion to {shortened(document.table.column(document.exposure_in_use).name)}"
    if gaps := int(np.isnan(target.values).sum()):
        text += f". {counted(gaps, 'row has', 'rows have')} no value to predict, and will be left out"
    return text + "."
