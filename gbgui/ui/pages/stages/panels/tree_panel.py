"""Phase 2: the tree and its leaf regions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from gbgui.core.fit.adaboost import own_values
from gbgui.core.fit.recipe import LeafOverride
from gbgui.core.fit.second_order import pruned_splits
from gbgui.core.fit.split_search import FeatureCandidates, candidates
from gbgui.core.fit.stage import FittedTerm
from gbgui.document.edits import SetLeafEdits
from gbgui.document.position import Phase
from gbgui.document.rules import rule_text
from gbgui.text.bidi import isolated
from gbgui.text.digits import leaf_name, show_number
from gbgui.ui.charts.splits.options import Options
from gbgui.ui.charts.splits.recorded import recorded_split
from gbgui.ui.charts.splits.view import SplitFigure
from gbgui.ui.charts.tree.boxes import leaf_equations, node_boxes, unfolded_splits
from gbgui.ui.charts.tree.diagram import TreeDiagram
from gbgui.ui.charts.tree.outline import TreeOutline
from gbgui.ui.charts.tree.sums import sum_lines
from gbgui.ui.frame import Fit, Frame
from gbgui.ui.pages.stages.panel import Panel
from gbgui.ui.session.state import State
from gbgui.ui.widgets.controls import Choice, Tabs
from gbgui.ui.widgets.entry_dialog import EntryDialog
from gbgui.ui.widgets.symbols import defined
from gbgui.ui.widgets.typed_number import typed_number

_DIAGRAM, _OUTLINE, _WHY = range(3)
_TITLE = "Tree and leaf regions"
_CELLS_AT_ONCE = 20_000
_SYMBOLS = "h", "Rⱼ", "γ*", "γⱼ", "ν"
_SECOND_ORDER_SYMBOLS = "G", "H", "S", "λ", "h", "Rⱼ", "γⱼ", "ν"
_Subject = tuple[Fit, int, int, int]


class TreePanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, _TITLE, Phase.TREE)
        self._editing: LeafOverride | None = None
        self._explained: _Subject | None = None
        self.diagram, self.outline, self.splits = TreeDiagram(), TreeOutline(), SplitFigure()
        for view in (self.diagram, self.outline):
            view.node_clicked.connect(self._select)
            view.node_double_clicked.connect(self._edit_node)
        self.tabs = Tabs(["Diagram", "Outline", "Why this split"])
        self.tabs.switched.connect(self.refresh)
        state.leaf_edit_requested.connect(self._edit_lit_leaf)
        self.card.title.short = "Tree"
        self.card.define(defined(*_SYMBOLS))
        self.part = Choice("Which of the stage's trees is shown", "quiet")
        self.part.chosen.connect(state.show_part)
        self.part.hide()
        self.card.add_controls(self.part, self.tabs)
        self.card.add_bodies(self.diagram, self.outline, self.splits)

    def draw(self, frame: Frame) -> None:
        term, columns, penalties = frame.term, frame.prepared.columns, frame.run.recipe.shape.penalties
        self.card.define(defined(*(_SECOND_ORDER_SYMBOLS if penalties else _SYMBOLS)))
        self.card.title.setText(f"Tree for {isolated(frame.class_name)}" if frame.class_name else _TITLE)
        parts = frame.vectors.parts
        self.part.offer([(f"{part + 1:,} of {parts:,}", part) for part in range(parts)], frame.vectors.part)
        self.part.setVisible(parts > 1)
        if self._explained and self._explained[0] is not frame.fit:
            self._explained = None
        if term is None:
            self.card.show_message("Stage 0 has no tree: every row gets the same score, F₀.")
            return
        if not frame.reached(Phase.TREE):
            fitted = "the residuals" if frame.run.loss.is_quadratic else "g"
            self.card.show_message(
                f"Phase 2 reads {frame.library}'s tree.\nIt will show the splits and each leaf's h."
                if frame.library
                else "Phase 2 grows a tree on g and the curvature.\nIt will show each node's G, H and S."
                if penalties
                else "Phase 2 fits a tree h to y, with the weights D.\nIt will show each leaf's vote."
                if frame.run.recipe.step == "adaboost"
                else f"Phase 2 fits a tree h to {fitted}.\nIt will show the splits and each leaf's mean."
            )
            return
        lit = frame.lit_node(self.state.selection)
        rule, phase = frame.run.recipe.step, frame.position.phase
        if self.tabs.index == _DIAGRAM:
            path = () if lit is None else term.tree.ancestry(lit)
            boxes = node_boxes(term, columns, rule, phase, penalties, (lit or 0) if frame.library else None)
            self.diagram.show_tree(boxes, path, self._describe)
            self.card.show_body(self.diagram)
        elif self.tabs.index == _OUTLINE:
            self.outline.show_tree(term, columns, rule, phase, lit, penalties, folds=bool(frame.library))
            self.card.show_body(self.outline)
        else:
            self._explain_split(frame, term, lit or 0)

    def _explain_split(self, frame: Frame, term: FittedTerm, index: int) -> None:
        """A leaf is explained by the split that made it, unless it had one that was pruned."""
        node = term.tree.nodes[index]
        index = index if node.split or pruned_splits(term.tree, index) else node.parent or 0
        if frame.document.model:
            self.card.show_message(
                recorded_split(frame.document.model.trained, term, index, frame.prepared.columns)
            )
            return
        subject = frame.fit, frame.position.stage, frame.vectors.output, index
        if subject == self._explained:
            self.card.show_body(self.splits)
        elif len(frame.vectors.y) * len(frame.prepared.columns) <= _CELLS_AT_ONCE:
            self._show_candidates(subject, candidates(frame.vectors, index))
            self.card.show_body(self.splits)
        else:
            if self.card.body is not self.splits:
                self.card.show_message("Weighing every split…")
            self.state.tasks.start(
                "Weighing every split",
                lambda task: candidates(frame.vectors, index),
                partial(self._receive_candidates, subject),
                key="splits",
            )

    def _receive_candidates(self, subject: _Subject, found: Sequence[FeatureCandidates]) -> None:
        self._show_candidates(subject, found)
        self.refresh()

    def _show_candidates(self, subject: _Subject, found: Sequence[FeatureCandidates]) -> None:
        fit, number, output, node = self._explained = subject
        columns, tree = fit.prepared.columns, fit.run.stages[number - 1].terms[output].tree
        options = Options(found, columns, fit.run.recipe, pruned=bool(pruned_splits(tree, node)))
        self.splits.show_splits(options, rule_text(tree, node, columns))

    def _describe(self, node: int) -> str:
        frame = self.state.frame
        if frame is None or frame.term is None:
            return ""
        rule = rule_text(frame.term.tree, node, frame.prepared.columns, most_levels=40)
        if penalties := frame.run.recipe.shape.penalties:
            rule = "\n".join((rule, *sum_lines(frame.term.tree, node, frame.prepared.columns, penalties)))
        leaf = frame.term.tree.nodes[node].leaf
        if leaf is None:
            is_folded = frame.library and node not in unfolded_splits(
                frame.term.tree, frame.lit_node(self.state.selection) or 0
            )
            return f"{rule}\n" + ("Click to unfold." if is_folded else "Double-click to see why this split.")
        step = frame.run.recipe.step
        values = filter(None, leaf_equations(frame.term, step, frame.position.phase, leaf))
        advice = "The leaf's own step takes the place of h." if step.by_leaf else "Double-click to change h."
        if frame.library:
            advice = f"h is {frame.library}'s leaf value ÷ its learning rate."
        elif pruned_splits(frame.term.tree, node):
            advice = "Double-click to see the splits that fell short."
        return "\n".join((rule, *values, advice))

    def _select(self, node: int | None) -> None:
        self.state.select(node=node)

    def _edit_lit_leaf(self) -> None:
        frame = self.state.frame
        if frame is None or frame.term is None or not frame.reached(Phase.TREE):
            self.state.notify("There is no tree on show yet. Step on to a stage's second phase.")
            return
        tree = frame.term.tree
        self._edit_node(tree.leaf_nodes[tree.leaves_under(frame.lit_node(self.state.selection) or 0)[0]])

    def _edit_node(self, index: int) -> None:
        frame = self.state.frame
        if frame is None or (term := frame.term) is None:
            return
        node = term.tree.nodes[index]
        if node.leaf is None or pruned_splits(term.tree, index):
            self.state.select(node=index)
            self.tabs.buttons[_WHY].click()
        elif frame.library:
            self.state.notify("A trained model's leaves stay as they are. To change one, fit this in gbgui.")
        elif frame.run.recipe.step.by_leaf:
            self.state.notify(
                "This step rule takes only the regions from the tree. To change h, use Line search."
            )
        else:
            h = float(term.h[node.leaf])
            self._editing = LeafOverride(frame.position.stage, term.tree.signature, node.leaf, h, term.output)
            title = f"{leaf_name(node.leaf)}: {rule_text(term.tree, index, frame.prepared.columns)}"
            name, own = own_values(term, frame.run.recipe.step)
            value = show_number(own[node.leaf])
            advice = f"The leaf's {name} is {value}. Give it another value, and watch γ* move."
            dialog = EntryDialog(self.window(), title, advice, "h =", f"{h:.10g}", "Change", typed_number)
            if node.leaf in term.edited:
                dialog.offer_none(f"Use the {name}")
            dialog.entered.connect(self._set_leaf)
            dialog.open()

    def _set_leaf(self, h: float | None) -> None:
        leaf = self._editing
        if leaf and (h is None or f"{h:.10g}" != f"{leaf.h:.10g}"):
            others = [
                edit
                for edit in self.state.document.leaf_edits
                if (edit.stage, edit.output, edit.leaf) != (leaf.stage, leaf.output, leaf.leaf)
            ]
            self.state.apply(SetLeafEdits((*others, *([] if h is None else [replace(leaf, h=h)]))))
