"""What a user does on the page, and the accessibility audit."""

import os
from pathlib import Path

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


def needed(variable):
    assert os.environ.get(variable), f"these tests need {variable}: see docs/page.md"
    return Path(os.environ[variable])


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def send(page, question):
    """Gives the new turn, which may still be under way."""
    turn = page.locator(".turn").nth(page.locator(".turn").count())
    page.locator(".composer textarea").fill(question)
    page.keyboard.press("Enter")
    return turn


def answered(turn):
    expect(turn.locator(".actions")).to_be_visible()
    return turn


def ask(page, question):
    return answered(send(page, question))


def choose_files(page, files):
    given = [{"name": n, "mimeType": "text/plain", "buffer": t.encode()} for n, t in files.items()]
    page.locator("input[type=file]").set_input_files(given)


def drop(page, folder):
    """Let go over another element than the one last crossed, as when the page is still filling."""
    data = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    browser = page.context.new_cdp_session(page)
    for kind, x in ("dragEnter", 50), ("dragOver", 50), ("drop", 600):
        browser.send("Input.dispatchDragEvent", {"type": kind, "x": x, "y": 300, "data": data})


def audit(page):
    """No serious or critical violation, light or dark, and nothing wider than the screen."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(needed("AXE_CORE").read_text(encoding="utf-8"))
    for scheme, only in ("dark", {"runOnly": ["color-contrast"]}), ("light", {}):
        page.emulate_media(color_scheme=scheme)
        options = {"resultTypes": ["violations"], "preload": False, **only}
        found = page.evaluate("async (options) => (await axe.run(options)).violations", options)
        serious = [one for one in found if one["impact"] in ("serious", "critical")]
        assert [(one["id"], node["html"]) for one in serious for node in one["nodes"]] == []
    assert page.locator("main").evaluate("main => main.scrollWidth <= main.clientWidth")
