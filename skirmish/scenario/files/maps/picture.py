"""A map's picture: its shape, where something is drawn on it, and the file that the table will show."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from attrs import frozen
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageOps, UnidentifiedImageError

from skirmish.errors import SkirmishError

MOST_PIXELS = 16_384 * 16_384
_LONGEST_KEPT, _SHRUNK = 8192, 4096  # the tabletop would be slow to open a larger one, and shows no more of it
_SKETCH, _PATCH = 512, 8  # pixels
_SUFFIXES = {"PNG": ".png", "JPEG": ".jpg", "MPO": ".jpg", "WEBP": ".webp"}


@frozen(eq=False)
class Picture:
    content: bytes
    suffix: str
    shrunk: bool
    aspect: float  # width over height
    detail: NDArray[np.uint8]  # how much is drawn in each patch, by rows from the top


def read_picture(content: bytes) -> Picture | None:
    """None if it is no picture."""
    try:
        with _any_size(), Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "WEBP")) as image:
            return _picture(image, content)
    except UnidentifiedImageError:
        return None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise SkirmishError("the picture is damaged or cut short; export it again") from None


@contextmanager
def _any_size() -> Iterator[None]:
    """Map makers export more pixels than Pillow allows, so `MOST_PIXELS` stands in for its limit."""
    usual, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
    try:
        yield
    finally:
        Image.MAX_IMAGE_PIXELS = usual


def _picture(image: Image.Image, content: bytes) -> Picture:
    if image.width * image.height > MOST_PIXELS:
        size = f"{image.width:,} by {image.height:,} pixels"
        raise SkirmishError(f"the picture is {size}, over the limit of {MOST_PIXELS:,} in all; export it smaller")
    suffix, shrunk = _SUFFIXES[str(image.format)], max(image.size) > _LONGEST_KEPT
    if shrunk:
        image.thumbnail((_SHRUNK, _SHRUNK))
    upright = ImageOps.exif_transpose(image).convert("RGBA")
    if shrunk:
        upright.save(saved := io.BytesIO(), "PNG", compress_level=3)
        content, suffix = saved.getvalue(), ".png"
    sketch = upright.resize((_SKETCH, _SKETCH), Image.Resampling.BOX).convert("L")
    edges = ImageOps.crop(sketch.filter(ImageFilter.FIND_EDGES), 1)  # the filter leaves the rim as it was
    return Picture(content, suffix, shrunk, upright.width / upright.height, np.asarray(edges.reduce(_PATCH)))
