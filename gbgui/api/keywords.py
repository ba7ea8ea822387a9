"""The keywords, as types for an editor, and as the choices that the flags would make."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, get_args

import numpy as np
from numpy.typing import NDArray

from gbgui.core.errors import InputError
from gbgui.document.model_matching import Answers
from gbgui.document.settings import DECLARATIONS, Span
from gbgui.document.trained_model import BASE_RATES, RATES
from gbgui.formats.tables import ReadOptions
from gbgui.formats.tables.frames import column_name, label_text
from gbgui.scripting import reading_choices
from gbgui.scripting.choices import Choices, Names
from gbgui.text.labels import shortened, split_labels

if TYPE_CHECKING:
    from pandas import Series

Name = str | int
Label = str | float | bool
_Dates = Literal["dmy", "mdy", "ymd"]
_Ragged = Literal["skip", "pad"]
_Totals = Literal["drop", "keep"]
_ExposureAs = Literal["offset", "weight"]


class ReadingKeywords(TypedDict, total=False):
    """How to read a table. None is needed unless an error asks for it."""

    encoding: str
    separator: str
    decimal: Literal["point", "comma", ".", ","]
    header: int | Literal["none"]
    dates: _Dates
    sheet: str
    ragged: _Ragged
    totals: _Totals
    last_line: int
    columns: tuple[int, int]
    dash_is_zero: bool
    row_names: bool
    skip_lines: Sequence[int]
    missing: Label | Sequence[Label]
    not_missing: Label | Sequence[Label]
    percent: Name | Sequence[Name]
    first_year: Mapping[str, int]
    type: Mapping[str, Literal["number", "date", "category"]]


class Keywords(ReadingKeywords, total=False):
    """The flags of the command line. One that is None is not given."""

    target: Name | None
    features: str | Iterable[Name] | None
    ignore: str | Iterable[Name] | None
    weight: Name | None
    exposure: Name | None
    holdout_where: "str | Series[bool] | NDArray[np.bool_] | Sequence[bool] | None"
    leave_out_refused: bool

    loss: Literal[
        "squared",
        "absolute",
        "huber",
        "quantile",
        "logistic",
        "softmax",
        "exponential",
        "poisson",
        "gamma",
        "tweedie",
    ]
    step: Literal["auto", "line-search", "per-leaf", "newton", "fixed", "second-order", "adaboost"]
    start: Literal["best", "zero"] | float
    stages: int
    nu: float
    depth: int | None
    splits: int | None
    min_leaf: Literal["auto"] | int
    many_levels: Literal["screen", "always"]
    l2: float
    min_gain: float
    min_cover: float
    delta: float | None
    alpha: float
    power: float
    positive: Label | None
    holdout: float
    subsample: float
    seed: int
    exact: bool | None
    binned: bool

    model: object
    learning_rate: float | None
    match: Mapping[str, Name]
    levels: Mapping[str, Iterable[Label]]
    classes: Iterable[Label]
    exposure_as: _ExposureAs
    base_rate: float | None
    zero_is_missing: bool
    trust_match: bool


class Given:
    """The keywords of one call, each checked as it is taken."""

    def __init__(self, keywords: Mapping[str, Any], known: Iterable[str]) -> None:
        known = list(known)
        for name in keywords:
            if name not in known:
                guess = "".join(f" Did you mean {near}?" for near in get_close_matches(name, known, 1))
                raise InputError(f"There is no keyword called {name}.{guess}")
        self._given = {name: _plain(value) for name, value in keywords.items() if value is not None}

    @property
    def mask(self) -> object:
        where = self._given.get("holdout_where")
        return None if isinstance(where, str) else where

    def switch(self, name: str) -> bool:
        if not isinstance(value := self._given.get(name, False), bool):
            raise self._refusal(name, "True or False")
        return value

    def choices(self) -> Choices:
        """Without the `mask`."""
        model = self._given.get("model")
        return Choices(
            target=self._name("target"),
            weight=self._name("weight"),
            exposure=self._name("exposure"),
            features=self._names("features"),
            ignore=self._names("ignore"),
            holdout_where=self._given.get("holdout_where") if self.mask is None else None,
            settings=self._settings(),
            model=Path(model).expanduser() if isinstance(model, str | PathLike) else model,
            answers=self._answers(),
        )

    def reading_options(self) -> ReadOptions:
        columns = "-".join(self._texts("columns"))
        return ReadOptions(
            encoding=self._text("encoding", str),
            separator=self._text("separator", reading_choices.parse_separator),
            decimal=self._text("decimal", reading_choices.parse_decimal),
            header=self._text("header", reading_choices.parse_header),
            dates=self._one_of("dates", _Dates),
            sheet=self._text("sheet", str),
            ragged=self._one_of("ragged", _Ragged),
            totals=self._one_of("totals", _Totals),
            last_line=self._text("last_line", reading_choices.parse_line),
            columns=_parsed("columns", reading_choices.parse_span, columns) if columns else None,
            dash_is_zero=self.switch("dash_is_zero"),
            row_names=self.switch("row_names"),
            skip_lines=tuple(
                _parsed("skip_lines", reading_choices.parse_line, text) for text in self._texts("skip_lines")
            ),
            missing=self._texts("missing"),
            not_missing=self._texts("not_missing"),
            percent=self._texts("percent"),
            first_year=self._by_column("first_year", reading_choices.parse_column_year),
            types=self._by_column("type", reading_choices.parse_column_kind),
        )

    def _settings(self) -> dict[str, Any]:
        settings = {name: self._given[name] for name in DECLARATIONS if name in self._given}
        if "positive" in settings:
            settings["positive"] = label_text(settings["positive"])
        if self.switch("binned") and settings.setdefault("exact", False):
            raise InputError("Thresholds are either exact or binned. Drop one.")
        for name, value in settings.items():
            if not DECLARATIONS[name].accepts(value):
                raise self._refusal(name, DECLARATIONS[name].allowed)
        return settings

    def _answers(self) -> Answers:
        return Answers(
            match={str(feature): column_name(name) for feature, name in self._mapping("match").items()},
            levels={column_name(name): _labels(each) for name, each in self._mapping("levels").items()},
            classes=_labels(self._given.get("classes", ())),
            learning_rate=self._number("learning_rate", RATES),
            base_rate=self._number("base_rate", BASE_RATES),
            zero_is_missing=self.switch("zero_is_missing"),
            exposure_as=self._one_of("exposure_as", _ExposureAs),
            trust_match=self.switch("trust_match"),
        )

    def _number(self, name: str, allowed: Span) -> float | None:
        if (value := self._given.get(name)) is not None and value not in allowed:
            raise self._refusal(name, str(allowed))
        return None if value is None else float(value)

    def _name(self, name: str) -> str | None:
        if not isinstance(value := self._given.get(name), str | int | float | tuple | None):
            raise self._refusal(name, "the name of a column of the table")
        return None if value is None else column_name(value)

    def _names(self, name: str) -> Names | None:
        value = self._given.get(name)
        return value if isinstance(value, str | None) else [column_name(each) for each in _several(value)]

    def _one_of(self, name: str, literal: object) -> Any:
        value = self._given.get(name)
        if not isinstance(value, str | None) or value not in (None, *get_args(literal)):
            raise self._refusal(name, " or ".join(get_args(literal)))
        return value

    def _text(self, name: str, parse: Callable[[str], Any]) -> Any:
        return _parsed(name, parse, label_text(self._given[name])) if name in self._given else None

    def _texts(self, name: str) -> tuple[str, ...]:
        return tuple(map(label_text, _several(self._given.get(name, ()))))

    def _mapping(self, name: str) -> Mapping[Any, Any]:
        if not isinstance(value := self._given.get(name, {}), Mapping):
            raise self._refusal(name, "a dict")
        return value

    def _by_column(self, name: str, parse: Callable[[str], Any]) -> tuple[Any, ...]:
        pairs = self._mapping(name).items()
        return tuple(_parsed(name, parse, f"{column_name(column)}={value}") for column, value in pairs)

    def _refusal(self, name: str, allowed: str) -> InputError:
        value = self._given[name]
        is_simple = isinstance(value, str | int | float)
        shown = shortened(repr(value)) if is_simple else type(value).__name__
        return InputError(f"{name} must be {allowed}, not {shown}.")


def _plain(value: object) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _several(value: object) -> list[object]:
    return list(map(_plain, value)) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _labels(value: object) -> tuple[str, ...]:
    return split_labels(value) if isinstance(value, str) else tuple(map(label_text, _several(value)))


def _parsed(name: str, parse: Callable[[str], Any], text: str) -> Any:
    try:
        return parse(text)
    except InputError as error:
        raise InputError(f"{name}: {error}.") from None
