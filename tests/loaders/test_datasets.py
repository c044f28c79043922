import functools
import hashlib
import http.server
import threading

import pytest

from mirlink import loaders
from mirlink.errors import MirlinkError
from mirlink.loaders import chemistry, downloads
from tests.real_data import DATA, needs_data

HELD = {side: downloads.hashes(side) for side in ("mirbase", "mirmine", "chembl")}


@pytest.fixture
def local(monkeypatch):
    monkeypatch.setenv("MIRLINK_DATA", str(DATA))


@pytest.fixture
def published(tmp_path, monkeypatch, write):
    """One file on a loopback server, as the only source."""
    path = write("the data", "one.txt")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/one.txt"
        source = {"sha256": hashlib.sha256(b"the data").hexdigest(), "url": url}
        monkeypatch.setattr(downloads, "SOURCES", {"set/one.txt": source})
        monkeypatch.delenv("MIRLINK_DATA", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield path
        server.shutdown()


def test_a_download_is_cached_and_a_damaged_copy_replaced(published, tmp_path):
    assert downloads.fetch("set", tmp_path)["one.txt"].text == "the data"
    (tmp_path / "data/set/one.txt").write_text("damaged")
    assert downloads.fetch("set", tmp_path)["one.txt"].text == "the data"
    published.unlink()
    assert downloads.fetch("set", tmp_path)["one.txt"].text == "the data"


def test_a_wrong_or_missing_download_is_refused(published, tmp_path):
    published.write_text("other data")
    with pytest.raises(MirlinkError, match="SHA-256"):
        downloads.fetch("set", tmp_path)
    published.unlink()
    with pytest.raises(MirlinkError, match="MIRLINK_DATA"):
        downloads.fetch("set", tmp_path)
    assert not list((tmp_path / "data/set").iterdir())


def test_a_local_copy_is_checked(published, tmp_path, monkeypatch):
    monkeypatch.setenv("MIRLINK_DATA", str(tmp_path))
    with pytest.raises(MirlinkError, match="has no file"):
        downloads.fetch("set", tmp_path)
    (tmp_path / "set").mkdir()
    (tmp_path / "set/one.txt").write_text("other data")
    with pytest.raises(MirlinkError, match="SHA-256"):
        downloads.fetch("set", tmp_path)


@needs_data
@pytest.mark.parametrize(
    "name, rows, pairs",
    [
        ("eplmi", 5348, 5118),
        ("slnpm", 2272, 2272),
        ("lncrnasnp2", 82712, 38161),
        ("sm2mir", 4989, 0),
        ("ncdr", 5661, 0),
    ],
)
def test_the_public_sets(local, tmp_path, name, rows, pairs):
    (records,) = loaders.read_dataset(name, tmp_path, HELD)
    assert (records.name, records.identified_only) == (name, not pairs)
    assert records.rows_read == rows == len(records.links) + len(records.rejects)
    assert not pairs or len(records.links.drop_duplicates(["a", "b"])) == pairs
    assert records.files == downloads.hashes(name)


@needs_data
def test_side_information(local, tmp_path):
    mirbase, mirmine, chembl, sm2mir = loaders.read_dataset("sm2mir", tmp_path, {"mirbase": {"mature.fa": "old"}})
    mature = mirbase.entities.set_index("accession").loc["MIMAT0000076"]
    assert mature[["name", "species", "precursors"]].tolist() == ["hsa-miR-21-5p", "Homo sapiens", ["MI0000077"]]
    assert mirmine.expression["mirna"].shape == (2588, 304)
    assert all(map(chemistry.readable, filter(None, chembl.entities["smiles"])))
    assert set(sm2mir.entities.query("name in ['Cisplatin', 'Activin A']")["smiles"]) == {""}
