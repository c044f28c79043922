"""What the commands share: options, the workspace, output, and how errors end."""

import sys
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mirlink.errors import MirlinkError
from mirlink.kinds import PAIRS
from mirlink.methods import METHODS, PARAMETERS
from mirlink.outputs.text import FORMATS, printable, show

if TYPE_CHECKING:
    from mirlink.workflows.workspace import Workspace

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
FILE = click.Path(dir_okay=False, path_type=Path)


class Group(click.Group):
    """Ends every error in a line or two, with exit status 1."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().main(*args, **{**kwargs, "standalone_mode": False})
        except click.exceptions.NoArgsIsHelpError as error:
            click.echo(error.format_message())
            sys.exit(0)
        except click.UsageError as error:
            command = error.ctx.command_path if error.ctx else "mirlink"
            message = f"{' '.join(error.format_message().split())}\nSee `{command} --help`."
        except (MirlinkError, click.ClickException) as error:
            message = str(error)
        except MemoryError:
            message = "This machine ran out of memory. Nothing half-written will count. Try --source, or a smaller job."
        except click.Abort:
            click.echo("Stopped. Nothing half-written will count.", err=True)
            sys.exit(130)
        click.echo(f"Error: {printable(message)}", err=True)
        sys.exit(1)


def _remember(context: click.Context, option: click.Parameter, value: Any) -> None:
    if value is not None:
        context.meta[f"mirlink.{option.name}"] = value


def _together(*decorators: Decorator) -> Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


workspace_option = click.option(
    "--workspace",
    type=click.Path(file_okay=False),
    expose_value=False,
    callback=_remember,
    help="The folder with the graph [default: MIRLINK_WORKSPACE, else your data folder].",
)
common_options = _together(
    click.option(
        "--format",
        type=click.Choice(FORMATS, case_sensitive=False),
        expose_value=False,
        callback=_remember,
        help="How rows are printed [default: table].",
    ),
    workspace_option,
)
pair_argument = click.argument(
    "pair", shell_complete=lambda _, __, start: [one for one in PAIRS if one.startswith(start)]
)
selection_options = _together(
    click.option("--species", default="human", show_default=True, help="A common or Latin name, or miRBase's prefix."),
    click.option(
        "--source", "sources", multiple=True, metavar="NAME", help="Use only this source's links. Repeatable."
    ),
)
species_option = click.option("--species", help="For a name that gives none [default: human].")
seed_option = click.option("--seed", default=0, show_default=True, help="The same seed and data give the same result.")
method_options = _together(
    click.option("--scheduler", metavar="ADDRESS", help="Share the work out on this Dask cluster."),
    *(
        click.option(
            f"--{name.replace('_', '-')}",
            type=click.Choice(parameter.choices) if parameter.choices else parameter.type,
            help=f"{parameter.help} [{', '.join(method for method in METHODS if name in METHODS[method].defaults)}]",
        )
        for name, parameter in PARAMETERS.items()
    ),
)


def setting(name: str) -> Any:
    """The value of --workspace or --format, wherever on the line it stood."""
    return click.get_current_context().meta.get(f"mirlink.{name}")


def workspace() -> "Workspace":
    from mirlink.cli import console

    console.attach()
    _import_driver_alone()
    from mirlink.workflows.workspace import Workspace, address_in_environment, folder_of

    opened = Workspace(folder_of(setting("workspace")), address_in_environment())
    return click.get_current_context().with_resource(opened)


def call(workflow: str, /, *args: Any, **kwargs: Any) -> Any:
    """Run ``module.function`` of the workflows on the workspace."""
    opened = workspace()
    module, _, function = workflow.partition(".")
    return getattr(import_module(f"mirlink.workflows.{module}"), function)(opened, *args, **kwargs)


def prints_tables() -> bool:
    return setting("format") in (None, "table")


def print_rows(rows: Sequence[Mapping[str, Any]], columns: Sequence[str] = (), unshown: Sequence[str] = ()) -> None:
    """A table, which should fit a terminal, leaves out what is ``unshown``."""
    if prints_tables() and unshown:
        rows = [{name: value for name, value in row.items() if name not in unshown} for row in rows]
    show(rows, setting("format") or "table", columns)


def print_sections(rows: Sequence[Mapping[str, Any]]) -> None:
    """As a table for each section, or as one list of rows in the other formats."""
    if not prints_tables():
        print_rows(rows)
        return
    for section, group in groupby(rows, key=lambda row: row["section"]):
        click.secho(f"\n{section.capitalize()}", bold=True)
        print_rows([{name: value for name, value in row.items() if name != "section"} for row in group])


def _import_driver_alone() -> None:
    """The driver imports these if it can, for types that we never send it. That would double the time of `top`."""
    hidden: dict[str, Any] = dict.fromkeys({"numpy", "pandas", "pyarrow"} - sys.modules.keys())
    sys.modules.update(hidden)
    try:
        import_module("mirlink.store.database")
    finally:
        for name in hidden:
            del sys.modules[name]
