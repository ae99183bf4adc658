import json
import shutil

import pytest
from playwright.sync_api import sync_playwright
from scratch_home import require

HOSTILE = '</script><img src=x onerror="document.title=1"><!-- {{ 7*7 }}'


@pytest.fixture
def browse(home):
    program = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        page, trouble = browser.new_context(offline=True).new_page(), []
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))

        def visit():
            page.goto(f"file://{home.json('report')['path']}")
            return page

        yield visit
        browser.close()
    assert trouble == []


def test_searching_and_reading_by_keyboard(home, browse):
    old = home.established("decision", "Cache sessions in Redis")
    home.established("decision", "Cache sessions in SQLite", "--supersedes", old["id"])
    home.run("add", "domain", "Résumés are cached for a day")
    page = browse()
    page.keyboard.press("/")
    page.keyboard.type("resume")
    assert page.inner_text("#found") == "1 note"
    page.fill("#query", "cache")
    for _ in range(2):
        page.keyboard.press("ArrowDown")
    assert page.inner_text("#note h2") == "Résumés are cached for a day"
    page.keyboard.press("ArrowUp")
    assert "“Cache sessions in SQLite”" in page.inner_text("#note blockquote")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.inner_text("#note h2") == "Cache sessions in Redis"
    page.select_option("#type", "domain")
    assert page.locator("#list li").count() == 1
    page.click("text=Waiting for review (1)")
    assert "memkit review" in page.inner_text("#note")
    page.click("text=The brief")
    assert page.inner_text("#brief pre") in home.run("brief")


def test_text_stays_text_in_light_and_dark(home, browse):
    front = {"title": HOSTILE, "cues": [HOSTILE], "evidence": [{"quote": HOSTILE}]}
    home.note("domain/x", f"---\n{json.dumps(front)}\n---\n{HOSTILE}")
    page = browse()
    assert (page.title(), page.locator("img").count(), page.inner_text("#note").count(HOSTILE)) == ("memkit", 0, 4)
    colours = []
    for step in (lambda: None, lambda: page.emulate_media(color_scheme="dark"), lambda: page.click("#theme")):
        step()
        colours.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert colours[0] == colours[2] != colours[1]


def test_an_empty_memory_and_a_large_one(home, browse):
    assert browse().inner_text("#found") == "0 notes"
    for number in range(250):
        home.note(f"domain/{number}", f"# Note {number}")
    page = browse()
    assert (page.inner_text("#found"), page.locator("#list li").count()) == ("250 notes", 100)
    page.click("#more")
    assert page.locator("#list li").count() == 200


def test_it_never_overwrites_another_file(home):
    path = home.write("mine.html", "<html>mine")
    assert "not a memkit report" in home.run("report", "--output", path, fails=True)
    assert path.read_text() == "<html>mine"
