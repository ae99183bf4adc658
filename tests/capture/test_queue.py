import json

from memkit.text import clock

RULES = [
    f"From now on always keep the {name} apart, because we review them" for name in "ants bees cats dogs eels".split()
]


def session(name):
    return {"CLAUDE_CODE_SESSION_ID": name}


def test_rules_rank_above_chores_in_any_language(home):
    talk = home.conversation()
    rules = [
        "Never commit to main, we always use a branch",
        "以后不要用 npm，一律用 pnpm",
        "Käytä aina sarkaimia sisennykseen tässä projektissa kiitos",
    ]
    for text in ["commit it", *rules, "what does this do?", "ok"]:
        talk.says(text)
    batch = home.json("pending")["items"]
    assert sorted(item["text"] for item in batch) == sorted(rules)
    assert {item["project"] for item in batch} == {str(home.project)}
    assert len(home.said()) == 6


def test_edited_signals_change_the_order(home):
    home.conversation().says("Never commit to main").says("bananas matter")
    assert home.said()[0] == "Never commit to main"
    home.write(".memkit/signals.yaml", "cues:\n  fruit: {weight: 9, phrases: [Bananas]}")
    assert home.said()[0] == "bananas matter"


def test_what_is_said_again_is_one_item_and_is_reviewed_as_one(home):
    for name, text in enumerate(
        ["Always run the linter before committing.", "please always run linter before committing"]
    ):
        home.conversation(f"s{name}").says(text).says("Use tabs, not spaces" if name else "Use spaces, not tabs")
    first, *others = home.json("pending", "--all")["items"]
    assert (first["sessions"], len(first["also"]), len(others)) == (2, 1, 2)
    home.run("reviewed", first["ref"])
    assert len(home.said()) == 2
    home.run("reviewed", "--undo")
    home.drop_cache()
    assert len(home.said()) == 3
    home.run("reviewed", first["ref"])
    assert "Nothing was marked" in home.run("reviewed", others[0]["ref"], "nonsense", fails=True)
    assert len(home.said()) == 2


def test_a_batch_is_bounded_and_two_sessions_take_different_ones(home, monkeypatch):
    talk = home.conversation()
    for number in range(60):
        talk.says(f"Always remember rule {number}: " + "we keep this one short because it matters " * 8)
    assert 9000 < len(home.run("pending", "--json")) <= 12_000
    assert len(home.run("pending")) <= 12_000

    def refs(name):
        return {item["ref"] for item in home.json("pending", env=session(name))["items"]}

    first, second = refs("a"), refs("b")
    assert first and second and not first & second
    assert refs("a") == first
    monkeypatch.setattr(clock, "ago", lambda seconds: "9999")
    assert refs("c") == first


def test_routines_and_fixes_are_queued_and_establish_a_pattern(home):
    for name in "abc":
        talk = home.conversation(name).says("go").runs("make docs").runs("ls").runs("make dist && twine upload dist/*")
        talk.runs("pip install x", "error: externally managed", error=True).runs("uv pip install x && pip install y")
    items = {item["kind"]: item for item in home.json("pending")["items"]}
    assert items["routine"]["text"].startswith("make docs → make dist → twine upload")
    assert items["routine"]["sessions"] == items["fixed"]["sessions"] == 3
    assert home.json("add", "pattern", "Release by make", "--ref", items["routine"]["ref"])["maturity"] == "established"
    assert home.json("add", "preference", "Use uv", "--ref", items["fixed"]["ref"])["maturity"] == "tentative"


def test_learning_is_due_at_five_items_within_its_limits(installed):
    home = installed
    talk = home.conversation()
    for rule in RULES[:4]:
        talk.says(rule)
    assert "4 promising items from recent sessions wait to be learned from." in home.context(session="a").split("\n")
    talk.says(RULES[4])
    assert "is due" not in home.context(session="a", env={"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"})
    assert "is due" not in home.context("SubagentStart", session="a", agent_id="x")
    assert ["is due" in home.context(session=name) for name in "aabcd"] == [True, False, True, True, False]
    assert len(home.json("pending", "--auto", env=session("a"))["items"]) == 5
    assert "has used its batches" in home.run("pending", "--auto", env=session("a"))


def test_one_item_that_waited_a_day_is_due_but_history_is_not(installed):
    home = installed
    home.conversation(days_ago=2).says(RULES[0])
    assert "1 promising item from before the install can be learned on request." in home.context()
    assert home.json("pending", "--auto")["items"] == []
    home.write(
        ".memkit/journal/2020-01-01.jsonl", json.dumps({"time": "2020", "kind": "installed", "keys": ["x"]}) + "\n"
    )
    home.drop_cache()
    home.configure("auto_learn: no")
    assert "is due" not in home.context()
    home.configure("")
    assert "is due" in home.context()
