"""Commands that answer questions, and store nothing."""

import json
from contextlib import suppress
from typing import Any

import click

from mirlink.cli.common import FILE, call, common_options, print_rows, print_sections, species_option
from mirlink.errors import MirlinkError


@click.command()
@click.argument("name", required=False)
@click.option("--limit", "-n", default=10, show_default=True, help="Rows for each kind of partner.")
@click.option("--pair", metavar="PAIR", help="Only this pair of kinds, such as mirna-drug.")
@click.option("--method", help="Use the latest run of this method.")
@click.option("--run", metavar="ID", help="Use this run, not the latest.")
@click.option("--expressed-in", metavar="TISSUE", help="Keep the miRNAs expressed in this tissue or cell line.")
@click.option("--min-level", default=1.0, show_default=True, help="The least mean level that counts as expressed.")
@click.option("--sequence", type=FILE, help="Rank partners for the RNAs in this FASTA file, and store nothing.")
@click.option("--kind", type=click.Choice(["mirna", "lncrna"]), help="Of the sequence [default: by its length].")
@click.option("--smiles", metavar="TEXT", help="Rank partners for this compound, and store nothing.")
@species_option
@common_options
def top(**options: Any) -> None:
    """The best new partners of a miRNA, lncRNA, gene, drug or pollutant.

    `precision` is the share of held-out suggestions at that score that were real links. It is a floor, since unknown
    is not false.

    \b
    Example:
      mirlink top gemcitabine --expressed-in pancreas
    """
    print_partners(call("top.top", **options))


def print_partners(rows: list[dict[str, Any]]) -> None:
    print_rows(rows, unshown=["partner_id"] + ["kind"] * (len({row["kind"] for row in rows}) == 1))


@click.command()
@click.argument("first", metavar="NAME")
@click.argument("second", metavar="NAME")
@species_option
@common_options
def explain(**options: Any) -> None:
    """Why a pair scores as it does: the signals, the supporting links, and the seed sites.

    \b
    Example:
      mirlink explain hsa-miR-21-5p gemcitabine
    """
    print_sections(call("explain.explain", **options))


def _recipes(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    from mirlink.cypher import recipes

    return [name for name in recipes() if name.startswith(start)]


@click.command()
@click.argument("words", metavar="[RECIPE] [KEY=VALUE]...", nargs=-1, shell_complete=_recipes)
@click.option(
    "--cypher", metavar="TEXT", help="Your own query. A VALUE that is valid JSON, such as 5, is read as that."
)
@click.option("--write", is_flag=True, help="Let your own query change the graph.")
@common_options
def query(words: tuple[str, ...], cypher: str | None, write: bool) -> None:
    """Run a recipe or your own Cypher, read-only. With no argument, list the recipes.

    \b
    Example:
      mirlink query evidence name=hsa-miR-21-5p other=gemcitabine
      mirlink query --cypher 'MATCH (d:Drug) RETURN d.name LIMIT $n' n=5
    """
    recipe = words[0] if words and "=" not in words[0] else None
    parameters: dict[str, Any] = {}
    for word in words[recipe is not None :]:
        name, equals, value = word.partition("=")
        if not equals:
            raise MirlinkError(f"{word!r} is not KEY=VALUE. Put quotes around a value with blanks.")
        parameters[name] = value
        with suppress(ValueError):
            parameters[name] = json.loads(value) if cypher else value
    columns, rows = call("query.query", recipe, parameters, cypher=cypher, write=write)
    print_rows(rows, columns)


COMMANDS = (top, explain, query)
