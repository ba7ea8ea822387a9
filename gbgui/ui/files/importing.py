"""An import in progress: the source, the choices so far, and the document that they lead to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from gbgui.core.errors import InputError
from gbgui.document.digits import counted
from gbgui.document.document import Document, Role, assign_role, new_document, suggested_target
from gbgui.document.labels import shortened
from gbgui.document.table import Kind
from gbgui.formats.tables import Pasted, Question, Reading, ReadOptions, read_table
from gbgui.ui.tasks import Task

Configure = Callable[[Document], Document]


@dataclass(frozen=True)
class Proposal:
    """`document` has the flags applied, unless they did not fit the table: then `objection` says why."""

    reading: Reading
    document: Document
    objection: str = ""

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

    def read(self, task: Task) -> Proposal | Question:
        try:
            reading = read_table(self.source, self.options, task.report)
        except Question as question:
            # Its traceback would keep the whole file in memory while the user thinks.
            question.__context__ = None
            return question.with_traceback(None)
        document = new_document(reading.table)
        try:
            return Proposal(reading, self.configure(document))
        except InputError as error:
            return Proposal(reading, document, str(error))


def plan_text(document: Document) -> str:
    """What will be fitted, to follow the target's name."""
    roles, settings = document.roles, document.settings
    if roles.target is None:
        return "No column varies, so there is nothing to predict yet."
    target = document.table.column(roles.target)
    text = f"from {counted(len(roles.features), 'feature')}"
    if settings.positive is not None:
        text += f": the chance of {shortened(settings.positive)} against the rest"
    elif target.kind is Kind.CATEGORY:
        text += ", as a probability"
    if document.exposure_in_use is not None:
        text += f", in proportion to {shortened(document.table.column(document.exposure_in_use).name)}"
    if gaps := int(np.isnan(target.values).sum()):
        text += f". {counted(gaps, 'row has', 'rows have')} no value to predict, and will be left out"
    return text + "."
