"""A browser tab on the test's project. An error in the page, or a breach of its policy, fails the test."""

import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from mimir.testing.server import ADMIN_KEY

expect.set_options(timeout=60_000)

SOURCE = '''import os


def greet(name):
    """Say hello."""
    text = "<b>hello</b> & " + name
    return text


def part(name):
    text = "goodbye " + name
    return text
'''


@pytest.fixture
def page(browser):
    context = browser.new_context(
        viewport={"width": 1440, "height": 900},
        permissions=["clipboard-read", "clipboard-write"],
        reduced_motion="reduce",
    )
    context.set_default_timeout(60_000)
    problems = []
    context.on("weberror", lambda it: problems.append(it.error.stack))
    context.on("console", lambda it: "Content Security Policy" in it.text and problems.append(it.text))
    yield context.new_page()
    context.close()
    assert problems == []


@pytest.fixture
def visit(page, server, project):
    """`visit("board", task="a")` opens that page, as the admin or with another `key`."""

    def go(name, key=ADMIN_KEY, **parameters):
        if page.url == "about:blank":
            page.add_init_script(f"sessionStorage.setItem('mimir.key', {json.dumps(key)})")
        page.goto(f"{server.url}/#/{name}?{urlencode({'project': project, **parameters})}")
        return page

    return go


@pytest.fixture
def press(page):
    """Clicks a button in `scope`, or else in the topmost dialog or the page."""

    def click(name, scope=None):
        top = scope or page.locator("body:not(:has(dialog)), dialog").last
        top.get_by_role("button", name=name, exact=True).click()

    return click


@pytest.fixture
def submit(page):
    """Fills in the open form, sends it with its `action` button, and waits for it to close."""

    def send(action, fields=None):
        form = page.locator("dialog form")
        for label, text in (fields or {}).items():
            form.get_by_label(label, exact=True).fill(text)
        form.get_by_role("button", name=action, exact=True).click()
        expect(form).to_be_hidden()

    return send


@pytest.fixture
def checkout(tmp_path, cli, add):
    """A task `a`, and a few files that are indexed."""
    add("a")
    for path in ("src/greet.py", "src/deep/other.py", "README.md", "data.csv"):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(f"{SOURCE}# {path}\n")
    (tmp_path / "logo.dat").write_bytes(bytes(range(256)))
    cli("index", ".", "--exclude", "*.csv")
    return tmp_path
