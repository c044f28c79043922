"""An entity's best new partners: the experiments to do."""

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from mirlink import FilePath
from mirlink.cypher import statement
from mirlink.errors import MirlinkError
from mirlink.kinds import Pair
from mirlink.methods import METHODS
from mirlink.names.species import HUMAN, Species
from mirlink.progress import note, warn
from mirlink.store import catalog
from mirlink.store.database import Database, Row
from mirlink.workflows import names, runs, tissues
from mirlink.workflows.workspace import Workspace

COLUMNS = ("rank", "name", "partner", "partner_id", "gene", "kind", "score", "precision", "method", "run", "note")


def top(
    workspace: Workspace,
    name: str | None = None,
    limit: int = 10,
    pair: str | None = None,
    method: str | None = None,
    run: str | None = None,
    species: str | None = None,
    expressed_in: str | None = None,
    min_level: float = 1.0,
    sequence: FilePath | None = None,
    smiles: str | None = None,
    kind: str | None = None,
) -> list[Row]:
    """The best new partners of an entity, from the latest run for each kind of partner.

    For something that is not in the graph, give a ``sequence`` file or a ``smiles``; nothing is stored.
    ``expressed_in`` keeps the miRNAs whose mean level in that tissue or cell line is at least ``min_level``.
    """
    if sum(one is not None for one in (name, sequence, smiles)) != 1:
        raise MirlinkError("Give one of: a name, --sequence FILE or --smiles TEXT.")
    if limit < 1:
        raise MirlinkError(f"--limit must be at least 1, not {limit}.")
    database = workspace.reading()
    entities = [] if name is None else names.find(database, name, species, Pair.parse(pair) if pair else None)
    latin = entities[0]["species"] if entities else Species().checked(species or HUMAN)
    sieve = _Sieve(tissues.levels(database, expressed_in, latin) if expressed_in else None, min_level, limit)
    if not entities:
        from mirlink.workflows.newcomers import newcomers

        found = newcomers(workspace, sequence, smiles, kind, pair, method, run, latin)
        return [row for facts, candidates in found for row in sieve.rows(candidates, facts)]

    entity, keys = entities[0], [entity["key"] for entity in entities]
    rows = []
    latest = latest_runs(database, entity, pair, method, run)
    for chosen in [one for one in latest if "mirna" in one["pair"] or not expressed_in] or latest:
        facts = {"method": chosen["method"], "run": chosen["id"]}
        known = database.read(statement("entities.known"), keys=keys)[0]["known"]
        stored = database.read(
            statement("entities.predictions"), keys=keys, run=chosen["id"], limit=100 * chosen["top"]
        )
        # Past the entity's own best, a run holds only what its partners happened to pick.
        candidates = list(_first(_one_for_each_gene(stored), chosen["top"]))
        if sieve.wants_more(candidates, chosen["top"]):
            candidates = _more(workspace, entity, keys, chosen) or candidates
        rows += sieve.rows(candidates, facts, known)
        for text in runs.cautions(chosen):
            warn(text)
    if not rows and expressed_in:
        warn(f"No suggestion has a miRNA with a level of {min_level:g} or more in {expressed_in}. See --min-level.")
    elif not rows:
        relatives = [row["name"] for row in database.read(statement("entities.relatives"), keys=keys)]
        hint = f"Try {' or '.join(relatives)}, or predict again." if relatives else "Add data, and predict again."
        cause = "it is new since, or the method could not rank it, or all its pairs are known"
        if only := [name for one in latest for name in one["only_sources"]]:
            cause, hint = f"it used only the links of {', '.join(only)}", "Predict again with no --source."
        raise MirlinkError(f"The latest run has no prediction for {entity['name']}: {cause}.\n{hint}")
    return rows


def latest_runs(database: Database, entity: Row, pair: str | None, method: str | None, run: str | None) -> list[Row]:
    """For each kind of partner, the newest run that can have ranked the entity."""
    held = catalog.results(database, "Run")
    fitting = [
        one
        for one in ([runs.find(held, run)] if run else held)
        if runs.covers(one, entity) and (method is None or method.lower() == one["method"].lower())
    ]
    latest = runs.latest(fitting, fitting[0]["species"] if run and fitting else entity["species"], pair)
    if not latest:
        if method and method.lower() not in {*METHODS, *(one["method"].lower() for one in held)}:
            raise MirlinkError(f"No run has the method {method!r}. `mirlink runs` lists them.")
        words = [pair or {"lncrna": "mirna-lncrna", "ef": "mirna-ef"}.get(entity["kind"], "PAIR")]
        words += ["--method", method] if method else []
        words += ["--species", entity["species"]] if entity["species"] != HUMAN else []
        raise MirlinkError(
            f"No stored run covers {entity['name']}. Make one with `mirlink predict {shlex.join(words)}`."
        )
    return latest


def _more(workspace: Workspace, entity: Row, keys: Sequence[str], run: Row) -> list[Row]:
    """All of the entity's partners, scored again as the run scored them, if that can be done."""
    if run["stale"] or run["method"] not in METHODS:
        note(
            f"Run {run['id']} holds {run['top']} for each entity. For more, run `mirlink predict` with a larger --top."
        )
        return []
    from mirlink.workflows.rescoring import rescored

    note(f"Run {run['id']} holds {run['top']} for each entity, so the rest are being scored again.")
    return rescored(workspace, run, entity["kind"], keys)


def _one_for_each_gene(candidates: Iterable[Row]) -> Iterator[Row]:
    """Each partner, or each gene's best transcript, once."""
    seen = set()
    for candidate in candidates:
        identity = (candidate["gene"] or "").casefold() or candidate["partner_key"], bool(candidate["known_through"])
        if identity not in seen:
            seen.add(identity)
            yield candidate


def _first(candidates: Iterable[Row], count: int) -> Iterator[Row]:
    """The candidates up to the last of ``count`` that are not already known through a relative."""
    for candidate in candidates:
        yield candidate
        count -= not candidate["known_through"]
        if not count:
            return


class _Sieve:
    """From candidates, best first, to the rows that are shown."""

    def __init__(self, levels: Mapping[str, float] | None, min_level: float, limit: int) -> None:
        self.levels, self.min_level, self.limit = levels, min_level, limit

    def wants_more(self, candidates: Sequence[Row], stored: int) -> bool:
        new = [candidate for candidate in candidates if not candidate["known_through"]]
        return len(new) >= stored and len(list(islice(self._expressed(new), self.limit))) < self.limit

    def rows(self, candidates: Iterable[Row], facts: Row, known: Sequence[Sequence[str]] = ()) -> list[Row]:
        """``known`` are the entity's partners now: key, gene, and the name of the entity's own end."""
        rows: list[Row] = []
        for candidate in _first(self._expressed(_one_for_each_gene(candidates)), self.limit):
            if candidate["known_through"]:
                pair = f"{candidate['name']} and {candidate['partner']}"
                note(f"Not offered, as it is already known through {candidate['known_through']}: {pair}.")
                continue
            row = {"rank": len(rows) + 1} | {
                name: candidate[name] for name in ("name", "partner", "partner_id", "gene")
            }
            row |= {"kind": candidate["partner_key"].partition(":")[0], "score": candidate["score"]}
            row |= {"precision": candidate["precision"]} | (
                {} if self.levels is None else {"level": self._level(candidate)}
            )
            rows.append(row | facts | {"note": _remark(candidate, known)})
        return rows

    def _expressed(self, candidates: Iterable[Row]) -> Iterator[Row]:
        for candidate in candidates:
            if self.levels is None or ((level := self._level(candidate)) is not None and level >= self.min_level):
                yield candidate

    def _level(self, candidate: Row) -> float | None:
        mirnas = [key for key in (candidate["key"], candidate["partner_key"]) if key.startswith("mirna:")]
        if not mirnas:
            raise MirlinkError("--expressed-in is about miRNAs. Add --pair with a pair that has them.")
        return (self.levels or {}).get(mirnas[0])


def _remark(candidate: Row, known: Sequence[Sequence[str]]) -> str:
    if any(key == candidate["partner_key"] and own == candidate["name"] for key, _, own in known):
        return "reported since this run"
    if any(key == candidate["partner_key"] or (gene and gene == candidate["gene"]) for key, gene, _ in known):
        return "known for another transcript of the gene"
    return ""
