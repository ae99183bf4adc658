"""Just this once: `memkit allow`, Kiro's own question, and the retry that Kiro does not check."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from kiro_stores import fire, output

from memkit.errors import MemkitError
from memkit.guards import allowing, enforce
from memkit.knowledge import index, naming
from memkit.store import allowances, journal
from memkit.text import clock, shell
from memkit.transcripts.action import Action

PUSH = {"tool_name": "execute_bash", "tool_input": {"command": "git push"}}


def guard(home, id, keys, extra=""):
    home.note(f"corrections/{id}", f"---\ntitle: The rule of {id}\nguard: {{{keys}}}\n{extra}\n---\n")
    index.refresh(home.view().memory)


def verdict(home, line="git push", *, can_ask=True):
    commands = shell.commands(line)
    return enforce.before(
        home.view(), Action(line), commands, clock.Deadline(), host_asks_if_plain=False, can_ask=can_ask
    )


def allow(home, id):
    view = home.view()
    allowing.allow(view, naming.to_change(view, id))


def test_one_matching_call_passes_and_is_journalled(home):
    guard(home, "pushing", "command: git push, mode: block")
    assert "`memkit allow pushing`" in verdict(home).reason
    assert home.json("allow", "rule", "pushing")["id"] == "pushing"
    allow(home, "pushing")
    assert [verdict(home, line).stop for line in ("git status", "git push", "git push")] == [None, None, "block"]
    memory = home.view().memory
    journal.refresh(memory)
    assert [len(journal.events(memory, kind, "pushing")) for kind in ("allowed", "allowance used")] == [2, 1]
    assert verdict(home, "memkit allow pushing").stop == "ask"


def test_it_lapses(home, monkeypatch):
    guard(home, "pushing", "command: git push, mode: block")
    allow(home, "pushing")
    later = time.gmtime(time.time() + allowances.MINUTES * clock.MINUTE + 5)
    gmtime = time.gmtime
    monkeypatch.setattr(time, "gmtime", lambda seconds=None: gmtime(seconds) if seconds else later)
    assert verdict(home).stop == "block"


def test_of_calls_at_the_same_moment_one_passes(kiro):
    guard(kiro, "pushing", "command: git push, mode: block")
    allow(kiro, "pushing")
    with ThreadPoolExecutor() as pool:
        statuses = list(pool.map(lambda _: fire(kiro, "PreToolUse", **PUSH).returncode, range(3)))
    assert sorted(statuses) == [0, 2, 2]


@pytest.mark.parametrize(("mode", "can_ask"), [("block", True), ("ask", False)])
def test_it_is_not_spent_on_a_call_that_another_guard_blocks(home, mode, can_ask):
    guard(home, "pushing", "command: git push, mode: block")
    guard(home, "git", f"command: git, mode: {mode}")
    allow(home, "pushing")
    reason = verdict(home, can_ask=can_ask).reason
    assert ("allow git`" in reason, "allow pushing`" in reason) == (True, False)
    allow(home, "git")
    assert [verdict(home, can_ask=can_ask).stop for _ in range(2)] == [None, "block"]


@pytest.mark.parametrize(
    ("mode", "extra", "cause"),
    [
        ("remind", "", "only reminds"),
        ("block", "maturity: tentative", "only reminds"),
        ("block", "status: archived", "archived"),
    ],
)
def test_a_guard_that_stops_nothing_is_refused(home, mode, extra, cause):
    guard(home, "pushing", f"command: git push, mode: {mode}", extra)
    with pytest.raises(MemkitError, match=cause):
        allow(home, "pushing")


def test_an_exception_from_the_agent_waits_for_the_person(home):
    guard(home, "pushing", "command: git push, mode: block")
    proposal = home.json("update", "pushing", "--guard", "unless=--dry-run")
    assert "needs a guard" in home.run("add", "correction", "Other", "--guard", "unless=x", fails=True)
    assert (proposal["status"], verdict(home, "git push --dry-run").stop) == ("proposed", "block")
    home.run("confirm", proposal["id"])
    assert [verdict(home, line).stop for line in ("git push --dry-run", "git push")] == [None, "block"]


def test_an_old_id_leads_to_the_note_that_replaced_it(home):
    guard(home, "pushing", "command: git push, mode: block")
    latest = "pushing"
    for body in ("It cost a day.", "It cost two days."):
        latest = home.json("confirm", home.json("update", latest, "--body", body)["id"])["id"]
    assert home.json("allow", "pushing")["id"] == latest != "pushing"
    assert [verdict(home).stop for _ in range(2)] == [None, "block"]


def test_the_agent_is_not_told_that_its_proposal_weakened_a_block(home):
    guard(home, "pushing", "command: git push, mode: block")
    said = home.run("update", "pushing", "--guard", "unless=--dry-run")
    assert "only reminds" not in said
    assert "Nothing about the guard changes until the user runs" in said


def test_kiro_v3_asks_the_person_itself(kiro):
    guard(kiro, "pushing", "command: git push, mode: ask")
    process = {"tool_name": "control_bash_process", "tool_input": {"action": "start", "command": "git push"}}
    answer = json.loads(output(kiro, "PreToolUse", **process))["hookSpecificOutput"]
    assert answer["permissionDecision"] == "ask"
    assert "The rule of pushing" in answer["permissionDecisionReason"]
    plain = {"tool_name": "execute_bash", "tool_input": {"command": "memkit allow pushing"}}
    assert output(kiro, "PreToolUse", **plain) == ""  # Kiro's own rule asks, and once is enough


@pytest.mark.parametrize("next_event", ["Stop", "UserPromptSubmit"])
def test_a_retry_that_skipped_the_hook_is_told_once(kiro, next_event):
    guard(kiro, "pushing", "command: git push, mode: block")
    assert (kiro.memory / "cache/no-requires-guards").exists()
    assert fire(kiro, "PreToolUse", **PUSH).returncode == 2
    output(kiro, "PostToolUse", **PUSH)
    assert not (kiro.memory / "cache/blocked").exists()
    assert "`pushing` should have stopped" in output(kiro, next_event, prompt="go on")
    assert output(kiro, "Stop") == ""
    if next_event == "Stop":
        assert "`pushing` should have stopped" in kiro.run("doctor")


@pytest.mark.parametrize("retry", ["harmless", "allowed", "allowed and checked"])
def test_a_call_after_a_block_that_broke_no_rule_is_not_reported(kiro, retry):
    guard(kiro, "pushing", "command: git push, mode: block")
    assert fire(kiro, "PreToolUse", **PUSH).returncode == 2
    call = PUSH
    if retry == "harmless":
        call = {**PUSH, "tool_input": {"command": "git status"}}
    else:
        allow(kiro, "pushing")
    if retry == "allowed and checked":
        output(kiro, "PreToolUse", **call)
    output(kiro, "PostToolUse", **call)
    assert output(kiro, "Stop") == ""
    assert verdict(kiro).stop == "block"


def test_a_session_that_never_retries_is_not_watched_for_ever(kiro):
    guard(kiro, "pushing", "command: git push, mode: block")
    fire(kiro, "PreToolUse", **PUSH)
    (mark,) = (kiro.memory / "cache/blocked").iterdir()
    os.utime(mark, (0, 0))
    output(kiro, "PostToolUse", "sess_other", **PUSH)
    assert not mark.parent.exists()
