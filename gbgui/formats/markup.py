"""Text that XML and HTML can hold."""

import re

# Neither allows these, even as character references. A file's name can hold a lone surrogate.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def without_controls(text: str) -> str:
    """Each control character, other than a tab or a line's end, becomes the replacement character."""
    return _FORBIDDEN.sub("\ufffd", text)
