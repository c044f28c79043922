"""The tables that link databases publish: SM2miR, ncDR, miREnvironment, ENCORI and CTD."""

import re
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from mirlink import FilePath
from mirlink.errors import MirlinkError
from mirlink.loaders import cells, chemistry, words
from mirlink.loaders.files import File, read_files, source_name
from mirlink.loaders.links import distinct_compounds, link_records
from mirlink.loaders.records import LINK_COLUMNS, Records
from mirlink.loaders.sheet import Sheet, open_sheet

MIRNA_EF = ("mirna", "ef")
SM2MIR_WRONG_IDS = {
    "cisplatin": ["cid:84093"],  # its SMILES is a DNA adduct
    "activin a": ["cid:229455"],  # a steroid, for a protein
    "comfrey": ["cid:6440495"],  # one alkaloid, for a plant
    "s-1": ["cid:9949648"],  # a cinnamamide, for a mixture of tegafur, gimeracil and oteracil
    "thiourea (tu)": ["cid:737139", "drugbank:DB07781"],  # chlorophenylthiourea
    "5-aminoimidazole-4-carboxamide-1-?-d-ribofuranoside (aicar)": ["cid:16078949"],  # a pyrrole, not an imidazole
}
MIRENVIRONMENT = "entry mirna mirna_2 mirna_3 phenotype factor treatment sample species evidence pmid"
CTD_MIRNA = r"(?i)MIR(LET)?-?\d+[A-Z]{0,2}\d*(-\d+)?"
LNCRNA_TYPES = (
    r"(?i).*(li?ncRNA|non_?coding).*|antisense(_RNA)?|processed_transcript|sense_(intronic|overlapping)"
    r"|3prime_overlapping_ncRNA"
)


def combine(parts: Sequence[Records]) -> Records:
    """Several files' records as one source."""
    files = {name: digest for part in parts for name, digest in part.files.items()}
    links = pd.concat([part.links for part in parts], ignore_index=True)
    return replace(
        parts[0],
        name=source_name(files),
        files=files,
        rows_read=sum(part.rows_read for part in parts),
        links=links.fillna({column: "" for column in links if column not in LINK_COLUMNS}),
        entities=pd.concat([part.entities for part in parts], ignore_index=True),
        rejects=pd.concat([part.rejects for part in parts], ignore_index=True),
        notes=list(dict.fromkeys(note for part in parts for note in part.notes)),
    )


def _columns(sheet: Sheet, database: str, **wanted: Sequence[str]) -> list[int]:
    found = {name: sheet.find(keys) for name, keys in wanted.items()}
    if lacking := [name.replace("_", " ") for name, column in found.items() if column is None]:
        raise MirlinkError(
            f"{sheet.title} is not a table from {database}: it has no column for the {' or the '.join(lacking)}. "
            "For a table of your own, use `mirlink load interactions`."
        )
    return [column for column in found.values() if column is not None]


def read_sm2mir(paths: Sequence[FilePath]) -> Records:
    """Read SM2miR's table and, if given, a table of CIDs and SMILES."""
    return sm2mir_records(read_files(paths))


def sm2mir_records(files: Sequence[File]) -> Records:
    parts, lookups = [], {}
    structures: dict[str, str] = {}
    for sheet in map(open_sheet, files):
        cid, smiles = sheet.find(words.IDENTIFIERS["cid"]), sheet.find(words.SMILES)
        if cid is not None and smiles is not None and sheet.find(words.MIRNA) is None:
            structures |= dict(
                zip("cid:" + sheet.column(cid).map(cells.whole_number), sheet.column(smiles), strict=True)
            )
            lookups[sheet.name] = sheet.sha256
            continue
        a, b = _columns(sheet, "SM2miR", miRNA=words.MIRNA, small_molecule=("smallmelocule", "smallmolecule"))
        parts.append(
            link_records(sheet, "sm2mir", MIRNA_EF, (a, b), rename={"reference": "title", "detectionmethod": "method"})
        )
    if not parts:
        raise MirlinkError(f"{source_name(lookups)} holds only structures. Give SM2miR's table of links with it.")
    records = combine(parts)
    records.files |= lookups
    records.name = source_name(records.files)
    compounds, right, wronged = records.entities, [], []
    for name, given in zip(compounds["name"], compounds["identifiers"], strict=True):
        right.append([one for one in given if one not in SM2MIR_WRONG_IDS.get(name.casefold(), ())])
        wronged += [name] if right[-1] != given else []
    if wronged:
        records.notes.append(f"Left out the ids and structures, which are of other things, for: {'; '.join(wronged)}.")
    given = pd.Series([";".join(structures.get(one, "") for one in ids).strip(";") for ids in right], dtype="str")
    smiles = chemistry.structures(compounds["name"], given, records.notes)
    records.entities = distinct_compounds(
        compounds.assign(identifiers=right, smiles=smiles.where(smiles != "", compounds["smiles"]))
    )
    return records


def read_ncdr(paths: Sequence[FilePath]) -> Records:
    """Read ncDR's curated miRNA table."""
    return ncdr_records(read_files(paths))


def ncdr_records(files: Sequence[File]) -> Records:
    parts = []
    for sheet in map(open_sheet, files):
        a, b, _ = _columns(sheet, "ncDR", miRNA=words.MIRNA, drug=words.EF, drug_effect=["drugeffect"])
        parts.append(link_records(sheet, "ncdr", MIRNA_EF, (a, b), rename={"drugeffect": "effect"}))
    records = combine(parts)
    records.entities["drug"] = ~records.entities["name"].str.fullmatch(r"(?i)IR|ultraviolet|.*radiation")
    return records


def read_mirenvironment(paths: Sequence[FilePath]) -> Records:
    """Read miREnvironment's eleven columns, with or without a header."""
    return combine([_mirenvironment(open_sheet(file)) for file in read_files(paths)])


def _mirenvironment(sheet: Sheet) -> Records:
    columns = MIRENVIRONMENT.split()
    names = [at for at in sheet.columns if sheet.share(words.MIRNA_NAME, at) >= 0.5]
    offsets = sheet.places - (sheet.places[names[0]] - 1 if names else 0)
    if not names or 5 not in offsets or offsets[-1] < 8 or sheet.find(["smallmelocule", "drugeffect"]) is not None:
        raise MirlinkError(
            f"{sheet.title} is not a table from miREnvironment, which has 11 columns with the miRNA second and the "
            "factor sixth. For a table of your own, use `mirlink load interactions`."
        )
    for at, offset in enumerate(offsets):
        if 0 <= offset < len(columns):
            sheet.header[at], sheet.keys[at] = columns[offset], words.key(columns[offset])
    ends = names[0], sheet.keys.index("factor")
    return link_records(sheet, "mirenvironment", MIRNA_EF, ends, skip=[at for at in sheet.columns if offsets[at] < 0])


def read_encori(paths: Sequence[FilePath]) -> Records:
    """Read ENCORI's (starBase's) binding sites, of which those on lncRNAs are links."""
    parts = []
    for sheet in map(open_sheet, read_files(paths)):
        wanted = {
            "miRNA_name": ["mirnaname"],
            "gene_id": ["geneid"],
            "gene_name": ["genename"],
            "gene_type": ["genetype"],
        }
        a, b, gene, gene_type = _columns(sheet, "ENCORI", **wanted)
        if len(sheet) == 1 and not sheet.sample(b):
            said = sheet.grid.row(sheet.rows[0])[0][:150]
            raise MirlinkError(
                f'{sheet.title} is a failed ENCORI query: "{said}". Correct the query and download again.'
            )
        sheet.set_aside(~sheet.column(gene_type).str.fullmatch(LNCRNA_TYPES), "the gene is not a lncRNA")
        parts.append(link_records(sheet, "encori", ("mirna", "lncrna"), (a, b), gene=gene))
    return combine(parts)


def read_ctd(paths: Sequence[FilePath]) -> Records:
    """Read CTD's chemical-gene interactions, of which those on miRNA genes are links."""
    parts = []
    for sheet in map(open_sheet, read_files(paths)):
        a, b = _columns(sheet, "CTD", gene_symbol=["genesymbol"], chemical_name=["chemicalname"])
        sheet.keys = ["mesh" if key == "chemicalid" else key for key in sheet.keys]
        sheet.settle(b)
        genes = sheet.column(a)
        sheet.set_aside(
            ~genes.str.fullmatch(CTD_MIRNA) | genes.str.upper().str.endswith("HG"), "the gene is not a miRNA"
        )
        part = link_records(sheet, "ctd", MIRNA_EF, (a, b))
        if "interaction" in part.links:
            part.links["direction"] = cells.each(part.links["interaction"], _ctd_direction)
        parts.append(part)
    return combine(parts)


def _ctd_direction(sentence: str) -> str:
    """Only where the chemical itself changes the level: not where it blocks or promotes another's effect."""
    said = re.fullmatch(
        r"([^\[]+|\[[^\[]+ abundance of [^\[]+\] which) results in (in|de)creased expression of \S+( \w+)?", sentence
    )
    return "" if said is None else "up" if said[2] == "in" else "down"
