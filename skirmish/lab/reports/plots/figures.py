"""The look that all plots share, and writing them out."""

import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from skirmish.files import replacing
from skirmish.words import printable

RED, BLUE, GREY, INK = "#c0442e", "#2f6bb3", "#9a9a94", "#26262a"
SIDES = (RED, BLUE)

Drawing = Callable[[Figure], None]

_STYLE: Any = {
    "text.parse_math": False,  # a $ in a name is a dollar sign
    "svg.fonttype": "none",  # the browser draws the text, so it has every alphabet
    "svg.hashsalt": "skirmish",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "axes.edgecolor": GREY,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}


@contextmanager
def _drawn(drawing: Drawing) -> Iterator[Figure]:
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure()
        drawing(figure)
        yield figure


def save(drawing: Drawing, path: Path, kind: str | None = None) -> None:
    with _drawn(drawing) as figure, replacing(path) as draft:
        figure.savefig(draft, format=kind or path.suffix[1:].lower(), dpi=130)


def as_svg(drawing: Drawing) -> bytes:
    with _drawn(drawing) as figure:
        figure.savefig(file := io.BytesIO(), format="svg", metadata={"Date": None, "Creator": None})
    return file.getvalue()


def label(text: object, most: int = 28) -> str:
    """A user's text, short enough for an axis."""
    words = printable(str(text))
    return words if len(words) <= most else words[: most - 1] + "…"


def heat_map(
    axes: Axes,
    values: Sequence[Sequence[float]],
    cells: Sequence[Sequence[str]],
    rows: Sequence[object],
    columns: Sequence[object],
    diverging: bool,
) -> None:
    """`diverging` values run from 0 to 1, and are even at a half. NaN leaves a cell blank."""
    grid = np.array(values, float)
    top = 1.0 if diverging else max(float(np.nanmax(grid)), 1e-9)
    image = axes.imshow(grid, cmap="RdBu_r" if diverging else "YlOrRd", vmin=0, vmax=top, aspect="auto")
    for ticks, names in ((axes.set_xticks, columns), (axes.set_yticks, rows)):
        step = -(-len(names) // 24)
        ticks(range(0, len(names), step), [label(name, 20) for name in names[::step]])
    if sum(len(label(name, 20)) + 2 for name in columns[:24]) > 70:
        axes.tick_params("x", labelrotation=45)
        for text in axes.get_xticklabels():
            text.set(horizontalalignment="right", rotation_mode="anchor")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    if max(grid.shape) > 16:
        axes.figure.colorbar(image, ax=axes)
        return
    for (row, column), value in np.ndenumerate(grid):
        dark = abs(value - 0.5) > 0.3 if diverging else value > 0.62 * top
        axes.text(column, row, cells[row][column], ha="center", va="center", size=9, color="white" if dark else INK)
