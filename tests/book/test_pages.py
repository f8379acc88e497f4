"""Every built page in Chromium, served under a sub-path as on GitHub Pages."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from browsing import offline_page, open_figures

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build/html"
SOURCES = sorted([*ROOT.glob("book/*.ipynb"), *ROOT.glob("docs/**/*.md")])

# For each panel: whether its axes are labelled, and whether all of it lies inside its box.
PANELS = """() => (window.Bokeh?.index.roots ?? []).filter(view => view.frame).map(view => {
    const box = view.el.parentElement.getBoundingClientRect();
    const own = view.el.getBoundingClientRect();
    const axes = [...view.model.left, ...view.model.below].filter(a => "axis_label" in a);
    return {
        labelled: axes.every(axis => axis.axis_label || !axis.visible),
        inside: own.right <= Math.min(box.right + 1, innerWidth) && own.bottom <= box.bottom + 1,
        roomy: view.frame.bbox.width >= 80 && view.frame.bbox.height >= 80,
    };
})"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def home():
    assert SITE.exists(), "Build the site first: make book"
    handler = partial(QuietHandler, directory=SITE.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{SITE.name}/"
        server.shutdown()


@pytest.fixture(scope="module", params=SOURCES, ids=lambda path: path.stem)
def source(request):
    return request.param


@pytest.fixture(scope="module")
def page(browser, home, source):
    with offline_page(browser) as opened:
        open_figures(opened, home + source.relative_to(ROOT).with_suffix(".html").as_posix())
        yield opened


def test_maths_renders(page):
    expect(page.locator("article .math:not(:has(mjx-container))")).to_have_count(0, timeout=20_000)
    assert page.locator("mjx-merror").count() == 0
    prose = page.locator("article :is(p, li, td)").all_inner_texts()
    assert not [text for text in prose if "$" in text or "\\(" in text or ":math:" in text]


def test_links_resolve_within_the_sub_path(page, home):
    targets = set(page.locator("a[href]").evaluate_all("links => links.map(link => link.href)"))
    ours = [target for target in targets if urlsplit(target).hostname == "127.0.0.1"]
    assert ours
    for target in ours:
        assert target.startswith(home)
        parts = urlsplit(target.removeprefix(home))
        content = (SITE / unquote(parts.path)).read_bytes()
        assert not parts.fragment or f'id="{unquote(parts.fragment)}"'.encode() in content, target


def test_the_download_is_the_source(page, source):
    link = page.locator("a.btn-download-source-button").evaluate("link => link.href")
    assert page.request.get(link).body() == source.read_bytes()


def test_the_page_prints_what_is_committed(page, source):
    cells = nbformat.read(source, 4).cells if source.suffix == ".ipynb" else []
    committed = [out.get("text", "") for cell in cells for out in cell.get("outputs", [])]
    shown = page.locator(".output.stream pre").all_text_contents()
    assert " ".join(shown).split() == " ".join(committed).split()


@pytest.mark.parametrize("theme", ["light", pytest.param("dark", marks=pytest.mark.slow)])
def test_axe_finds_nothing_serious(page, theme):
    page.add_style_tag(content="* { transition: none !important; animation: none !important }")
    page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
    page.evaluate("document.querySelectorAll('article details').forEach(fold => fold.open = true)")
    # Only colours change with the theme.
    options = {"runOnly": ["color-contrast"]} if theme == "dark" else {}
    options |= {"preload": False, "resultTypes": ["violations"]}
    found = Axe().run(page, "article.bd-article", options)
    serious = [v for v in found.response["violations"] if v["impact"] in ("serious", "critical")]
    assert not [(v["id"], v["nodes"][0]["html"], v["nodes"][0]["failureSummary"]) for v in serious]


@pytest.mark.parametrize("width", [1280, 390])
def test_figures_are_whole_and_labelled_and_nothing_scrolls_sideways(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.wait_for_function("document.documentElement.scrollWidth <= innerWidth", timeout=5000)
    page.wait_for_function(f"({PANELS})().every(p => p.inside && p.roomy)", timeout=5000)
    labelled = [panel["labelled"] for panel in page.evaluate(PANELS)]
    assert labelled == [True] * page.locator(".rcw-plot").count()


def test_the_console_is_clean(page):
    assert not page.problems
