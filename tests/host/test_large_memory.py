"""A large memory, in the real Claude Code."""

from large_memory import titles, write
from real_claude import bash


def test_280_titles_arrive_whole_and_a_topic_opens_without_a_prompt(home, claude):
    wanted = write(home, "preferences", titles(277))
    filed = write(home, "preferences", titles(3, 277), "topics: [releases]")
    home.index()
    with claude.interactive({"Cut a version": [bash("memkit topics releases"), "The topic is read."]}) as terminal:
        terminal.say("Cut a version")
        terminal.wait("The topic is read.")  # a permission prompt would stop short of this
    request = claude.sent(0)
    assert [title for title in wanted + filed if request.count(title) != 1] == []
    ((failed, text),) = claude.results()
    assert not failed
    assert all(title in text for title in filed)
    assert home.log == ""
