import json

import pytest
from click.testing import CliRunner

from samejob.cli.main import main


@pytest.fixture
def skills(tmp_path, monkeypatch):
    """Runs `samejob skills` in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, ["skills", *arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def postings(tmp_path):
    """Writes `ads.jsonl`, each text from an employer of its own unless one is named."""

    def write(*texts, **fields):
        ads = [
            {"description": text, "company": f"Firm {n}"} | fields for n, text in enumerate(texts)
        ]
        (tmp_path / "ads.jsonl").write_text("".join(json.dumps(ad) + "\n" for ad in ads))
        return "ads.jsonl"

    return write
