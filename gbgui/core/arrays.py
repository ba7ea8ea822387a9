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
    """Σ weights × values. np.dot would round differently with each number of BLAS threads."""
    return float(values.sum() if weights is None else np.einsum("i,i", values, weights))


def weighted(values: Floats, weights: Floats | None) -> Floats:
    return values if weights is None else values * weights


def largest(values: Floats) -> float:
    """The greatest size, without an array of sizes."""
    return max(float(values.max()), -float(values.min()))
