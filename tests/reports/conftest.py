import shutil

import pytest


@pytest.fixture
def page():
    """A phone-sized page in Chromium."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed (apt-get install chromium)")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 375, "height": 700}
        )
        page.context.set_default_timeout(180_000)  # for a busy machine
        yield page


@pytest.fixture
def faults(page):
    """The page's errors, and what its content policy refused."""
    seen = []
    page.on("console", lambda message: seen.append(message.text))
    page.on("pageerror", seen.append)
    return seen
