"""Asking the user for a file or a decision."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from gbgui.ui.widgets.controls import set_role

Button = QMessageBox.StandardButton
TABLE_FILES = (
    "*.csv *.tsv *.tab *.txt *.dat *.xlsx *.xlsm *.xls *.ods *.parquet *.pq *.dta *.sas7bdat *.xpt *.gz *.zip"
)
MODEL_FILES = "*.json *.ubj"


def choose_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(_folder()))
    return _remembered(Path(name)) if name else None


def choose_to_open(
    parent: QWidget, title: str, patterns: str = TABLE_FILES, kind: str = "Tables"
) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(
        parent, title, str(_folder()), f"{kind} ({patterns});;All files (*)"
    )
    return _remembered(Path(name)) if name else None


def choose_to_save(parent: QWidget, title: str, name: str | Path, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` describes each suffix that can be written. An existing file is returned only once confirmed."""
    suffixes = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    typed, kind = QFileDialog.getSaveFileName(parent, title, str(_folder() / name), ";;".join(suffixes))
    if not typed:
        return None
    path = Path(typed)
    if path.suffix.lower() not in kinds:
        # The file dialog has asked only about the name as it was typed.
        path = path.with_name(path.name + suffixes.get(kind, next(iter(kinds))))
        if path.exists() and not confirm_replacing(parent, f"{path.name} already exists."):
            return None
    return _remembered(path)


def confirm_replacing(parent: QWidget, cause: str) -> bool:
    labels = {Button.Cancel: "Cancel", Button.Yes: "Replace"}
    return decide(parent, cause, "Do you want to replace it?", labels) == Button.Yes


def decide(parent: QWidget, text: str, detail: str, labels: Mapping[Button, str]) -> int:
    """Waits for the answer. On Windows the box can be deleted before `exec` returns, which then gives 0."""
    box, answers = decision_box(parent, text, detail, labels), [int(Button.Cancel)]
    box.finished.connect(answers.append)
    box.exec()
    return answers[-1]


def decision_box(parent: QWidget, text: str, detail: str, labels: Mapping[Button, str]) -> QMessageBox:
    """The first button is the default, and Esc presses Cancel."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "gbgui", text, Button.NoButton, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText(detail)
    box.setStyleSheet("#qt_msgbox_label { font-weight: bold; min-width: 22em; }")
    for role, caption in labels.items():
        button = box.addButton(role)
        button.setText(caption)
        button.setIcon(QIcon())
    box.setDefaultButton(next(iter(labels)))
    set_role(box.defaultButton(), "primary")
    box.setEscapeButton(Button.Cancel)
    box.finished.connect(box.deleteLater)
    return box


def _folder() -> Path:
    return Path(str(QSettings().value("files/folder", Path.cwd())))


def _remembered(path: Path) -> Path:
    QSettings().setValue("files/folder", str(path.parent))
    return path
