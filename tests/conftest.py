import os
import shutil

import pytest
from hypothesis import settings

settings.register_profile("byhand", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("byhand")


@pytest.fixture(scope="session")
def program():
    """Finds a program. A missing one is a named skip for a user and a failure in CI."""

    def find(name):
        path = shutil.which(name)
        if path is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return path

    return find
