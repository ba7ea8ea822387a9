"""The trained model that the user chose, with the answers about it, put into a document."""

from dataclasses import fields, replace
from pathlib import Path

from gbgui.core.errors import InputError
from gbgui.document.document import Document
from gbgui.document.model_matching import Answers
from gbgui.document.model_opening import open_model
from gbgui.document.settings import losses_reading
from gbgui.document.trained_model import REPLAY_SETTINGS, TrainedModel
from gbgui.scripting.choices import Choices, flag_of


def check_model_choices(choices: Choices, document: Document) -> None:
    """Refuse whatever would have no effect, with a model or without."""
    answers = [each.name for each in fields(Answers) if each.name != "features"]
    if choices.model is None:
        idle = [
            name
            for name in answers
            if getattr(choices.answers, name) and (name != "learning_rate" or not document.model)
        ]
        if idle:
            raise InputError(f"{flag_of(idle[0])} needs --model. Add that, or drop it.")
        if document.model is None:
            return
    given = dict(choices.settings)
    if choices.model is None:
        given |= {"features": choices.features, "ignore": choices.ignore}
    for name, value in given.items():
        if value is not None and name not in REPLAY_SETTINGS:
            instead = {
                "nu": "Give its rate with --learning-rate.",
                "holdout": "Name the rows with --holdout-where.",
            }
            shown = "--binned" if name == "exact" and not value else flag_of(name)
            raise InputError(
                f"{shown} is for fitting, and this model is trained. {instead.get(name, 'Drop it.')}"
            )


def with_model(choices: Choices, document: Document) -> Document:
    """The document has its roles already."""
    positive = choices.settings.get("positive")
    if choices.model is not None or positive is not None:
        document = replace(document, settings=replace(document.settings, positive=positive))
    if choices.model is not None:
        trained, name = _read(choices.model)
        if trained.is_named and (choices.features, choices.ignore) != (None, None):
            raise InputError(
                "The model names its own features. Drop --features and --ignore, or use --match."
            )
        document = open_model(document, trained, name, _answers(choices, document)).document
    assert document.model is not None
    model = replace(document.model, typed_rate=choices.answers.learning_rate or document.model.typed_rate)
    stages, most = (
        choices.settings.get("stages", document.settings.stages),
        len(model.trained.ensemble.stages),
    )
    if stages > most:
        raise InputError(f"The model has {most:,} stages. Ask for no more with --stages.")
    if positive is not None and model.trained.settings.loss not in losses_reading("positive"):
        raise InputError(f"--positive has no effect on the model's {model.trained.loss.name} loss. Drop it.")
    if choices.exposure is not None:
        model.trained.require_log_link()
    if choices.answers.base_rate and (document.roles.exposure is None or not model.exposure_is_offset):
        raise InputError("--base-rate is part of an offset, so it needs an --exposure that was one.")
    return replace(document, model=model, settings=model.settings(replace(document.settings, stages=stages)))


def _read(model: object) -> tuple[TrainedModel, str]:
    from gbgui.formats.models import model_from_object, read_model

    if isinstance(model, Path):
        return read_model(model), model.name
    return model_from_object(model), type(model).__name__


def _answers(choices: Choices, document: Document) -> Answers:
    names = tuple(document.table.column(column).name for column in document.roles.features)
    return replace(choices.answers, features=None if choices.features is None else names)
