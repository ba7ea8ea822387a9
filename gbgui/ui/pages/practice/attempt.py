"""How far the student has got with one problem."""

from dataclasses import dataclass

from gbgui.lessons.practice.exercise import Exercise
from gbgui.lessons.practice.marking import Grade, Marking, mark_answers


@dataclass
class Attempt:
    """`marking` is of the entries as they stand, and is dropped when one changes."""

    exercise: Exercise
    entries: list[str | bool]
    marking: Marking | None = None
    wrong_tries: int = 0
    solved: bool = False
    hint_shown: bool = False
    solution_shown: bool = False

    @classmethod
    def at(cls, exercise: Exercise) -> "Attempt":
        return cls(exercise, [""] * len(exercise.blanks))

    def enter(self, place: int, entry: str | bool) -> None:
        self.entries[place], self.marking = entry, None

    def check(self) -> None:
        is_new = self.marking is None
        self.marking = marking = mark_answers(self.exercise, self.entries)
        self.wrong_tries += is_new and Grade.WRONG in marking.marks
        # An answer copied from the solution is right, but does not count as solved.
        self.solved |= marking.right and not self.solution_shown
        self.solution_shown |= marking.right

    @property
    def begun(self) -> bool:
        return self != Attempt.at(self.exercise)

    @property
    def status(self) -> str:
        return (
            "solved"
            if self.solved
            else "shown"
            if self.solution_shown
            else "try again"
            if self.wrong_tries
            else ""
        )

    @property
    def feedback(self) -> str:
        marking = self.marking
        if marking is None:
            return ""
        if marking.right:
            return "Right."
        lines = [f"{slip.title}. {slip.why}" for slip in marking.slips]
        if lines:
            lines.insert(
                0,
                "That matches a common mistake."
                if len(lines) == 1
                else "That matches these common mistakes.",
            )
        lines += marking.remarks
        if not lines and Grade.WRONG in marking.marks:
            lines.append("Not right yet, and not a common mistake. Check the arithmetic, or take the hint.")
        if Grade.EMPTY in marking.marks:
            lines.append(
                "Fill in the rest." if set(marking.marks) != {Grade.EMPTY} else "Give an answer first."
            )
        return "\n".join(lines)
