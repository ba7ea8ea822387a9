"""A lesson's question: a number to type, a choice to make or a thing to do, and the reply."""

from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QFrame, QLineEdit

from gbgui.lessons.course.questions import Ask, Pick, Question, Reply, Try, plain
from gbgui.ui.widgets.controls import button, label, row, set_role, stacked
from gbgui.ui.widgets.theme import font, scaled

_MOST_OPTIONS = 3


class QuestionBox(QFrame):
    finished = Signal()
    """Enter was pressed on an answer that is already right."""

    def __init__(self) -> None:
        super().__init__()
        self.question: Question | None = None
        self.prompt, self.reply = label(wrap=True), label(wrap=True)
        self.reply.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.answer = QLineEdit(placeholderText="Your answer")
        self.answer.setAccessibleName("Your answer")
        self.answer.returnPressed.connect(self._enter)
        self.answer.textEdited.connect(self._take_back_reply)
        self.check, self.reveal = button("Check"), button("Show me", "link")
        self.check.clicked.connect(self._check)
        self.reveal.clicked.connect(self._reveal)
        self.options = [button("") for _ in range(_MOST_OPTIONS)]
        for place, option in enumerate(self.options):
            option.setCheckable(True)
            option.clicked.connect(partial(self._pick, place))
        controls = row(self.answer, self.check, self.reveal, *self.options, None)
        self.setProperty("role", "question")
        self.setLayout(stacked(self.prompt, controls, self.reply, margins=(12, 7, 12, 5), growing=self.reply))
        self._size_text()

    def pose(self, question: Question | None) -> None:
        self.question = question
        self.setVisible(question is not None)
        self.prompt.setText(plain(question.prompt) if question else "")
        self.answer.clear()
        self.show_reply(None)
        for control in (self.answer, self.check, self.reveal):
            control.setVisible(isinstance(question, Ask))
        texts = list(question.options) if isinstance(question, Pick) else []
        for place, option in enumerate(self.options):
            option.setVisible(place < len(texts))
            option.setChecked(False)
            option.setText(plain(texts[place]) if place < len(texts) else "")
        if isinstance(question, Ask):
            self.answer.setFocus()

    def show_reply(self, reply: Reply | None) -> None:
        """A wrong answer is a step on the way, so it is not shown as an error."""
        self.reply.setText(reply.text if reply else "")
        set_role(self.reply, "good" if reply and reply.right else "")

    def show_done(self, done: bool) -> None:
        if isinstance(self.question, Try):
            self.show_reply(Reply(True, plain(self.question.reply)) if done else None)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._size_text()
        super().changeEvent(event)

    def _size_text(self) -> None:
        self.prompt.setFont(font(14, bold=True))
        self.reply.setFont(font(14))
        self.answer.setFixedWidth(scaled(110))

    def _enter(self) -> None:
        if self.reply.property("role") == "good":
            self.finished.emit()
        else:
            self._check()

    def _take_back_reply(self) -> None:
        """A hint stays, to be worked from."""
        if self.reply.property("role") == "good":
            self.show_reply(None)

    def _check(self) -> None:
        if isinstance(self.question, Ask):
            self.show_reply(reply := self.question.mark(self.answer.text()))
            if not reply.right:
                self.answer.selectAll()

    def _reveal(self) -> None:
        if isinstance(self.question, Ask):
            self.answer.setText(plain(self.question.answer))
            self.show_reply(Reply(True, self.question.solution))

    def _pick(self, place: int, checked: bool = False) -> None:
        if isinstance(self.question, Pick):
            for option in self.options:
                option.setChecked(option is self.options[place])
            self.show_reply(self.question.mark(place))
