import pytest

from samejob.features.vocabulary import Vocabulary
from tests.servers import pipeline, servers  # noqa: F401


@pytest.fixture(scope="session")
def vocabulary():
    return Vocabulary()
