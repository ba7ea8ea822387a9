"""`--model`, and the flags that answer questions about one."""

import argparse
from functools import partial
from pathlib import Path

from gbgui.document.model_matching import Answers
from gbgui.document.settings import Span
from gbgui.document.trained_model import BASE_RATES, RATES
from gbgui.text.labels import split_labels


def add_model_flags(parser: argparse.ArgumentParser) -> None:
    flag = parser.add_argument_group("a trained model").add_argument
    flag(
        "--model", type=Path, help="replay an XGBoost, LightGBM, CatBoost or Spark model in place of fitting"
    )
    flag(
        "--learning-rate",
        type=partial(_number, RATES),
        metavar="RATE",
        help="the model's, if its file lacks it",
    )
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
    flag(
        "--base-rate",
        type=partial(_number, BASE_RATES),
        metavar="RATE",
        help="its offset was log(RATE × exposure)",
    )
    flag("--zero-is-missing", action="store_true", help="it was trained on sparse rows, or with missing=0")
    flag("--trust-match", action="store_true", help="ask nothing about guesses, or covers that differ")


def model_answers(args: argparse.Namespace) -> Answers:
    return Answers(
        match=dict(args.match or ()),
        levels={name: split_labels(text) for name, text in args.levels or ()},
        classes=split_labels(args.classes or ""),
        learning_rate=args.learning_rate,
        zero_is_missing=args.zero_is_missing,
        exposure_as=args.exposure_as,
        base_rate=args.base_rate,
        trust_match=args.trust_match,
    )


def _pair(text: str) -> tuple[str, str]:
    name, mark, value = text.partition("=")
    if not (name and mark and value):
        raise argparse.ArgumentTypeError("give a name, an equals sign and a value")
    return name, value


def _number(allowed: Span, text: str) -> float:
    try:
        if (number := float(text)) in allowed:
            return number
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"must be {allowed}, not {text}")
