"""A small study in the formats of the real ones. Accessions and names follow miRBase; the rest is made up."""

import numpy as np
import pandas as pd

MATURE = {
    "MIMAT0000076": ("hsa-miR-21-5p", "hsa-miR-21", "MI0000077"),
    "MIMAT0004494": ("hsa-miR-21-3p", "hsa-miR-21*", "MI0000077"),
    "MIMAT0000063": ("hsa-let-7b-5p", "hsa-let-7b", "MI0000063"),
    "MIMAT0000222": ("hsa-miR-192-5p", "hsa-miR-192", "MI0000234"),
    "MIMAT0000272": ("hsa-miR-215-5p", "hsa-miR-215", "MI0000291"),
    "MIMAT0000685": ("hsa-miR-34b-5p", "hsa-miR-34b", "MI0000742"),
    "MIMAT0004676": ("hsa-miR-34b-3p", "hsa-miR-34b", "MI0000742"),
    "MIMAT0000530": ("mmu-miR-21a-5p", "mmu-miR-21", None),
}
PRECURSORS = {
    "MI0000077": "hsa-mir-21",
    "MI0000063": "hsa-let-7b",
    "MI0000234": "hsa-mir-192",
    "MI0000291": "hsa-mir-215",
    "MI0000742": "hsa-mir-34b",
}
MIRNAS = [name for name, _, _ in MATURE.values() if name.startswith("hsa")] + [f"hsa-miR-{9000 + n}" for n in range(23)]
COMPOUNDS = {
    f"{stem}{n}": "C" * n + tail for stem, tail in (("alkanol-", "O"), ("arene-", "c1ccccc1N")) for n in range(2, 8)
}
TRANSCRIPTS = [f"lnc-GENE{gene}-1:{number}" for gene in range(16) for number in range(1, 2 + gene % 3)]


def bases(random, length):
    return "".join(random.choice(list("ACGU"), length))


def mirbase(folder):
    """Write mature.fa, aliases.txt and hsa.gff3."""
    random = np.random.default_rng(1)
    latin = {"hsa": "Homo sapiens", "mmu": "Mus musculus"}
    fasta = [
        f">{name} {one} {latin[name[:3]]} {name[4:]}\n{bases(random, 22)}\n" for one, (name, _, _) in MATURE.items()
    ]
    aliases = [f"{one}\t{old};{name};\n" for one, (name, old, _) in MATURE.items()]
    aliases += [f"{one}\t{name};\n" for one, name in PRECURSORS.items()] + ["MIMAT0004973\thsa-miR-923;\n"]
    line = "chr1\t.\t{}\t1\t80\t.\t+\t.\tID={one};Alias={one};Name={}\n".format
    gff = ["##gff-version 3\n"] + [line("miRNA_primary_transcript", name, one=one) for one, name in PRECURSORS.items()]
    gff += [
        line("miRNA", f"{name};Derives_from={parent}", one=one) for one, (name, _, parent) in MATURE.items() if parent
    ]
    paths = [folder / name for name in ("mature.fa", "aliases.txt", "hsa.gff3")]
    for path, lines in zip(paths, (fasta, aliases, gff), strict=True):
        path.write_text("".join(lines))
    return paths


def planted(partners, seed):
    """Links in two blocks: even miRNAs with the first half of the partners, odd ones with the second."""
    random = np.random.default_rng(seed)
    pairs = [
        (mirna, partner)
        for row, mirna in enumerate(MIRNAS)
        for column, partner in enumerate(partners)
        if row % 2 == 2 * column // len(partners) and random.random() < 0.6
    ]
    return pd.DataFrame(pairs, columns=["miRNA", "partner"])


def drug_links():
    links = planted(list(COMPOUNDS), 2).rename(columns={"partner": "drug"})
    numbers = np.arange(len(links))
    return links.assign(
        PMID=(1000 + numbers % 30).astype(str),
        year=2005 + numbers % 30 // 3,
        direction=np.where(numbers % 3, "up", "down"),
    )


def lncrna_links():
    return planted(TRANSCRIPTS, 3).rename(columns={"partner": "lncRNA"})


def expression():
    """Every third miRNA is absent from the liver."""
    random = np.random.default_rng(4)
    levels = random.uniform(20, 90, (len(MIRNAS), 5)).round(1)
    levels[::3, :2] = 0
    levels[1::2, 2:] *= 10
    return pd.DataFrame(
        levels, pd.Index(MIRNAS, name="miRNA"), ["liver_1", "liver_2", "S1 (Lung)", "S2 (Lung)", "heart"]
    )


def load(graph, folder):
    random = np.random.default_rng(5)
    graph.load_mirbase(*mirbase(folder), name="mirbase")
    graph.load_interactions(drug_links(), "mirna-drug", name="drugs")
    graph.load_interactions(lncrna_links(), "mirna-lncrna", name="lncrnas")
    graph.load_compounds(pd.DataFrame({"name": list(COMPOUNDS), "smiles": list(COMPOUNDS.values())}), name="structures")
    graph.load_expression(expression(), "mirna", name="levels")
    for kind, names, length in ("mirna", MIRNAS[7:], 22), ("lncrna", TRANSCRIPTS, 600):
        table = pd.DataFrame({"name": names, "sequence": [bases(random, length) for _ in names]})
        graph.load_sequences(table, kind, name=f"{kind}-sequences")
