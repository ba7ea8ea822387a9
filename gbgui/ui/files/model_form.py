"""What a model's file does not record: its target, held-out rows, exposure, weight and learning rate."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QHBoxLayout, QLineEdit, QSizePolicy, QWidget

from gbgui.core.errors import InputError
from gbgui.core.losses import Softmax, TwoClassLoss
from gbgui.document.classes import MOST_CLASSES, classes_of, usual_positive
from gbgui.document.document import Document, Role, assign_role
from gbgui.document.edits import Edit
from gbgui.document.model_matching import Answers
from gbgui.document.model_opening import ModelRequest
from gbgui.document.table import Column, Kind
from gbgui.document.trained_model import RATES
from gbgui.text.labels import joined_labels, shortened, split_labels
from gbgui.text.numbers import number_text
from gbgui.ui.files.model_check import Check
from gbgui.ui.settings.holdout_where import HoldoutWhere
from gbgui.ui.settings.offers import EXPOSURE_NAME
from gbgui.ui.settings.roles import role_options
from gbgui.ui.widgets.controls import Choice, Hint, button, label, menu_text, row, set_role, tooltip
from gbgui.ui.widgets.theme import Ink, scaled
from gbgui.ui.widgets.typed_number import typed_number

_EXPOSURE_USES = ("as the covers show", None), ("as an offset", "offset"), ("as a rate's weight", "weight")


class ModelForm(QWidget):
    """`request` holds every answer so far. `changed` follows each."""

    changed = Signal()

    def __init__(self, request: ModelRequest) -> None:
        super().__init__()
        self.request, self.rate_is_valid = request, True
        self._likely_exposure: Column | None = None
        self.roles = {
            role: Choice(role.capitalize(), widest=260) for role in (Role.TARGET, Role.EXPOSURE, Role.WEIGHT)
        }
        self.positive, self.classes = Choice("Class 1"), QLineEdit()
        self.classes.setAccessibleName("Classes")
        self.classes.setToolTip(tooltip("The target's labels, in the order of the model's classes"))
        self.held_out, self.exposure_as = HoldoutWhere(self, widest=220), Choice("How it was trained")
        self.held_out.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self.use_exposure = button("", "link")
        self.rate, self._rate_hint = QLineEdit(), _hint("")
        self.rate.setAccessibleName("Learning rate")
        self.rate.setFixedWidth(scaled(70))
        if rate := request.answers.learning_rate:
            self.rate.setText(number_text(rate))
        self._usual_rate = number_text(request.trained.settings.nu)
        self.use_rate = button(f"Use the default, {self._usual_rate}", "link")
        self.zeros = QCheckBox("Zeros were missing, as in a sparse matrix")
        self.zeros.setChecked(request.answers.zero_is_missing)
        self._lay_out()
        self._connect()
        self._display()

    @property
    def document(self) -> Document:
        return self.request.document

    def apply(self, edit: Edit) -> None:
        self._take(edit.apply(self.document)[0])

    def answer(self, answers: Answers, trust: bool = False) -> None:
        """The user's word for one match does not pass to the next."""
        self.request = self.request._replace(answers=replace(answers, trust_match=trust))
        self.zeros.setChecked(answers.zero_is_missing)
        self._display()
        self.changed.emit()

    def show_check(self, check: Check) -> None:
        """Shows what the unanswered came to."""
        opened, read = check.opening and check.opening.document, {s.column for s in check.sources if s}
        if opened and opened.model:
            self.classes.setPlaceholderText(joined_labels(opened.model.classes))
            self._show_positive(opened.settings.positive)
        likely = (each for each in self.document.table.columns if EXPOSURE_NAME.search(each.name))
        free = (each for each in likely if each.id not in {*read, self.document.roles.target})
        self._likely_exposure = next((each for each in free if each.kind is Kind.NUMBER), None)
        self._show_exposure()

    def _lay_out(self) -> None:
        trained, form = self.request.trained, QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setHorizontalSpacing(14)
        form.setVerticalSpacing(8)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        exposure = row(self.roles[Role.EXPOSURE], self.exposure_as, self.use_exposure, None)
        why_held_out = _hint("Unseen rows show whether each step helps.")
        lines: list[tuple[str, QHBoxLayout, bool]] = [
            ("Target", row(self.roles[Role.TARGET], None), True),
            ("Class 1", row(self.positive, None), isinstance(trained.loss, TwoClassLoss)),
            ("Classes", row(self.classes), isinstance(trained.loss, Softmax)),
            ("Held out where", row(self.held_out, 4, why_held_out), True),
            ("Exposure", exposure, trained.loss.link.takes_exposure),
            ("Weight", row(self.roles[Role.WEIGHT], None), True),
            ("Learning rate", row(self.rate, self.use_rate, 4, self._rate_hint), trained.rate is None),
            ("", row(self.zeros), trained.offset_replaces_start),
        ]
        for name, line, applies in lines:
            form.addRow(label(name, "muted"), line)
            form.setRowVisible(line, applies)

    def _connect(self) -> None:
        for role, choice in self.roles.items():
            choice.chosen.connect(partial(self._assign, role))
        self.positive.chosen.connect(self._choose_positive)
        self.classes.editingFinished.connect(self._type_classes)
        self.exposure_as.chosen.connect(self._choose_exposure_use)
        self.use_exposure.clicked.connect(self._take_likely_exposure)
        self.rate.textChanged.connect(self._type_rate)
        self.use_rate.clicked.connect(self._take_usual_rate)
        self.zeros.clicked.connect(self._tick_zeros)

    def _display(self) -> None:
        for role, choice in self.roles.items():
            choice.offer(role_options(self.document, role), getattr(self.document.roles, role))
        self.held_out.display()
        self.classes.setText(joined_labels(self.request.answers.classes))
        self._show_positive(self.document.settings.positive)
        self._show_exposure()
        self._show_rate()

    def _show_positive(self, positive: str | None) -> None:
        target = self.document.roles.target
        column = None if target is None else self.document.table.column(target)
        labels = [
            (shortened(each, 80), each) for each in list(classes_of(column) if column else ())[:MOST_CLASSES]
        ]
        positive = positive or (usual_positive(column) if column else None)
        self.positive.offer(labels if positive else [("Choose…", None), *labels], positive)

    def _show_exposure(self) -> None:
        has_one, likely = self.document.roles.exposure is not None, self._likely_exposure
        self.exposure_as.offer(_EXPOSURE_USES, self.request.answers.exposure_as)
        self.exposure_as.setVisible(has_one)
        self.use_exposure.setVisible(likely is not None and not has_one)
        self.use_exposure.setText(menu_text(f"Use {shortened(likely.name)}") if likely else "")

    def _show_rate(self) -> None:
        self.use_rate.setVisible(not self.rate.text().strip())
        set_role(self.rate, "" if self.rate_is_valid else "error")
        if self.rate_is_valid:
            blank = "" if self.request.answers.learning_rate else " Left blank, it is taken as 1."
            self._rate_hint.set_text(f"The file does not record it.{blank}")
        else:
            self._rate_hint.set_text(f"It must be {RATES}.", Ink.ERROR)

    def _take(self, document: Document) -> None:
        self.request = self.request._replace(document=document)
        self.answer(self.request.answers)

    def _assign(self, role: Role, column_id: int | None) -> None:
        document, held = self.document, getattr(self.document.roles, role)
        if column_id == held:
            return
        if column_id is None:
            roles = assign_role(document, held, Role.FEATURE).roles
        else:
            roles = assign_role(document, column_id, role).roles
        if role is Role.TARGET:
            document = replace(document, settings=replace(document.settings, positive=None))
            self.request = self.request._replace(answers=replace(self.request.answers, classes=()))
        self._take(replace(document, roles=roles))

    def _take_likely_exposure(self) -> None:
        if self._likely_exposure:
            self._assign(Role.EXPOSURE, self._likely_exposure.id)

    def _choose_positive(self, positive: str | None) -> None:
        self._take(replace(self.document, settings=replace(self.document.settings, positive=positive)))

    def _type_classes(self) -> None:
        if self.classes.isModified():
            self.answer(replace(self.request.answers, classes=split_labels(self.classes.text())))

    def _choose_exposure_use(self, use: str | None) -> None:
        self.answer(replace(self.request.answers, exposure_as=use))

    def _tick_zeros(self, ticked: bool) -> None:
        self.answer(replace(self.request.answers, zero_is_missing=ticked))

    def _take_usual_rate(self) -> None:
        self.rate.setText(self._usual_rate)

    def _type_rate(self, text: str) -> None:
        try:
            rate = typed_number(text) if text.strip() else None
        except InputError:
            rate = 0.0
        self.rate_is_valid = rate is None or rate in RATES
        answers = self.request.answers
        self.answer(replace(answers, learning_rate=rate if self.rate_is_valid else None), answers.trust_match)


def _hint(text: str) -> Hint:
    hint = Hint(align=Qt.AlignmentFlag.AlignLeft)
    hint.set_text(text)
    return hint
