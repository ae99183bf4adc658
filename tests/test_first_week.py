"""docs/first-week.md shows what memkit really prints. Its code blocks are replayed in order, on invented sessions."""

import re
import shlex

import codex_sessions
from scratch_home import REPOSITORY

DIFFERS_BETWEEN_RUNS = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d)?|\[[0-9a-f]{12}\]|\d+ files changed")
ENVIRONMENTS = {"$": {}, "agent$": {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "live"}}  # by prompt


def steady(text):
    """Without dates and ids, and without the line breaks that the page adds to long lines."""
    return DIFFERS_BETWEEN_RUNS.sub("...", text).split()


class Page:
    def __init__(self, home):
        self.home = home
        text = (REPOSITORY / "docs/first-week.md").read_text()
        self.blocks = re.findall(r"(?ms)^```(?:console|text)\n(.*?)^```", text)

    def shows(self, printed):
        assert steady(self.blocks.pop(0)) == steady(printed), printed

    def replay(self):
        """Run the commands of the next block."""
        printed = ""
        for line, prompt, arguments in re.findall(r"(?m)^((\S*\$) memkit ((?:.*\\\n)*.*))", self.blocks[0]):
            words = shlex.split(arguments.replace("\\\n", ""))
            printed += f"{line}\n{self.home.run(*words, env=ENVIRONMENTS[prompt])}"
        self.shows(printed)


def write_history(home):
    money = home.conversation("5f0c9a1e", days_ago=20)
    money.says("Add a discount to the order model.").replies("I added the discount as a float.")
    money.says("No, we always store money as integer cents. Floats gave us rounding errors in invoices.")
    money.runs("pnpm test").runs("git push origin main").replies("Changed, tested and pushed.")
    pushing = home.conversation("b27d40c3", days_ago=9)
    pushing.says("Rebase the cart branch and push it.").runs("git rebase main").runs("git push --force origin cart")
    pushing.replies("Rebased and force-pushed.").says("Never force-push, it once wiped a colleague's commits.")


def test_the_first_week_goes_as_the_page_shows(home):
    home.repository("shop", "git@example.com:acme/shop.git")
    blog = home.repository("blog", "git@example.com:acme/blog.git")
    write_history(home)
    page = Page(home)

    page.replay()  # install

    monday = home.conversation("9e61c7aa").says("Add a date picker.").runs("npm install flatpickr")
    monday.says("No, we use pnpm here, never npm. It leaves a second lock file.")
    page.replay()  # the agent saves the correction
    monday.replies("Saved for this project: pnpm, never npm. The date picker is in.")
    page.replay()  # show

    start = home.hook("SessionStart", source="startup")
    page.shows(start["systemMessage"])
    page.shows(start["hookSpecificOutput"]["additionalContext"])
    page.shows(home.context("UserPromptSubmit", prompt="Install the zod package"))

    page.replay()  # the agent takes a batch
    page.replay()  # and saves from it

    page.shows(home.hook("SessionStart", session="thursday", source="startup")["systemMessage"])
    page.replay()  # review
    page.replay()  # reject

    page.replay()  # backtest
    page.replay()  # confirm
    call = home.hook("PreToolUse", tool_name="Bash", tool_input={"command": "git push --force origin cart"})
    assert call["hookSpecificOutput"]["permissionDecision"] == "deny"
    page.shows(call["hookSpecificOutput"]["permissionDecisionReason"])

    page.replay()  # forget

    home.write(".profile", 'PATH="$HOME/.local/bin:$PATH"\n')
    page.replay()  # install for Codex
    page.shows(codex_sessions.context(home, "SessionStart", session_id="friday", source="startup", cwd=str(blog)))

    page.replay()  # status
    assert page.blocks == []
