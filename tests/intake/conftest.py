import pytest

from samejob.intake.files import read_rows
from samejob.settings import Settings


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file, and return its rows."""

    def read(content, name="jobs", **settings):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_rows(path, Settings(**settings)))

    return read
