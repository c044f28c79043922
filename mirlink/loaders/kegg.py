"""KEGG's DRUG and COMPOUND flat files, and its ATC hierarchy."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from mirlink import FilePath
from mirlink.errors import MirlinkError
from mirlink.loaders import chemistry
from mirlink.loaders.compounds import synonyms
from mirlink.loaders.files import read_files, source_name
from mirlink.loaders.records import ENTITY_COLUMNS, REJECT_COLUMNS, Records, frame

DATABASES = {"cas": "CAS", "drugbank": "DrugBank", "chembl": "ChEMBL", "chebi": "ChEBI"}
"""KEGG's PubChem numbers are of substances, not compounds, so they are not taken for CIDs."""

Entry = tuple[int, list[str], dict[str, Any]]
"""Its line, its names and the rest of what is said."""


def read_kegg(paths: Sequence[FilePath]) -> Records:
    """Read names, ATC codes and identifiers. The flat files' atoms and bonds are not read."""
    files = read_files(paths)
    rows, rejects = [], []
    for file in files:
        entries = list(_entries(file.text)) or list(_hierarchy(file.text))
        if not entries:
            raise MirlinkError(f"{file.name} is not KEGG's. Give DRUG or COMPOUND flat files, or br08303.keg.")
        for line, names, facts in entries:
            if names:
                rows.append({"line": line, "name": names[0], "aliases": names[1:], "kind": "ef", **facts})
            else:
                rejects.append({"file": file.name, "line": line, "reason": "no name", "text": facts["identifiers"][0]})
    hashes = {file.name: file.sha256 for file in files}
    records = Records(source_name(hashes), "kegg", hashes, len(rows) + len(rejects))
    records.entities = frame(ENTITY_COLUMNS, **pd.DataFrame(rows))
    records.rejects = frame(REJECT_COLUMNS, **pd.DataFrame(rejects))
    return records


def _entries(text: str) -> Iterator[Entry]:
    line = 1
    for entry in re.split(r"(?m)^(?=ENTRY\s)", text):
        if found := re.match(r"ENTRY\s+([CD]\d{5})", entry):
            fields = dict(re.findall(r"(?m)^([A-Z_]+)[ \t]+(.*(?:\n[ \t].*)*)", entry))
            identifiers = [f"kegg:{found[1]}"]
            for scheme, database in DATABASES.items():
                listed = " ".join(re.findall(rf"{database}:(.*)", fields.get("DBLINKS", "")))
                identifiers += chemistry.identifiers(scheme, listed)
            remark = fields.get("REMARK", "")
            identifiers += chemistry.identifiers("kegg", " ".join(re.findall("Same as:(.*)", remark)))
            atc = chemistry.atc_codes(" ".join(re.findall("ATC code:(.*)", remark)))
            names = synonyms(" ".join(fields.get("NAME", "").split()))
            yield line, names, {"identifiers": identifiers, "atc": atc, "drug": found[1][0] == "D"}
        line += entry.count("\n")


def _hierarchy(text: str) -> Iterator[Entry]:
    code = ""
    for line, row in enumerate(re.sub(r"<[^>\n]*>", "", text).split("\n"), 1):
        if level := re.match(r"[B-E]\s+([A-Z]\d\d[A-Z]{0,2}\d{0,2})\s", row):
            code = level[1]
        elif code and (drug := re.match(r"[E-G]\s+(D\d{5})\s+(.*)", row)):
            yield line, synonyms(drug[2]), {"identifiers": [f"kegg:{drug[1]}"], "atc": [code], "drug": True}
