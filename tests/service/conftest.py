from tests.servers import pipeline, servers  # noqa: F401
