"""Notices that suggest a loss for the target, and an exposure for the loss; and a trained model's notes."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from gbgui.document.classes import classes_of
from gbgui.document.document import Document, Role, with_loss
from gbgui.document.editing import change_role
from gbgui.document.edits import SetSettings
from gbgui.document.model_notes import model_notes
from gbgui.document.table import Column, Kind
from gbgui.document.trained_model import OpenedModel
from gbgui.text.phrases import counted
from gbgui.ui.session.state import State

_COUNT_NAME = re.compile(r"claim|\bcounts?\b|_count|^n(um|b)?[_ .]|number of", re.IGNORECASE)
EXPOSURE_NAME = re.compile(r"expos|holders|policy.?years|person.?years", re.IGNORECASE)


class Offers(QObject):
    """Speaks once for each change of target or loss, and changes nothing unless it is accepted."""

    def __init__(self, state: State, choose_exposure: Callable[[], object], parent: QObject) -> None:
        super().__init__(parent)
        self._state, self._choose_exposure = state, choose_exposure
        self._target: int | None = None
        self._loss = ""
        self._model: OpenedModel | None = None
        state.loaded.connect(self._forget)
        state.document_changed.connect(self._consider)

    def _forget(self) -> None:
        self._target, self._loss, self._model = None, "", None

    def _consider(self) -> None:
        document = self._state.document
        target, loss = document.roles.target, document.settings.loss
        former, new_target, new_loss = self._target, target != self._target, loss != self._loss
        self._target, self._loss = target, loss
        if document.model != self._model and (notes := model_notes(document)):
            self._state.notify(" ".join(notes))
        self._model = document.model
        if target is None or document.model:
            return
        if new_target:
            self._describe(document.table.column(target))
            if former is not None and former in document.roles.features:
                self._mention(document.table.column(former))
        if new_loss and loss == "poisson" and document.roles.exposure is None:
            self._ask_for_exposure(document)

    def _describe(self, target: Column) -> None:
        settings = self._state.document.settings
        if settings.loss == "softmax":
            self._state.notify(
                f"{target.name} has {counted(len(classes_of(target)), 'class', 'classes')}, so each stage "
                "grows a tree for each. Choose whose is shown beside Target."
            )
        elif settings.reads("positive") and settings.positive and len(classes_of(target)) > 2:
            self._state.notify(
                f"{target.name} has {len(classes_of(target)):,} classes, so {settings.positive} is fitted "
                "against the rest. Pick another class beside Target."
            )
        elif target.kind is Kind.NUMBER and settings.loss == "squared":
            values = target.values[~np.isnan(target.values)]
            if (
                len(values) == 0
                or values.min() < 0
                or values.max() == 0
                or (values != np.floor(values)).any()
            ):
                return
            # A document can hold 0s and 1s under squared error.
            if values.min() == 0 and values.max() == 1:
                self._offer_loss(f"{target.name} is always 0 or 1.", "Use logistic loss", "logistic")
            elif values.min() == 0 or _COUNT_NAME.search(target.name):
                self._offer_loss(f"{target.name} looks like a count.", "Use Poisson loss", "poisson")

    def _mention(self, former: Column) -> None:
        """One outcome can give another away."""
        text = f"{former.name}, the last target, is now a feature."
        self._state.notify(text, f"Ignore {former.name}", partial(self._ignore, former))

    def _ignore(self, column: Column) -> None:
        if column in self._state.document.table.columns:
            self._state.apply(change_role(self._state.document, [column.id], Role.IGNORED))

    def _offer_loss(self, text: str, offer: str, loss: str) -> None:
        self._state.notify(text, offer, partial(self._use_loss, loss))

    def _use_loss(self, loss: str) -> None:
        self._state.apply(SetSettings(with_loss(self._state.document.settings, loss), "change loss"))

    def _ask_for_exposure(self, document: Document) -> None:
        text = "Were some rows at risk for longer than others?"
        for column in document.table.columns:
            is_free = document.roles.of(column.id) in (Role.FEATURE, Role.IGNORED)
            if is_free and column.kind is Kind.NUMBER and EXPOSURE_NAME.search(column.name):
                self._state.notify(
                    text, f"Use {column.name} as the exposure", partial(self._use_exposure, column)
                )
                return
        self._state.notify(text, "Choose an exposure column…", self._choose_exposure)

    def _use_exposure(self, column: Column) -> None:
        # The notice may outlive the column.
        if column in self._state.document.table.columns:
            self._state.apply(change_role(self._state.document, [column.id], Role.EXPOSURE))
        else:
            self._choose_exposure()
