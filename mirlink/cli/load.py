"""Commands that bring data in, and take it out."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from mirlink.cli.common import FILE, call, common_options, print_rows
from mirlink.kinds import KINDS, PAIRS

DATASETS = ("sm2mir", "ncdr", "eplmi", "slnpm", "lncrnasnp2")
PUBLISHED = {
    "mirbase": ("miRBase's names, sequences, families and precursors", "mature.fa aliases.txt hsa.gff3"),
    "mirenvironment": ("miREnvironment's links of miRNAs to environmental factors", "mirendata.txt"),
    "sm2mir": ("SM2miR's links of miRNAs to compounds", "SM2miR3_2015.txt chemical_information.txt"),
    "ncdr": ("ncDR's links of miRNAs to drug resistance", "ncDR_Curated_DRmiRNA.csv"),
    "encori": ("ENCORI's (starBase's) binding sites of miRNAs on lncRNAs", "ENCORI_hg38_lncRNA.txt"),
    "ctd": ("the miRNA rows of a CTD chemical-gene export", "CTD_chem_gene_ixns.csv.gz"),
    "kegg": ("KEGG's DRUG and COMPOUND files, and its ATC hierarchy", "drug br08303.keg"),
}

file_argument = click.argument("table", metavar="FILE", type=FILE)
rna_option = click.option("--kind", required=True, type=click.Choice(["mirna", "lncrna"], case_sensitive=False))
kind_option = click.option("--kind", required=True, type=click.Choice(KINDS, case_sensitive=False))


def account_options(function: Callable[..., Any]) -> Callable[..., Any]:
    function = click.option("--rejects", type=FILE, help="List each row set aside, with its line and reason.")(
        common_options(function)
    )
    return click.option("--dry-run", is_flag=True, help="Show the account, and write nothing.")(function)


def load_options(function: Callable[..., Any]) -> Callable[..., Any]:
    function = click.option("--species", help="For RNAs whose name and row give none [default: human].")(
        account_options(function)
    )
    return click.option("--name", help="The source's name [default: the file's]. It replaces one of that name.")(
        function
    )


def _print_accounts(rows: list[dict[str, Any]]) -> None:
    print_rows(rows, unshown=["reasons"])  # The notes have just given them.


@click.group()
def load() -> None:
    """Load links and features. Each load is a source, and counts whole or not at all.

    \b
    Example:
      mirlink load interactions screen.xlsx --between mirna-drug
    """


@load.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True, type=click.Choice(DATASETS, case_sensitive=False))
@account_options
def dataset(names: tuple[str, ...], **options: Any) -> None:
    """Public data sets, with miRBase and miRmine: sm2mir, ncdr, eplmi, slnpm or lncrnasnp2.

    They are downloaded once. With no internet, set MIRLINK_DATA to a local copy.

    \b
    Example:
      mirlink load dataset sm2mir lncrnasnp2
    """
    _print_accounts(call("load.load_dataset", *names, **options))


@load.command()
@file_argument
@click.option("--between", required=True, metavar="PAIR", help=f"One of {', '.join(PAIRS)}.")
@click.option(
    "--columns",
    metavar="A,B",
    help="Where it is not plain: the two ends' columns, by name or number; for a matrix, rows,columns or columns,rows.",
)
@load_options
def interactions(columns: str | None, **options: Any) -> None:
    """Links, from an edge list or a 0/1 matrix. Further columns are kept as evidence.

    \b
    Example:
      mirlink load interactions screen.xlsx --between mirna-drug --dry-run
    """
    _print_accounts(call("load.load_interactions", columns=columns.split(",") if columns else None, **options))


@load.command()
@file_argument
@rna_option
@load_options
def sequences(**options: Any) -> None:
    """RNA sequences, from FASTA or a table.

    \b
    Example:
      mirlink load sequences transcripts.fa.gz --kind lncrna
    """
    _print_accounts(call("load.load_sequences", **options))


@load.command()
@file_argument
@rna_option
@load_options
def expression(**options: Any) -> None:
    """A table of RNAs by samples.

    \b
    Example:
      mirlink load expression counts.tsv --kind mirna
    """
    _print_accounts(call("load.load_expression", **options))


@load.command()
@file_argument
@load_options
def compounds(**options: Any) -> None:
    """Names with SMILES, ATC codes or both; or an SDF.

    \b
    Example:
      mirlink load compounds library.sdf
    """
    _print_accounts(call("load.load_compounds", **options))


@load.command()
@file_argument
@kind_option
@load_options
def aliases(**options: Any) -> None:
    """Ids with their other names and their genes.

    \b
    Example:
      mirlink load aliases noncode_genes.tsv --kind lncrna
    """
    _print_accounts(call("load.load_aliases", **options))


@load.command()
@file_argument
@kind_option
@click.option("--measure", required=True, metavar="NAME", help="A built-in measure's name replaces that measure.")
@load_options
def similarity(**options: Any) -> None:
    """A similarity matrix, which is kept whole.

    \b
    Example:
      mirlink load similarity misim.csv --kind mirna --measure functional
    """
    _print_accounts(call("load.load_similarity", **options))


def _add_published(format: str, about: str, example: str) -> None:
    @load.command(format, help=f"Load {about}.\n\n\b\nExample:\n  mirlink load {format} {example}")
    @click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=FILE)
    @load_options
    def command(paths: tuple[Path, ...], **options: Any) -> None:
        _print_accounts(call("load.load_published", format, *paths, **options))


for _format, _texts in PUBLISHED.items():
    _add_published(_format, *_texts)


@click.command()
@common_options
def sources() -> None:
    """List what has been loaded.

    \b
    Example:
      mirlink sources --format json
    """
    print_rows(call("sources.sources"), unshown=["format", "loaded"])


@click.command()
@click.argument("source")
@common_options
def unload(source: str) -> None:
    """Remove what one source alone brought. Runs that used it become stale.

    \b
    Example:
      mirlink unload screen.xlsx
    """
    print_rows(call("load.unload", source))


COMMANDS = (load, sources, unload)
