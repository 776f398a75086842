"""The window's sounds. With no sound device there is silence."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

import pygame

from skirmish.files import bundled


@contextmanager
def _hushed() -> Iterator[None]:
    """ALSA complains of a missing device straight to the terminal."""
    if sys.platform != "linux":
        yield
        return
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)


@cache
def _sounds() -> dict[str, pygame.mixer.Sound]:
    """The device is opened only once there is something to play."""
    with suppress(pygame.error, OSError), _hushed():
        pygame.mixer.init(buffer=1024)
        pygame.mixer.set_num_channels(16)
        return {path.stem: pygame.mixer.Sound(path) for path in (bundled("assets") / "sounds").glob("*.wav")}
    return {}


def play(name: str, volume: float) -> None:
    if volume and (sound := _sounds().get(name)):
        sound.set_volume(volume)
        sound.play()
