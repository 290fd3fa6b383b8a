import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from browsing import AXE, Person
from support import skip_for_lack_of


# For a module at a time: Playwright keeps an event loop running, which other tests can't share.
@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if not (path and AXE.exists()):
        skip_for_lack_of("`npm install`, and Chromium on the PATH or named in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture
def person(browser, server):
    """Opens another browser. No page may throw, or break the content policy."""
    people = []

    def arrive(at=server, **device):
        people.append(Person(browser, at.url, **device))
        return people[-1]

    yield arrive
    for each in people:
        each.context.close()
    assert [fault for each in people for fault in each.faults] == []
