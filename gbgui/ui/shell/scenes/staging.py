"""Reads the view on show as a scene, and puts a scene's view on show. The document is for others to set."""

from dataclasses import replace
from typing import Protocol

import numpy as np
from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget

from gbgui.document.document import Scene
from gbgui.document.scenes import scene_of
from gbgui.ui.session.state import State
from gbgui.ui.shell.maximise import Maximiser
from gbgui.ui.shell.scenes.choices import make_choices, read_choices
from gbgui.ui.shell.scenes.spotlight import Spotlight
from gbgui.ui.shell.stepping import Stepping
from gbgui.ui.widgets.card import Card


class Pages(Protocol):
    """The window's parts that make up a view."""

    pages: dict[str, QWidget]
    maximiser: Maximiser
    stepping: Stepping

    @property
    def page_title(self) -> str: ...
    def cards(self) -> list[Card]: ...
    def show_page(self, title: str) -> None: ...


class Staging(QObject):
    def __init__(self, window: QWidget, state: State, parts: Pages, titles: tuple[str, ...]) -> None:
        super().__init__(window)
        self._window, self._state, self._parts, self._titles = window, state, parts, titles
        self._spotlight: Spotlight | None = None
        self._due: Scene | None = None
        # Queued, so that the panels have drawn the new frame, and offer its choices.
        for signal in (state.frame_changed, state.run_changed):
            signal.connect(self._finish, Qt.ConnectionType.QueuedConnection)

    @property
    def settled(self) -> bool:
        """False while a scene waits for its fit."""
        return self._due is None

    @property
    def lit(self) -> QWidget | None:
        return self._spotlight.target if self._spotlight else None

    @property
    def page(self) -> QWidget:
        return self._parts.pages[self._parts.page_title]

    def has_panels_of(self, scene: Scene) -> bool:
        panels = {card.accessibleName() for card in self._parts.maximiser.cards}
        return (self._parts.page_title, panels) == (scene.page, set(scene.panels))

    def capture(self) -> Scene:
        state, parts, lit = self._state, self._parts, self.lit
        row = state.selection.row
        return replace(
            scene_of(state.document, state.position),
            choices=tuple(read_choices(self.cards_on_show()).items()),
            row_id=None if row is None else int(state.document.table.row_ids[row]),
            node=state.selection.node,
            class_name=state.frame.class_name if state.frame else None,
            page=parts.page_title,
            panels=tuple(card.accessibleName() for card in parts.maximiser.cards),
            lit=lit.accessibleName() if lit and lit.isVisibleTo(self._window) else "",
        )

    def show(self, scene: Scene) -> None:
        state, parts = self._state, self._parts
        self._due = scene
        parts.show_page(scene.page if scene.page in self._titles else self._titles[0])
        cards = [card for card in self.page.findChildren(Card) if card.accessibleName() in scene.panels]
        parts.maximiser.show_only(cards, self.page)
        self.light(self._part_named(scene.lit))
        state.try_nu(None)
        state.try_l2(None)
        parts.stepping.go(scene.position)
        state.show_class(scene.class_name)
        self._finish()

    def clear(self) -> None:
        """Takes away what only a scene would have put there."""
        self._due = None
        self.light(None)

    def light(self, part: QWidget | None) -> None:
        if self._spotlight:
            self._spotlight.hide()
            self._spotlight.deleteLater()
        self._spotlight = Spotlight(part) if part else None

    def cards_on_show(self) -> list[Card]:
        return [card for card in self._parts.cards() if card.isVisibleTo(self._window)]

    def _part_named(self, name: str) -> QWidget | None:
        """A panel of this page, or else a control."""
        if not name:
            return None
        parts = (*self.page.findChildren(Card), *self._window.findChildren(QWidget))
        named = (part for part in parts if part.accessibleName() == name)
        return next(
            (part for part in named if isinstance(part, Card) or part.isVisibleTo(self._window)), None
        )

    def _finish(self) -> None:
        """The selection and the panels' choices mean nothing until the scene's own frame is there."""
        state, scene = self._state, self._due
        if scene is None or state.updating:
            return
        self._due = None
        ids = state.document.table.row_ids
        rows = ids[:0] if scene.row_id is None else np.flatnonzero(ids == scene.row_id)
        term = state.frame and state.frame.term
        has_node = term and scene.node is not None and scene.node < len(term.tree.nodes)
        state.select(int(rows[0]) if len(rows) else None, scene.node if has_node else None)
        make_choices(self.cards_on_show(), dict(scene.choices))
