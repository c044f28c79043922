"""What can be checked of docker/ without a Docker engine."""

import re
from pathlib import Path

from mirlink.server.release import NEO4J

COMPOSE = (Path(__file__).parents[2] / "docker" / "compose.yaml").read_text()


def test_the_image_is_of_our_version():
    assert re.findall(r"image: (\S+)", COMPOSE) == [f"neo4j:{NEO4J.version}-community"]


def test_ports_are_on_loopback():
    assert re.findall(r"^ +- ([^:\n]+).*:(\d+)$", COMPOSE, re.MULTILINE) == [
        ("127.0.0.1", "7474"),
        ("127.0.0.1", "7687"),
    ]


def test_there_is_no_default_password():
    assert re.findall(r"\$\{NEO4J_PASSWORD(..)", COMPOSE) == [":?", ":?"]
