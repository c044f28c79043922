"""The command line: each command parses, calls one workflow and prints. Workflows are imported only when run."""

import click

from mirlink import __version__
from mirlink.cli import analyse, ask, db, load, share
from mirlink.cli.common import Group, workspace_option


@click.group(cls=Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="mirlink")
@workspace_option
def main() -> None:
    """Which ten experiments to do for a miRNA, lncRNA, drug or pollutant, why, and how often that proved right.

    \b
    Example:
      mirlink load dataset sm2mir
      mirlink predict mirna-ef
      mirlink top gemcitabine
    """


for module in (load, analyse, ask, share, db):
    for command in module.COMMANDS:
        main.add_command(command)
