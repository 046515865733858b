import functools
import os
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright

from adbook.language import LANGUAGES
from publishing.commands import book as build
from publishing.project import chapters

BROWSERS = ("chromium", "google-chrome", "chromium-browser")
# The address bar's two popups cost each new page most of a second. This list
# replaces Playwright's, so it goes on with the part of it that matters here.
DISABLED = """WebUIOmniboxPopup WebUIOmniboxAimPopup AimEnabled
AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose
HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay MediaRouter
NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch"""


@pytest.fixture(scope="session")
def site(root):
    if not build.is_up_to_date(root):
        pytest.fail("_site/ is missing or outdated: run make book.")
    return root / "_site"


@pytest.fixture(params=LANGUAGES)
def language(request):
    return request.param


@pytest.fixture(scope="session")
def addresses(root):
    return [name.with_suffix(".html").as_posix() for name in chapters(root)]


@pytest.fixture(scope="session")
def html(site):
    @functools.cache
    def read(language, address):
        text = (site / language / address).read_text("utf-8")
        return BeautifulSoup(text, "lxml")

    return read


class Handler(SimpleHTTPRequestHandler):
    """Answer as GitHub Pages does, with the site's own 404 page."""

    def log_message(self, *_):
        pass

    def send_error(self, code, *_):
        page = Path(self.directory, "some/fork/404.html").read_text("utf-8")
        self.error_message_format = page.replace("%", "%%")
        super().send_error(code)


@pytest.fixture(scope="session")
def base(site, tmp_path_factory):
    """Serve the site under a sub-path, and return its address."""
    folder = tmp_path_factory.mktemp("server")
    (folder / "some").mkdir()
    (folder / "some" / "fork").symlink_to(site)
    handler = functools.partial(Handler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/some/fork/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    names = [os.environ["CHROMIUM"]] if "CHROMIUM" in os.environ else BROWSERS
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("The site was not opened: install Chromium, or set CHROMIUM.")
    features = f"--disable-features={','.join(DISABLED.split())}"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-quic", features]
        )


@pytest.fixture
def visit(browser, base):
    """Open a page. Another host, a 404 or a script error fails the test."""
    faults, contexts = [], []

    def guard(route):
        faults.append(f"request to {route.request.url}")
        route.abort()

    def note_missing(response):
        if response.status >= 400:
            faults.append(f"{response.status} for {response.url}")

    def open_page(address, width=1280, until="load", **options):
        viewport = {"width": width, "height": 800}
        contexts.append(browser.new_context(viewport=viewport, **options))
        contexts[-1].route(lambda url: not url.startswith(base), guard)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("response", note_missing)
        page.goto(base + address, wait_until=until)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
