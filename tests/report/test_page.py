import json
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright
from scratch_home import REPOSITORY, require

from memkit.text import clock, words

HOSTILE = '</script><img src=x onerror="document.title=1"><!-- {{ 7*7 }}'
PHONE = {"width": 375, "height": 667}


@pytest.fixture
def browse(home):
    program = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        context = browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"])
        page, trouble = context.new_page(), []
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))

        def visit(address=""):
            page.goto("about:blank")
            page.goto(f"file://{home.json('report')['path']}#{address}")
            return page

        yield visit
        browser.close()
    assert trouble == []


def write(home, name, title, body="", **keys):
    return home.note(name, f"---\n{json.dumps({'title': title, **keys})}\n---\n{body}")


def titles(page):
    return page.locator("#list .title").all_inner_texts()


def found(page, query):
    page.fill("#query", query)
    return titles(page)


def run_copied(home, page, label):
    """Copy a command, and give memkit the arguments that a real shell makes of it."""
    page.get_by_label(f"Copy: {label}").click()
    expect(page.get_by_label(f"Copy: {label}")).to_have_text("Copied")
    script = 'memkit() { printf "%s\\0" "$@"; }; ' + page.evaluate("navigator.clipboard.readText()")
    done = subprocess.run(["/bin/sh", "-c", script], cwd=home.project, env=home.env, capture_output=True, check=True)
    return home.run(*done.stdout.decode().split("\0")[:-1])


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
    page.press("#note .chain a", "Enter")
    expect(page.locator("#note h2")).to_have_text("Cache sessions in Redis")
    assert page.inner_text("#note .notice") == (
        "This note is superseded: agents are no longer told it. It was replaced by Cache sessions in SQLite."
    )
    page.select_option("#status", "any")
    assert page.locator("#list .badge").all_inner_texts() == ["superseded"]


def test_search_matches_words_and_ranks_them(home, browse):
    write(home, "domain/a", "The wire protocol is binary", "Say so in the PR.")
    write(home, "domain/b", "Keep PRs small", maturity="tentative")
    write(home, "domain/c", "Protocol buffers in production", "See `parseHTTPResponse`.")
    write(home, "domain/d", "Database migrations run at night", scope="project:example.com/acme/parcels")
    write(home, "domain/e", "日志使用中文")
    page = browse()
    assert found(page, "PR") == ["Keep PRs small", "The wire protocol is binary"]
    for query in ("parcels", "how are we migrating the db", "migra", "MIGRATION night"):
        assert found(page, query) == ["Database migrations run at night"]
    assert found(page, "http") == ["Protocol buffers in production"]
    assert found(page, "中文") == ["日志使用中文"]
    assert found(page, "constructor") == found(page, "(*") == []
    assert len(found(page, "binary night")) == 2
    assert "No note has all those words" in page.inner_text("#hint")

    sample = sorted(set(words.words((REPOSITORY / "benchmarks/data/logistics/notes.jsonl").read_text("utf-8"))))
    assert page.evaluate("(sample) => sample.map(stem)", sample) == [words.stem(word) for word in sample]


def test_filters_say_what_they_hide_and_survive_back_and_reload(home, browse):
    write(home, "decisions/old", "Deploy on Fridays", status="archived")
    write(home, "decisions/new", "Deploy on Mondays")
    write(home, "domain/guess", "A deploy takes an hour", maturity="tentative")
    page = browse()
    page.select_option("#type", "decision")
    page.type("#query", "deploy")
    assert "2 more hidden by filters (type: decision, status: active)" in page.inner_text("#hidden")
    page.click("nav >> text=Review (1)")
    expect(page.locator("#list .title")).to_have_text(["A deploy takes an hour"])
    for step in (page.go_back, page.reload):
        step()
        expect(page.locator("#list .title")).to_have_text(["Deploy on Mondays"])
        assert (page.input_value("#query"), page.input_value("#type")) == ("deploy", "decision")
    page.click("#hidden a")
    page.click("#list >> text=Deploy on Fridays")
    page.reload()
    expect(page.locator("#note h2")).to_have_text("Deploy on Fridays")
    assert browse("note=old").inner_text("#note h2") == "Deploy on Fridays"
    assert "has no note “gone”" in browse("note=gone").inner_text("#note")


def test_notes_are_grouped_by_topic_and_a_phone_starts_on_the_first(home, browse):
    write(home, "domain/a", "Tags are signed", topics=["Git tags"])
    write(home, "domain/b", "Be brief", "Unbroken" * 40, topics=["always"])
    write(home, "domain/c", "The office is in Leeds")
    home.write(".memkit/knowledge/topics.yaml", "git-tags: Cutting a release\n")
    home.note("domain/broken", "---\ncreated: 03/04/2026\n---\n")
    page = browse()
    assert page.locator(".topic b").all_inner_texts() == ["always", "git-tags", "(no topic)"]
    assert titles(page) == ["Be brief", "Tags are signed", "The office is in Leeds"]
    assert "Cutting a release" in page.inner_text("#list")
    page.set_viewport_size(PHONE)
    expect(page.locator("#list a").first).to_be_in_viewport(ratio=1)
    page.click("#list >> text=Be brief")
    expect(page.locator("#note h2")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    page.click("#to-list")
    page.click("#unfold")
    page.select_option("#topic", "git-tags")
    assert titles(page) == ["Tags are signed"]


def test_the_chart_counts_the_repeats_that_status_counts(home, browse):
    before = {"quote": "as I said", "verified": True, "date": clock.today()}
    after = {**before, "repeat": True}
    undated = {"quote": "again", "verified": True, "repeat": True}
    write(home, "corrections/a", "Said thrice before it was saved", evidence=[before] * 3)
    write(home, "preferences/b", "Said again", evidence=[before, after, undated])
    write(home, "corrections/c", "Retired", evidence=[before, after], status="archived")
    page = browse("view=status")
    assert "Repeated:  2 times after" in home.run("status")
    assert page.inner_text("#repeat-total") == "2 times"
    assert "2 times after the note was saved" in page.inner_text("#facts")


def test_each_projects_brief_is_the_one_that_its_hook_sends(home, browse):
    home.run("install", "--target", "claude-code")
    bank = home.repository("bank", "https://example.com/acme/bank.git")
    home.configure("clients:\n  acme: [example.com/acme/bank]\n")
    home.established("decision", "Ledgers are append-only", cwd=bank)
    home.established("preference", "Answer in plain words", "--scope", "global")
    write(home, "domain/far", "Kept on the other laptop", scope="project:example.com/me/far")
    home.conversation("waiting", bank).says("No, never round amounts with floats.")
    page = browse("view=brief")
    assert "Ledgers" not in page.inner_text("#brief pre")
    assert home.json("status")["characters"]["brief"] == len(page.inner_text("#brief pre"))
    for project, folder in (("~/work/shop", home.project), ("example.com/acme/bank", bank)):
        page.select_option("#project", project)
        assert page.inner_text("#brief pre") == home.context(cwd=folder, session=folder.name)
    assert "Ledgers" in page.inner_text("#brief pre")
    page.select_option("#project", "example.com/me/far")
    assert "Kept on the other laptop" in page.inner_text("#brief pre")
    assert "Ledgers" not in page.inner_text("#brief pre")


def test_a_teams_notes_and_a_clients_checkout_that_has_gone(home, browse):
    shop = home.repository("shop", "https://example.com/me/shop.git")
    home.write("work/shop/.memkit/decisions/tabs.md", "# Indent with tabs")
    home.run("trust")
    bank = home.repository("bank", "https://example.com/acme/bank.git")
    home.configure("clients:\n  acme: [~/work/bank]\n")
    home.established("decision", "Invoices go out monthly", "--scope", "client:acme", cwd=bank)
    shutil.rmtree(bank)
    page = browse("note=team/tabs")
    assert "This note is the team's" in page.inner_text("#note")
    assert page.locator("#note .copyable small").all_inner_texts() == ["File"]
    page = browse("view=brief")
    assert page.inner_text("#brief pre") == home.json("brief", cwd=shop)["text"]
    page.select_option("#project", "example.com/acme/bank")
    assert "Invoices go out monthly" in page.inner_text("#brief pre")
    assert "tabs" not in page.inner_text("#brief pre")


def test_sessions_and_problems(home, browse):
    home.established("decision", "Ledgers are append-only")
    home.conversation("hushed", home.repository("secret")).says("The merger is in May")
    home.run("capture")
    home.configure("exclude: [~/work/secret]\n")
    for name in ("first", "second"):
        home.note(f"domain/{name}", "---\ncreated: 03/04/2026\n---\n")
    page = browse()
    assert "merger" not in page.content()
    page.click("#note blockquote a")
    expect(page.locator("#session-list li")).to_contain_text(["Evidence for Ledgers are append-only"])
    assert home.json("status")["sessions"]["captured"] == 1
    assert page.inner_text("#sessions-found").strip() == "1 session captured."
    assert "said: Ledgers are append-only" in run_copied(home, page, "Read it")
    page.click("#alert")
    expect(page.locator("#problems li")).to_contain_text([*home.json("status")["problems"], "second.md"])


def test_a_proposal_leads_with_its_effect(home, browse):
    write(home, "corrections/push", "Never force-push", guard={"command": "git push --force", "mode": "block"})
    home.retire("push", "Drop the rule about force-pushing, it is fine now")
    page = browse("note=push")
    page.click("#note >> text=Review it")
    expect(page.locator("#note .effect")).to_be_visible()
    assert page.inner_text("#note > :first-child").startswith("The agent wants to retire this rule, because you said")
    assert "status\tactive\tarchived" in page.inner_text("#note .change")
    assert "is switched off" in page.inner_text("#note")
    run_copied(home, page, "Confirm")
    assert home.titles() == []


def test_copied_commands_act_on_that_note_whatever_its_file_is_called(home, browse):
    name = "-it's $(touch x) `y`; z"
    path = write(home, f"domain/{name}", "Oddly named", maturity="established")
    twins = [write(home, f"{folder}/twin", f"One of {folder}") for folder in ("domain", "decisions")]
    write(home, "corrections/g", "Guarded", guard={"command": "make", "proposed_mode": "block"})
    page = browse("query=oddly")
    assert f"~/.memkit/knowledge/domain/{name}.md" in page.inner_text("#note")
    run_copied(home, page, "Confirm")
    assert "maturity: confirmed" in path.read_text()
    run_copied(home, page, "Retire")
    assert "status: archived" in path.read_text()
    assert not (home.project / "x").exists()
    found(page, "guarded")
    run_copied(home, page, "Confirm")
    assert home.json("show", "g")["guard"]["mode"] == "block"
    found(page, "one of decisions")
    run_copied(home, page, "Destroy")
    assert [twin.exists() for twin in twins] == [True, False]


def test_markdown_is_rendered_and_nothing_in_it_runs_or_loads(home, browse):
    body = """Use **bold** and `<code>`.

- [docs](https://example.com/docs)
- ![chart <b>](https://example.com/a.png"onload="x)
- [run](javascript:alert(1)) [file](file:///notes) ![inline](data:image/png;base64,AAAA)

| a | b |
|---|---|
| 1 | 2 |

<style>body { display: none }</style>"""
    write(home, "domain/x", "Markdown", body)
    shown = browse().locator("#note .body")
    tags = set(shown.locator("*").evaluate_all("(all) => all.map((one) => one.localName)"))
    assert tags == {"p", "strong", "code", "ul", "li", "a", "table", "thead", "tbody", "tr", "th", "td"}
    addresses = shown.locator("a").evaluate_all("(all) => all.map((one) => one.href)")
    assert addresses == ["https://example.com/docs", "https://example.com/a.png%22onload=%22x"]
    assert "<style>body" in shown.inner_text()


def test_text_stays_text_in_light_and_dark(home, browse):
    write(home, "domain/x", HOSTILE, HOSTILE, cues=[HOSTILE], evidence=[{"quote": HOSTILE}])
    page = browse()
    assert (page.title(), page.locator("img").count(), page.inner_text("#note").count(HOSTILE)) == ("memkit", 0, 4)
    colours = []
    for step in (lambda: None, lambda: page.emulate_media(color_scheme="dark"), lambda: page.click("#theme")):
        step()
        colours.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert colours[0] == colours[2] != colours[1]


def test_an_empty_memory_and_a_large_one(home, browse):
    advice = browse().locator("#start")
    expect(advice).to_be_visible()
    expect(advice.locator("li")).to_contain_text(["memkit install", "memkit-learn"])
    for number in range(250):
        home.note(f"domain/{number}", f"# Note {number}")
    page = browse()
    assert (page.inner_text("#found"), page.locator("#list li").count()) == ("250 notes", 100)
    page.click("#more")
    page.click("#list li:last-child a")
    expect(page.locator("#list li:last-child a")).to_have_attribute("aria-current", "true")
    assert page.locator("#list li").count() == 200
    page.set_viewport_size(PHONE)
    page.click("#to-list")
    expect(page.locator("#list li:last-child")).to_be_in_viewport()


def test_it_never_overwrites_another_file(home):
    path = home.write("mine.html", "<html>mine")
    assert "not a memkit report" in home.run("report", "--output", path, fails=True)
    assert path.read_text() == "<html>mine"
