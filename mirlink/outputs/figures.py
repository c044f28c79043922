"""The report's figures, as SVG text."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from mirlink.kinds import TITLES

COLOURS = {"mirna": "#2f7ebc", "lncrna": "#3c9d5d", "ef": "#e08a1e"}
PREDICTED = "#c2338f"
_BASELINES = {"degree": "#555555", "mirna-degree": "#aaaaaa"}
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "mirlink",
    "text.parse_math": False,
    "font.family": "sans-serif",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}
_LONGEST_LABEL = 36


@matplotlib.rc_context(_STYLE)
def curves(evaluations: Sequence[Mapping[str, Any]], methods: Sequence[str]) -> str:
    """One split's ROC and precision-recall curves. ``methods`` fixes the colours across splits."""
    figure = Figure(figsize=(9, 3.2))
    roc, precision = figure.subplots(1, 2)
    for one in evaluations:
        name = one["method"]
        colour = _BASELINES.get(name, f"C{methods.index(name) % 10}")
        style: Any = {"color": colour, "linestyle": "--" if name in _BASELINES else "-", "linewidth": 1.4}
        roc.plot(one["roc_false_rates"], one["roc_true_rates"], **style)
        label = f"{name}: AUC {one['auc']:.3f}, AUPR {one['aupr']:.3f}"
        precision.plot(one["pr_recalls"], one["pr_precisions"], label=label, **style)
    roc.set(xlabel="False positive rate", ylabel="True positive rate", xlim=(-0.01, 1), ylim=(0, 1.01))
    precision.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, None))
    figure.legend(loc="outside right upper")
    return _svg(figure)


@matplotlib.rc_context(_STYLE)
def degrees(entities: pd.DataFrame) -> str:
    figure = Figure(figsize=(4.6, 3.2))
    axes = figure.subplots()
    for kind, group in entities.groupby("kind"):
        counts = group["degree"].value_counts()
        axes.loglog(
            counts.index, counts, "o", markersize=4, alpha=0.8, color=COLOURS[str(kind)], label=TITLES[str(kind)]
        )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter("")
    axes.set(xlabel="Known links", ylabel="Entities with that many")
    axes.legend()
    return _svg(figure)


@matplotlib.rc_context(_STYLE)
def modules(entities: pd.DataFrame) -> str:
    figure = Figure(figsize=(4.6, 3.2))
    axes = figure.subplots()
    counts = pd.crosstab(entities["module"], entities["kind"]).head(15)
    bottom = np.zeros(len(counts))
    for kind, heights in counts.items():
        axes.bar(counts.index, heights, bottom=bottom, color=COLOURS[str(kind)], label=TITLES[str(kind)])
        bottom += heights
    axes.set(xlabel="Module", ylabel="Entities", xticks=counts.index)
    axes.legend()
    return _svg(figure)


@matplotlib.rc_context(_STYLE)
def network(sides: Sequence[pd.DataFrame], known: Any, predicted: Any) -> str:
    """Two columns of entities, each with ``kind``, ``name`` and ``degree``, and two 0/1 matrices of edges."""
    figure = Figure(figsize=(9, 1 + 0.19 * max(map(len, sides))))
    axes = figure.subplots()
    heights = _untangled(known + 3 * predicted)
    styles: dict[str, Any] = {
        "known": {"color": "#9aa1ab", "linewidth": 0.5, "alpha": 0.5},
        "predicted": {"color": PREDICTED, "linewidth": 1.3, "linestyle": "--"},
    }
    for (label, style), edges in zip(styles.items(), (known, predicted), strict=True):
        lines = [((0, heights[0][row]), (1, heights[1][column])) for row, column in np.argwhere(edges)]
        if lines:
            axes.add_collection(LineCollection(lines, label=label, zorder=1, **style))
    most = max(side["degree"].max() for side in sides)
    for x, side in enumerate(sides):
        kind, sizes = side["kind"].iloc[0], 15 + 110 * side["degree"] / most
        axes.scatter([x] * len(side), heights[x], sizes, COLOURS[kind], edgecolors="white", label=TITLES[kind])
        for name, height in zip(side["name"], heights[x], strict=True):
            text = name if len(name) <= _LONGEST_LABEL else f"{name[: _LONGEST_LABEL - 1]}…"
            axes.text(x + (0.02 if x else -0.02), height, text, ha="left" if x else "right", va="center", fontsize=8)
    axes.set(xlim=(-0.45, 1.6))
    axes.set_axis_off()
    figure.legend(loc="outside lower center", ncols=4)
    return _svg(figure)


def _untangled(weights: Any) -> list[Any]:
    """Evenly spaced heights for both sides, with each entity near the mean of its partners."""
    heights = [np.linspace(0, 1, size) for size in weights.shape]
    for side in (0, 1) * 6:
        own = weights.T if side else weights
        means = own @ heights[1 - side] / np.maximum(own.sum(axis=1), 1)
        heights[side] = (np.argsort(np.argsort(means)) + 0.5) / len(means)
    return heights


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return text.getvalue()[text.getvalue().index("<svg") :]
