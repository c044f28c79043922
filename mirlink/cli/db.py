"""Commands for the managed server."""

from typing import Any

import click

from mirlink.cli.common import FILE, call, common_options, print_rows


@click.group()
def db() -> None:
    """Manage the workspace's Neo4j. Any command starts it when needed, and leaves it up.

    \b
    Example:
      mirlink db status
    """


@db.command()
@common_options
def start() -> None:
    """Start the server, fetching it on first use.

    \b
    Example:
      mirlink db start --workspace ~/liver-project
    """
    print_rows(call("db.db_start"))


@db.command()
@common_options
def stop() -> None:
    """Stop the server. The graph stays.

    \b
    Example:
      mirlink db stop
    """
    print_rows(call("db.db_stop"))


@db.command()
@click.option("--show-password", is_flag=True, help="Show the password too.")
@common_options
def status(**options: Any) -> None:
    """Show where the server is, and how to sign in.

    \b
    Example:
      mirlink db status --show-password --format json
    """
    print_rows(call("db.db_status", **options))


@db.command()
@click.argument("file", type=FILE)
@click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")
@common_options
def backup(**options: Any) -> None:
    """Write the whole graph to one file.

    \b
    Example:
      mirlink db backup liver.dump
    """
    print_rows(call("db.db_backup", **options))


@db.command()
@click.argument("file", type=FILE)
@click.option("--overwrite", is_flag=True, help="Replace a graph that already holds something.")
@common_options
def restore(**options: Any) -> None:
    """Put a backup into the workspace.

    \b
    Example:
      mirlink db restore liver.dump --workspace ~/liver-copy
    """
    print_rows(call("db.db_restore", **options))


COMMANDS = (db,)
