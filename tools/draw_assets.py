"""Draw the pictures in `assets/`. Each texture is a seamless tile that stands for 8 inches of table."""

import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

ASSETS = Path(__file__).resolve().parent.parent / "assets"
SIDE = 256
Field = NDArray[np.float64]
Colour = tuple[int, int, int]
random = np.random.default_rng(6)


def noise(across: float, down: float | None = None) -> Field:
    """Seamless noise with features about this many pixels in size, and a spread of 1."""
    waves = np.fft.fftfreq(SIDE)
    blur = np.exp(-((waves[None, :] * across) ** 2 + (waves[:, None] * (down or across)) ** 2))
    field = np.fft.ifft2(np.fft.fft2(random.normal(size=(SIDE, SIDE))) * blur).real
    return np.asarray((field - field.mean()) / field.std())


def courses(height: int, length: int) -> Field:
    """Staggered rows of blocks, each with its own tone, and dark joints."""
    y, x = np.mgrid[:SIDE, :SIDE]
    row, along = y // height, (x + y // height % 2 * length // 2) % SIDE
    tones = random.normal(size=(SIDE // height, SIDE // length))[row, along // length]
    return np.asarray(np.where((y % height == 0) | (along % length == 0), -3.5, tones))


def save_texture(name: str, colour: Colour, shade: Field) -> None:
    pixels = np.array(colour)[None, None, :] * (1 + shade[:, :, None] / 100)
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).quantize(64).save(ASSETS / f"{name}.png", optimize=True)


def draw_tree() -> None:
    picture = Image.new("RGBA", (512, 512))
    pen = ImageDraw.Draw(picture)
    layers = (
        ((0, 0, 0, 80), 150, 22),
        ((30, 66, 34, 255), 150, 0),
        ((46, 92, 44, 255), 115, -14),
        ((74, 124, 56, 255), 62, -34),
    )
    for colour, ring, shift in layers:
        pen.circle((246 + shift, 246 + shift), ring, colour)
        for lobe in range(11):
            turn, size = (lobe + random.random() / 2) * math.tau / 11, ring * (0.4 + random.random() / 7)
            pen.circle((246 + shift + ring * math.cos(turn), 246 + shift + ring * math.sin(turn)), size, colour)
    picture.resize((128, 128), Image.Resampling.LANCZOS).save(ASSETS / "tree.png", optimize=True)


def draw_icon() -> None:
    picture = Image.new("RGBA", (256, 256))
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((8, 8, 248, 248), 48, (200, 69, 47))
    for x, y in ((68, 68), (188, 68), (128, 128), (68, 188), (188, 188)):
        pen.circle((x, y), 24, "white")
    picture.resize((64, 64), Image.Resampling.LANCZOS).save(ASSETS / "icon.png", optimize=True)


if __name__ == "__main__":
    save_texture("grass", (104, 124, 74), 1.8 * noise(50) + 1.6 * noise(9) + 2.6 * noise(1.2))
    save_texture("road", (164, 146, 110), 2 * noise(30) + 3 * noise(2))
    save_texture("water", (62, 116, 156), 3 * noise(50) + 7 * np.maximum(0, noise(26, 4) - 0.9))
    save_texture("marsh", (82, 108, 88), 14 * np.tanh(2 * noise(16)) + 14 * np.maximum(0, noise(1, 7) - 1.2))
    save_texture("undergrowth", (62, 90, 50), 7 * noise(8) + 5 * noise(2))
    save_texture("leaves", (44, 90, 42), 20 * noise(5) + 6 * noise(2))
    save_texture("rock", (128, 126, 122), 9 * np.round(noise(26)) + 4 * noise(3))
    save_texture("rubble", (140, 134, 120), 13 * np.round(noise(7) * 0.7) + 4 * noise(2))
    save_texture("stone", (168, 162, 150), 9 * courses(8, 16) + 3 * noise(2))
    save_texture("roof", (112, 92, 88), 6 * courses(8, 16) + 3 * noise(3))
    save_texture("planks", (160, 124, 82), 6 * courses(16, 128) + 4 * noise(30, 1.5))
    draw_tree()
    draw_icon()
    save_texture("desert", (186, 160, 112), 1.6 * noise(60) + 1.8 * noise(40, 5) + 1.6 * noise(1.2))
    save_texture("snow", (168, 180, 194), 1.5 * noise(55) + 0.8 * noise(12) + 0.8 * noise(1.2))
    save_texture("street", (104, 104, 108), 2.6 * courses(8, 8) + 2 * noise(45) + 2 * noise(1.5))
    save_texture("deck", (92, 104, 116), 4.5 * courses(64, 128) + 1.2 * noise(40, 1.5))
    save_texture("dungeon", (96, 88, 80), 6 * courses(32, 32) + 3 * noise(14) + 3 * noise(2))
