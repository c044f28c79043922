"""The report's figures, as SVG text."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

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
_LABELLED = 40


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
def network(graph: nx.Graph) -> str:
    """Nodes have ``name``, ``kind`` and ``degree``; edges have ``predicted``."""
    figure = Figure(figsize=(9, 6.5))
    axes = figure.subplots()
    axes.set_axis_off()
    places = nx.spring_layout(graph, seed=0, k=2.2 / np.sqrt(len(graph)), iterations=120)
    handles = []
    for predicted, colour, style, label in (False, "#b9bec6", "-", "known"), (True, PREDICTED, "--", "predicted"):
        if edges := [(a, b) for a, b, flag in graph.edges(data="predicted") if flag == predicted]:
            nx.draw_networkx_edges(
                graph, places, edges, ax=axes, edge_color=colour, style=style, width=0.7 + 0.3 * predicted
            )
            handles.append(Line2D([], [], color=colour, linestyle="--" if predicted else "-", label=label))
    most = max(max(dict(graph.nodes(data="degree")).values()), 1)
    for kind, colour in COLOURS.items():
        nodes = sorted(
            (node for node, own in graph.nodes(data="kind") if own == kind), key=lambda node: -graph.degree[node]
        )
        if nodes:
            sizes = [25 + 220 * graph.nodes[node]["degree"] / most for node in nodes]
            nx.draw_networkx_nodes(
                graph, places, nodes, ax=axes, node_color=colour, node_size=sizes, edgecolors="white"
            )
            handles.append(Line2D([], [], color=colour, marker="o", linestyle="", label=TITLES[kind]))
        for node in nodes[: _LABELLED // 2]:
            name = graph.nodes[node]["name"].removeprefix("hsa-")
            text = name if len(name) <= 24 else f"{name[:23]}…"
            axes.annotate(text, places[node], (0, 7), textcoords="offset points", ha="center", fontsize=7.5)
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles))
    return _svg(figure)


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return text.getvalue()[text.getvalue().index("<svg") :]
