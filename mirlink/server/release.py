"""The version of Neo4j that we run."""

from pathlib import Path
from typing import NamedTuple

from mirlink.server.folders import cache_folder


class Release(NamedTuple):
    """A version of Neo4j, with what it takes to fetch and launch it."""

    version: str
    pins: Path  # the folder of its pom.xml and jars.txt
    main_class: str
    settings: dict[str, str]  # the keys of neo4j.conf that only this version knows

    @property
    def cache(self) -> Path:
        return cache_folder() / f"neo4j-{self.version}"


NEO4J = Release(
    version="5.26.30",
    pins=Path(__file__).parent,
    main_class="org.neo4j.server.CommunityEntryPoint",
    settings={"internal.dbms.bolt.netty_server_shutdown_quiet_period": "0"},  # or a stop takes 10 s
)
