"""Commands that show the graph, or take results elsewhere."""

from pathlib import Path
from typing import Any

import click

from mirlink.cli.ask import print_partners
from mirlink.cli.common import FILE, call, common_options, print_rows, prints_tables, species_option

human_option = click.option("--species", default="human", show_default=True)
pair_option = click.option("--pair", metavar="PAIR", help="Only this pair of kinds, such as mirna-ef.")


@click.command()
@click.option("--public", is_flag=True, help="Use SM2miR's real links, which are downloaded, not a simulated study.")
@common_options
def demo(**options: Any) -> None:
    """Go from nothing to a table of predictions, in a workspace of its own.

    \b
    Example:
      mirlink demo
    """
    print_partners(call("demo.demo", **options))


@click.command()
@click.argument("name", required=False)
@click.option("--open/--no-open", default=True, help="Open your web browser, or only print the address.")
@species_option
@common_options
def browse(**options: Any) -> None:
    """Open Neo4j Browser, ready to draw an entity's known and predicted partners.

    \b
    Example:
      mirlink browse gemcitabine
    """
    rows = call("browse.browse", **options)
    if prints_tables():
        click.echo(rows[0]["url"])  # A table would fold it.
    else:
        print_rows(rows)


@click.command()
@click.argument("file", metavar="FILE.html", type=FILE)
@click.option("--limit", default=200, show_default=True, help="Predictions to list for each pair of kinds.")
@click.option("--figures", type=click.Path(file_okay=False, path_type=Path), help="Also save the figures here as SVG.")
@pair_option
@human_option
@common_options
def report(**options: Any) -> None:
    """Write one self-contained page with the data, the evaluations, the network and the best predictions.

    \b
    Example:
      mirlink report study.html --figures figures
    """
    print_rows(call("report.report", **options))


@click.command()
@click.argument("file", type=FILE)
@click.option(
    "--what",
    type=click.Choice(["predictions", "network", "both"]),
    help="The network is the known links [default: predictions; for GraphML, both].",
)
@click.option("--run", metavar="ID", help="This run, not the latest for each pair of kinds.")
@pair_option
@human_option
@common_options
def export(**options: Any) -> None:
    """Write predictions or the network as .csv, .tsv, .parquet, .xlsx, or .graphml for Cytoscape.

    \b
    Example:
      mirlink export predictions.xlsx --pair mirna-ef
    """
    print_rows(call("export.export", **options))


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands and options in your shell.

    \b
    Example:
      eval "$(mirlink completion bash)"
    """
    from click.shell_completion import get_completion_class

    if completer := get_completion_class(shell):
        click.echo(completer(context.find_root().command, {}, "mirlink", "_MIRLINK_COMPLETE").source())


COMMANDS = (demo, browse, report, export, completion)
