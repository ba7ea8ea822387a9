"""What the user has said about a run, by flags or by keywords."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from gbgui.document.model_matching import Answers

Names = str | Sequence[str]
"""In one text, names are separated by commas, and quoted as in a CSV if they hold one."""


@dataclass(frozen=True)
class Choices:
    """Each is a flag, and None is unsaid. `settings` has only those given. `model` is a path, or is live."""

    target: str | None = None
    weight: str | None = None
    exposure: str | None = None
    features: Names | None = None
    ignore: Names | None = None
    holdout_where: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    model: object = None
    answers: Answers = field(default_factory=Answers)


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")
