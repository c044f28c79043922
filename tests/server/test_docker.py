"""What can be checked of docker/ without a Docker engine."""

from pathlib import Path

import yaml

from mirlink.server.release import NEO4J

SERVICES = yaml.safe_load((Path(__file__).parents[2] / "docker" / "compose.yaml").read_bytes())["services"]


def test_the_image_is_of_our_version():
    assert SERVICES["neo4j"]["image"] == f"neo4j:{NEO4J.version}-community"


def test_ports_are_on_loopback():
    ports = [port for service in SERVICES.values() for port in service.get("ports", [])]
    assert [port.split(":")[0] for port in ports] == ["127.0.0.1", "127.0.0.1"]


def test_there_is_no_default_password():
    assert SERVICES["neo4j"]["environment"]["NEO4J_AUTH"].startswith("neo4j/${NEO4J_PASSWORD:?")
    assert SERVICES["mirlink"]["environment"]["NEO4J_PASSWORD"].startswith("${NEO4J_PASSWORD:?")
