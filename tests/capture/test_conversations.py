"""What the learner is shown: conversations in order, with the context that each message needs."""

import pytest

from memkit.transcripts import failures, plans, stored_commands

FILLER = "There are several things to weigh here, and each of them has some cost. " * 15
OPTIONS = f"""{FILLER}

**Option B: poll the table.** Simple, but slow.
**Option C: an outbox table.** Events are written in the same transaction.
**Option D: a broker.** One more service.

{FILLER} Which do you want?"""
PLAN = f"""# Move the jobs

## Context

Jobs are lost on a restart.

## Steps

{"Edit the worker and run its tests. " * 60}

## Alternatives considered

Redis: one more service to run.

## Verification

{"Restart it and count the jobs. " * 60}"""


def positions(text, *pieces):
    return [text.index(piece) for piece in pieces]


def test_a_conversation_is_shown_together_in_order_and_the_best_first(home):
    home.conversation("weak").says("We should look at the logs because they grow")
    design = home.conversation("design").says("Let's use a wizard for the setup, because we want it guided")
    design.says("From now on never add a step without asking, because we review them")
    design.says("scrap the wizard after all")
    shown = home.run("pending")
    order = positions(shown, "use a wizard", "never add a step", "then: scrap the wizard", "look at the logs")
    assert order == sorted(order)
    assert shown.count("## ~/work/shop") == 2
    scores = [item["score"] for item in home.json("pending")["items"]]
    assert scores == sorted(scores, reverse=True)


def test_a_conversation_is_cut_only_if_no_batch_holds_it_and_its_rest_comes_next(home):
    long = home.conversation("long")
    for number in range(30):
        long.says(f"We should keep item {number} " + "short and plain " * 20)
    home.conversation("other").says("We always use tabs")
    first = home.json("pending")["items"]
    assert "goes on in the next batch" in home.run("pending")
    assert {item["session"] for item in first} == {"long"}
    home.run("reviewed", *(item["ref"] for item in first))
    rest = home.run("pending")
    assert rest.index("short and plain") < rest.index("use tabs")


def test_a_message_that_was_broken_off_and_typed_again_is_one_item(home):
    talk = home.conversation().says("We should always put the retries in the client, never")
    talk.says("[Request interrupted by user]").says("We should always put the retries in the client, never in the job")
    talk.says("We should always put the timeouts in the client, never in the job")
    items = home.json("pending")["items"]
    assert sorted(item["text"].split()[5] for item in items) == ["retries", "timeouts"]
    assert all(item["text"].endswith("in the job") for item in items)
    home.run("reviewed", *(item["ref"] for item in items))
    assert home.json("pending", "--all")["items"] == []


@pytest.mark.parametrize("words", ["I like Option C", "I prefer C, let's go with that"])
def test_a_chosen_option_is_shown_though_the_summary_cut_it(home, words):
    home.conversation().says("publish the events").replies(OPTIONS).says(words)
    (item,) = home.json("pending")["items"]
    assert "an outbox table" in item["context"]
    assert "broker" not in item["context"]


def test_a_ref_gives_what_went_wrong_and_what_came_after(home):
    talk = home.conversation().says("deploy it").runs("./deploy prod", "error: dropped the users table", error=True)
    talk.replies(f"{FILLER} I ran it against production by mistake. {FILLER}").says("ensure this never repeats")
    talk.replies("I will ask before any deploy.")
    ref = home.json("pending")["items"][0]["ref"]
    shown = home.run("pending", ref)
    order = positions(shown, "deploy it", "dropped the users", "by mistake", "> ensure this", "ask before any deploy")
    assert order == sorted(order)
    talk.path.unlink()
    assert "dropped the users table" in home.run("pending", ref)


def test_a_forgotten_rule_does_not_come_back_from_the_transcript(home):
    rule = "Always call the project Bluebird in public"
    talk = home.conversation().says(rule).replies("Fine.").says("go on")
    talk.replies(f"{FILLER} As you said: {rule}. {FILLER}").says("Never write so much again")
    note = home.json("add", "preference", rule, "--quote", rule)
    home.run("forget", note["id"], "--yes")
    ref = home.json("pending")["items"][0]["ref"]
    shown = home.run("pending", ref)
    assert "Never write so much" in shown
    assert "Bluebird" not in shown


@pytest.mark.parametrize("captured_between", [False, True])
def test_a_rejected_edit_shows_what_it_would_have_written(home, captured_between):
    talk = home.conversation().says("fix it").calls("Edit", file_path="a.py", new_string="except Exception: pass")
    if captured_between:
        home.run("capture")
    talk.rejects("never do that")
    assert "edit: a.py, to write: except Exception: pass" in home.run("pending")


def test_a_message_that_stands_alone_gets_no_context_and_a_long_one_keeps_its_rule(home):
    rule = "From now on never log a customer's address."
    home.conversation().says("hello").replies("The build is green.").says(f"{FILLER}{rule} {FILLER}")
    (item,) = home.json("pending")["items"]
    assert "context" not in item
    assert rule in item["text"]
    assert len(item["text"]) < len(FILLER)


def test_a_plan_shows_its_choices_and_one_of_steps_alone_is_not_queued(home):
    for name, plan in [("weighed", PLAN), ("steps", "# Rename it\n\n1. Edit the file.\n2. Run the tests.")]:
        home.conversation(name).says("go").calls("ExitPlanMode", plan=plan).result(
            "Approved.", toolUseResult={"plan": plan}
        )
    (item,) = home.json("pending")["items"]
    assert "Jobs are lost on a restart" in item["text"]
    assert "Redis: one more service" in item["text"]
    assert "Edit the worker" not in item["text"]
    assert plans.choices("```\n# Decision\nwe decided\n```") == ""


def test_only_procedures_and_fixes_that_recur_are_queued(home):
    for name in "abc":
        talk = home.conversation(name).says("cut a release").runs("cd x && make docs && make dist 2>&1 | tail")
        talk.runs("twine upload --sign dist/*")
        home.conversation(f"{name}2").says("go").runs("go build").runs("go test ./...").runs("git commit -m x")
    talk.runs("pip install x", "error: externally managed", error=True).runs("pip install --user x")
    (item,) = home.json("pending")["items"]
    assert "2. make dist\n3. twine upload --sign 'dist/*'\nDone after: cut a release" in item["text"]


@pytest.mark.parametrize(
    ("command", "steps"),
    [
        ('git commit -m "$(cat <<\'EO […] \n\nCo-Authored-By: A\nEOF\n)" && git push', ["git commit", "git push"]),
        ('git add one two thr […] of the message\nCo-Authored-By: A\nEOF\n)"', ["git add"]),
    ],
)
def test_the_rest_of_a_cut_message_is_no_command(command, steps):
    assert stored_commands.steps(command) == steps


@pytest.mark.parametrize(
    ("output", "passing"),
    [
        ("PASS\nok  example/sync (cached)\nNo stash entries found.", True),
        ("✓ handles errors\n 40 pass\n 0 fail", True),
        ("12 passed, 1 failed", False),
        ("10 failed", False),
        ("ok  example/a\nFAIL example/b", False),
    ],
)
def test_passing_tests_are_no_error(output, passing):
    assert failures.reports_passing_tests(failures.error_gist(output)) is passing


def test_a_repeat_is_hinted_only_where_the_rule_is_said_again(home):
    home.established("preference", "Write commit subjects in the imperative", "--cue", "git commit", "--cue", "push")
    again = "I told you, commit subjects go in the imperative"
    other = "We should git commit and push because it is late"
    home.conversation("later").says(again).says(other)
    hinted = {item["text"]: "note" in item for item in home.json("pending")["items"]}
    assert (hinted[again], hinted[other]) == (True, False)


def test_progress_gives_the_cost_and_what_was_said_most_and_rewording_is_no_repeat(home):
    home.conversation("a", days_ago=3).says("Never push to main without a review").says("I mean it: no review, no push")
    home.conversation("b", days_ago=2).says("I told you, never push to main unreviewed")
    before = home.run("pending", "--progress")
    assert "the 2 conversations that may hold something lasting takes your agent one batch" in before
    note = home.json("add", "correction", "Never push to main", "--quote", "Never push to main without a review")
    for quote in ["Never push to main without a review", "I mean it: no review, no push"]:
        reworded = home.json("update", note["id"], "--title", "Never push unreviewed work", "--quote", quote)
        assert reworded["repeats"] == 0
    home.run("update", note["id"], "--quote", "never push to main unreviewed")
    assert "Said most often:\n- Never push unreviewed work (2 times)" in home.run("pending", "--progress")


def test_a_batch_opens_with_the_persons_word_on_what_to_keep(home):
    home.conversation().says("We always use tabs")
    home.write(".memkit/knowledge/keep.txt", "Keep nothing about CSS.")
    shown = home.run("pending")
    assert shown.index("Keep nothing about CSS.") < shown.index("records to judge")


def test_a_message_that_a_note_quotes_is_marked_as_saved(home):
    home.conversation().says("Always write dates in full, and then we should tidy up the billing page a little")
    home.run("add", "preference", "Write dates in full", "--quote", "Always write dates in full")
    assert "already saved as write-dates-in-full" in home.run("pending")
