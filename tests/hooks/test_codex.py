"""What Codex's hooks do that other hosts' do not."""

import pytest
from codex_sessions import context, hook, refusal, turn, write

RULE = "From now on always pass the time zone explicitly"


@pytest.fixture(autouse=True)
def installed(home):
    home.run("install", "--target", "codex")
    yield
    assert home.log == ""


def test_an_ask_guard_blocks_until_a_person_has_answered(home):
    home.note("corrections/deploy", "---\nguard: {command: make deploy, mode: ask}\n---\n# Ask before deploying")
    context(home, "SessionStart")
    assert "Ask them" in refusal(home, "Bash", "make deploy")
    hook(home, "UserPromptSubmit", prompt="Implement the plan.")
    assert "Ask them" in refusal(home, "Bash", "make deploy")
    hook(home, "UserPromptSubmit", prompt="Yes, go ahead")
    assert refusal(home, "Bash", "make deploy") is None
    assert "Ask them" in refusal(home, "Bash", "make deploy")


@pytest.mark.parametrize("trigger", ["exec", "queue"])
def test_a_programs_prompt_answers_no_question(home, trigger):
    home.note("corrections/deploy", "---\nguard: {command: make deploy, mode: ask}\n---\n# Ask before deploying")
    context(home, "SessionStart")
    assert "Ask them" in refusal(home, "Bash", "make deploy")
    path = write(home, "live", turn("Continue", trigger=trigger))
    hook(home, "UserPromptSubmit", prompt="Continue", transcript_path=str(path))
    assert "Ask them" in refusal(home, "Bash", "make deploy")
    write(home, "live", [*turn("Continue", trigger=trigger), *turn("Yes")])
    hook(home, "UserPromptSubmit", prompt="Yes", transcript_path=str(path))
    assert refusal(home, "Bash", "make deploy") is None


def test_a_patch_is_guarded_where_it_lands(home):
    shop = home.repository("shop")
    home.note("corrections/vendor", "---\nguard: {path: 'vendor/**', mode: block}\n---\n# Leave vendor alone")
    context(home, "SessionStart")
    assert "Leave vendor" in refusal(home, "apply_patch", "*** Update File: a.js\n*** Move to: vendor/a.js")
    assert refusal(home, "apply_patch", "*** Add File: a.js\n+x") is None
    elsewhere = {"cwd": str(shop / "vendor"), "workspace_cwd": str(shop)}
    assert "Leave vendor" in refusal(home, "apply_patch", "*** Add File: a.js\n+x", **elsewhere)


def test_a_turn_is_headless_by_its_own_record(home):
    for triggers, is_attended in ((["user", "exec"], False), (["exec", "user"], True)):
        path = write(home, "live", [record for trigger in triggers for record in turn("Go", trigger=trigger)])
        told = context(home, "UserPromptSubmit", prompt=RULE, transcript_path=str(path))
        assert ("standing rule" in told) == is_attended


def test_a_rewind_brings_the_whole_brief_and_a_resume_does_not(home):
    home.note("preferences/tabs", "# Indent with tabs")
    home.run("add", "preference", "Wrap lines at 100")
    assert "($memkit)" in hook(home, "SessionStart")["systemMessage"]
    assert "tabs" not in context(home, "SessionStart", source="resume", transcript_path="/a_b/rollout-1.jsonl")
    assert "tabs" in context(home, "SessionStart", source="resume", transcript_path="/a_b/rollout-1_2.jsonl")
