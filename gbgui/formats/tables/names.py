"""The names of a table's columns."""

from collections.abc import Collection
from itertools import count

from gbgui.core.errors import InputError
from gbgui.formats.tables.options import ReadOptions
from gbgui.text.phrases import listed


def respelled(names: tuple[str, ...], known: Collection[str]) -> tuple[str, ...]:
    """AGE stands for a known column called age."""
    absent = {name.casefold(): name for name in known if name not in names}
    return tuple(name if name in known else absent.get(name.casefold(), name) for name in names)


def distinct(names: tuple[str, ...], notes: list[str]) -> tuple[str, ...]:
    distinct: list[str] = []
    taken = set(names)
    for name in names:
        if name and name in distinct:
            new = next(new for number in count(2) if (new := f"{name} ({number})") not in taken)
            notes.append(f"Another column called “{name}” is renamed “{new}”.")
            taken.add(name := new)
        distinct.append(name)
    return tuple(distinct)


def check_chosen_names(names: tuple[str, ...], options: ReadOptions) -> None:
    for name, _ in options.types:
        if name not in names:
            raise InputError(
                f"There is no column called “{name}”. The columns are {listed(list(names), 20)}."
            )
