"""The requests that the `memkit` skill answers, done with the commands that it teaches."""

import re
import shlex

import large_memory
import pytest
from scratch_home import REPOSITORY

SKILL = (REPOSITORY / "skills/memkit/SKILL.md").read_text()


def taught(request, id="", words=""):
    """The first command in a code block under that heading."""
    line = re.search(r"(?m)^memkit (.*)$", SKILL.split(f'## "{request}"')[1])[1]
    return [{"ID": id, "their exact words": words}.get(word, word) for word in shlex.split(line)]


@pytest.mark.parametrize("confirmed", [False, True])
def test_not_in_this_project_hides_a_global_rule_there_alone(home, confirmed):
    rule = home.established("preference", "Write commit subjects in the imperative")
    if confirmed:
        home.run("confirm", rule["id"])
    home.conversation().says("not in this project")
    told = home.run(*taught("Not in this project", rule["id"], "not in this project"))
    assert told.startswith("Proposed") is confirmed
    if confirmed:
        home.run(*re.search("`memkit (confirm .*)`", told)[1].split())
    assert rule["title"] not in home.run("brief")
    assert f"Set aside here (1):\n- {rule['title']}" in home.run("list", "--overview")
    assert home.titles("list", "--here", cwd=home.repository("blog")) == [rule["title"]]


def test_what_is_known_fits_a_page_at_600_notes_and_a_pinned_one_leads(home):
    for number in range(30):
        scope = ["global", f"project:{home.view().project.id}", "project:example.com/acme/blog"][number % 3]
        titles = large_memory.titles(20, 20 * number)
        large_memory.write(home, "preferences", titles, f"scope: {scope}\ntopics: [topic-{number}]")
    home.note("preferences/zebra", "# Zebra stripes in tables")
    home.run(*taught("Always tell the agent this", "zebra"))
    told = home.run(*taught("What do you know about me?"))
    assert told.startswith(
        "601 notes: preference (601).\n\nIn every project (201):\n- Zebra stripes in tables (always)"
    )
    assert "And 181 more, under: topic-" in told
    assert "In this project (200):" in told
    assert "Elsewhere: project example.com/acme/blog (200)." in told
    assert len(told.splitlines()) < 60


def test_the_overview_keeps_to_the_client_walls(home):
    home.note("preferences/secret", "---\nscope: client:acme\n---\n# Invoice Acme monthly")
    home.run("client", "acme", cwd=home.repository("acme"))
    assert home.run("list", "--overview") == "No notes.\n"
