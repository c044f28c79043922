"""Where a Neo4j is, and how to sign in."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Address:
    """A server's Bolt address and sign-in. `browser` is known only for a managed server."""

    uri: str
    user: str
    password: str = field(repr=False)
    database: str | None = None
    browser: str | None = None
