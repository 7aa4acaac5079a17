"""The look that all figures and tables share."""

import warnings
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib import font_manager, rcsetup, scale, ticker

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"]
MARKERS = "osD^v"

# matplotlib's own font has no Chinese, Japanese or Korean. These come with Linux, macOS and Windows.
_FALLBACK_FONTS = [
    "Noto Sans CJK SC",
    "WenQuanYi Zen Hei",
    "PingFang SC",
    "Hiragino Sans",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "Yu Gothic",
    "Malgun Gothic",
]


class _PlainLogScale(scale.LogScale):
    """A logarithmic axis labelled 0.1, 1, 10. The usual labels are formulas, which the style turns off."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)  # matplotlib 3.11 warns of a signature that names `axis`

    def set_default_locators_and_formatters(self, axis: Any) -> None:
        super().set_default_locators_and_formatters(axis)
        axis.set_major_formatter(ticker.StrMethodFormatter("{x:,.10g}"))
        axis.set_minor_formatter(_MinorLabels())


class _MinorLabels(ticker.LogFormatter):
    """Label the minor ticks that matplotlib would, on an axis too short for its major ones."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:,.10g}" if super().__call__(x, pos) else ""


def use_style() -> None:
    """Set the style of figures and tables. In both, a text such as "$5 and $6" stays text."""
    installed = set(font_manager.get_font_names())
    style: dict[Any, Any] = {
        "axes.axisbelow": True,
        "axes.edgecolor": "#888888",
        "axes.grid": True,
        "axes.prop_cycle": rcsetup.cycler(color=PALETTE),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 11,
        "figure.constrained_layout.use": True,
        "figure.dpi": 100,
        "figure.figsize": (7.5, 4),
        "font.family": ["DejaVu Sans", *[name for name in _FALLBACK_FONTS if name in installed]],
        "grid.color": "#E8E8E8",
        "image.cmap": "cividis",
        "legend.frameon": False,
        "svg.fonttype": "none",  # a saved figure's text stays text
        "svg.hashsalt": "clausewise",
        "text.parse_math": False,
    }
    mpl.rcParams.update(style)
    scale.register_scale(_PlainLogScale)
    warnings.filterwarnings(
        "ignore", "Glyph .* missing from"
    )  # a script that every font lacks shows as boxes
    pd.set_option("display.html.use_mathjax", False)
    pd.set_option("display.max_colwidth", 200)
    pd.set_option("display.max_columns", 40)
    pd.set_option("display.max_rows", 100)
