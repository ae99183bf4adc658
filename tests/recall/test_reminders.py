import pytest
from kiro_stores import output

from memkit.recall.nudges import LOOKS_LASTING

INDEXES = (
    "---\ntitle: Create indexes concurrently\ncues: [adding an index, slow query]\n---\nA plain one locks the table."
)
PROMPT = "this query is slow, can you add an index"


@pytest.fixture
def home_(installed):
    installed.note("corrections/indexes", INDEXES)
    installed.note("preferences/styles", "---\ntitle: No inline styles\npaths: web/**/*.{tsx,css}\n---\n")
    installed.note("preferences/retry", "# Wrap the payment gateway in retries")
    installed.note("domain/shared", "# Staging shares its database with the demo environment")
    installed.note("preferences/cv", "# Anonymiser le résumé du candidat")
    installed.note("preferences/cjk", "# 数据库迁移必须可以回滚")
    installed.context()
    return installed


def asked(home, prompt, **fields):
    return home.context("UserPromptSubmit", prompt=prompt, **fields)


def did(home, tool, **given):
    reply = home.hook("PreToolUse", tool_name=tool, tool_input=given).get("hookSpecificOutput", {})
    assert "permissionDecision" not in reply
    return reply.get("additionalContext", "")


def test_a_note_comes_once_and_again_after_compaction(home_):
    assert asked(home_, PROMPT).endswith("\n- Create indexes concurrently: A plain one locks the table.")
    assert asked(home_, PROMPT) == ""
    home_.context(source="resume")
    assert asked(home_, PROMPT) == ""
    home_.context(source="compact")
    assert "concurrently" in asked(home_, PROMPT)


@pytest.mark.parametrize(
    ("prompt", "found"),
    [
        ("why does PaymentGateway hang", "retries"),
        ("montre le RESUME du candidat", "Anonymiser"),
        ("帮我写一个数据库迁移", "回滚"),
        ("tidy the index page", None),
        ("point the staging env at the new db", "Staging shares"),
        ("\" OR * NEAR(a b) -x '); DROP TABLE notes; \0 \ud83d", None),
        (f"<task-notification>{PROMPT}</task-notification>", None),
    ],
    ids=range(7),
)
def test_prompts(home_, prompt, found):
    assert found in asked(home_, prompt) if found else asked(home_, prompt) == ""
    assert home_.log == ""


def test_actions(home_):
    assert did(home_, "Bash", command="grep -r 'create index concurrently' .") == ""
    assert did(home_, "Write", file_path=f"{home_.project}/api/a.tsx", content="x") == ""
    assert "No inline styles" in did(home_, "Write", file_path=f"{home_.project}/web/a/b.tsx", content="x")
    assert "concurrently" in did(home_, "Bash", command="psql -c 'CREATE INDEX a ON b (c)'")
    assert "retries" in did(home_, "Edit", file_path="pay.py", new_string="payment_gateway.charge()")


@pytest.mark.parametrize("path", ["web/plans/Pricing.tsx", "docs/plans/search.md"])
def test_a_folder_named_plans_does_not_hide_the_notes_on_its_paths(installed, path):
    installed.note("preferences/wording", "---\ntitle: Use British spelling\npaths: ['web/**', 'docs/**']\n---\n")
    installed.context()
    assert "British" in did(installed, "Write", file_path=f"{installed.project}/{path}", content="x")


@pytest.mark.parametrize("path", ["/home/me/.claude/plans/a.md", r"C:\Users\me\.claude\plans\a.md"])
def test_a_plan_that_is_written_to_a_file_reopens_a_decision(installed, path):
    installed.note("decisions/queue", "# Jobs wait in Postgres\n\n## Alternatives\n\n- Kafka: too much to run")
    installed.context()
    assert did(installed, "Write", file_path="notes.md", content="Use Kafka") == ""
    assert "Jobs wait in Postgres" in did(installed, "Write", file_path=path, content="Use Kafka")


def test_at_most_three_notes_and_1500_characters(installed):
    for number in range(5):
        installed.note(f"domain/{number}", f"---\ntitle: Rule {number}\npaths: src\n---\n{'😀 long body ' * 200}")
    installed.context()
    first, second = (did(installed, "Write", file_path="src/a", content="") for _ in range(2))
    assert (first.count("\n- Rule"), second.count("\n- Rule")) == (3, 2)
    assert 1400 < len(first.encode("utf-16-le")) // 2 <= 1500


def test_another_projects_decision_needs_a_strong_match_and_its_corrections_never_come(installed):
    for kind in ("decisions", "corrections"):
        installed.note(
            f"{kind}/{kind}",
            f"---\ntitle: Ledger balances live in Postgres {kind}\nscope: project:example.com/a/b\n---\n",
        )
    installed.context()
    assert asked(installed, "postgres or a ledger") == ""
    told = asked(installed, "should ledger balances live in postgres")
    assert "- Ledger balances live in Postgres decisions (from project example.com/a/b)" in told.split("\n")
    assert "corrections" not in told


def test_a_note_saved_in_one_session_reaches_the_others(installed):
    for session in "ab":
        installed.context(session=session)
    saved = [
        installed.json("add", "preference", f"Rule {word}", env={"CLAUDE_CODE_SESSION_ID": "a"}) for word in "wxyz"
    ]
    assert asked(installed, "go on", session="a") == ""
    assert [asked(installed, "go on", session="b").count("\n- Rule") for _ in range(3)] == [3, 1, 0]
    installed.run("update", saved[0]["id"], "--status", "archived")
    assert asked(installed, "go on", session="b") == "[memkit] No longer holds: Rule w"


def test_on_resume_only_changes_are_sent(home_):
    assert home_.context(source="resume") == ""
    home_.note("preferences/new", "# Something new")
    home_.note("preferences/retry", "---\nstatus: archived\n---\n# Retry")
    assert home_.context(source="resume").split("\n")[1:] == [
        "In every project:",
        "- Something new",
        "No longer holds: Retry",
    ]
    assert "concurrently" in home_.context(source="resume", session="never briefed")


def test_on_kiro_an_actions_note_comes_with_the_next_prompt(kiro):
    kiro.note("corrections/indexes", INDEXES)
    output(kiro, "SessionStart")
    assert (
        output(kiro, "PreToolUse", tool_name="fs_write", tool_input={"path": "a.sql", "text": "CREATE INDEX a"}) == ""
    )
    assert "concurrently" in output(kiro, "UserPromptSubmit", prompt="")
    assert output(kiro, "userPromptSubmit", prompt=PROMPT) + output(kiro, "UserPromptSubmit", prompt=PROMPT) == ""
    output(kiro, "PostCompact")
    assert "concurrently" in output(kiro, "UserPromptSubmit", prompt=PROMPT)


@pytest.mark.parametrize(
    ("prompt", "reminded"),
    [
        ("no, we use pnpm here", True),
        ("Fix it, and from now on write the test first", True),
        ("以后都用中文注释", True),
        ("the spinner never stops", False),
        ("should we always do that?", False),
        ("don't use the cache, just this once", False),
        ("no tests are failing", False),
    ],
)
def test_a_rule_earns_one_line(installed, prompt, reminded):
    assert asked(installed, prompt) == (f"[memkit] {LOOKS_LASTING}" if reminded else "")


def test_a_long_session_is_reminded_of_what_is_new(installed):
    talk = installed.conversation("live")

    def turn(words, tokens, calls):
        talk.says(words)
        for _ in range(calls):
            talk.runs("cat file", "word" * (tokens // calls))
        assert installed.hook("Stop", transcript_path=str(talk.path)) == {}
        return "learning is due" in asked(installed, "go on")

    rule = "From now on always keep the {} apart, because we review them".format
    assert not turn(rule("ants"), 6000, 3)
    assert turn("go on", 5000, 3)
    assert not turn(rule("bees"), 6000, 1)
    assert turn("go on", 100, 2)
    assert not turn("go on", 6000, 3)
    assert turn(rule("cats"), 100, 1)
    assert not turn(rule("dogs"), 6000, 3)  # the day's three are used
