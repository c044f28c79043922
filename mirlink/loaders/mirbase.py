"""miRBase's files, merged into one row for each accession."""

import re
from collections import defaultdict
from collections.abc import Sequence

from mirlink import FilePath
from mirlink.errors import MirlinkError
from mirlink.loaders.files import File, read_files, source_name
from mirlink.loaders.records import ENTITY_COLUMNS, REJECT_COLUMNS, Records, frame
from mirlink.loaders.sequences import fasta_records, is_fasta

ACCESSION = re.compile(r"MI(MAT)?\d{7}$")


def read_mirbase(paths: Sequence[FilePath]) -> Records:
    """Read any of mature.fa, hairpin.fa, aliases.txt, miFam.dat and the GFF3 files."""
    return mirbase_records(read_files(paths))


def mirbase_records(files: Sequence[File]) -> Records:
    release = _Release()
    for file in files:
        start = file.text[:5000]
        if is_fasta(file):
            release.read_fasta(file)
        elif "##gff-version" in start or "\tmiRNA_primary_transcript\t" in start:
            release.read_gff(file)
        elif re.search(r"(?m)^AC +MIPF\d", start):
            release.read_families(file)
        elif re.search(r"(?m)^MI(MAT)?\d{7}\s", start):
            release.read_aliases(file)
        else:
            raise MirlinkError(
                f"{file.name} is not miRBase's. Give mature.fa, hairpin.fa, aliases.txt, miFam.dat or GFF3."
            )
    return release.records({file.name: file.sha256 for file in files})


class _Release:
    """What the files say, by accession."""

    def __init__(self) -> None:
        self.placed: dict[str, str] = {}  # names, from the GFF3 files
        self.sequenced: dict[str, str] = {}  # from FASTA
        self.grouped: dict[str, str] = {}  # from the families
        self.sequences: dict[str, str] = {}
        self.aliases: dict[str, list[str]] = {}
        self.families: dict[str, str] = {}
        self.precursors: dict[str, list[str]] = defaultdict(list)
        self.species: dict[str, str] = {}  # by prefix
        self.rejects: list[tuple[str, int, str]] = []

    def read_fasta(self, file: File) -> None:
        before = len(self.sequenced)
        for line, header, sequence in fasta_records(file):
            fields = header.split()
            if len(fields) < 2 or not ACCESSION.match(fields[1]):
                self.rejects.append((file.name, line, header))
                continue
            self.sequenced[fields[1]], self.sequences[fields[1]] = fields[0], sequence
            prefix = fields[0].partition("-")[0]
            if not self.species.get(prefix):
                self.species[prefix] = " ".join(fields[2 : -2 if fields[-1] == "stem-loop" else -1])
        if not self.sequenced or (len(self.sequenced) == before and self.rejects):
            raise MirlinkError(f"The headers in {file.name} have no miRBase accession. Use `mirlink load sequences`.")

    def read_gff(self, file: File) -> None:
        species = re.search(r"coordinates of (.+) microRNAs", file.text[:2000])
        for line, text in enumerate(file.text.split("\n"), 1):
            if not text.strip() or text[0] == "#":
                continue
            tags = dict(re.findall(r"(\w+)=([^;\s]+)", text))
            accession = tags.get("ID", "").partition("_")[0]
            if not ACCESSION.match(accession) or "Name" not in tags:
                self.rejects.append((file.name, line, text))
                continue
            self.placed[accession] = tags["Name"]
            if species:
                self.species.setdefault(tags["Name"].partition("-")[0], species[1])
            if (parent := tags.get("Derives_from", "").partition("_")[0]) and parent not in self.precursors[accession]:
                self.precursors[accession].append(parent)

    def read_families(self, file: File) -> None:
        family = ""
        for tag, first, second in re.findall(r"(?m)^(ID|MI)[ \t]+(\S+)[ \t]*(\S*)", file.text):
            if tag == "ID":
                family = first
            else:
                self.families[first], self.grouped[first] = family, second

    def read_aliases(self, file: File) -> None:
        for line, text in enumerate(file.text.split("\n"), 1):
            fields = text.replace(";", " ").split()
            if len(fields) > 1 and ACCESSION.match(fields[0]):
                self.aliases[fields[0]] = fields[1:]
            elif fields:
                self.rejects.append((file.name, line, text))

    def records(self, files: dict[str, str]) -> Records:
        named = self.grouped | self.sequenced | self.placed
        for accession, name in self.sequenced.items():
            if name != named[accession] and name not in self.aliases.setdefault(accession, []):
                self.aliases[accession].append(name)
        self._find_precursors(named)
        accessions = sorted(named.keys() | self.aliases.keys())
        names = [named.get(accession, "") for accession in accessions]
        aliases = [
            [alias for alias in self.aliases.get(accession, ()) if alias != name]
            for accession, name in zip(accessions, names, strict=True)
        ]
        for mature, hairpins in self.precursors.items():
            self.families[mature] = next((self.families[one] for one in hairpins if one in self.families), "")
        prefixes = ((name or "".join(old[-1:])).partition("-")[0] for name, old in zip(names, aliases, strict=True))
        entities = frame(
            ENTITY_COLUMNS,
            accession=accessions,
            kind="mirna",
            name=names,
            aliases=aliases,
            species=[self.species.get(prefix, "") for prefix in prefixes],
            sequence=[self.sequences.get(accession, "") for accession in accessions],
            family=[self.families.get(accession, "") for accession in accessions],
            precursors=[self.precursors.get(accession, []) for accession in accessions],
        )
        records = Records(source_name(files), "mirbase", files, len(entities) + len(self.rejects), adds="species")
        records.entities = entities
        if self.rejects:
            file, line, text = map(list, zip(*self.rejects, strict=True))
            records.rejects = frame(REJECT_COLUMNS, file=file, line=line, text=text, reason="no miRBase accession")
        return records

    def _find_precursors(self, named: dict[str, str]) -> None:
        """Where no GFF3 says: the hairpins of the same species and name that contain the mature sequence."""
        hairpins = defaultdict(list)
        for accession in self.sequences:
            if not accession.startswith("MIMAT"):
                name = named[accession].lower()
                hairpins[name].append(accession)
                stem, _, copy = name.rpartition("-")
                if copy.isdigit() and stem[-3:] not in ("mir", "let", "lin"):
                    hairpins[stem].append(accession)
        ending = re.compile(r"(\.\d+)?(-[35]p)?(\.\d+)?\*?$")
        for accession, sequence in self.sequences.items() if hairpins else ():
            if accession.startswith("MIMAT") and accession not in self.placed:
                stem = ending.sub("", named[accession].lower())
                if found := [one for one in hairpins.get(stem, ()) if sequence in self.sequences[one]]:
                    self.precursors[accession] = found
