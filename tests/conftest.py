from hypothesis import settings

from tests.servers import pipeline, servers  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")
