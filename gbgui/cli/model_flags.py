"""`--model`, and the flags that answer questions about one."""

import argparse
import csv
from dataclasses import fields, replace
from pathlib import Path

from gbgui.core.errors import InputError
from gbgui.document.document import Document
from gbgui.document.model_matching import Answers
from gbgui.document.model_opening import open_model
from gbgui.document.settings import DECLARATIONS, losses_reading
from gbgui.document.trained_model import RATES, REPLAY_SETTINGS


def add_model_flags(parser: argparse.ArgumentParser) -> None:
    flag = parser.add_argument_group("a trained model").add_argument
    flag(
        "--model", type=Path, help="replay an XGBoost, LightGBM, CatBoost or Spark model in place of fitting"
    )
    flag("--learning-rate", type=_rate, metavar="RATE", help="the model's, if its file lacks it")
    flag(
        "--match",
        type=_pair,
        action="append",
        metavar="FEATURE=COL[=LABEL]",
        help="the column, or the one-hot label, behind one of its features; repeatable",
    )
    flag(
        "--levels",
        type=_pair,
        action="append",
        metavar="COL=A,B",
        help="a category's labels, in the order of the model's codes; repeatable",
    )
    flag("--classes", metavar="A,B", help="the target's labels, in the order of the model's classes")
    flag("--exposure-as", choices=("offset", "weight"), help="how it was trained: on counts, or on rates")
    flag("--zero-is-missing", action="store_true", help="it was trained on sparse rows, or with missing=0")
    flag("--trust-match", action="store_true", help="ask nothing about guesses, or covers that differ")


def check_model_flags(args: argparse.Namespace, document: Document) -> None:
    """Refuse the flags that would have no effect, with a model or without."""
    answers = [each.name for each in fields(Answers) if each.name != "features"]
    if args.model is None:
        idle = [
            name
            for name in answers
            if getattr(args, name) and (name != "learning_rate" or not document.model)
        ]
        if idle:
            raise InputError(f"{_flag(idle[0])} needs --model. Add that, or drop it.")
        if document.model is None:
            return
    fitting = [name for name in DECLARATIONS if name not in REPLAY_SETTINGS]
    for name in (*fitting, *(() if args.model else ("features", "ignore"))):
        if getattr(args, name) is not None:
            instead = {
                "nu": "Give its rate with --learning-rate.",
                "holdout": "Name the rows with --holdout-where.",
            }
            shown = "--binned" if name == "exact" and not args.exact else _flag(name)
            raise InputError(
                f"{shown} is for fitting, and this model is trained. {instead.get(name, 'Drop it.')}"
            )


def with_model(args: argparse.Namespace, document: Document) -> Document:
    """The document has its roles already."""
    if args.model or args.positive is not None:
        document = replace(document, settings=replace(document.settings, positive=args.positive))
    if args.model:
        from gbgui.formats.models import read_model

        trained = read_model(args.model)
        if trained.is_named and (args.features, args.ignore) != (None, None):
            raise InputError(
                "The model names its own features. Drop --features and --ignore, or use --match."
            )
        document = open_model(document, trained, args.model.name, _answers(args, document)).document
    assert document.model is not None
    model = replace(document.model, typed_rate=args.learning_rate or document.model.typed_rate)
    stages, most = (
        document.settings.stages if args.stages is None else args.stages,
        len(model.trained.ensemble.stages),
    )
    if stages > most:
        raise InputError(f"The model has {most:,} stages. Ask for no more with --stages.")
    if args.positive is not None and model.trained.settings.loss not in losses_reading("positive"):
        raise InputError(f"--positive has no effect on the model's {model.trained.loss.name} loss. Drop it.")
    if args.exposure is not None:
        model.trained.require_log_link()
    return replace(document, model=model, settings=model.settings(replace(document.settings, stages=stages)))


def _answers(args: argparse.Namespace, document: Document) -> Answers:
    names = tuple(document.table.column(column).name for column in document.roles.features)
    return Answers(
        features=None if args.features is None else names,
        match=dict(args.match or ()),
        levels={name: _labels(text) for name, text in args.levels or ()},
        classes=_labels(args.classes or ""),
        learning_rate=args.learning_rate,
        zero_is_missing=args.zero_is_missing,
        exposure_as=args.exposure_as,
        trust_match=args.trust_match,
    )


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _labels(text: str) -> tuple[str, ...]:
    return tuple(next(csv.reader([text], skipinitialspace=True)))


def _pair(text: str) -> tuple[str, str]:
    name, mark, value = text.partition("=")
    if not (name and mark and value):
        raise argparse.ArgumentTypeError("give a name, an equals sign and a value")
    return name, value


def _rate(text: str) -> float:
    try:
        if (rate := float(text)) in RATES:
            return rate
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"must be {RATES}, not {text}")
