import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from serving import NO_BROWSER, dashboard, find_chromium
from visitor import Visitor

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    if not (path := find_chromium()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_BROWSER)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    with dashboard(cwd=tmp_path_factory.mktemp("elsewhere")) as process:
        yield process


@pytest.fixture
def visit(browser):
    """Opens an address. No page may throw an error or ask for anything from another host."""
    contexts, faults = [], []

    def outside(url):
        return urlsplit(url).scheme.startswith("http") and urlsplit(url).hostname != "127.0.0.1"

    def block(route):
        faults.append(route.request.url)
        route.abort()

    def open_page(url, **settings):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | settings)
        )
        contexts[-1].route(outside, block)
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.goto(url)
        return Visitor(page)

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
