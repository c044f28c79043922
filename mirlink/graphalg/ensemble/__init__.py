"""The default method. It learns from the network itself how to weigh every signal; docs/ensemble.md has the method."""

from collections.abc import Callable
from dataclasses import dataclass, field

from mirlink.errors import MirlinkError
from mirlink.graphalg.ensemble.reasons import Support, support
from mirlink.graphalg.ensemble.scoring import Scorer
from mirlink.graphalg.ensemble.training import learnt_from
from mirlink.graphalg.model import Model
from mirlink.graphalg.network import Network
from mirlink.graphalg.similarity import views

__all__ = ["Ensemble", "Support", "fit", "support"]

FORMS = ("auto", "exact", "large")
LARGE = 1_000_000
"""Pairs from which the large form is picked."""


@dataclass(frozen=True, eq=False)
class Ensemble(Model):
    """A score is the estimated chance that the pair is among the next tenth of the links to be reported."""

    contributions: Callable[[int, int], dict[str, float]] = field(kw_only=True)
    """For a row and a column: a baseline and what each kind of signal added, which sum to the score."""


def fit(network: Network, seed: int = 0, form: str = "auto", learn_from: Network | None = None) -> Ensemble:
    """Learn from the network, or apply to it what was learnt from another, such as itself without a new entity."""
    if form not in FORMS:
        raise MirlinkError(f"The form must be one of {', '.join(FORMS)}, not {form!r}.")
    if not network.links.nnz:
        raise MirlinkError("The ensemble needs at least one known link. Load some links first.")
    learnt = learnt_from(learn_from or network, seed)
    large = form == "large" or (form == "auto" and network.shape[0] * network.shape[1] > LARGE)
    scorer = Scorer(network, learnt, large)
    sides = network.rows, network.columns
    cut = {
        "trees score only the candidates that a logistic model picks": scorer.screens,
        "link patterns with the largest hubs or the least linked entities cut": scorer.signals.approximate,
        "neighbours by a shortened search": any(view.approximate for side in sides for view in views(side).values()),
    }
    approximations = tuple(name for name, used in cut.items() if used)
    return Ensemble(
        scorer.scores,
        notes=learnt.notes,
        approximations=approximations,
        studied=scorer.expected.studied,
        contributions=scorer.contributions,
    )
