"""Commands that compute and store results."""

from typing import Any

import click

from mirlink.cli.common import (
    FILE,
    call,
    common_options,
    method_options,
    pair_argument,
    print_rows,
    print_sections,
    seed_option,
    selection_options,
)
from mirlink.graphalg.parameters import PARAMETERS, STRUCTURE
from mirlink.methods import METHODS

SPLITS = ("pairs", "rows", "columns", "publications", "years")
RUN_SUMMARY = ("id", "pair", "method", "predictions", "held_out", "auc", "popularity_auc")
RECALLS = ("recall_at_10", "popularity_recall_at_10")


@click.command()
@click.option("--neighbours", default=10, show_default=True, help="How many to keep for each entity and measure.")
@click.option("--structure", type=click.Choice(PARAMETERS["structure"].choices), default=STRUCTURE, show_default=True)
@selection_options
@common_options
def similarity(**options: Any) -> None:
    """Write each entity's nearest neighbours as SIMILAR_TO edges. Predicting does not need them.

    \b
    Example:
      mirlink similarity --neighbours 5
    """
    print_rows(call("similarity.similarity", **options))


@click.command()
@pair_argument
@click.option("--method", type=click.Choice(list(METHODS), case_sensitive=False), default="ensemble", show_default=True)
@click.option("--top", default=10, show_default=True, help="How many to store for each entity, on both sides.")
@click.option("--scores", type=FILE, help="Also write every unknown pair's score to this .csv or .parquet file.")
@seed_option
@selection_options
@common_options
@method_options
def predict(**options: Any) -> None:
    """Predict new links, and store each entity's best.

    PAIR is mirna-lncrna, mirna-ef, mirna-drug, lncrna-ef or lncrna-drug.

    \b
    Example:
      mirlink predict mirna-lncrna --method spm --top 20
    """
    run, _ = call("predict.predict", **options)
    print_rows([{name: run[name] for name in (*RUN_SUMMARY, *RECALLS)}], unshown=RECALLS)


@click.command()
@pair_argument
@click.option(
    "--method",
    "methods",
    multiple=True,
    type=click.Choice([*METHODS, "all"], case_sensitive=False),
    help="Repeatable [default: ensemble].",
)
@click.option("--split", "splits", multiple=True, type=click.Choice(SPLITS), help="[default: all that the data allows]")
@click.option("--folds", default=5, show_default=True)
@click.option("--repeats", default=1, show_default=True)
@seed_option
@selection_options
@common_options
@method_options
def evaluate(**options: Any) -> None:
    """Measure how well methods find hidden links, beside both popularity baselines.

    \b
    Example:
      mirlink evaluate mirna-ef --method ensemble --method brwmll --split publications
    """
    print_rows(call("evaluate.evaluate", **options))


@click.command()
@pair_argument
@click.option("--write", is_flag=True, help="Store the modules in the graph.")
@seed_option
@selection_options
@common_options
def network(**options: Any) -> None:
    """Describe the known links: degrees, hubs, modules and structural consistency.

    \b
    Example:
      mirlink network mirna-lncrna --write
    """
    print_sections(call("network.network", **options))


@click.group(invoke_without_command=True)
@common_options
@click.pass_context
def runs(context: click.Context) -> None:
    """List the stored runs, newest first.

    \b
    Example:
      mirlink runs
    """
    if context.invoked_subcommand is None:
        print_rows(call("runs.runs"), unshown=["seed", "sources", "parameters"])


@runs.command()
@click.argument("run")
@common_options
def delete(run: str) -> None:
    """Delete a run and its predictions.

    \b
    Example:
      mirlink runs delete c41f09be
    """
    print_rows(call("runs.delete_run", run))


COMMANDS = (similarity, predict, evaluate, network, runs)
