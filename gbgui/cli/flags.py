"""The flags for roles and settings, which the window and `fit` share."""

import argparse
import csv
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from typing import Any

from gbgui.cli.model_flags import add_model_flags, check_model_flags, with_model
from gbgui.core.errors import InputError
from gbgui.core.losses import LOSSES
from gbgui.document.document import Document, HeldOutWhere, Role, assign_role, with_holdout_where, with_loss
from gbgui.document.settings import DECLARATIONS, Declaration, Settings, losses_reading
from gbgui.document.table import Table
from gbgui.text.phrases import listed

_SINGLE_ROLES = {
    Role.TARGET: "the column to predict",
    Role.WEIGHT: "the column of row weights",
    Role.EXPOSURE: "the column of exposures; picks poisson if no loss is named",
}


def add_setting_flags(parser: argparse.ArgumentParser) -> None:
    columns = parser.add_argument_group("columns")
    for role, help in _SINGLE_ROLES.items():
        columns.add_argument(f"--{role}", metavar="COL", help=help)
    columns.add_argument(
        "--features", metavar="A,B", help="the features (default: every other usable column)"
    )
    columns.add_argument("--ignore", metavar="A,B", help="columns that are not to be features")
    columns.add_argument(
        "--holdout-where", metavar="COL=VALUE", help="hold out the rows with this value; COL is no feature"
    )

    group = parser.add_argument_group("settings")
    for name, declared in DECLARATIONS.items():
        default = getattr(Settings(), name)
        default = declared.unset if default is None else default
        if True in declared.choices:
            for value, title in declared.choices.items():
                help = f"{title.lower()} {declared.label.lower()} (default: {default})"
                group.add_argument(
                    f"--{title.lower()}", dest=name, action="store_const", const=value, help=help
                )
        else:
            help = f"{declared.help}: {declared.allowed} (default: {default})"
            group.add_argument(_flag(name), type=partial(_parsed, declared), help=help)
    add_model_flags(parser)


def configure(args: argparse.Namespace, document: Document) -> Document:
    """The document with what the flags say. Whatever they leave unsaid stays as it is."""
    check_model_flags(args, document)
    configured = _with_roles(args, document)
    if args.model or document.model:
        return with_model(args, configured)
    settings = _settings(args, configured.settings)
    if (configured.roles, settings) == (document.roles, document.settings):
        return document
    return replace(configured, settings=settings)


def column_names(table: Table) -> str:
    return listed([column.name for column in table.columns], most=60)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _parsed(declared: Declaration, text: str) -> object:
    value: object = text
    if declared.span and text not in declared.choices:
        with suppress(ValueError):
            value = int(text) if declared.span.whole else float(text)
    if not declared.accepts(value):
        raise argparse.ArgumentTypeError(f"must be {declared.allowed}, not {text}")
    return value


def _with_roles(args: argparse.Namespace, document: Document) -> Document:
    table = document.table
    named: dict[int, Role] = {}
    for role in _SINGLE_ROLES:
        if (name := getattr(args, role)) is not None:
            column_id = _column_id(table, name, f"--{role}")
            if named.setdefault(column_id, role) is not role:
                raise InputError(
                    f"{name} cannot be both the {named[column_id]} and the {role}. Drop one flag."
                )
            document = assign_role(document, column_id, role)
    document = _with_holdout(args, document)
    features = document.roles.features
    if args.features is not None:
        features = _column_ids(table, args.features, "--features")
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
    ignored = _column_ids(table, args.ignore or "", "--ignore")
    features = tuple(column_id for column_id in features if column_id not in ignored)
    return replace(document, roles=replace(document.roles, features=features))


def _with_holdout(args: argparse.Namespace, document: Document) -> Document:
    """Either way of holding out takes the place of a saved document's other."""
    table, roles, text = document.table, document.roles, args.holdout_where
    if text is None:
        return (
            document if args.holdout is None else replace(document, roles=replace(roles, holdout_where=None))
        )
    if args.holdout:
        raise InputError("--holdout and --holdout-where each choose the held-out rows. Drop one.")
    # A name and a value may each hold an equals sign.
    cuts = [(text[:at].strip(), text[at + 1 :].strip()) for at, mark in enumerate(text) if mark == "="]
    if not cuts:
        raise InputError(f"--holdout-where takes a column and a value, such as year=2026, not {text}.")
    names = {column.name for column in table.columns}
    name, value = next((cut for cut in cuts if cut[0] in names), cuts[0])
    column_id = _column_id(table, name, "--holdout-where")
    if (role := roles.of(column_id)) in _SINGLE_ROLES:
        raise InputError(f"{name} is the {role}, so it cannot name the held-out rows. Choose another column.")
    return replace(document, roles=with_holdout_where(roles, HeldOutWhere(column_id, value)))


def _settings(args: argparse.Namespace, settings: Settings) -> Settings:
    given: dict[str, Any] = {
        name: value for name in DECLARATIONS if (value := getattr(args, name)) is not None
    }
    loss = given.get("loss", "exponential" if given.get("step") == "adaboost" else settings.loss)
    if args.exposure is not None and not LOSSES[loss].link.takes_exposure:
        choices = ", ".join(name for name, kind in LOSSES.items() if kind.link.takes_exposure)
        raise InputError(f"--exposure needs a log link, which {loss} loss lacks. Choose from {choices}.")
    if "positive" in given and "loss" not in given and args.exposure is None and loss != "exponential":
        loss = "logistic"
    for name in given:
        if loss not in (needed := losses_reading(name)):
            raise InputError(
                f"{_flag(name)} has no effect on {loss} loss. Add --loss {needed[0]}, or drop it."
            )
    if "depth" in given or "splits" in given:
        given = {"depth": None, "splits": None} | given
    settings = replace(with_loss(settings, loss), **given)
    if idle := [name for name in given if not settings.reads(name)]:
        raise InputError(f"{_flag(idle[0])} needs --step second-order. Add that, or drop it.")
    return settings


def _column_ids(table: Table, text: str, flag: str) -> tuple[int, ...]:
    """Names are separated by commas, and quoted as in a CSV if they hold one."""
    is_one_name = any(column.name == text for column in table.columns)
    names = [text] if is_one_name else next(csv.reader([text], skipinitialspace=True))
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
