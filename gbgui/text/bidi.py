"""Keeps a name or label in Arabic or Hebrew from reordering the text around it."""

import unicodedata
from functools import lru_cache

_FIRST_STRONG_ISOLATE, _END_OF_ISOLATE = "\u2068", "\u2069"
_ISOLATES = dict.fromkeys(range(0x2066, 0x206A))
_REORDERING = {"R", "AL", "AN", "RLE", "RLO", "RLI", "LRE", "LRO", "LRI", "FSI", "PDI"}


@lru_cache(maxsize=4096)
def isolated(text: str) -> str:
    """For a user's text within ours. Without it, 1 < NAME ≤ 5 is drawn as 1 < 5 ≥ NAME.

    Text that runs left to right is returned as it is.
    """
    if _REORDERING.isdisjoint(map(unicodedata.bidirectional, text)):
        return text
    return _FIRST_STRONG_ISOLATE + text.translate(_ISOLATES) + _END_OF_ISOLATE
