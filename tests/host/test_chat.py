"""What the person sees and is asked in the real Claude Code, when they manage their memory from the chat."""

import re

from real_claude import bash, tool

PROMPT = "Do you want to proceed?"


def taught(home, command, id):
    """The installed skill's command that starts so, to the letter but for the id."""
    skill = (home.path / ".claude/skills/memkit/SKILL.md").read_text()
    return bash(re.search(f"(?m)^memkit {command}.*$", skill)[0].replace("ID", id))


def test_the_start_line_is_shown_to_the_person_and_not_to_the_model(home, claude):
    home.note("preferences/tabs", "# Indent with tabs")
    home.run("add", "preference", "A guess")
    with claude.interactive({"Hello": ["Good morning."]}) as terminal:
        terminal.wait("memkit: 2 notes given to the agent. Waiting for you: 1 note to review (/memkit).")
        terminal.say("Hello")
        terminal.wait("Good morning.")
    assert "Indent with tabs" in claude.sent(0)
    assert "given to the agent" not in claude.sent(0)


def test_forget_that_takes_exactly_one_prompt(home, claude):
    path = home.note("preferences/tabs", "# Indent with tabs")
    replies = [tool("Skill", skill="memkit"), bash("memkit search tabs"), taught(home, "forget", "tabs"), "It is gone."]
    with claude.interactive({"forget that": replies}) as terminal:
        terminal.say("forget that")
        terminal.wait(PROMPT)
        assert "memkit forget tabs" in terminal.screen()  # nothing before it was asked about
        assert path.exists()
        terminal.answer()
        terminal.wait("It is gone.")  # a second prompt would stop short of this
    assert "# Manage the user's memory" in claude.sent()
    assert [failed for failed, _ in claude.results()] == [False, False, False]
    assert not path.exists()


def test_words_after_the_slash_command_are_the_persons_and_two_commands_take_one_prompt(home, claude):
    app = home.repository("shop", "git@example.com:acme/shop.git")
    words = "never edit migrations by hand"
    id = words.replace(" ", "-")
    replies = [
        bash(f'memkit add correction "{words}" --quote "{words}" --scope project'),
        bash(f"memkit confirm {id} && memkit share {id}"),
        "It is shared.",
    ]
    with claude.interactive({words: replies}) as terminal:
        terminal.say(f"/memkit tell the team: {words}")
        terminal.wait(PROMPT)
        terminal.answer()
        terminal.wait("It is shared.")
    assert home.json("show", id)["evidence"][0]["verified"]
    assert (app / f".memkit/corrections/{id}.md").exists()


def test_the_person_is_shown_the_repair_when_python_has_gone(home, claude):
    launcher = home.memory / "bin/memkit-hook"
    launcher.write_text(re.sub(r"(?m)^python=.*", "python=/nonexistent/python", launcher.read_text()))
    with claude.interactive({"Hello": ["Good morning."]}) as terminal:
        terminal.wait("Memory is off")
        terminal.say("Hello")
        terminal.wait("Good morning.")
        assert "~/.memkit/bin/memkit" in terminal.screen()
