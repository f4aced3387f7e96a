import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

KEPT = ("RESEARCHWIKI_CORPUS", "RESEARCHWIKI_TEST_")


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    """No test sees the developer's keys or cache, or reaches past loopback."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("RESEARCHWIKI_", "ANTHROPIC_", "OPENAI_")) and not name.startswith(KEPT):
                patch.delenv(name)
        patch.setenv("RESEARCHWIKI_OFFLINE", "1")
        patch.setenv("RESEARCHWIKI_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
