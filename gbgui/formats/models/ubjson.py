"""Universal Binary JSON, as XGBoost writes it. Every length is checked against the bytes that remain."""

from typing import Any

import numpy as np

from gbgui.formats.models.assembly import Broken

_NUMBERS = {
    mark.encode(): np.dtype(kind)
    for mark, kind in zip("iUIlLdD", ("i1", "u1", ">i2", ">i4", ">i8", ">f4", ">f8"), strict=True)
}
_CONSTANTS = {b"Z": None, b"T": True, b"F": False}


def loads(data: bytes) -> Any:
    return _Reader(data).value()


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    def value(self) -> Any:
        mark = self._take(1)
        if mark in _NUMBERS:
            return self._numbers(mark, 1).item()
        if mark == b"S":
            return self._text()
        if mark == b"[":
            return self._array()
        if mark == b"{":
            members = {}
            while not self._skip(b"}"):
                key = self._text()
                members[key] = self.value()
            return members
        return _CONSTANTS[mark]

    def _array(self) -> Any:
        mark = self._take(1) if self._skip(b"$") else None
        if self._skip(b"#"):
            count = self._length()
            return self._numbers(mark, count) if mark else [self.value() for _ in range(count)]
        items = []
        while not self._skip(b"]"):
            items.append(self.value())
        return items

    def _numbers(self, mark: bytes, count: int) -> Any:
        return np.frombuffer(self._take(count * _NUMBERS[mark].itemsize), _NUMBERS[mark])

    def _length(self) -> int:
        return int.from_bytes(self._take(_NUMBERS[self._take(1)].itemsize))

    def _text(self) -> str:
        return self._take(self._length()).decode()

    def _skip(self, mark: bytes) -> bool:
        found = self._data.startswith(mark, self._at)
        self._at += found
        return found

    def _take(self, size: int) -> bytes:
        start, self._at = self._at, self._at + size
        if self._at > len(self._data):
            raise Broken("it is cut short")
        return self._data[start : self._at]
