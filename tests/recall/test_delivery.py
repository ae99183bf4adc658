"""Every title arrives while they fit, room goes by what a miss costs, and what does not arrive is said."""

import itertools
import math

import kiro_stores
import pytest
from large_memory import entries, said, titles, write
from test_host_contract import STAND_INS

from memkit import hosts

SERVICES = ["billing", "search", "orders", "mailer", "ledger", "images", "signup", "export", "audits", "quotas"]
THINGS = ["logs", "keys", "jobs", "docs", "tags", "maps", "fees"]
PLACES = ["Dublin", "Oregon", "Sydney", "Mumbai"]
SETS = {
    "distinct": titles(280),
    "numbered": [f"Rule {number}: keep the handlers of this module small" for number in range(280)],
    "ports": [f"The worker for region {number} listens on port {8000 + number} only" for number in range(280)],
    "templated": [
        f"The {service} service keeps all of its {thing} in {place}"
        for service, thing, place in itertools.product(SERVICES, THINGS, PLACES)
    ],
}


@pytest.fixture(params=hosts.NAMES)
def name(request, home):
    home.run("install", "--target", request.param)
    yield request.param
    assert home.log == ""


def compact(home, name):
    """What the model has of the session start's words afterwards. None where the host keeps the earlier ones."""
    if name == "kiro":
        assert kiro_stores.output(home, "PostCompact") == ""
        return None
    return home.context(source="compact")


@pytest.mark.parametrize("wording", SETS)
def test_280_titles_arrive_in_every_host(home, name, wording):
    wanted = write(home, "preferences", SETS[wording])
    home.index()
    host, limit = STAND_INS[name](home), hosts.load(name).context_limit
    first, rest = host.start_session(), host.send_prompt("hello")
    assert sorted(entries(first) + entries(rest)) == sorted(wanted)
    assert max(limit.measure(first), limit.measure(rest)) <= limit.size
    assert host.send_prompt("hello again") == ""


@pytest.mark.parametrize("target", ["claude-code", "kiro"])
def test_they_arrive_again_after_compaction_with_what_has_changed(home, target):
    home.run("install", "--target", target)
    wanted = write(home, "preferences", titles(280), said(30))
    home.index()
    host = STAND_INS[target](home)
    first, rest = host.start_session(), host.send_prompt("hello")
    retired = entries(rest)[0]
    id = next(one["id"] for one in home.json("list")["results"] if one["title"] == retired)
    home.retire(id, f"drop the rule about the {retired.split()[1]}")
    home.established("preference", "Never use emoji in replies")
    assert "Never use emoji" in host.send_prompt("go on")

    after = f"{compact(home, target) or first}\n{host.send_prompt('go on')}"
    assert set(entries(after)) >= {*wanted, "Never use emoji in replies"} - {retired}
    assert retired not in after or f"No longer holds: {retired}" in after
    assert home.log == ""


def test_a_tool_call_brings_the_rest_if_it_comes_first_but_not_a_subagents(installed):
    wanted = write(installed, "preferences", titles(280))
    installed.index()
    first = installed.context(source="compact")
    call = {"tool_name": "Bash", "tool_input": {"command": "make"}}
    assert installed.context("PreToolUse", agent_id="helper", agent_type="Explore", **call) == ""
    assert sorted(entries(first) + entries(installed.context("PreToolUse", **call))) == sorted(wanted)


def test_a_resumed_session_is_told_only_what_it_lacks(installed):
    write(installed, "preferences", titles(280))
    installed.index()
    installed.context()
    installed.context("UserPromptSubmit", prompt="hello")
    installed.note("preferences/new", "# A new rule")
    assert entries(installed.context(source="resume")) == ["A new rule"]
    assert installed.context("UserPromptSubmit", prompt="hello") == ""


def test_a_session_resumed_before_its_first_prompt_misses_nothing(installed):
    wanted = write(installed, "preferences", titles(280))
    installed.index()
    first = installed.context()
    for path in sorted((installed.memory / "knowledge/preferences").iterdir())[:20]:
        wanted.remove(path.read_text().removeprefix("# "))
        path.unlink()
    later = [installed.context(source="resume"), installed.context("UserPromptSubmit", prompt="hello")]
    assert set(entries("\n".join([first, *later]))) >= set(wanted)


def test_a_small_memory_has_no_second_part_and_no_map(home, name):
    wanted = write(home, "preferences", titles(90), "topics: [deploying]")
    home.run("topics", "deploying", "--when", "Shipping a release")
    host = STAND_INS[name](home)
    first = host.start_session()
    assert sorted(entries(first)) == sorted(wanted)
    assert "deploying" not in first
    assert host.send_prompt("Start deploying, we are shipping a release") == ""


def test_wide_characters_keep_each_hook_within_its_limit(home, name):
    write(home, "preferences", [f"{title} 请先运行全部测试 🙂" for title in titles(400)], "topics: [deploying]")
    home.index()
    host, limit = STAND_INS[name](home), hosts.load(name).context_limit
    sizes = [limit.measure(text) for text in (host.start_session(), host.send_prompt(" ".join(titles(3))))]
    budget = min(home.view().settings.brief_chars, 2 * limit.size)
    assert max(sizes) <= limit.size
    assert sum(sizes) > budget * 0.75


@pytest.mark.parametrize("facts", [150, 600])
def test_a_rule_said_a_minute_ago_arrives_among_recent_facts(installed, facts):
    write(installed, "domain", titles(facts), said())
    saved = installed.established("preference", "Never use emoji in replies")
    assert "will not be delivered" not in str(saved)
    assert "Never use emoji in replies" in entries(installed.context())
    assert entries(installed.context("SubagentStart"))[0] == "Never use emoji in replies"


def test_a_decision_made_a_minute_ago_arrives_among_recent_rules(home):
    write(home, "preferences", titles(600), said(2))
    home.established("decision", "Queue jobs in Postgres")
    assert "Queue jobs in Postgres" in entries(home.run("brief"))


def test_imported_records_do_not_crowd_out_a_correction(home):
    for number in range(100, 500):
        title = f"Service {number} keeps its own schema and publishes events for part {number}"
        home.write(f"work/shop/docs/adr/0{number}-x.md", f"# {title}\n\n## Status\n\nAccepted\n\n## Decision\n\ny")
    home.run("import", "docs/adr")
    home.established("correction", "Never deploy on Fridays")
    shown = home.json("brief")["shown"]
    assert shown[0] == "never-deploy-on-fridays"
    assert 100 < len(shown) < 400


def test_the_order_is_by_what_a_miss_costs_for_subagents_too(installed):
    write(installed, "preferences", ["A guess"], "maturity: tentative")
    write(installed, "domain", ["B fact"], said(60))
    write(installed, "corrections", ["C rule"], said(60))
    write(installed, "preferences", ["D recent"], said(3))
    write(installed, "preferences", ["E pinned"], f"{said(90)}\ntopics: [always]")
    write(installed, "principles", ["F principle"])
    assert installed.json("brief")["shown"] == ["f-principle", "e-pinned", "d-recent", "c-rule", "b-fact", "a-guess"]
    assert entries(installed.context("SubagentStart")) == ["F principle", "E pinned", "D recent", "C rule", "B fact"]


def test_no_kind_crowds_out_another(home):
    kinds = [
        write(home, "preferences", titles(400), "topics: [always]"),
        write(home, "preferences", titles(100, 400), said(3)),
        write(home, "corrections", titles(100, 500), said(60)),
        write(home, "domain", titles(100, 600), said(60)),
        write(home, "domain", titles(100, 700), "maturity: tentative"),
    ]
    shown = set(entries(home.run("brief")))
    counts = [len(shown.intersection(kind)) for kind in kinds]
    assert min(counts) >= 10
    assert max(counts) == counts[0]


def test_what_is_not_delivered_is_counted_everywhere(installed):
    write(installed, "preferences", titles(400), said(60))
    reach = installed.json("status")["delivery"]
    assert (reach["in_brief"] + reach["unreachable"], reach["on_map"]) == (400, 0)
    words = f"no room for {reach['unreachable']} notes"
    assert words in installed.run("status")
    assert words in installed.spawn("doctor").stdout
    start = installed.hook("SessionStart")
    assert words in start["systemMessage"]
    assert f"{reach['unreachable']} more notes under no topic" in installed.context("UserPromptSubmit", prompt="hi")


def test_add_says_when_a_note_will_not_be_delivered(home):
    write(home, "domain", titles(400), "maturity: tentative\nevidence: [{session: a, ref: b}, {session: c, ref: d}]")
    assert "will not be delivered" in home.run("add", "domain", "Zones are named for rivers", "--scope", "global")
    assert "will not be delivered" not in home.run("update", "zones-are-named-for-rivers", "--topic", "naming")
    assert "naming" in entries(home.run("brief"))


@pytest.mark.parametrize(
    ("notes", "keys", "settings", "due"),
    [
        (150, "", "", False),
        (280, "", "", True),
        (280, "topics: [deploying]", "", False),
        (400, "", "brief_chars: 50000", True),
    ],
)
def test_the_dream_falls_due_before_the_brief_overflows(installed, notes, keys, settings, due):
    installed.configure(settings)
    write(installed, "preferences", titles(notes), keys)
    work = installed.json("dream")
    assert (work["due"], work["totals"]["unfiled"]) == (due, int(due))
    assert ("A dream is due." in installed.context()) == due


@pytest.mark.parametrize(("per_topic", "all_named"), [(12, True), (2, False)])
def test_at_2000_notes_the_map_is_cut_in_the_open(installed, per_topic, all_named):
    names = [f"kind-of-work-{number}" for number in range(math.ceil(2000 / per_topic))]
    for number, title in enumerate(titles(2000)):
        write(installed, "domain", [title], f"topics: [{names[number // per_topic]}]")
    when = "Changing one thing or another, or looking into why it has stopped working"
    installed.write(".memkit/knowledge/topics.yaml", "".join(f"{name}: {when}\n" for name in names))
    reach = installed.json("status")["delivery"]
    start = installed.hook("SessionStart")
    rest = installed.context("UserPromptSubmit", prompt="hello")
    assert len(rest) <= 9900
    assert "map of topics is too large" in start["systemMessage"]
    assert "`memkit topics`" in rest
    assert f"{len(names):,} topics take" in installed.run("dream")
    assert (sum(reach.values()), reach["unreachable"] == 0) == (2000, all_named)
    assert ({entry.partition(":")[0] for entry in entries(rest)} >= set(names)) == all_named
    assert ("no room for" in start["systemMessage"]) != all_named
