"""What holds for all commands."""

import os
import subprocess
import sys

import click
import pytest

import mirlink
from mirlink import loaders
from mirlink.api import Connection
from mirlink.cli import analyse, load, main
from mirlink.graphalg import splits


def commands(group=main, words=()):
    for name, command in group.commands.items():
        yield (*words, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*words, name))


@pytest.mark.parametrize("words", list(commands()), ids=" ".join)
def test_each_command_has_an_example_and_a_python_twin(cli, words):
    assert f"mirlink {' '.join(words)}" in cli(*words, "--help").stdout.partition("Example:")[2]
    twin = {("runs", "delete"): "delete_run"}.get(words, "_".join(words))
    assert hasattr(Connection, twin) or twin in ("load", "db", "completion")


def test_the_choices_are_the_librarys():
    """They are written out so that --help imports nothing heavy."""
    assert (set(load.DATASETS), set(analyse.SPLITS)) == (set(loaders.DATASETS), set(splits.SPLITS))


def python(*words, **environment):
    done = subprocess.run([sys.executable, *words], capture_output=True, text=True, env=os.environ | environment)
    assert done.returncode == 0, done.stderr
    return done


def imported(*words):
    lines = python("-X", "importtime", "-m", "mirlink", *words).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


def test_quick_commands_import_nothing_heavy(studied):
    studied.predict("mirna-ef", "degree")
    heavy = {"numpy.linalg", "pandas.core", "pyarrow.lib", "scipy", "sklearn", "rdkit"}
    assert not imported("--help") & {*heavy, "neo4j", "rich"}
    assert not imported("top", "arene-2") & heavy


def test_shell_completion(cli):
    assert "_MIRLINK_COMPLETE=bash_complete" in cli("completion", "bash").stdout
    typed = {"_MIRLINK_COMPLETE": "bash_complete", "COMP_WORDS": "mirlink predict lnc", "COMP_CWORD": "2"}
    assert python("-m", "mirlink", **typed).stdout.split() == ["plain,lncrna-ef", "plain,lncrna-drug"]


def test_the_demo_keeps_to_a_workspace_of_its_own(studied, shared_place, cli):
    before = shared_place.snapshot(without=())
    try:
        rows = cli.rows("demo")
    finally:
        with pytest.MonkeyPatch.context() as patch:
            patch.delenv("NEO4J_URI", raising=False)
            mirlink.connect(shared_place.folder / "mirlink-demo").db_stop()
    assert [row["rank"] for row in rows] == list(range(1, 11))
    assert all(row["partner"].startswith("sim-") and row["method"] == "ensemble" for row in rows)
    assert shared_place.snapshot(without=()) == before
