"""A way to remember work done on an array, without keeping the array alive."""

import weakref

import numpy as np


class ArrayKey:
    """A cache key that equals another only while both stand for one living array."""

    def __init__(self, array: np.ndarray) -> None:
        self._reference, self._hash = weakref.ref(array), id(array)

    @property
    def array(self) -> np.ndarray:
        array = self._reference()
        assert array is not None
        return array

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ArrayKey) and self._reference() is other._reference() is not None
