"""Draw the pictures in `assets/textures`. Each is a seamless tile that stands for 8 inches of table."""

import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

ASSETS = Path(__file__).resolve().parent.parent / "assets" / "textures"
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


def draw_star(name: str, points: int, waist: float, colours: list[Colour]) -> None:
    """A palm, a fir or some alien growth from above: stars, each smaller and lighter than the last."""
    picture = Image.new("RGBA", (512, 512))
    pen = ImageDraw.Draw(picture)
    for layer, colour in enumerate([(0, 0, 0, 70), *colours]):
        reach, middle = 230 * (1 - max(0, layer - 1) / (len(colours) + 0.4)), 270 if layer == 0 else 246
        turns = [(n + max(1, layer) * 0.7) * math.pi / points for n in range(2 * points)]
        spans = [reach * (waist if n % 2 else 1) for n in range(2 * points)]
        corners = [(middle + r * math.cos(t), middle + r * math.sin(t)) for r, t in zip(spans, turns, strict=True)]
        pen.polygon(corners, colour)
    picture.resize((128, 128), Image.Resampling.LANCZOS).save(ASSETS / f"{name}.png", optimize=True)


def draw_crate() -> None:
    picture = Image.new("RGBA", (128, 128))
    pen = ImageDraw.Draw(picture)
    pen.rectangle((36, 36, 108, 108), (0, 0, 0, 90))
    pen.rectangle((26, 26, 98, 98), (150, 112, 60), (52, 42, 30), 6)
    pen.line((26, 26, 98, 98, 98, 26, 26, 98), (84, 64, 40), 6)
    picture.save(ASSETS / "crate.png", optimize=True)


def draw_icon() -> None:
    picture = Image.new("RGBA", (256, 256))
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((8, 8, 248, 248), 48, (200, 69, 47))
    for x, y in ((68, 68), (188, 68), (128, 128), (68, 188), (188, 188)):
        pen.circle((x, y), 24, "white")
    picture.save(ASSETS / "icon.png", optimize=True)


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
    save_texture("moor", (70, 72, 66), 4 * noise(45) + 3 * noise(8) + 4 * noise(1.2))
    save_texture("alien", (122, 88, 84), 2.4 * noise(55) + 5 * np.minimum(0, abs(noise(26)) * 9 - 1) + 2 * noise(1.4))
    save_texture("mud", (104, 90, 70), 3 * noise(30) + 4 * noise(2))
    save_texture("track", (150, 122, 84), 2 * noise(40, 3) + 3 * noise(2))
    save_texture("dune", (210, 184, 130), 7 * np.tanh(2 * noise(34, 6)) + noise(1.2))
    save_texture("scrub", (152, 138, 86), 5 * noise(8) + 5 * noise(2))
    save_texture("sandstone", (164, 118, 80), 9 * np.round(noise(26)) + 4 * noise(3))
    save_texture("adobe", (222, 200, 164), 2 * noise(20) + 1.5 * noise(2))
    save_texture("ice", (120, 164, 200), 3 * noise(50) + 12 * np.maximum(0, 1 - 9 * abs(noise(40))))
    save_texture("drift", (214, 222, 232), 3 * noise(24, 8) + noise(1.2))
    save_texture("slush", (134, 138, 144), 4 * noise(30, 4) + 3 * noise(2))
    save_texture("asphalt", (62, 63, 68), 3 * noise(40) + 5 * noise(1))
    save_texture("concrete", (156, 154, 150), 2 * courses(64, 64) + 2 * noise(3))
    save_texture("bulkhead", (44, 52, 64), 9 * courses(16, 64) + 2 * noise(30, 1.5))
    save_texture("grating", (120, 130, 138), 7 * courses(8, 8).clip(-3.5, 0.2))
    save_texture("scrap", (116, 100, 92), 20 * np.round(noise(16, 5) * 0.8) + 4 * noise(2))
    save_texture("slime", (66, 150, 134), 14 * np.tanh(2 * noise(18)) + 3 * noise(3))
    save_texture("masonry", (54, 50, 50), 10 * courses(16, 32) + 4 * noise(2))
    save_texture("growth", (84, 56, 84), 7 * noise(8) + 5 * noise(2))
    draw_star("palm", 7, 0.22, [(44, 96, 44), (84, 140, 60), (124, 96, 50)])
    draw_star("fir", 11, 0.62, [(26, 58, 44), (44, 84, 62), (226, 234, 240)])
    draw_star("thorn", 9, 0.16, [(30, 26, 24), (52, 44, 36), (84, 72, 56)])
    draw_star("spore", 12, 0.7, [(70, 36, 96), (128, 70, 160), (120, 230, 210)])
    draw_crate()
