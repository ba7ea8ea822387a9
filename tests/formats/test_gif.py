import tracemalloc

import numpy as np
import pytest
from PIL import Image, ImageSequence

from gbgui.formats.gif import write_gif


def test_frames_come_back_with_their_delays_and_a_moved_mark_leaves_no_ghost(tmp_path):
    frames = np.full((4, 40, 200, 3), 255, np.uint8)
    frames[:, :10] = np.random.default_rng(1).integers(200, 256, (10, 200, 3))
    for frame, left in zip(frames, (0, 50, 50, 120), strict=True):
        frame[20:30, left : left + 30] = 201, 76, 4
    write_gif(tmp_path / "a.gif", zip(frames, (100, 200, 300, 400), strict=True))
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.info["loop"] == 0
        read = [
            (np.array(each.convert("RGB")), each.info["duration"]) for each in ImageSequence.Iterator(gif)
        ]
    pixels = np.array([each for each, _ in read])
    assert [delay for _, delay in read] == [100, 200, 300, 400]
    assert (pixels[:, 10:] == frames[:, 10:]).all()
    assert (pixels[:, :10] == pixels[0, :10]).all()
    assert np.abs(pixels.astype(int) - frames).max() < 20


def test_memory_does_not_grow_with_the_frames(tmp_path):
    def peak(count):
        tracemalloc.start()
        write_gif(tmp_path / "a.gif", ((np.full((100, 100, 3), n, np.uint8), 50) for n in range(count)))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)
    assert peak(80) < 1.5 * peak(4)


def test_an_abandoned_animation_leaves_the_old_file(tmp_path):
    def frames():
        yield np.zeros((5, 5, 3), np.uint8), 50
        raise KeyboardInterrupt

    (path := tmp_path / "a.gif").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt):
        write_gif(path, frames())
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]
