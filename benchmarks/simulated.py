"""Simulated studies as files."""

from mirlink import loaders
from mirlink.simulation import simulate
from tests.real_data import DATA


def human_mirnas():
    """Names and sequences."""
    entities = loaders.read_mirbase([DATA / "mirbase" / "mature.fa"]).entities
    return entities[entities["name"].str.startswith("hsa-")]


def transcriptome(folder, transcripts, links=None, seed=0):
    """All human miRNAs against so many transcripts of about 1 kb, with five links each: links.tsv, transcripts.fa."""
    mirnas = human_mirnas()
    study = simulate(mirnas["sequence"].tolist(), transcripts, links or 5 * transcripts, seed=seed)
    real = dict(zip(study.mirnas["name"], mirnas["name"], strict=True))
    study.mirna_lncrna.assign(mirna=study.mirna_lncrna["mirna"].map(real)).to_csv(
        folder / "links.tsv", sep="\t", index=False
    )
    records = zip(study.lncrnas["name"], study.lncrnas["sequence"], strict=True)
    (folder / "transcripts.fa").write_text("".join(f">{name}\n{bases}\n" for name, bases in records))
    return study
