"""Simulated studies with plainly invented names, for the demo, the tests and the benchmarks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mirlink.errors import MirlinkError
from mirlink.graphalg.network import Floats, Indices, Network, Reports, Side
from mirlink.graphalg.sites import guides

TISSUES = (
    "brain",
    "heart",
    "liver",
    "lung",
    "kidney",
    "colon",
    "skin",
    "blood",
    "muscle",
    "breast",
    "testis",
    "thyroid",
)
SCAFFOLDS = (
    "c1ccc2nc({})cc({})c2c1",
    "O=C1CCC({})CC1{}",
    "c1nc({})c2ncn({})c2n1",
    "O=c1cc({})oc2cc({})ccc12",
    "C1CN({})CCN1S(=O)(=O){}",
    "s1c({})nnc1{}",
)
"""One for each programme: a set of miRNAs that are expressed together, and the partners that they favour."""
GROUPS = ("C", "CC", "CCO", "CCN", "C(F)(F)F", "CC(=O)O", "CCCl", "C(C)C", "CC#N", "COC")
PLANTED = 0.9
"""The share of the links to transcripts that get a seed site."""


@dataclass(frozen=True, eq=False)
class Study:
    """Tables such as a lab would hold."""

    mirnas: pd.DataFrame
    """``name`` and ``sequence``."""
    lncrnas: pd.DataFrame
    """``name``, ``gene`` and ``sequence``."""
    compounds: pd.DataFrame
    """``name`` and ``smiles``."""
    mirna_expression: pd.DataFrame
    """Names (the index) by tissues, as counts."""
    lncrna_expression: pd.DataFrame
    mirna_lncrna: pd.DataFrame
    """``mirna`` and ``lncrna``: one row for each link."""
    mirna_ef: pd.DataFrame
    """``mirna``, ``compound``, ``publication``, ``year`` and ``direction``: one row for each report.

    The publications are numbered from 1, and are no PMIDs.
    """

    def network(self, partner: str) -> Network:
        """The miRNAs against ``lncrna`` or ``ef``, with no database."""
        names, sequences = self.mirnas["name"].tolist(), self.mirnas["sequence"].tolist()
        mirnas = Side("mirna", names, names, sequences, expression=self.mirna_expression.to_numpy())
        links, partners = (self.mirna_ef, self.compounds) if partner == "ef" else (self.mirna_lncrna, self.lncrnas)
        rows = pd.Index(names).get_indexer(links["mirna"])
        names = partners["name"].tolist()
        columns = pd.Index(names).get_indexer(links.iloc[:, 1])
        if partner == "ef":
            directions = np.where(links["direction"] == "up", 1, -1)
            reports = Reports(rows, columns, links["publication"].to_numpy(), links["year"].to_numpy(), directions)
            return Network(mirnas, Side("ef", names, names, smiles=partners["smiles"].tolist()), reports)
        sequences, genes, expression = partners["sequence"].tolist(), partners["gene"].tolist(), self.lncrna_expression
        lncrnas = Side("lncrna", names, names, sequences, genes=genes, expression=expression.to_numpy())
        return Network(mirnas, lncrnas, Reports.of_pairs(rows, columns))


def simulate(
    mirnas: int | Sequence[str] = 80,
    transcripts: int = 150,
    links: int = 700,
    compounds: int = 30,
    publications: int = 120,
    length: int = 1000,
    seed: int = 0,
) -> Study:
    """A study of so many miRNAs, or of these sequences. ``links`` counts those to transcripts of about this length.

    Degrees are skewed. Entities belong to programmes, which show in expression, structure and links.

    >>> study = simulate(mirnas=20, transcripts=30, links=100)
    >>> study.network("lncrna").links.nnz
    100
    """
    random = np.random.default_rng(seed)
    sequences = _mirna_sequences(mirnas, random) if isinstance(mirnas, int) else list(mirnas)
    if min(len(sequences), transcripts, links, compounds, publications) < 1 or 2 * links > len(sequences) * transcripts:
        raise MirlinkError("A simulated study needs at least one of everything, and links for at most half its pairs.")
    names = np.array([f"sim-miR-{number + 1}-5p" for number in range(len(sequences))])
    programmes, fame = random.integers(len(SCAFFOLDS), size=len(names)), random.lognormal(0, 1, len(names))
    # For each programme, the chance of picking each miRNA.
    appeal = fame * np.where(programmes == np.arange(len(SCAFFOLDS))[:, None], 25, 1)
    appeal /= appeal.sum(axis=1, keepdims=True)

    genes = np.cumsum(random.random(transcripts) < 0.7)
    genes += 1 - genes[0]
    isoforms = np.arange(transcripts) - np.searchsorted(genes, genes) + 1
    lncrnas = np.array([f"sim-lnc-{gene}:{isoform}" for gene, isoform in zip(genes, isoforms, strict=True)])
    homes = random.integers(len(SCAFFOLDS), size=genes[-1] + 1)[genes]
    rows, columns = _links(appeal, homes, links, random)
    texts = _transcripts(guides(sequences), isoforms, rows, columns, length, random)

    chemicals = np.array([f"simulin-{number + 1}" for number in range(compounds)])
    classes = np.arange(compounds) % len(SCAFFOLDS)
    return Study(
        pd.DataFrame({"name": names, "sequence": sequences}),
        pd.DataFrame({"name": lncrnas, "gene": [f"sim-lnc-{gene}" for gene in genes], "sequence": texts}),
        pd.DataFrame(
            {"name": chemicals, "smiles": [SCAFFOLDS[one].format(*random.choice(GROUPS, 2)) for one in classes]}
        ),
        _expression(names, programmes, fame, random),
        _expression(lncrnas, homes, np.ones(transcripts), random),
        pd.DataFrame({"mirna": names[rows], "lncrna": lncrnas[columns]}),
        _reports(names, chemicals, appeal[classes], publications, random),
    )


def _text(bases: Indices) -> str:
    return np.frombuffer(b"ACGU", dtype=np.uint8)[bases].tobytes().decode()


def _mirna_sequences(count: int, random: np.random.Generator) -> list[str]:
    """Every fifth has the seed of the one before."""
    bases = random.integers(4, size=(count, 22))
    bases[4::5, :8] = bases[3:-1:5, :8]
    return [_text(row) for row in bases]


def _links(appeal: Floats, homes: Indices, count: int, random: np.random.Generator) -> tuple[Indices, Indices]:
    """Distinct pairs. Every transcript is drawn once before any is drawn again."""
    weights = random.lognormal(0, 0.9, len(homes))
    keys, columns = np.zeros(0, dtype=np.int64), random.permutation(len(homes))
    while len(keys) < count:
        rows = np.zeros(len(columns), dtype=np.int64)
        for programme, chances in enumerate(appeal):
            own = homes[columns] == programme
            rows[own] = random.choice(len(chances), np.count_nonzero(own), p=chances)
        keys = pd.unique(np.concatenate([keys, rows * len(homes) + columns]))
        columns = random.choice(len(homes), count, p=weights / weights.sum())
    return np.divmod(np.sort(keys[:count]), len(homes))


def _transcripts(
    mirnas: Indices, isoforms: Indices, rows: Indices, columns: Indices, length: int, random: np.random.Generator
) -> list[str]:
    """A gene's transcripts begin alike. Then most links get an 8mer or a 7mer-m8 site."""
    lengths = np.maximum(random.lognormal(np.log(length), 0.3, len(isoforms)).astype(np.int64), 40)
    starts = lengths.cumsum() - lengths
    bases = random.integers(4, size=lengths.sum(), dtype=np.uint8)
    for later in np.flatnonzero(isoforms > 1):
        shared = min(lengths[later - 1 : later + 1]) // 2
        bases[starts[later] :][:shared] = bases[starts[later - 1] :][:shared]
    planted = (random.random(len(rows)) < PLANTED) & (mirnas[rows, 1:8] < 4).all(axis=1)
    rows, columns = rows[planted], columns[planted]
    places = starts[columns] + 8 * random.integers(lengths[columns] // 8)
    bases[places[:, None] + np.arange(7)] = 3 - mirnas[rows, 7:0:-1]
    bases[places[random.random(len(places)) < 0.5] + 7] = 0
    text = _text(bases)
    return [text[start : start + size] for start, size in zip(starts, lengths, strict=True)]


def _expression(names: np.ndarray, programmes: Indices, levels: Floats, random: np.random.Generator) -> pd.DataFrame:
    home = programmes[:, None] == np.arange(len(TISSUES)) % len(SCAFFOLDS)
    counts = 50 * levels[:, None] * np.where(home, 8, 1) * random.lognormal(0, 0.6, home.shape)
    return pd.DataFrame(counts.round(1), index=pd.Index(names, name="name"), columns=TISSUES)


def _reports(
    mirnas: np.ndarray, compounds: np.ndarray, appeal: Floats, publications: int, random: np.random.Generator
) -> pd.DataFrame:
    """Most publications report a few miRNAs for one compound, and a few report a long list."""
    interest = random.lognormal(0, 0.8, len(compounds))
    subjects = random.choice(len(compounds), publications, p=interest / interest.sum())
    subjects[: len(compounds)] = np.arange(len(compounds))[:publications]
    rises = random.random(appeal.shape) < 0.5
    found = []
    for number, compound in enumerate(random.permutation(subjects)):
        size = min(int(np.ceil(random.lognormal(0.9, 0.9))), max(len(mirnas) // 4, 1))
        year = 2010 + 10 * number // publications
        for row in random.choice(len(mirnas), size, replace=False, p=appeal[compound]):
            found.append((mirnas[row], compounds[compound], number + 1, year, "up" if rises[compound, row] else "down"))
    return pd.DataFrame(found, columns=["mirna", "compound", "publication", "year", "direction"])
