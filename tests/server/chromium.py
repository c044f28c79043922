"""Headless Chromium for tests, and the steps that a user takes in Neo4j Browser."""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome"]
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def executable():
    chosen = os.environ.get("MIRLINK_CHROMIUM")
    found = next(filter(None, map(shutil.which, [chosen] if chosen else NAMES)), None)
    assert found, "These tests need Chromium. Put it on the PATH, or name it in MIRLINK_CHROMIUM."
    return found


@contextmanager
def chromium_page(width=1400, height=900):
    """Yield a page with an empty profile, and a list that gathers its requests to any host but this machine."""
    elsewhere = []

    def is_elsewhere(url):
        return urlsplit(url).scheme in ("http", "https", "ws", "wss") and urlsplit(url).hostname != "127.0.0.1"

    def refuse(route):
        elsewhere.append(route.request.url)
        route.abort()

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=executable(), args=FLAGS) as app:
        context = app.new_context(viewport={"width": width, "height": height})
        context.set_default_timeout(60_000)
        context.route(is_elsewhere, refuse)  # what the page's own policy blocks never gets this far
        page = context.new_page()
        page.on("websocket", lambda socket: is_elsewhere(socket.url) and elsewhere.append(socket.url))
        yield page, elsewhere


def sign_in(page, url, password):
    """Open Browser at the URL, type the password and nothing else, and wait for the connection."""
    page.goto(url)
    page.locator("[data-testid=password]").fill(password)
    page.locator("[data-testid=connect]").click()
    page.get_by_text("You are connected as").wait_for()


def run_editor(page):
    """Run what is in the editor, and return each drawn node's colour by its caption, less the blanks."""
    page.locator("[data-testid=editor-Run]").click()
    page.locator("g.node text").first.wait_for()
    return dict(
        page.locator("g.node").evaluate_all(
            """nodes => nodes.map(node => [
                [...node.querySelectorAll("text")].map(line => line.textContent).join("").replace(/ /g, ""),
                node.querySelector("circle.b-outline").getAttribute("fill"),
            ])"""
        )
    )
