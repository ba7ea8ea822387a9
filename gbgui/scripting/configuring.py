"""The roles and settings that the user chose, checked and put into a document."""

from dataclasses import replace
from difflib import get_close_matches

from gbgui.core.errors import InputError
from gbgui.core.losses import LOSSES
from gbgui.document.document import Document, HeldOutWhere, Role, assign_role, with_holdout_where, with_loss
from gbgui.document.settings import Settings, losses_reading
from gbgui.document.table import Table
from gbgui.scripting.choices import Choices, Names, flag_of
from gbgui.scripting.model_choices import check_model_choices, with_model
from gbgui.text.labels import split_labels
from gbgui.text.phrases import listed

SINGLE_ROLES = (Role.TARGET, Role.WEIGHT, Role.EXPOSURE)


def configure(choices: Choices, document: Document) -> Document:
    """The document with what the user chose. Whatever is unsaid stays as it is."""
    check_model_choices(choices, document)
    configured = _with_roles(choices, document)
    if choices.model is not None or document.model:
        return with_model(choices, configured)
    settings = _settings(choices, configured.settings)
    if (configured.roles, settings) == (document.roles, document.settings):
        return document
    return replace(configured, settings=settings)


def column_names(table: Table) -> str:
    return listed([column.name for column in table.columns], most=60)


def _with_roles(choices: Choices, document: Document) -> Document:
    table = document.table
    named: dict[int, Role] = {}
    for role in SINGLE_ROLES:
        if (name := getattr(choices, role)) is not None:
            column_id = _column_id(table, name, f"--{role}")
            if named.setdefault(column_id, role) is not role:
                raise InputError(f"{name} cannot be both the {named[column_id]} and the {role}. Drop one.")
            document = assign_role(document, column_id, role)
    document = _with_holdout(choices, document)
    features = document.roles.features
    if choices.features is not None:
        features = _column_ids(table, choices.features, "--features")
        for column_id in features:
            if document.roles.holds_out_by(column_id):
                raise InputError(
                    f"{table.column(column_id).name} names the held-out rows, so it cannot be a feature. "
                    "Take it out of --features."
                )
            if (role := document.roles.of(column_id)) in (Role.TARGET, Role.WEIGHT, Role.EXPOSURE):
                name = table.column(column_id).name
                raise InputError(
                    f"{name} is the {role}, so it cannot be a feature. Take it out of --features."
                )
    ignored = _column_ids(table, choices.ignore or "", "--ignore")
    features = tuple(column_id for column_id in features if column_id not in ignored)
    return replace(document, roles=replace(document.roles, features=features))


def _with_holdout(choices: Choices, document: Document) -> Document:
    """Either way of holding out takes the place of a saved document's other."""
    table, roles, text = document.table, document.roles, choices.holdout_where
    if text is None:
        return (
            document
            if "holdout" not in choices.settings
            else replace(document, roles=replace(roles, holdout_where=None))
        )
    if choices.settings.get("holdout"):
        raise InputError("--holdout and --holdout-where each choose the held-out rows. Drop one.")
    # A name and a value may each hold an equals sign.
    cuts = [(text[:at].strip(), text[at + 1 :].strip()) for at, mark in enumerate(text) if mark == "="]
    if not cuts:
        raise InputError(f"--holdout-where takes a column and a value, such as year=2026, not {text}.")
    names = {column.name for column in table.columns}
    name, value = next((cut for cut in cuts if cut[0] in names), cuts[0])
    column_id = _column_id(table, name, "--holdout-where")
    if (role := roles.of(column_id)) in SINGLE_ROLES:
        raise InputError(f"{name} is the {role}, so it cannot name the held-out rows. Choose another column.")
    return replace(document, roles=with_holdout_where(roles, HeldOutWhere(column_id, value)))


def _settings(choices: Choices, settings: Settings) -> Settings:
    given = dict(choices.settings)
    loss = given.get("loss", "exponential" if given.get("step") == "adaboost" else settings.loss)
    if choices.exposure is not None and not LOSSES[loss].link.takes_exposure:
        names = ", ".join(name for name, kind in LOSSES.items() if kind.link.takes_exposure)
        raise InputError(f"--exposure needs a log link, which {loss} loss lacks. Choose from {names}.")
    if "positive" in given and "loss" not in given and choices.exposure is None and loss != "exponential":
        loss = "logistic"
    for name in given:
        if loss not in (needed := losses_reading(name)):
            raise InputError(
                f"{flag_of(name)} has no effect on {loss} loss. Add --loss {needed[0]}, or drop it."
            )
    if "depth" in given or "splits" in given:
        given = {"depth": None, "splits": None} | given
    settings = replace(with_loss(settings, loss), **given)
    if idle := [name for name in given if not settings.reads(name)]:
        raise InputError(f"{flag_of(idle[0])} needs --step second-order. Add that, or drop it.")
    return settings


def _column_ids(table: Table, names: Names, flag: str) -> tuple[int, ...]:
    if isinstance(names, str):
        is_one_name = any(column.name == names for column in table.columns)
        names = [names] if is_one_name else split_labels(names)
    return tuple(dict.fromkeys(_column_id(table, name, flag) for name in names if name.strip()))


def _column_id(table: Table, name: str, flag: str) -> int:
    ids = {column.name: column.id for column in table.columns}
    if (name := name.strip()) in ids:
        return ids[name]
    folded = {known.casefold(): known for known in ids}
    guess = "".join(
        f" Did you mean {folded[near]}?" for near in get_close_matches(name.casefold(), folded, 1)
    )
    raise InputError(
        f"{flag}: there is no column called {name}.{guess} The columns are {column_names(table)}."
    )
