import numpy as np
import pytest
from hypothesis import settings

from browsing import offline_page, running_browser
from rcwidgets import systems

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def lorenz():
    values = systems.Lorenz().simulate(20_000, random_state=0)
    values.flags.writeable = False  # nothing may write into a user's data
    return values


@pytest.fixture(scope="session")
def wave():
    values = np.sin(0.2 * np.arange(700))
    values.flags.writeable = False
    return values


@pytest.fixture(scope="session")
def browser():
    with running_browser() as chromium:
        yield chromium


@pytest.fixture
def page(browser):
    with offline_page(browser) as opened:
        yield opened
