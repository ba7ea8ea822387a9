"""The bar of stepping buttons, the four phases and the stage slider."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractSpinBox, QFrame, QSizePolicy, QSlider, QSpinBox, QWidget

from gbgui.document.position import Phase, Position
from gbgui.document.presets import skipped_phases
from gbgui.ui.session.state import State
from gbgui.ui.session.view import View
from gbgui.ui.shell.stepping import SPEEDS, Stepping
from gbgui.ui.widgets.card import paint_badge
from gbgui.ui.widgets.controls import Choice, button, label, row
from gbgui.ui.widgets.theme import Ink, colour, font, scaled


class PhaseStrip(QWidget):
    """Without room for all four names, it gives only the current one."""

    clicked = Signal(Phase)

    def __init__(self) -> None:
        super().__init__()
        self.current: Phase | None = None
        self.skipped: tuple[Phase, ...] = ()
        self.setAccessibleName("Phases")
        self.setToolTip("The phases of a stage. Click one to go to it.")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)

    def sizeHint(self) -> QSize:
        return QSize(round(self._boxes(set(Phase))[Phase.UPDATE].right()) + 1, scaled(22))

    def minimumSizeHint(self) -> QSize:
        return QSize(round(self._boxes(set())[Phase.UPDATE].right()) + 1, scaled(22))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for phase, box in self._fitting_boxes().items():
            if box.contains(event.position()):
                self.clicked.emit(phase)

    def paintEvent(self, event: QPaintEvent) -> None:
        size, middle = scaled(18), self.height() / 2
        with QPainter(self) as painter:
            for phase, box in self._fitting_boxes().items():
                lit = phase is self.current
                done = self.current is not None and phase < self.current
                ink = Ink.ACCENT if lit else Ink.MUTED if done else Ink.FAINT
                paint_badge(painter, QRectF(box.left(), middle - size / 2, size, size), phase, ink)
                if box.width() > size:
                    painter.setFont(font(13, lit))
                    painter.setPen(colour(Ink.ACCENT if lit else Ink.MUTED))
                    painter.drawText(
                        box.adjusted(size + 5, 0, 4, 0), Qt.AlignmentFlag.AlignVCenter, phase.title
                    )
                if phase is not Phase.UPDATE:
                    painter.setPen(colour(Ink.FAINT))
                    painter.drawLine(QPointF(box.right() + 3, middle), QPointF(box.right() + 11, middle))

    def _fitting_boxes(self) -> dict[Phase, QRectF]:
        choices = (self._boxes(named) for named in (set(Phase), {self.current}))
        return next(
            (boxes for boxes in choices if boxes[Phase.UPDATE].right() <= self.width()), self._boxes(set())
        )

    def _boxes(self, named: set[Phase] | set[Phase | None]) -> dict[Phase, QRectF]:
        metrics, boxes, x = QFontMetricsF(font(13, bold=True)), {}, 0.0
        for phase in (each for each in Phase if each not in self.skipped):
            width = scaled(18) + (5 + metrics.horizontalAdvance(phase.title) if phase in named else 0)
            boxes[phase] = QRectF(x, 0, width, self.height())
            x += width + 15
        return boxes


class SteppingBar(View):
    def __init__(self, state: State, stepping: Stepping) -> None:
        super().__init__(state, state.frame_changed, state.run_changed)
        self._stepping = stepping
        self.buttons = {
            each: button(each, "primary" if each is stepping.step else "") for each in stepping.actions
        }
        self.speed = Choice("Speed of Play", "quiet")
        self.speed.setToolTip(
            "Speed of Play. Below 1× it goes through each phase, and from 1× stage by stage."
        )
        self.speed.chosen.connect(stepping.set_speed)
        self.change_speed(0)
        self.phases = PhaseStrip()
        self.phases.clicked.connect(self._go_to_phase)
        self.slider, self.box = QSlider(Qt.Orientation.Horizontal), QSpinBox()
        self.slider.setObjectName("stage")
        self.slider.setMinimumWidth(60)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.box.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.box.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.box.setKeyboardTracking(False)
        for control in (self.slider, self.box):
            control.setAccessibleName("Stage")
            control.valueChanged.connect(self._go_to_stage)
        # Hand the keys back to stepping.
        self.box.editingFinished.connect(self.box.clearFocus)
        self._drawing = False
        self.last = label(role="title")
        *moves, play, run_to_end = self.buttons.values()
        inner = row(
            *moves, play, self.speed, run_to_end, 10, self.phases, 10, spacing=4, margins=(10, 6, 12, 7)
        )
        inner.addWidget(self.slider, 1)
        inner.addLayout(row(4, label("Stage", "title"), self.box, self.last, spacing=5))
        bar = QFrame()
        bar.setProperty("role", "bar")
        bar.setLayout(inner)
        self.setLayout(row(bar))
        self._fix_widths()

    def change_speed(self, by: int) -> None:
        self._stepping.set_speed(self._stepping.speed + by)
        self.speed.offer([(name, index) for index, (name, *_) in enumerate(SPEEDS)], self._stepping.speed)

    def type_stage(self) -> None:
        self.box.setFocus()
        self.box.selectAll()

    def redraw(self) -> None:
        position, last = self.state.position, self.state.last_stage
        self._drawing = True
        for control in (self.slider, self.box):
            if control.maximum() != last:  # Setting it lays the bar out anew.
                control.setRange(0, last)
            control.setValue(position.stage)
            control.setEnabled(not self.state.fitter.refusal)
        self._drawing = False
        self.last.setText(f"of {last:,}")
        phase = position.phase if position.stage and not self.state.fitter.refusal else None
        skipped = skipped_phases(self.state.document)
        if skipped != self.phases.skipped:
            self.phases.skipped = skipped
            self.phases.updateGeometry()
            self.phases.update()
        if phase is not self.phases.current:
            self.phases.current = phase
            self.phases.update()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self._fix_widths()

    def _fix_widths(self) -> None:
        """Nothing shifts under the pointer as the texts change."""
        self.buttons[self._stepping.step].setFixedWidth(scaled(134))
        self.buttons[self._stepping.play].setFixedWidth(scaled(58))
        self.box.setFixedWidth(scaled(54))

    def _go_to_stage(self, stage: int) -> None:
        if not self._drawing:
            self._stepping.go(Position(stage))

    def _go_to_phase(self, phase: Phase) -> None:
        if not self.state.fitter.refusal:
            self._stepping.go(Position(max(self.state.position.stage, 1), phase))
