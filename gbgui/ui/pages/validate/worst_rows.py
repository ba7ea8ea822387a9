"""The rows that the model fits worst: of all, or of one cell of the confusion matrix."""

from gbgui.core.arrays import Ints
from gbgui.core.judging.scored import Scored
from gbgui.document.fitting import Prepared
from gbgui.document.table import Column, Kind
from gbgui.document.values import cell_text
from gbgui.lessons.judging import class_names
from gbgui.text.digits import show_number
from gbgui.text.phrases import counted
from gbgui.ui.pages.validate.part import Choices, Judged, Part, Show
from gbgui.ui.pages.validate.text_table import TextTable
from gbgui.ui.session.state import State
from gbgui.ui.widgets.controls import button

_MOST_ROWS, _MOST_FEATURES, _LONG_NUMBER = 50, 8, 8


class WorstRowsPart(Part):
    reads = ("cell", "threshold", "selected")

    def __init__(self, state: State) -> None:
        super().__init__(
            state,
            "Worst-fitted rows",
            f"The {_MOST_ROWS} rows that add most to the loss, which is ℓ times the row's weight. F is the "
            "fitted value, μ the expected one, and p(class) the probability given to the row's own class. "
            "Click a row to select it on every page.",
        )
        self.table = TextTable("Worst-fitted rows")
        self.everything = button("All", "link", "List the worst of all rows, and not of one cell")
        self._rows: list[int] = []
        self.add_bodies(self.table)
        self.add_controls(self.everything)
        self.table.picked.connect(self._select)
        self.everything.clicked.connect(self._let_go)

    def work(self, judged: Judged, choices: Choices) -> Show:
        cell = choices.cell if choices.cell and choices.cell.row_set in judged.sets else None
        name = cell.row_set if cell else next(iter(judged.sets))
        scored = judged.sets[name]
        among = scored.in_cell(cell.observed, cell.predicted, choices.threshold) if cell else None
        places = scored.worst(_MOST_ROWS, among)
        rows, indices = [judged.row_of(name, place) for place in places], scored.rows.index[places].tolist()
        lines = _lines(judged.prepared, scored, places, rows)

        def show() -> None:
            self._rows = rows
            self.title.setText(
                "Worst-fitted rows" if among is None else f"{counted(len(among), 'row')} in the cell"
            )
            self.hint.set_text(name)
            self.everything.setVisible(cell is not None)
            self.table.show_lines(lines)
            self.table.light(indices.index(choices.selected) if choices.selected in indices else None)
            self.show_body(self.table)

        return show

    def _select(self, line: int) -> None:
        if not self.state.updating:
            self.state.select(row=self._rows[line])

    def _let_go(self) -> None:
        self.chose.emit("cell", None)


def _short(column: Column, row: int) -> str:
    text = cell_text(column, row)
    return (
        show_number(column.values[row]) if column.kind is Kind.NUMBER and len(text) > _LONG_NUMBER else text
    )


def _lines(prepared: Prepared, scored: Scored, places: Ints, rows: list[int]) -> list[list[str]]:
    y, link = scored.rows.y[places], scored.loss.link
    if link.gives_probability:
        classes, own, p = class_names(prepared), y.astype(int), scored.predicted
        observed = [classes[each] for each in own]
        predicted = p[own, places] if len(p) > 1 else link.inverse((2 * y - 1) * scored.score[places])
    else:
        observed, predicted = [show_number(each) for each in y], link.inverse(scored.score[places])
    losses = scored.loss_weights[places] * scored.losses[places]
    columns = [*filter(None, (prepared.exposure, prepared.weight)), *prepared.columns[:_MOST_FEATURES]]
    lines = (
        [
            f"{row + 1:,}",
            seen,
            show_number(fitted),
            show_number(loss),
            *(_short(each, row) for each in columns),
        ]
        for row, seen, fitted, loss in zip(rows, observed, predicted, losses, strict=True)
    )
    return [
        [
            "row",
            prepared.target.name,
            link.symbol + "(class)" * link.gives_probability,
            "loss",
            *(each.name for each in columns),
        ],
        *lines,
    ]
