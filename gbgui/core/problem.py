"""The data that a run is fitted to."""

from dataclasses import dataclass

from gbgui.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Feature:
    """One value for every row of the table. NaN is missing, and a category holds indices into `levels`."""

    name: str
    values: Floats
    levels: tuple[str, ...] | None = None


@dataclass(frozen=True, eq=False)
class Problem:
    """`rows` lists the table rows in use, ascending. `y`, `weights` and `offset` have one entry for each."""

    features: tuple[Feature, ...]
    rows: Ints
    y: Floats
    weights: Floats | None = None
    offset: Floats | None = None
    ids: Ints | None = None
    """Names for the rows in use that outlast edits to the table. By default, `rows` serves."""

    def score(self, F: Floats, at: Ints | slice = slice(None)) -> Floats:
        """What the loss sees: F, given for the entries `at`, with their offset."""
        return F if self.offset is None else F + self.offset[at]
