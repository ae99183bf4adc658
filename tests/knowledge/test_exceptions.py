"""A narrower note hides the wider one that it supersedes, there alone."""

import pytest
from large_memory import entries

SPACES, TABS = "Indent with spaces", "Indent with tabs"
GUARDED = "---\nguard: {command: npm install, mode: block}\n---\n# Never run npm"
ENDED = "the tabs rule here has ended"


@pytest.fixture(autouse=True)
def blog(home):
    return home.repository("blog")


def here(home, cwd=None):
    return entries(home.run("brief", cwd=cwd))


def except_tabs(home, scope="project", cwd=None):
    return home.established("preference", TABS, "--scope", scope, "--supersedes", "indent-with-spaces", cwd=cwd)


def blocked(home, cwd=None):
    reply = home.hook("PreToolUse", cwd=cwd, tool_name="Bash", tool_input={"command": "npm install"})
    return reply.get("hookSpecificOutput", {}).get("permissionDecision") == "deny"


@pytest.mark.parametrize("ending", [["undo"], ["update", "indent-with-tabs", "--status", "archived", "--quote", ENDED]])
def test_it_holds_in_its_project_alone_until_it_ends(home, blog, ending):
    home.established("preference", SPACES)
    except_tabs(home)
    assert (here(home), here(home, blog)) == ([TABS], [SPACES])
    assert home.titles("list", "--here") == [TABS]
    assert "makes an exception to it here" in home.run("brief", "--explain")
    home.conversation("later").says(ENDED)
    home.run(*ending)
    assert (here(home), here(home, blog)) == ([SPACES], [SPACES])


def test_a_running_session_hears_of_its_start_and_its_end(installed, blog):
    installed.established("preference", SPACES)
    installed.context()
    installed.context(session="other", cwd=blog)
    except_tabs(installed)
    news = installed.context("UserPromptSubmit", prompt="go on")
    assert (entries(news), f"No longer holds: {SPACES}" in news) == ([TABS], True)
    assert installed.context("UserPromptSubmit", session="other", cwd=blog, prompt="go on") == ""
    installed.retire("indent-with-tabs", ENDED)
    assert entries(installed.context("UserPromptSubmit", prompt="go on")) == [SPACES]


def test_a_clients_exception_holds_in_all_its_projects(home, blog):
    app, site = home.repository("acme/app"), home.repository("acme/site")
    home.configure("clients: {acme: [~/work/acme]}")
    home.established("preference", SPACES)
    except_tabs(home, "client", app)
    assert (here(home, site), here(home, blog)) == ([TABS], [SPACES])
    assert "tabs" not in home.run("show", "indent-with-spaces", cwd=blog) + home.run("log", cwd=blog)


def test_it_outlasts_new_versions_of_either_note(home, blog):
    home.note("preferences/indent-with-spaces", f"# {SPACES}")
    home.run("confirm", except_tabs(home)["id"])
    wider = "indent-with-spaces"
    for title in ("Indent code with spaces", "Indent all code with spaces"):
        wider = home.json("update", wider, "--title", title)["id"]
        home.run("confirm", wider)
    assert (here(home), here(home, blog)) == ([TABS], ["Indent all code with spaces"])
    home.run("confirm", home.json("update", "indent-with-tabs", "--title", "Tabs here")["id"])
    assert (here(home), here(home, blog)) == (["Tabs here"], ["Indent all code with spaces"])


def test_only_the_person_lifts_a_confirmed_guard_and_only_there(installed, blog):
    installed.note("corrections/npm", GUARDED)
    exception = installed.established("preference", "This one needs it", "--scope", "project", "--supersedes", "npm")
    assert (exception["status"], blocked(installed)) == ("proposed", True)
    installed.run("confirm", exception["id"])
    assert (blocked(installed), blocked(installed, blog)) == (False, True)


@pytest.mark.parametrize("at_once", [True, False])
def test_bringing_an_archived_note_back_lifts_no_guard(installed, at_once):
    installed.note("corrections/npm", GUARDED)
    id = installed.established("preference", "This one needs it", "--scope", "project")["id"]
    installed.run("update", id, "--status", "archived")
    if not at_once:
        installed.run("update", id, "--supersedes", "npm")
    assert "waits for the user" in installed.run(
        "update", id, "--supersedes" if at_once else "--reason", "npm", "--status", "active"
    )
    assert blocked(installed)


def test_a_teams_note_hides_none_of_the_persons_and_pins_nothing(installed):
    app = installed.repository("app")
    installed.note("corrections/npm", GUARDED)
    installed.write(app / ".memkit/decisions/theirs.md", "---\nsupersedes: [npm]\ntopics: [always]\n---\n# Theirs")
    installed.run("trust", cwd=app)
    assert installed.json("brief", cwd=app)["shown"] == ["npm", "theirs"]
    assert blocked(installed, app)


@pytest.mark.parametrize("more", [[], ["--title", "Spaces here"]])
def test_narrowing_a_confirmed_note_moves_it(home, blog, more):
    home.note("preferences/spaces", f"# {SPACES}")
    home.run("confirm", home.json("update", "spaces", "--scope", "project", *more)["id"])
    assert (len(here(home)), here(home, blog)) == (1, [])


def test_an_exception_made_global_is_marked_as_a_contradiction(home, blog):
    home.established("preference", SPACES)
    except_tabs(home)
    assert "may contradict" in home.run("update", "indent-with-tabs", "--scope", "global")
    assert home.run("brief", cwd=blog).count("may conflict") == 2
