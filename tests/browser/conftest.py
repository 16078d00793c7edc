import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.serving import CHROMIUM_FLAGS, serve

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def chromium():
    """The headless shell comes first: it draws no window of its own, so pages open sooner."""
    found = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    return found or pytest.skip("Chromium is not on the PATH")


@pytest.fixture(scope="module")
def browser(chromium):
    """Not for the whole session: while Playwright runs, no other test can start an event loop."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="session")
def server(chromium):
    with serve() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens a path as a new visitor. No page may fail, show a traceback or call another host."""
    contexts, faults = [], []

    def check_host(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")):
            faults.append(f"asked for {request.url}")

    def open_page(path="/", width=1366, height=768, theme="light", url=None, touch=False):
        viewport = {"width": width, "height": height}
        device = {"viewport": viewport, "has_touch": touch, "is_mobile": touch}
        contexts.append(context := browser.new_context(color_scheme=theme, **device))
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", check_host)
        page.goto((server.url if url is None else url) + path)
        return page

    yield open_page
    for context in contexts:
        for page in context.pages:
            faults += page.get_by_test_id("stException").all_inner_texts()
        context.close()
    assert not faults
