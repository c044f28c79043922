"""Real servers that stand for a user's own, which mirlink reaches through NEO4J_URI."""

import secrets
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from mirlink.server import Address, Server
from mirlink.server.release import NEO4J, Release

NEO4J_2026 = Release(
    version="2026.08.1",
    pins=Path(__file__).parent / "server" / "neo4j-2026",
    main_class="org.neo4j.server.Neo4jCommunity",
    settings={
        "dbms.fleet_manager.enabled": "false",
        "server.fleet_discovery.enabled": "false",
        "db.query.default_language": "CYPHER_25",
        "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration": "0s",
    },
)


@contextmanager
def own_server(folder):
    """Run a Neo4j of the 2026 line in the folder, and yield its Address."""
    server = Server(folder, NEO4J_2026)
    try:
        yield replace(server.start(), browser=None)
    finally:
        server.stop()


@contextmanager
def container_server():
    """Run the official image of our version, and yield its Address. Needs a Docker engine."""
    from testcontainers.community.neo4j import Neo4jContainer

    password = secrets.token_hex(16)
    container = Neo4jContainer(f"neo4j:{NEO4J.version}-community", username="neo4j", password=password)
    container.with_env("NEO4J_dbms_usage__report_enabled", "false")
    container.ports = {str(container.port): ("127.0.0.1", None)}  # a free port, on loopback only
    with container:
        yield Address(container.get_connection_url(), "neo4j", password, "neo4j")
