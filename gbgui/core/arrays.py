"""Names for the array types."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

EPSILON = float(np.finfo(np.float64).eps)


def total(values: Floats, weights: Floats | None = None) -> float:
    """Σ weights × values. A long np.dot would round differently with each number of BLAS threads."""
    if weights is None:
        return float(np.add.reduce(values))
    return float(values.dot(weights) if len(values) <= 1024 else np.einsum("i,i", values, weights))


def weighted(values: Floats, weights: Floats | None) -> Floats:
    return values if weights is None else values * weights


def largest(values: Floats) -> float:
    """The greatest size, without an array of sizes."""
    return max(float(values.max()), -float(values.min()))


def frozen(array: NDArray[Any], dtype: type) -> NDArray[Any]:
    """For a kernel, since numba compiles anew for each mix of type, layout and writability."""
    view: NDArray[Any] = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view
