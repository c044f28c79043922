"""Sequences, from FASTA or a table."""

import re
from collections import Counter
from collections.abc import Iterator

import pandas as pd

from mirlink import FilePath
from mirlink.errors import MirlinkError
from mirlink.loaders import cells, words
from mirlink.loaders.features import check_rna, name_column
from mirlink.loaders.files import File, read_file
from mirlink.loaders.records import ENTITY_COLUMNS, REJECT_COLUMNS, Records, frame
from mirlink.loaders.sheet import Table, open_sheet

BASES = "[ACGUNRYKMSWBDHV]+"
AS_RNA = bytes.maketrans(b"abcdefghijklmnopqrstuvwxyzT", b"ABCDEFGHIJKLMNOPQRSUUVWXYZU")
FASTA_START = re.compile(r"(?m)^[ \t\ufeff]*>")
NOT_BASES = "not a nucleotide sequence"
MATURE = range(16, 29)
"""The lengths of mature miRNAs. Longer sequences are wrapped at 50 bases or more."""


def as_rna(sequence: str) -> str:
    """In upper case, with U for T, and without blanks, numbering, gaps and marks of the ends."""
    if not sequence.isascii():
        sequence = re.sub("[\\s\u2019\u2032\u200b\ufeff]", "", sequence)
    return sequence.encode().translate(AS_RNA, b" \t\n\x1a0123456789-.'*").decode()


def is_fasta(file: File) -> bool:
    return not file.is_workbook and FASTA_START.search(file.text, 0, 10_000) is not None


def fasta_records(file: File) -> Iterator[tuple[int, str, str]]:
    """Each record's line, header and sequence."""
    text = "\n" + file.text
    if text.count(">") != text.count("\n>"):
        text = FASTA_START.sub(">", text)
    above, *records = text.split("\n>")
    line = above.count("\n") + 1
    for record in records:
        header, _, body = record.partition("\n")
        if ";" in body or "#" in body:
            body = re.sub(r"(?m)^[;#].*", "", body)
        yield line, header.strip(), as_rna(body)
        line += record.count("\n") + 1


def read_sequences(table: Table, kind: str) -> Records:
    """Read FASTA, or a table of names and sequences."""
    check_rna(kind, "Sequences")
    source = table if isinstance(table, pd.DataFrame) else read_file(table)
    return _read_fasta(source, kind) if isinstance(source, File) and is_fasta(source) else sequence_table(source, kind)


def read_query_sequence(path: FilePath) -> list[tuple[str, str]]:
    """The names and sequences in FASTA. A bare sequence is named after its file, as is a list of mature miRNAs."""
    file = read_file(path)
    stem = file.name.split(".")[0] or file.name
    if is_fasta(file):
        records = [(_parse_header(header)[0], header, bases) for _, header, bases in fasta_records(file)]
        uses = Counter(name for name, _, _ in records)
        found = [((name if uses[name] == 1 else header) or stem, bases) for name, header, bases in records]
    else:
        lines = list(filter(None, map(as_rna, file.text.splitlines())))
        is_list = lines and all(len(one) in MATURE for one in lines)
        found = [(stem, bases) for bases in (lines if is_list else ["".join(lines)])]
    uses = Counter(name for name, _ in found)
    found = [(name if uses[name] == 1 else f"{name} {at}", bases) for at, (name, bases) in enumerate(found, 1)]
    for name, sequence in found:
        if not re.fullmatch(BASES, sequence):
            cause = f"is {NOT_BASES}" if sequence else "has no sequence"
            raise MirlinkError(f"{name} in {file.name} {cause}. Give FASTA, or only the letters A, C, G, U or T.")
    return found


def sequence_table(table: Table | File, kind: str) -> Records:
    sheet = open_sheet(table)
    sheet.settle()
    sheet.require_rows("names and sequences")
    alike = [column for column in sheet.columns[:60] if sheet.share(words.NUCLEOTIDES, column) >= 0.5]
    column = sheet.find(words.SEQUENCE)
    if column is None:
        if len(alike) != 1:
            raise MirlinkError(f'Cannot tell which column of {sheet.title} holds sequences. Head it "sequence".')
        column = alike[0]
    names = name_column(sheet, kind, [other for other in sheet.columns if other not in (column, *alike)])
    cells.require_names(sheet, names, kind)
    sheet.set_aside(cells.text(sheet.column(column)) == "", "no sequence")
    sequences = cells.each(sheet.column(column), as_rna)
    good = sequences.str.fullmatch(BASES)
    sheet.set_aside(~good, NOT_BASES)
    sheet.require_rows("names and sequences")
    gene = sheet.find(words.GENE, [other for other in sheet.columns if other != names and kind == "lncrna"])
    entities = frame(
        ENTITY_COLUMNS,
        line=sheet.lines,
        kind=kind,
        name=sheet.column(names),
        sequence=sequences[good].array,
        species=cells.text(sheet.column(sheet.find(words.SPECIES))),
        gene=cells.text(sheet.column(gene)),
    )
    return sheet.records("sequences", entities=entities)


def _read_fasta(file: File, kind: str) -> Records:
    rows = [(line, *_parse_header(header), sequence) for line, header, sequence in fasta_records(file)]
    columns = zip(("line", "name", "accession", "gene", "sequence"), zip(*rows, strict=True), strict=True)
    found = frame(ENTITY_COLUMNS, **{name: list(values) for name, values in columns}, kind=kind)
    found["gene" if kind == "mirna" else "accession"] = ""
    cells.check_kind(file.name, found["name"][:: len(found) // 200 + 1].tolist(), kind)
    reason = pd.Series("", index=found.index).mask(~found["sequence"].str.fullmatch(BASES), NOT_BASES)
    reason = reason.mask(found["sequence"] == "", "no sequence").mask(found["name"] == "", "no name")
    bad = reason != ""
    if bad.all():
        raise MirlinkError(f"{file.name} has no record that can be used ({reason[0]}). Give FASTA of RNA or DNA.")
    rejects = frame(
        REJECT_COLUMNS, line=found["line"][bad], text=found["name"][bad], reason=reason[bad], file=file.name
    )
    entities = found[~bad].reset_index(drop=True)
    return Records(file.name, "sequences", {file.name: file.sha256}, len(found), entities=entities, rejects=rejects)


def _parse_header(header: str) -> tuple[str, str, str]:
    """The name, miRBase accession and gene, in the styles of miRBase, GENCODE, Ensembl and NCBI."""
    first, second, *_ = [*header.split(None, 2), "", ""]
    fields = first.split("|")
    if len(fields) > 5 and fields[0].startswith("ENS"):
        return fields[0], "", fields[5]
    gene = re.search(r"\b(?:gene_symbol|gene_name)[:=](\S+)|\bgene=([^\s\]]+)", header) if second else None
    name = (
        fields[fields.index("ref") + 1] if "ref" in fields[:-1] else fields[0] if words.kind_of(fields[:1]) else first
    )
    return name, second.upper() if words.MIRBASE_ACCESSION.match(second) else "", gene[1] or gene[2] if gene else ""
