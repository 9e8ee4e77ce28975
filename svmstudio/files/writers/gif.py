"""Packs pictures into an animated GIF."""

import io
from collections.abc import Sequence

import numpy as np

FRAME_MS = 120
END_FRAME_MS = 1200
# The palette is chosen from about this many of the frames.
PALETTE_FRAMES = 5


def to_gif(size: tuple[int, int], frames: Sequence[bytes]) -> bytes:
    """Return a looping GIF of frames of RGBX bytes, which pauses on the first and the last."""
    from PIL import Image

    pictures = [Image.frombytes("RGB", size, frame, "raw", "RGBX") for frame in frames]
    samples = [*pictures[:: max(len(pictures) // PALETTE_FRAMES, 1)], pictures[-1]]
    montage = Image.frombytes("RGB", (size[0], size[1] * len(samples)), b"".join(each.tobytes() for each in samples))
    # One palette and no dithering: nothing flickers from frame to frame, and the file is half the size.
    palette = montage.quantize(255, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    # Pillow matches colours only roughly. The background colour is restored, so that no box shows on a slide.
    colours = np.reshape(first.getpalette() or [], (-1, 3))
    colours[np.asarray(first)[0, 0]] = np.asarray(pictures[0])[0, 0]
    for picture in (first, *rest):
        picture.putpalette(colours.ravel().tolist())
    durations = [END_FRAME_MS if index in (0, len(rest)) else FRAME_MS for index in range(len(pictures))]
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False)
    return file.getvalue()
