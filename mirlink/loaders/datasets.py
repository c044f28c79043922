"""The public data sets, each with its side information."""

import io
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mirlink.errors import MirlinkError
from mirlink.loaders import downloads
from mirlink.loaders.compounds import compound_table
from mirlink.loaders.databases import combine, ncdr_records, sm2mir_records
from mirlink.loaders.features import read_expression
from mirlink.loaders.files import File
from mirlink.loaders.links import link_records
from mirlink.loaders.mirbase import mirbase_records
from mirlink.loaders.records import ENTITY_COLUMNS, LINK_COLUMNS, Records, frame
from mirlink.loaders.sequences import as_rna, sequence_table
from mirlink.loaders.sheet import open_sheet

DATASETS = ("sm2mir", "ncdr", "eplmi", "slnpm", "lncrnasnp2")
CREDITS = {
    "mirbase": "miRBase 22 (hairpins: 21), Kozomara et al. 2019. Public domain.",
    "mirmine": "miRmine, Panwar, Omenn and Guan 2017. From a GPL-3 package.",
    "chembl": "ChEMBL's drugs of 2015. CC BY-SA.",
    "sm2mir": "SM2miR, Liu et al. 2013; copy and structures from Galeano et al. 2024. No terms stated.",
    "ncdr": "ncDR, Dai et al. 2017. No terms stated.",
    "eplmi": "lncRNASNP as used by Huang, Chan and You 2018; sequences from the NDALMA authors. No terms stated.",
    "slnpm": "Zhang et al. 2019, who ask to be cited.",
    "lncrnasnp2": "lncRNASNP2, Miao et al. 2018; id lists from Xu et al. 2021 (MIT); links from Yang et al. 2025 "
    "(no terms stated).",
}
RNAS = ("mirna", "lncrna")
Files = dict[str, File]


def read_dataset(name: str, cache: Path, held: Mapping[str, Mapping[str, str]] = {}) -> list[Records]:
    """A set's side information, less what is ``held`` with the same hashes, and then the set itself."""
    if name not in DATASETS:
        raise MirlinkError(f"There is no data set called {name}. Choose from {', '.join(DATASETS)}.")
    of_compounds = name in ("sm2mir", "ncdr")
    sides = ["mirbase", "mirmine", "chembl"] if of_compounds else ["mirbase", "mirmine"]
    found = []
    for source in [*(side for side in sides if held.get(side) != downloads.hashes(side)), name]:
        records = READERS[source](downloads.fetch(source, Path(cache)))
        records.files |= downloads.hashes(source)
        records.name, records.credit = source, CREDITS[source]
        found.append(records)
    found[-1].identified_only = of_compounds
    return found


def _mirmine(files: Files) -> Records:
    parts = [read_expression(files[f"miRmine-{part}.csv"], "mirna") for part in ("tissues", "cell-lines")]
    levels = pd.concat([part.expression["mirna"] for part in parts], axis=1)
    notes = ["A mature miRNA's level is the mean of its rows, one for each precursor."]
    return replace(combine(parts), expression={"mirna": levels}, notes=notes, adds="none")


def _chembl(files: Files) -> Records:
    return replace(compound_table(open_sheet(files["chembl_drugs.txt"]), trusted=True), adds="none")


def _eplmi(files: Files) -> Records:
    records = link_records(open_sheet(files["lncRNA-miRNA_idlist.txt"]), "eplmi", RNAS, (1, 0))
    described = []
    for kind, short, end in (("mirna", "mi", "a"), ("lncrna", "lnc", "b")):
        names = pd.Index(files[f"{short}RNA_id.txt"].text.split()[1::2])
        scores = _matlab(files[f"{short}_expression_similarity_matrix.mat"])[f"{short}_expression_similarity"]
        invalid = _matlab(files[f"invalid_{short}_expression.mat"])[f"invalid_{short}_expression"].ravel() - 1
        valid = scores.any(axis=1)  # a few more are all zero than are listed as invalid
        valid[invalid] = False
        records.similarities[kind, "expression"] = pd.DataFrame(scores, names, names).loc[valid, valid]
        sequences = sequence_table(files[f"{short}RNAseq.csv"], kind).entities.set_index("name")["sequence"]
        linked = records.links[end].unique()
        described.append(_rnas(kind, list(linked), [sequences.get(name, "") for name in linked]))
    records.entities = pd.concat(described, ignore_index=True)
    return records


def _slnpm(files: Files) -> Records:
    (file,) = files.values()
    content = _matlab(file)
    records = Records("", "slnpm", {}, between=RNAS)
    names, described = {}, []
    for kind, spelt in (("mirna", "miRNA"), ("lncrna", "lncRNA")):
        names[kind] = pd.Index([cell.item().strip() for cell in content[f"{spelt}_id"].ravel()])
        sequences = [as_rna(cell.item()) for cell in content[f"{spelt}_sequence"].ravel()]
        described.append(_rnas(kind, list(names[kind]), sequences))
        levels = pd.DataFrame(content[f"{spelt}_expression"], names[kind])
        records.expression[kind] = levels.rename(columns=lambda column: f"sample {column + 1}")
    lncrnas, mirnas = np.nonzero(content["interactionmatrix"])
    records.links = frame(LINK_COLUMNS, line=lncrnas + 1, a=names["mirna"][mirnas], b=names["lncrna"][lncrnas])
    records.entities, records.rows_read = pd.concat(described, ignore_index=True), len(mirnas)
    return records


def _lncrnasnp2(files: Files) -> Records:
    sheet = open_sheet(files["pairs.txt"])
    sheet.set_aside(sheet.column(2) != "1", "labelled as not a link")
    for column, kind in enumerate(("lncRNA", "miRNA")):
        listed = files[f"{kind}_id.txt"].text.split()
        sheet.set_aside(~sheet.column(column).isin(listed), f"the {kind} is not in the paper's list")
    return link_records(sheet, "lncrnasnp2", RNAS, (1, 0), skip=[2])


def _rnas(kind: str, names: list[str], sequences: list[str]) -> pd.DataFrame:
    """LNCipedia calls a gene's transcripts GENE:1, GENE:2 and so on."""
    genes = [name.rpartition(":")[0] for name in names]
    return frame(ENTITY_COLUMNS, name=names, kind=kind, sequence=sequences, gene=genes)


def _matlab(file: File) -> dict[str, Any]:
    from scipy.io import loadmat

    return loadmat(io.BytesIO(file.data))


READERS: dict[str, Callable[[Files], Records]] = {
    "mirbase": lambda files: mirbase_records(list(files.values())),
    "mirmine": _mirmine,
    "chembl": _chembl,
    "sm2mir": lambda files: sm2mir_records(list(files.values())),
    "ncdr": lambda files: ncdr_records(list(files.values())),
    "eplmi": _eplmi,
    "slnpm": _slnpm,
    "lncrnasnp2": _lncrnasnp2,
}
