"""Make the sounds in assets/sounds afresh: python3 tools/make_sounds.py"""

import wave
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Wave = NDArray[np.float64]
FOLDER = Path(__file__).parent.parent / "assets" / "sounds"
RATE = 22_050


def times(seconds: float) -> Wave:
    return np.arange(round(seconds * RATE), dtype=np.float64) / RATE


def fading(sound: Wave, attack: float = 0.002) -> Wave:
    """It swells, and dies away to nothing by its end."""
    now = np.arange(len(sound)) / RATE
    return np.asarray(sound * np.minimum(1, now / attack) * np.exp(-5 * now / now[-1]) * (1 - now / now[-1]))


def noise(seconds: float, low: float, high: float, attack: float = 0.002) -> Wave:
    count = len(times(seconds))
    spectrum, pitches = np.fft.rfft(np.random.default_rng(count).normal(size=count)), np.fft.rfftfreq(count, 1 / RATE)
    band = np.fft.irfft(
        spectrum * (pitches / low) ** 2 / (1 + (pitches / low) ** 2) / (1 + (pitches / high) ** 2), count
    )
    return fading(band / np.abs(band).max(), attack)


def tone(seconds: float, start: float, end: float = 0, partials: Iterable[float] = (1,), attack: float = 0.002) -> Wave:
    turns = np.cumsum(np.geomspace(start, end or start, len(times(seconds)))) * 2 * np.pi / RATE
    return fading(np.sum([np.sin(turns * each) / (place + 1) for place, each in enumerate(partials)], axis=0), attack)


def mixed(*parts: tuple[float, float, Wave]) -> Wave:
    """Each part has its start, and its loudness."""
    whole = np.zeros(max(round(start * RATE) + len(part) for start, _, part in parts))
    for start, loudness, part in parts:
        whole[round(start * RATE) :][: len(part)] += loudness * part
    return whole


def horn(step: float, *semitones: int) -> Wave:
    """The last note is held."""
    notes = [
        (n * step, 220 * 2 ** (each / 12), step * (6 if n == len(semitones) - 1 else 2))
        for n, each in enumerate(semitones)
    ]
    return mixed(
        *((start, 1.0, tone(length, pitch, partials=range(1, 7), attack=0.03)) for start, pitch, length in notes)
    )


def sounds() -> dict[str, tuple[float, Wave]]:
    """Each with its peak, so that what is heard most often is softest."""
    bounces = (0, 0.05, 0.08, 0.14, 0.17, 0.24, 0.29, 0.32)
    click = [mixed((0, 1, noise(0.03, 1500, 5000)), (0, 0.5, tone(0.03, 1300 + 230 * (n * 3 % 5)))) for n in range(8)]
    crack = mixed((0, 1, noise(0.22, 300, 3500)), (0, 0.7, tone(0.12, 170, 60)))
    arrow = mixed((0, 0.6, tone(0.12, 230, 180, (1, 2, 3))), (0.03, 1, noise(0.3, 2500, 5000, 0.09)))
    ring = mixed((0, 1, noise(0.05, 2000, 8000)), (0, 0.6, tone(0.4, 1150, partials=(1, 2.32, 3.01, 4.25, 5.4))))
    return {
        "dice": (0.35, mixed(*((start, 1 - 2 * start, each) for start, each in zip(bounces, click, strict=True)))),
        "bullet": (0.7, mixed((0, 1, crack), (0.11, 0.8, crack), (0.19, 0.9, crack))),
        "arrow": (0.5, mixed((0, 1, arrow), (0.1, 0.7, arrow))),
        "beam": (0.45, mixed(*((0.1 * n, 1, tone(0.2, 1900, 260, (1, 3))) for n in range(3)))),
        "spell": (0.5, mixed((0, 1, noise(0.6, 400, 1500, 0.2)), (0, 0.5, tone(0.6, 300, 1100, (1, 1.5), 0.1)))),
        "shell": (0.9, mixed((0, 1, noise(0.9, 40, 420)), (0, 1, tone(0.5, 110, 32)))),
        "charge": (0.6, mixed(*((0.09 * n + 0.02 * (n % 2), 0.4 + 0.1 * n, noise(0.1, 70, 320)) for n in range(7)))),
        "blow": (0.55, mixed((0, 1, ring), (0.16, 0.7, ring[::2][:3000]), (0.16, 0.5, noise(0.08, 200, 900)))),
        "hit": (0.55, mixed((0, 1, noise(0.1, 150, 1200)), (0, 1, tone(0.12, 210, 90)))),
        "fall": (
            0.7,
            mixed((0, 0.8, noise(0.1, 150, 1200)), (0.14, 1, tone(0.3, 120, 45)), (0.14, 0.7, noise(0.25, 60, 400))),
        ),
        "special": (
            0.35,
            mixed(
                *((0.06 * n, 1, tone(0.4, 880 * 2 ** (s / 12), partials=(1, 2))) for n, s in enumerate((0, 4, 7, 12)))
            ),
        ),
        "score": (0.4, mixed((0, 1, tone(0.25, 988, partials=(1, 2))), (0.09, 1, tone(0.5, 1319, partials=(1, 2))))),
        "rout": (0.4, horn(0.1, 7, 4, 0)),
        "turning": (0.8, mixed(*((0.28 * n, 1, tone(0.7, 95, 55, (1, 1.6))) for n in range(2)))),
        "victory": (0.6, horn(0.15, 3, 7, 10, 15, 10, 15)),
        "defeat": (0.55, horn(0.24, 3, 1, -2, -5)),
    }


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, (peak, sound) in sounds().items():
        with wave.open(str(FOLDER / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((sound / np.abs(sound).max() * peak * 32767).astype("<i2").tobytes())
