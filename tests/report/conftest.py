import pytest

from tests.support.pages import launch_chromium


@pytest.fixture(scope="module")
def chromium():
    """Not for the whole session: Playwright keeps an event loop running in the tests' thread."""
    with launch_chromium() as tab:
        yield tab
