"""The server's ports, its share of memory and its neo4j.conf."""

import os
import re
import socket
from contextlib import ExitStack, suppress

from mirlink.errors import MirlinkError
from mirlink.machine import total_memory
from mirlink.server.home import HOST, State
from mirlink.server.release import Release


def free_ports(*wished: int) -> list[int]:
    """A different free port for each that is wished: the same one where it is free."""
    with ExitStack() as held:
        probes = [held.enter_context(socket.socket()) for _ in wished]
        kept = [_bind(probe, port) for probe, port in zip(probes, wished, strict=True)]
        for probe, is_kept in zip(probes, kept, strict=True):
            if not is_kept:
                probe.bind((HOST, 0))
        return [probe.getsockname()[1] for probe in probes]


def _bind(probe: socket.socket, port: int) -> bool:
    if os.name == "posix":  # as Neo4j does, or the connections of the last server would count as use
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    with suppress(OSError, OverflowError):
        if port:
            probe.bind((HOST, port))
            return True
    return False


def heap_megabytes() -> int:
    """A quarter of the machine, from 512 MB to 4 GB, unless MIRLINK_HEAP says otherwise."""
    chosen = os.environ.get("MIRLINK_HEAP", "").strip()
    if not chosen:
        return min(max((total_memory() >> 20) // 4, 512), 4096)
    if not (size := re.fullmatch(r"(\d+(?:\.\d+)?) ?([mg])(?:i?b)?", chosen.lower())):
        raise MirlinkError(f"MIRLINK_HEAP is {chosen!r}, which is not a size. Write it like 800m or 6g.")
    return round(float(size[1]) * (1024 if size[2] == "g" else 1))


def configuration(release: Release, state: State) -> str:
    """The text of neo4j.conf: loopback only, nothing sent out, no reading of the user's files."""
    bolt, http = f"{HOST}:{state.bolt}", f"{HOST}:{state.http}"
    settings = {
        "server.default_listen_address": HOST,
        "server.bolt.listen_address": bolt,
        "server.bolt.advertised_address": bolt,
        "server.http.listen_address": http,
        "server.http.advertised_address": http,
        "server.https.enabled": "false",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "server.bolt.telemetry.enabled": "false",
        "dbms.security.allow_csv_import_from_file_urls": "false",
        "server.directories.import": "import",
        "browser.remote_content_hostname_whitelist": f"localhost,{HOST}",
        "dbms.security.http_access_control_allow_origin": f"http://{http}",
        # Only this policy keeps Browser from loading analytics and fonts from other hosts.
        "dbms.security.http_static_content_security_policy_header": (
            "default-src 'self'; script-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
            "font-src 'self' data:; base-uri 'none'; object-src 'none'; frame-ancestors 'none'; "
            f"connect-src 'self' ws://{bolt}"
        ),
        "db.tx_log.preallocate": "false",
        "db.tx_log.rotation.retention_policy": "keep_none",
        "server.memory.pagecache.size": f"{min(max((total_memory() >> 20) // 8, 64), 2048)}m",
        **release.settings,
    }
    lines = ["# Written by mirlink at each start: changes here are lost.", *map("=".join, settings.items())]
    return "\n".join(lines) + "\n"
