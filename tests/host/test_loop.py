"""The whole loop, in the real Claude Code."""

import re

from real_claude import bash, tool
from real_host import wait_for


def taught(home, path):
    """The `memkit add` command of an installed skill or rule, to the letter."""
    return re.search(r"^memkit add .*$", (home.path / ".claude" / path).read_text(), re.MULTILINE)[0]


def test_said_once_in_one_project_is_known_in_the_next(home, claude):
    shop, blog = home.repository("shop", "git@example.com:acme/shop.git"), home.repository("blog")
    words = "From now on write commit subjects in the imperative, it reads better in the log"
    command = taught(home, "rules/memkit.md").replace("their exact words", "write commit subjects in the imperative")
    with claude.interactive({"From now on": [bash(command), "Saved for all projects."]}, shop) as terminal:
        terminal.say(words)
        terminal.wait("Saved for all projects.")  # a permission prompt would stop short of this
    assert [failed for failed, _ in claude.results()] == [False]
    assert "memkit is this user's lasting memory" in claude.sent(0)
    (note,) = home.json("list")["results"]
    assert (note["maturity"], note["scope"], note["evidence"][0]["verified"]) == ("established", "global", True)

    claude.headless("Tidy the readme", ["Done."], cwd=blog)
    assert "- Write commit subjects in the imperative" in claude.sent(0).partition("[memkit] What this user")[2]
    assert home.log == ""


def test_the_background_agent_learns_a_batch_without_a_prompt(home, claude):
    earlier = home.conversation("earlier").says("Add the date library").calls("Bash", command="npm install dayjs")
    earlier.rejects("no, never add a package without asking me")
    for subject in ("migrations", "fixtures", "logging", "imports"):
        earlier.says(f"From now on always keep {subject} in a file of their own, because we review them apart")
    learning = [
        bash("memkit pending --auto"),
        bash(taught(home, "skills/memkit-learn/SKILL.md")),
        tool("Write", file_path=str(home.memory / "drafts/adr.md"), content="---\ndecision: Use `$HOME`\n---\n# Why\n"),
        bash('memkit add decision "Keep migrations in their own file" --file adr.md'),
        bash("memkit list"),
        bash("memkit reviewed --batch"),
        "Learned two notes.",
    ]
    launch = tool("Agent", subagent_type="memkit-learner", description="Learn", prompt="Take one batch")
    with claude.interactive(
        {"Take one batch": learning, "Fix the header": [launch, "The header is fixed."]}
    ) as terminal:
        terminal.say("Fix the header")
        terminal.wait("The header is fixed.")
        wait_for(
            lambda: any("off the queue" in text for _, text in claude.results()),
            lambda: f"{terminal.screen()}{claude.results()}",
        )
    assert "wait to be learned from. Background learning is due." in claude.sent(0)
    assert any("# Learn from past sessions" in str(body) and "Take one batch" in str(body) for body in claude.requests)
    assert [text for failed, text in claude.results() if failed] == []
    assert home.titles() == ["Ask before adding a dependency", "Keep migrations in their own file"]
    assert home.json("pending")["items"] == []


def test_a_headless_prompt_is_not_the_persons_and_starts_no_learning(home, claude):
    home.conversation("earlier", days_ago=0).says("We never deploy on Fridays, because support is away")
    home.configure("learn_at_items: 1")
    words = "Always rebase before you merge anything"
    claude.headless(words, [bash(f'memkit add preference "Rebase first" --quote "{words}"'), "Done."])
    assert "waits to be learned from." in claude.sent(0)
    assert "to be learned from. Background learning is due" not in claude.sent(0)
    assert home.json("show", "rebase-first")["maturity"] == "tentative"


def test_a_subagent_gets_the_rules(home, claude):
    home.note("preferences/tabs", "# Indent with tabs")
    launch = tool(
        "Agent", subagent_type="Explore", description="Look", prompt="Survey the files", run_in_background=False
    )
    claude.headless("Delegate it", [launch, "Done."], script={"Survey the files": ["Nothing there."]})
    assert any("standing rules:\\n- Indent with tabs" in claude.sent(number) for number in range(len(claude.requests)))


def test_prompt_and_action_reminders_reach_the_model(home, claude):
    home.note("corrections/a", "---\ntitle: Create indexes concurrently\ncues: slow query\n---\nIt locked the table.")
    home.note("corrections/b", "---\ntitle: Migrations must roll back\npaths: db/**\n---\nA release was stuck.")
    write = tool("Write", file_path=str(home.project / "db/1.sql"), content="SELECT 1;")
    claude.headless("Speed up this slow query", [write, "Done."], "--permission-mode", "acceptEdits")
    assert ("It locked the table." in claude.sent(0), "A release was stuck." in claude.sent(0)) == (True, False)
    assert "A release was stuck." in claude.sent(1)
