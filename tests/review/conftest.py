import re
import subprocess

import pytest

from samejob.review.desk import Desk
from samejob.review.opening import open_supply
from samejob.review.web.app import create_app
from samejob.settings import Settings
from tests.review.ads import write_lines, write_model
from tests.servers import SAMEJOB, until


@pytest.fixture
def model(tmp_path):
    return str(write_model(tmp_path / "model.json"))


@pytest.fixture
def file(tmp_path):
    return tmp_path / "postings.jsonl"


@pytest.fixture
def serve(file, model):
    """A client of the application over these postings, or over the last ones after a restart."""

    def start(postings=None, token=None, **settings):
        if postings is not None:
            write_lines(file, postings)
        supply = open_supply([file], None, Settings(**{"model": model} | settings))
        return create_app(Desk(supply), token).test_client()

    return start


@pytest.fixture
def run_server(tmp_path):
    """Starts `samejob serve`, and returns its address and its log."""
    processes = []

    def start(*arguments, environment=None):
        log = tmp_path / f"serve-{len(processes)}.log"
        with log.open("wb") as output:
            command = [*SAMEJOB, "serve", "--port=0", *map(str, arguments)]
            processes.append(process := subprocess.Popen(command, stderr=output, env=environment))

        def address():
            assert process.poll() is None, log.read_text()
            return re.search(r"at (http://\S+)\n", log.read_text())

        return until(address, "the server to start")[1], log

    yield start
    for process in processes:
        process.terminate()
    assert [process.wait(30) for process in processes] == [0] * len(processes)
