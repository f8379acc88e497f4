"""Chromium for the tests and the slider benchmark."""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

# Jupyter Book's theme logs this on every page.
HARMLESS = "THEBE_JS_URL"

PAINTED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


@contextmanager
def running_browser():
    """The browser named by CHROMIUM, else one on the PATH, else Playwright's own."""
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or next(found, None)
        )


@contextmanager
def offline_page(browser):
    """A page that blocks outside requests, and lists them and console errors in ``problems``."""
    context = browser.new_context(viewport={"width": 1280, "height": 1100})
    page = context.new_page()
    page.problems = []

    def is_outside(url):
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and parts.hostname != "127.0.0.1"

    def block(route):
        page.problems.append(f"outside request: {route.request.url}")
        route.abort()

    context.route(is_outside, block)
    page.on("pageerror", lambda error: HARMLESS in str(error) or page.problems.append(str(error)))
    page.on("console", lambda line: line.type != "error" or page.problems.append(line.text))
    yield page
    context.close()


def open_figures(page, address):
    """Open a URL or a path, and return its figures once they can be dragged."""
    page.goto(address if isinstance(address, str) else address.as_uri())
    page.wait_for_function("!document.querySelector('.rcw-static:not([data-ready])')")
    return page.locator(".rcw-static").all()


def pixels(figure):
    """What the figure's canvases show now."""
    figure.page.evaluate(PAINTED)
    return figure.locator("canvas").evaluate_all("all => all.map(c => c.toDataURL()).join()")


def shown_column(figure, table, column):
    return figure.locator(".rcw-view").evaluate(
        """(view, [table, column]) => Array.from(view.figure.source(table).data[column],
               value => ArrayBuffer.isView(value) ? Array.from(value) : value)""",
        [table, column],
    )


def drag(handle, to_x):
    """Press on ``handle`` (a locator and a share of its width), and release at page position x."""
    locator, share = handle
    locator.scroll_into_view_if_needed()
    box, mouse = locator.bounding_box(), locator.page.mouse
    y = box["y"] + box["height"] / 2
    mouse.move(box["x"] + 8 + share * (box["width"] - 16), y)
    mouse.down()
    mouse.move(to_x, y, steps=20)
    mouse.up()
