"""Neo4j Browser with mirlink's style and favourites: served by the managed server, or as files for any other."""

import json
import shutil
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

from mirlink.errors import MirlinkError
from mirlink.server.address import Address
from mirlink.server.folders import write_private

CYPHER = Path(__file__).parent.parent / "cypher"
STYLE = CYPHER / "style.json"  # the last rule that matches wins: Mirlink comes before the kinds, and EF before Drug
RECIPES = CYPHER / "recipes"
INSTALLER = Path(__file__).with_suffix(".js")
SCRIPT = "mirlink.js"


def address_for(address: Address, query: str) -> str:
    """The URL that opens Browser with the connection and the query filled in. It holds no password."""
    bolt = urlsplit(address.uri)
    host = bolt.netloc.rpartition("@")[2]
    # Browser decodes its address before it splits it, so these two can only travel as Cypher's own escapes.
    query = query.replace("&", r"\u0026").replace("#", r"\u0023")
    fields = {"dbms": f"{bolt.scheme}://{quote(address.user, safe='')}@{host}", "db": address.database}
    fields |= {"cmd": "edit", "arg": query} if query else {}
    filled = urlencode({name: value for name, value in fields.items() if value}, quote_via=quote)
    return f"{address.browser or _usual_page(address.uri)}?{filled}"


def _usual_page(uri: str) -> str:
    bolt = urlsplit(uri)
    host = bolt.hostname or "localhost"
    if host.endswith(".databases.neo4j.io"):  # Aura
        return "https://browser.neo4j.io/"
    host = f"[{host}]" if ":" in host else host
    return f"https://{host}:7473/browser/" if "+s" in bolt.scheme else f"http://{host}:7474/browser/"


def write_files(folder: Path) -> list[Path]:
    """Write the style and the favourites as the two files that Browser takes when they are dropped on its page."""
    from zipfile import ZipFile

    style, favourites = Path(folder) / "mirlink.grass", Path(folder) / "mirlink-favourites.zip"
    try:
        style.parent.mkdir(parents=True, exist_ok=True)
        style.write_text("".join(_grass_rule(*rule) for rule in _style().items()), encoding="utf-8")
        with ZipFile(favourites, "w") as archive:
            for name, text in _favourites().items():
                archive.writestr(name, text)
    except OSError as error:
        raise MirlinkError(f"Cannot write to {folder}: {error.strerror}. Choose another folder.") from error
    return [style, favourites]


def _grass_rule(selector: str, rule: dict[str, str]) -> str:
    lines = [f"  {key}: '{value}';\n" if key == "caption" else f"  {key}: {value};\n" for key, value in rule.items()]
    return f"{selector} {{\n{''.join(lines)}}}\n"


def _style() -> dict[str, dict[str, str]]:
    return json.loads(STYLE.read_bytes())


def _favourites() -> dict[str, str]:
    return {f"mirlink/{path.name}": path.read_text(encoding="utf-8") for path in sorted(RECIPES.glob("*.cypher"))}


def unpack(jar: Path, site: Path) -> None:
    """Make `site`, for the class path: Browser, with our script ahead of its own."""
    from zipfile import ZipFile

    done = site / f"{jar.stem}.unpacked"
    if not done.exists():
        shutil.rmtree(site, ignore_errors=True)
        with ZipFile(jar) as archive:
            names = [name for name in archive.namelist() if name.startswith("browser/") and "/preview/" not in name]
            archive.extractall(site, names)
        page = site / "browser" / "index.html"
        page.write_bytes(page.read_bytes().replace(b"<script", f'<script src="{SCRIPT}"></script><script'.encode(), 1))
        done.touch()
    refresh(site)


def refresh(site: Path) -> None:
    """Bring the served script up to date with the package. It is served with no sign-in, so it holds no data."""
    script = site / "browser" / SCRIPT
    if script.parent.is_dir():
        content = json.dumps({"style": _style(), "favourites": _favourites()})
        text = f"(() => {{\n{INSTALLER.read_text(encoding='utf-8')}install({content});\n}})();\n"
        if not script.exists() or script.read_text(encoding="utf-8") != text:
            write_private(script, text)
