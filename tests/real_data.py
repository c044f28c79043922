"""The public data sets, for the tests that read them. The repository holds none of them."""

import os
from pathlib import Path

import pytest

DATA = Path(os.environ.get("MIRLINK_DATA") or Path(__file__).parents[2] / "shared" / "data")
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="set MIRLINK_DATA to a copy of the public data sets")
