"""Runs the examples in the README and in docs/."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from mirlink.cypher import recipes
from mirlink.server import Server
from mirlink.workflows.demo import load_simulation
from tests.real_data import DATA, needs_data

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ON_PUBLIC_DATA = ("README.md", "tutorial.md")
NOT_RUN = ("./run ", "pip install", "docker ", "python -m benchmarks")
"""Set-up, which is what runs these tests; Docker; and the benchmarks."""


def examples(page, language):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), flags=re.M | re.S)
    return "\n".join(block for block in blocks if not any(text in block for text in NOT_RUN))


def cases():
    for page in PAGES:
        if examples(page, "sh") or examples(page, "python"):
            yield pytest.param(page, id=page.name, marks=[needs_data] * (page.name in ON_PUBLIC_DATA))


@pytest.mark.parametrize("page", list(cases()))
def test_the_examples_run(page, graph, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("MIRLINK_DATA", str(DATA))
    if page.name == "tutorial.md":
        monkeypatch.delenv("NEO4J_URI", raising=False)
    if page.name in ("python.md", "recipes.md"):
        load_simulation(graph)
        graph.predict("mirna-ef", "brw")
    try:
        done = subprocess.run(["bash", "-ec", examples(page, "sh")], capture_output=True, text=True)
    finally:
        Server(tmp_path / "pancreas").stop()
    assert done.returncode == 0, done.stderr
    exec(examples(page, "python"), {})
    if page.name == "tutorial.md":
        assert re.search(r"screen.csv +loaded +6 +4 ", done.stdout)


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]*))?\)", page.read_text(encoding="utf-8")):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name} links to {target}"
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), flags=re.M) if anchor else []
            assert not anchor or anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]


def test_the_recipes_are_listed_with_their_parameters():
    rows = re.findall(
        r"^\| `([\w-]+)` \|([^|]*)\|", (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8"), flags=re.M
    )
    listed = {name: re.findall(r"\w+", parameters) for name, parameters in rows}
    assert listed == {name: list(recipe.parameters) for name, recipe in recipes().items()}
