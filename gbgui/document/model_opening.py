"""Puts a trained model into a document, or asks what must be known first."""

import math
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from gbgui.core.errors import InputError
from gbgui.core.fit.stage import FittedTerm
from gbgui.core.losses import Softmax, TwoClassLoss
from gbgui.document.classes import classes_of
from gbgui.document.document import Document, Role, assign_role
from gbgui.document.fitting import new_run, prepare
from gbgui.document.matching import UNSEEN
from gbgui.document.model_covers import CoverCheck, Verdict, check_covers
from gbgui.document.model_matching import Answers, Match, Order, label_order, match_features, share_known
from gbgui.document.model_start import began_elsewhere, confirmed_base_rate, mean_rate, with_true_start
from gbgui.document.model_trees import codes_among
from gbgui.document.table import Column, Kind
from gbgui.document.trained_model import OpenedModel, TrainedModel
from gbgui.text.digits import show_number
from gbgui.text.labels import joined_labels, shortened
from gbgui.text.phrases import counted, listed

_STAGES_CHECKED = 20
"""Where nothing was guessed. Otherwise all are."""
_SURELY_UPHILL = 3.0
"""Standard errors, for a class that the user named."""
_TRUST = "If these are other rows than it was trained on, and the match is right, add --trust-match."


class Topic(StrEnum):
    TARGET = "target"
    COLUMNS = "columns"
    LEVELS = "levels"
    CLASSES = "classes"
    COVERS = "covers"
    START = "start"


class ModelRequest(NamedTuple):
    """What `open_model` is given."""

    document: Document
    trained: TrainedModel
    name: str
    answers: Answers


class ModelQuestion(InputError):
    """`text` is the doubt, and the message adds the flags that answer it.

    `features` are those in doubt, and `match` is the best so far. Under a `suggestion` the covers agree.
    """

    request: ModelRequest
    """What led to it, so that a window can take the question up."""

    def __init__(
        self,
        topic: Topic,
        text: str,
        flags: str,
        match: Match | None = None,
        features: Sequence[int] = (),
        suggestion: Answers | None = None,
    ) -> None:
        super().__init__(f"{text} {flags}")
        self.topic, self.text, self.match = topic, text, match
        self.features, self.suggestion = tuple(features), suggestion


class Opening(NamedTuple):
    document: Document
    covers: CoverCheck


def open_model(
    document: Document,
    trained: TrainedModel,
    name: str,
    answers: Answers | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> Opening:
    """The document gives the target, weight, exposure, positive class and held-out rows.

    A guess stands only if the covers bear it out. `progress` is told the share done, and may raise to cancel.
    """
    request = ModelRequest(document, trained, name, answers or Answers())
    try:
        return _with_start_settled(_open(request, progress), request.answers)
    except ModelQuestion as question:
        question.request = request
        raise


def _open(request: ModelRequest, progress: Callable[[float], None]) -> Opening:
    document, trained, name, answers = request
    opener = _Opener(_with_target(document, trained), trained, name, progress)
    match = opener.match(answers)
    opener.require_columns(match, answers)
    is_guess = bool(match.guessed_columns or match.guessed_orders)
    opening = opener.checked(match, answers, is_guess)
    if answers.trust_match or opening.covers.verdict is Verdict.AGREES:
        return opener.with_classes_checked(opening, answers)
    for is_usual, other in opener.alternatives(match, answers, opening):
        if (tried := opener.checked(opener.match(other), other, True)).covers.verdict is Verdict.AGREES:
            if is_usual:
                return opener.with_classes_checked(tried, answers)
            raise opener.question(match, opening.covers, answers, other)
    if is_guess or opening.covers.verdict is Verdict.DIFFERS:
        raise opener.question(match, opening.covers, answers, None)
    return opener.with_classes_checked(opening, answers)


def _with_start_settled(opening: Opening, answers: Answers) -> Opening:
    document, model = opening.document, opening.document.model
    assert model is not None
    trained = model.trained
    if trained.rough_start:
        prepared = prepare(document)
        trained = with_true_start(
            trained, new_run(replace(prepared, problem=prepared.problem.unbalanced or prepared.problem))
        )
        return opening._replace(document=replace(document, model=replace(model, trained=trained)))
    is_said = answers.base_rate or answers.trust_match or model.base_rate != 1
    if document.exposure_in_use is not None and model.exposure_is_offset and not is_said:
        run = new_run(prepare(document))
        if not run.f0.any() and not confirmed_base_rate(trained, run) and began_elsewhere(trained, run):
            rate = mean_rate(run)
            text = (
                "The model does not record where it began, and its trees show that it was not at "
                f"log(exposure), a rate of 1. These rows have a rate of {show_number(rate, 6)}."
            )
            flags = "If its offset was log(RATE × exposure), give that rate with --base-rate."
            if trained.offset_replaces_start and not answers.exposure_as:
                flags += " If it was fitted to rates, weighted by exposure, add --exposure-as weight."
            raise ModelQuestion(
                Topic.START, text, flags, _match_of(document), suggestion=replace(answers, base_rate=rate)
            )
    return opening


def without_model(document: Document) -> Document:
    """For a run of our own on the same features, at the settings nearest to the model's."""
    assert document.model is not None
    kept = document.settings
    nu = min(document.model.rate or document.model.trained.settings.nu, 1.0)
    settings = replace(document.model.trained.settings, stages=kept.stages, positive=kept.positive, nu=nu)
    return replace(document, model=None, settings=settings)


def _with_target(document: Document, trained: TrainedModel) -> Document:
    named = [column.id for column in document.table.columns if column.name == trained.target]
    if document.roles.target is None:
        if not named:
            raise ModelQuestion(
                Topic.TARGET, "The model does not say what it predicts.", "Name that with --target."
            )
        document = assign_role(document, named[0], Role.TARGET)
    if document.roles.exposure is not None:
        trained.require_log_link()
    return document


class _Opener:
    def __init__(
        self, document: Document, trained: TrainedModel, name: str, progress: Callable[[float], None]
    ) -> None:
        assert document.roles.target is not None
        self._document, self._trained, self._name, self._progress = document, trained, name, progress
        self._target = document.table.column(document.roles.target)

    def match(self, answers: Answers) -> Match:
        table, roles = self._document.table, self._document.roles
        free = [column.id for column in table.columns if column.id in roles.features]
        return match_features(self._trained, table, free, roles.target, answers)

    def _names(self, features: Sequence[int]) -> str:
        return listed([shortened(self._trained.features[place].name) for place in features], 6)

    def require_columns(self, match: Match, answers: Answers) -> None:
        trained = self._trained
        if match.unmatched and not trained.is_named:
            text = f"The model has no names for its {counted(len(trained.features), 'feature')}."
            flags = "Name their columns, in its order, with --features A,B,C."
            raise ModelQuestion(Topic.COLUMNS, text, flags, match, match.unmatched)
        if match.unmatched:
            text = f"No column, other than the target, matches the model's {self._names(match.unmatched)}."
            flags = "Give each with --match FEATURE=COL, or --match FEATURE=COL=LABEL if it is one-hot."
            raise ModelQuestion(Topic.COLUMNS, text, flags, match, match.unmatched)
        for place in () if answers.trust_match else sorted(trained.used):
            source, column = match.sources[place], match.column(place)
            if source and source.order and len(source.order) > 1 and not share_known(column, source.order):
                labels = listed(list(map(shortened, source.order)), 5)
                text = f"{shortened(column.name)} has none of the labels that the model knows: {labels}."
                flags = (
                    "Give its own, in that order, with --levels COL=A,B,C; or another column, with --match."
                )
                raise ModelQuestion(Topic.LEVELS, text, flags, match, [place])

    def _classes(self, answers: Answers) -> tuple[str, ...]:
        """The target's label for each of the model's classes, as far as they are known."""
        loss, target = self._trained.loss, self._target
        if not loss.link.gives_probability:
            return ()
        count, own = max(loss.outputs, 2), list(classes_of(target))
        for labels in (answers.classes, self._trained.classes, tuple(map(str, range(count)))):
            codes = codes_among(own, labels).tolist()
            if len(set(labels)) == len(labels) == count and UNSEEN not in codes:
                spelt = dict(zip(codes, own, strict=True))
                return tuple(spelt.get(code, label) for code, label in enumerate(labels))
            if answers.classes:
                break
        if not answers.classes and len(own) == count:
            return label_order(target, Order.SORTED) or () if isinstance(loss, Softmax) else ()
        if not answers.classes and count == 2 and self._document.settings.positive is not None:
            return ()
        text = f"The model has {count} classes, and {shortened(target.name)} has {listed(own, 8)}."
        raise ModelQuestion(Topic.CLASSES, text, "List its classes, in its order, with --classes A,B,C.")

    def checked(self, match: Match, answers: Answers, thoroughly: bool) -> Opening:
        document, trained, classes = self._document, self._trained, self._classes(answers)
        # Only a model with no start of its own, or one that an offset replaces, can have had an offset.
        may_have_offset = trained.offset_replaces_start or not trained.ensemble.f0.any()
        model = OpenedModel(
            trained,
            self._name,
            match.sources,
            classes if isinstance(trained.loss, Softmax) else (),
            answers.learning_rate,
            answers.zero_is_missing or trained.zero_is_missing,
            answers.exposure_as == "offset" if answers.exposure_as else may_have_offset,
            answers.base_rate or 1.0,
        )
        positive = document.settings.positive if isinstance(trained.loss, TwoClassLoss) else None
        if isinstance(trained.loss, TwoClassLoss) and positive is None:
            if classes and (self._target.kind is Kind.CATEGORY or classes != ("0", "1")):
                positive = classes[1]
            elif not classes and self._target.kind is Kind.NUMBER:
                positive = list(classes_of(self._target))[-1]
        features = tuple(id for id in model.columns if document.roles.of(id) in (Role.FEATURE, Role.IGNORED))
        document = replace(
            document,
            table=match.table,
            roles=replace(document.roles, features=features),
            settings=model.settings(replace(trained.settings, positive=positive)),
            leaf_edits=(),
            model=model,
        )
        stages = len(trained.ensemble.stages)
        stages = stages if thoroughly and not answers.trust_match else min(stages, _STAGES_CHECKED)
        run = new_run(prepare(document))
        is_open = document.exposure_in_use is not None and model.exposure_is_offset and not run.f0.any()
        if is_open and not answers.base_rate and (rate := confirmed_base_rate(trained, run) or 1) != 1:
            # From the file's own F₀, that offset is the same fit as one of weighted rates.
            is_own = not answers.exposure_as and abs(math.log(rate) - trained.ensemble.f0[0]) < 1e-5
            is_own = is_own and not trained.loss.exposure_power
            model = replace(model, exposure_is_offset=False) if is_own else replace(model, base_rate=rate)
            document = replace(document, model=model)
            run = new_run(prepare(document))
        return Opening(document, check_covers(trained, run, stages, self._progress))

    def alternatives(
        self, match: Match, answers: Answers, opening: Opening
    ) -> Iterator[tuple[bool, Answers]]:
        """Other answers to try against the covers, and whether each is usual enough to take unasked."""
        trained, differs = self._trained, opening.covers.verdict is Verdict.DIFFERS
        if (
            trained.offset_replaces_start
            and self._document.roles.exposure is not None
            and not answers.exposure_as
        ):
            yield True, replace(answers, exposure_as="weight")
        if differs and trained.offset_replaces_start and not answers.zero_is_missing:
            yield False, replace(answers, zero_is_missing=True)
        if not (differs and match.guessed_orders):
            return
        run = new_run(prepare(opening.document))
        rows, columns = (
            run.problem.rows[run.training.rows.index],
            list(map(match.column, match.guessed_orders)),
        )
        for way in Order:
            for some in (rows,) if len(rows) == len(match.table) else (rows, slice(None)):
                orders = {column.name: label_order(column, way, some) for column in columns}
                levels = {name: order for name, order in orders.items() if order}
                yield (
                    way in (Order.SORTED, Order.CODES),
                    replace(answers, levels={**answers.levels, **levels}),
                )

    def question(
        self, match: Match, covers: CoverCheck, asked: Answers, better: Answers | None
    ) -> ModelQuestion:
        if covers.verdict is Verdict.DIFFERS:
            where = f"splits on {self._names(covers.suspects)}" if covers.suspects else "its splits"
            text = f"At {where}, the rows do not go where the model's training rows went: {covers.example}."
            flags = (
                "Correct a column with --match or --features, a category's order with --levels COL=A,B,C, "
                f"or give --weight, --exposure or --zero-is-missing as in training. {_TRUST}"
            )
            if better:
                changed = {name: order for name, order in better.levels.items() if name not in asked.levels}
                flags = f"They do with: {_level_flags(changed) or '--zero-is-missing'}"
            return ModelQuestion(Topic.COVERS, text, flags, match, covers.suspects, better)
        unchecked = "and these rows cannot confirm it, since they are not those it was trained on."
        if features := match.guessed_orders:
            text = (
                f"The model does not record the order of the labels of {self._names(features)}, {unchecked}"
            )
            columns = map(match.column, features)
            usual = _level_flags({each.name: label_order(each, Order.SORTED) or () for each in columns})
            flags = f"List all that it had, in its order. Sorted, the table's are: {shortened(usual, 600)}"
            return ModelQuestion(Topic.LEVELS, text, flags, match, features)
        features = match.guessed_columns
        pairs = [f"{self._names([place])} is {shortened(match.column(place).name)}" for place in features]
        text = f"It is only a guess that {listed(pairs, 8)}, with the same numbers, {unchecked}"
        flags = "Name the columns with --features or --match, or accept the guess with --trust-match."
        return ModelQuestion(Topic.COLUMNS, text, flags, match, features)

    def with_classes_checked(self, opening: Opening, answers: Answers) -> Opening:
        """Most libraries forget the classes' labels. In a wrong order, the trees go uphill."""
        document, trained = opening.document, self._trained
        if answers.classes or answers.trust_match or not trained.loss.link.gives_probability:
            return opening
        positive = self._document.settings.positive if isinstance(trained.loss, TwoClassLoss) else None
        if positive is None and _is_labelled(self._target, trained):
            return opening
        slope = min(map(_slope, next(new_run(prepare(document)).grow(1)).terms))
        if positive is not None and slope < -_SURELY_UPHILL:
            text = f"With {shortened(positive)} as the positive class, the trees go uphill."
            flags = "A model predicts the class that was 1 in training. Name that one with --positive."
            raise ModelQuestion(Topic.CLASSES, text, flags, _match_of(document))
        if positive is None and slope < 0:
            text = f"With {shortened(self._target.name)}'s classes in sorted order, the trees go uphill."
            raise ModelQuestion(Topic.CLASSES, text, "List them, in the model's order, with --classes A,B,C.")
        return opening


def _match_of(document: Document) -> Match:
    """With a match, a question can be settled by the user's word."""
    assert document.model is not None
    return Match(document.table, document.model.sources, (), (), ())


def _slope(term: FittedTerm) -> float:
    """The correlation of h with the leaves' gradients, in standard errors.

    Both are centred: where one class is rare, a wrong order moves every gradient the same way.
    """
    h, g = (each - np.average(each, weights=term.weights) for each in (term.h, term.means))
    A, B = float(term.weights @ (g * h)), float(term.weights @ (h * h))
    # A gradient of a class has a standard deviation of at most a half.
    spread = math.sqrt(B * term.weights.sum() / term.tree.rows[0]) / 2
    return A / spread if np.ptp(term.h[term.weights > 0]) else 0.0


def _is_labelled(target: Column, trained: TrainedModel) -> bool:
    return target.kind is Kind.NUMBER or UNSEEN not in codes_among(list(classes_of(target)), trained.classes)


def _level_flags(levels: dict[str, tuple[str, ...]]) -> str:
    return " ".join(
        f"--levels {shlex.quote(f'{name}={joined_labels(order)}')}" for name, order in levels.items()
    )
