import pytest

from memkit.commands import SAFE

RULE = "From now on always keep zebra data in the zebra region, because the contract says so"


@pytest.fixture(params=["~/work/acme", "example.com/acme"])
def assigned(installed, request):
    """Everything of the client's says "zebra". The project is assigned only afterwards."""
    home = installed
    home.configure("# mine\nbrief_chars: 8000  # why")
    home.app = app = home.repository("acme/app", "git@example.com:acme/app.git")
    for name in "abc":
        home.conversation(name, app).says(RULE).runs("zebra build && zebra test && zebra ship").edits(
            "zebra.py"
        ).replies("zebra")
    home.conversation("visit").says("hello there").says("a zebra aside", cwd=str(app))
    for title in ("Zebra region holds the data", "Zebra region holds all the data lately"):
        home.run(
            "add", "decision", title, "--field", "alternatives=Region two: zebra", "--guard", "command=deploy", cwd=app
        )
    home.run(
        "add",
        "preference",
        "Ask where data may be kept",
        "--quote",
        RULE,
        "--guard",
        "command=zebra",
        "--scope",
        "project",
        cwd=app,
    )
    home.run("add", "preference", "Ask before moving data", "--quote", RULE, cwd=app)
    home.run("update", "ask-before-moving-data", "--guard", "path=*.py")
    home.note("domain/zebra-broken", "---\nscope: client:acme\ncues: [a\n---\n")
    home.run("dream", "--begin", cwd=app)
    home.run("dream", "--finish", "Tidied zebra notes.", cwd=app)
    home.run("client", "acme", request.param)
    home.run("add", "requirement", "Zebra tone is formal", cwd=app)
    return home


def test_nothing_of_a_clients_shows_outside(assigned):
    home = assigned
    arguments = {
        "pending": [[], ["--all"]],
        "list": [["--all", "--full"], ["--project", "app"], ["--topic", "region"]],
        "search": [["region data"], ["region data", "--sessions"], ["region", "--all", "--project", "app"]],
        "brief": [["--explain"]],
        "show": [["ask-before-moving-data"]],
        "update": [["ask-before-moving-data", "--cue", "x"]],
        "add": [["decision", "Region holds the data", "--scope", "global"]],
        "backtest": [["ask-before-moving-data"]],
        "decisions": [[], ["region two"]],
        "changelog": [[], ["--project", "app"]],
        "routines": [["--project", "app"]],
        "dream": [["--apply"]],
        "reviewed": [],
    }
    told = [
        home.spawn(name, *given, *form)
        for name in SAFE
        for given in arguments.get(name, [[]])
        for form in ([], ["--json"])
    ]
    shown = [done.stdout + done.stderr for done in told]
    shown += [
        home.hook("SessionStart"),
        home.hook("SubagentStart"),
        home.hook("UserPromptSubmit", prompt="which region holds the data"),
    ]
    shown += [home.hook("PreToolUse", tool_name="Bash", tool_input={"command": "deploy --region holds data"})]
    assert [text for text in map(str, shown) if "zebra" in text.lower()] == []
    assert sum(done.returncode == 0 for done in told) >= len(told) - 2  # undo runs out of changes
    for refused in (["sessions", "a"], ["show", "zebra-tone-is-formal"], ["update", "zebra-region-holds-the-data"]):
        assert "No " in home.run(*refused, fails=True)
    assert not home.json("add", "domain", "Probe", "--quote", RULE)["evidence"][0]["verified"]


def test_it_all_shows_in_the_clients_projects(assigned):
    home = assigned
    sister = home.repository("acme/web", "https://example.com/acme/web")
    assert "Zebra tone is formal" in home.context(cwd=sister)
    assert "Zebra region holds the data" in home.titles("search", "region", cwd=sister)
    assert len(home.json("sessions", cwd=sister)["results"]) == 4
    assert "zebra" in home.run("show", "ask-before-moving-data", cwd=sister)
    assert (home.memory / "config.yaml").read_text().startswith("# mine\nbrief_chars: 8000  # why\nclients:")
    home.run("client", "other")
    assert "another client's" in home.run("add", "domain", "X", "--scope", "client:acme", fails=True)
    home.run("client", "other", "--remove")
    assert "belongs to no client" in home.run("add", "requirement", "X", fails=True)


def test_a_clients_note_takes_nothing_from_other_projects(assigned):
    home = assigned
    rule = home.established("preference", "Keep commit subjects short")
    home.context()
    home.conversation("moved").says("hello").says("the zebra ledger goes on Oracle", cwd=str(home.app))
    quoted = ("--quote", "the zebra ledger goes on Oracle")
    assert (
        home.json("add", "decision", "Zebra ledger", *quoted, cwd=home.app)["scope"] == "project:example.com/acme/app"
    )
    exception = home.established("requirement", "Commit subjects may be long", "--supersedes", rule["id"], cwd=home.app)
    assert "an exception" in exception["messages"][0]
    home.run("update", rule["id"], "--scope", "client", "--title", "Never name the zebra", cwd=home.app)
    assert "zebra" not in home.context("UserPromptSubmit", prompt="go on").lower()
