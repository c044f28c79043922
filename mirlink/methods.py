"""The methods by name, with their parameters. Importing this module loads none of them."""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from mirlink.errors import MirlinkError
from mirlink.graphalg import parameters as usual
from mirlink.graphalg.parameters import PARAMETERS, Parameter, check

if TYPE_CHECKING:
    from mirlink.graphalg.model import Model
    from mirlink.graphalg.network import Network

__all__ = ["METHODS", "PARAMETERS", "Method", "Parameter", "fitter", "settle"]


@dataclass(frozen=True)
class Method:
    """A way to score pairs."""

    function: str
    """``module:name`` of a ``fit(network, seed, **parameters) -> Model``."""
    summary: str
    defaults: Mapping[str, Any] = field(default_factory=dict)


_STRUCTURE = {"structure": usual.STRUCTURE}
_SCALABLE = {**_STRUCTURE, "form": "auto"}
_FUSION = {"neighbours": usual.SNF_NEIGHBOURS, "steps": usual.SNF_STEPS}
_WALK = {**_FUSION, "alpha": usual.ALPHA, "left": usual.LEFT, "right": usual.RIGHT, **_SCALABLE}

METHODS = {
    "ensemble": Method(
        "mirlink.graphalg.ensemble:fit",
        "Logistic models and boosted trees that learn from held-out links how to weigh every signal",
        {"form": "auto"},
    ),
    "brwmll": Method(
        "mirlink.graphalg.papers:brwmll",
        "MEI-BRWMLL: a bi-random walk on fused similarities, and ML-KNN for entities with no link",
        {**_WALK, "mlknn_neighbours": usual.MLKNN_NEIGHBOURS},
    ),
    "brw": Method("mirlink.graphalg.papers:brw", "A bi-random walk on fused similarities", _WALK),
    "mlknn": Method(
        "mirlink.graphalg.papers:mlknn",
        "Multi-label nearest neighbours, by features alone",
        {"neighbours": usual.MLKNN_NEIGHBOURS, **_SCALABLE},
    ),
    "spm": Method(
        "mirlink.graphalg.papers:spm",
        "SPMLMI: structural perturbation of the bilayer network",
        {"rounds": usual.ROUNDS, "share": usual.SHARE, "perturb": usual.PERTURB, **_SCALABLE},
    ),
    "degree": Method("mirlink.graphalg.baselines:degree", "Popularity: the product of both ends' numbers of links"),
    "mirna-degree": Method("mirlink.graphalg.baselines:row_degree", "Popularity: the first end's number of links"),
    "laprls": Method(
        "mirlink.graphalg.baselines:laprls",
        "miREFScan: Laplacian regularised least squares",
        {"smoothing": 1.0, **_STRUCTURE},
    ),
    "rwr": Method(
        "mirlink.graphalg.baselines:rwr", "miREFRWR: a random walk with restart", {"restart": 0.5, **_STRUCTURE}
    ),
    "kbmf": Method(
        "mirlink.graphalg.baselines:kbmf",
        "Kernelised Bayesian matrix factorisation with twin kernels",
        {"rank": 20, "iterations": 100, **_STRUCTURE},
    ),
    "eplmi": Method("mirlink.graphalg.baselines:eplmi", "EPLMI: two-way diffusion of a resource", _STRUCTURE),
    "hgi": Method(
        "mirlink.graphalg.baselines:hgi",
        "SNFHGILMI: inference on the heterogeneous graph",
        {**_FUSION, "restart": 0.5, **_STRUCTURE},
    ),
}


def settle(method: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """All of a method's parameters: those given, checked, and the defaults. None stands for not given."""
    if method not in METHODS:
        raise MirlinkError(f"There is no method {method!r}. Choose one of {', '.join(METHODS)}.")
    defaults = METHODS[method].defaults
    given = {name: value for name, value in given.items() if value is not None}
    for name in given:
        if name not in defaults:
            owners = [other for other, entry in METHODS.items() if name in entry.defaults]
            fix = f"It belongs to {', '.join(owners)}." if owners else f"It takes {', '.join(defaults) or 'none'}."
            raise MirlinkError(f"The method {method} has no parameter {name}. {fix}")
    check(**given)
    return {name: PARAMETERS[name].type(given.get(name, default)) for name, default in defaults.items()}


def fitter(method: str, parameters: Mapping[str, Any]) -> Callable[["Network", int], "Model"]:
    """A function of a network and a seed that fits the method. It can be pickled, and imports only when called."""
    settled = settle(method, parameters)
    return partial(_fit, METHODS[method].function, settled)


def _fit(function: str, parameters: Mapping[str, Any], network: "Network", seed: int) -> "Model":
    if not len(network.reports):
        raise MirlinkError("There is no link to learn from. Load some with `mirlink load interactions`.")
    return pkgutil.resolve_name(function)(network, seed, **parameters)
