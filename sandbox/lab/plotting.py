"""Drawing a plot, in the one style that reports and sweeps share."""

import io
import warnings

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from sandbox.lab.findings import Plot

_OKABE_ITO = ["#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#555555"]
"""Colours that colour-blind readers can tell apart."""
_STYLE = {
    "axes.prop_cycle": cycler(color=_OKABE_ITO),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#888888",
    "axes.titlesize": 10,
    "font.size": 9,
    "legend.frameon": False,
    "lines.markersize": 4.5,
    "savefig.dpi": 150,
    "svg.hashsalt": "rts-sandbox",
    "text.parse_math": False,
}


def render(plot: Plot, kind: str) -> bytes:
    """`kind` is "svg" or "png"."""
    picture = io.BytesIO()
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # A user's title may be in a script that the font lacks.
        figure = Figure(plot.size, layout="constrained")
        plot.draw(figure)
        figure.savefig(picture, format=kind, metadata={"Date": None} if kind == "svg" else None)
    return picture.getvalue()
