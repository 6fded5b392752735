"""A pytest plugin that gives tests a headless Chromium, which can reach only this machine."""

import os
import shutil

import pytest

_FLAGS = ["--no-proxy-server", "--disable-gpu", "--disable-software-rasterizer"]  # an emulated GPU is slow


# Not for the session: while Playwright is open, its event loop makes `asyncio.run` fail in other tests.
@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    chromium = next(filter(None, map(shutil.which, names)), None)
    if chromium is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("There is no Chromium on PATH.")
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[only_loopback, *_FLAGS])
