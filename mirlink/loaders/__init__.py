"""Files to typed records. Readers know formats; they never touch the database."""

from mirlink.loaders.compounds import read_compounds
from mirlink.loaders.databases import read_ctd, read_encori, read_mirenvironment, read_ncdr, read_sm2mir
from mirlink.loaders.datasets import DATASETS, read_dataset
from mirlink.loaders.features import read_aliases, read_expression, read_similarity
from mirlink.loaders.interactions import read_interactions
from mirlink.loaders.kegg import read_kegg
from mirlink.loaders.mirbase import read_mirbase
from mirlink.loaders.records import Records
from mirlink.loaders.sequences import read_query_sequence, read_sequences
from mirlink.loaders.sheet import Table

__all__ = [
    "DATASETS",
    "Records",
    "Table",
    "read_aliases",
    "read_compounds",
    "read_ctd",
    "read_dataset",
    "read_encori",
    "read_expression",
    "read_interactions",
    "read_kegg",
    "read_mirbase",
    "read_mirenvironment",
    "read_ncdr",
    "read_query_sequence",
    "read_sequences",
    "read_similarity",
    "read_sm2mir",
]
