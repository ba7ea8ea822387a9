"""A looping GIF, written a frame at a time. Pillow's own `save` would keep every frame until the end."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from gbgui.formats.atomic import write_atomically

Pixels = NDArray[np.uint8]
"""Row × column × red, green and blue."""
# Of a frame's 256 colours, the commonest are kept exactly, and the last lets the frame before show through.
_EXACT, _CLEAR = 64, 255
_TRAILER, _LEAVE_IN_PLACE = b";", 1


def write_gif(path: Path, frames: Iterable[tuple[Pixels, int]]) -> None:
    """Each frame has its delay in milliseconds. Only changes are written, so still parts cannot flicker."""
    before = None
    with write_atomically(path) as file:
        for pixels, delay in frames:
            colours = (
                pixels[..., 0].astype(np.int32) << 16 | pixels[..., 1].astype(np.int32) << 8 | pixels[..., 2]
            )
            changed = np.ones(colours.shape, bool) if before is None else colours != before
            # A frame that repeats the last still takes its time, as one clear pixel.
            rows, columns = (np.flatnonzero(changed.any(axis)).tolist() or [0] for axis in (1, 0))
            box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            patch = _indexed(colours[box], changed[box])
            if before is None:
                file.writelines(
                    GifImagePlugin.getheader(patch.copy(), info={"loop": 0, "optimize": False})[0]
                )
            parts = GifImagePlugin.getdata(
                patch,
                (columns[0], rows[0]),
                duration=delay,
                transparency=_CLEAR,
                disposal=_LEAVE_IN_PLACE,
                include_color_table=True,
            )
            file.writelines(parts)
            # Pillow leaves this list in a cycle, which would wait for the collector.
            parts.clear()
            before = colours
        file.write(_TRAILER)


def _indexed(colours: NDArray[np.int32], changed: NDArray[np.bool_]) -> Image.Image:
    """A ground that was only nearly white would leave a ghost wherever a mark has moved away."""
    distinct, counts = np.unique(np.append(colours[changed], colours[0, 0]), return_counts=True)
    channels = (distinct[:, None] >> [16, 8, 0] & 255).astype(np.uint8)
    reduced = Image.fromarray(channels[None]).quantize(_CLEAR - _EXACT)
    entries, palette = np.array(reduced)[0], np.zeros((256, 3), np.uint8)
    palette[entries] = np.array(reduced.convert("RGB"))[0]
    commonest = np.argsort(-counts)[:_EXACT]
    entries[commonest] = _CLEAR - 1 - np.arange(len(commonest))
    palette[entries[commonest]] = channels[commonest]
    indices = np.full(colours.shape, _CLEAR, np.uint8)
    indices[changed] = entries[np.searchsorted(distinct, colours[changed])]
    image = Image.fromarray(indices)
    image.putpalette(palette.tobytes())
    return image
