"""The commands that export slides and animations. What they need is imported when one is used."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSize
from PySide6.QtWidgets import QWidget

from gbgui.document.document import Scene
from gbgui.document.position import Position
from gbgui.document.scenes import with_scene
from gbgui.formats.progress import Progress
from gbgui.text.phrases import counted
from gbgui.ui.export.options import StyleDialog, kept_style
from gbgui.ui.export.typesetting import typeset
from gbgui.ui.files.saving import Saving
from gbgui.ui.session.state import State
from gbgui.ui.shell.handouts.studio import PageKinds, opened_studio
from gbgui.ui.shell.scenes.commands import Scenes
from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.controls import action, show_message
from gbgui.ui.widgets.prompts import choose_to_save

# What a frame's heading and margins add to the panels.
_SURROUND = QSize(20, 48)


class Handouts(QObject):
    def __init__(
        self,
        window: QWidget,
        state: State,
        scenes: Scenes,
        saving: Saving,
        kinds: PageKinds,
        pages: Mapping[str, QWidget],
    ) -> None:
        super().__init__(window)
        self._window, self._state, self._scenes, self._saving = window, state, scenes, saving
        self._kinds, self._pages = kinds, pages
        self.slides = action(self, "Export the scenes as slides…", self._ask_slides, name="export_slides")
        self.animation = action(self, "Export an animation…", self._ask_animation, name="export_animation")
        scenes.menu.addSeparator()
        scenes.menu.addAction(self.slides)

    def _ask_slides(self) -> None:
        count = len(self._scenes.playing.scenes)
        if not count:
            advice = "Slides are made of scenes. Add one with Scenes ▸ Add this view as a scene."
            show_message(self._window, "gbgui", advice)
            return
        advice = f"A PDF of {counted(count, 'page')}: each scene's panels, under its note."
        dialog = StyleDialog(self._window, "slides", "Export slides", advice, "Save…")
        dialog.accepted.connect(self._write_slides)
        dialog.open()

    def _ask_animation(self) -> None:
        from gbgui.ui.shell.handouts.animation_dialog import AnimationDialog

        state, (_, shows_run) = self._state, self._kinds[self._scenes.staging.capture().page]
        if not shows_run:
            cause = "An animation plays a run's stages. Go to the Stages, Model or Validate page first."
        elif state.frame is None or state.fitter.growing:
            cause = state.fitter.refusal or "The run is still being fitted. Try again when it is done."
        else:
            cards = self._scenes.staging.cards_on_show()
            dialog = AnimationDialog(self._window, state.document, state.last_stage, cards)
            dialog.chosen.connect(self._write_animation)
            dialog.open()
            return
        show_message(self._window, "gbgui", cause)

    @property
    def _title(self) -> str:
        lesson = self._scenes.lesson
        return lesson.title if lesson.number else Path(self._saving.origin.title).stem

    def _write_slides(self) -> None:
        from gbgui.ui.shell.handouts.deck import DeckScene, from_lesson, write_deck

        document, title = self._state.document, self._title
        scenes = [
            DeckScene(with_scene(document, each), each) if isinstance(each, Scene) else from_lesson(each)
            for each in self._scenes.playing.scenes
        ]

        def write(path: Path, progress: Progress) -> None:
            with opened_studio(scenes[0].document, self._kinds, self._pages) as studio:
                write_deck(studio, title, scenes, kept_style("slides"), path, progress)

        self._save("the slides", ".pdf", "PDF", write)

    def _write_animation(self, positions: list[Position], card: Card | None) -> None:
        from gbgui.ui.shell.handouts.animation import write_animation

        staging, style = self._scenes.staging, kept_style("animation")
        document, fit, view = self._state.document, self._state.fitter.fit, staging.capture()
        if card:
            view = replace(view, panels=(card.accessibleName(),))
        style = replace(style, size=style.size or (card or staging.page).size() + _SURROUND)
        # The run may have been cancelled short of its stages, and must not grow on.
        document = replace(document, settings=replace(document.settings, stages=self._state.last_stage))

        def write(path: Path, progress: Progress) -> None:
            with opened_studio(document, self._kinds, self._pages) as studio:
                if fit:
                    studio.borrow(fit)
                write_animation(studio, document, view, positions, style, path, progress)

        self._save("the animation", ".gif", "GIF animation", write)

    def _save(self, what: str, ending: str, kind: str, write: Callable[[Path, Progress], None]) -> None:
        name = self._title.replace(":", ",").replace("/", "-") + ending
        path = choose_to_save(self._window, f"Save {what}", name, {ending: kind})
        if path and typeset(self._window, what, partial(write, path), "Drawing"):
            self._state.notify(f"Wrote {path.name}.")
