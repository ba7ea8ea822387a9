"""The flags for roles and settings, which the window and `fit` share."""

import argparse
from contextlib import suppress
from functools import partial

from gbgui.cli.model_flags import add_model_flags, model_answers
from gbgui.document.document import Role
from gbgui.document.settings import DECLARATIONS, Declaration, Settings
from gbgui.scripting.choices import Choices, flag_of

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
            group.add_argument(flag_of(name), type=partial(_parsed, declared), help=help)
    add_model_flags(parser)


def chosen(args: argparse.Namespace) -> Choices:
    return Choices(
        target=args.target,
        weight=args.weight,
        exposure=args.exposure,
        features=args.features,
        ignore=args.ignore,
        holdout_where=args.holdout_where,
        settings={name: value for name in DECLARATIONS if (value := getattr(args, name)) is not None},
        model=args.model,
        answers=model_answers(args),
    )


def _parsed(declared: Declaration, text: str) -> object:
    value: object = text
    if declared.span and text not in declared.choices:
        with suppress(ValueError):
            value = int(text) if declared.span.whole else float(text)
    if not declared.accepts(value):
        raise argparse.ArgumentTypeError(f"must be {declared.allowed}, not {text}")
    return value
