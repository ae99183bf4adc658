"""What a card says of a verdict is what the verdict does."""

import shlex

import pytest

from memkit.access.notes import ACTIVE
from memkit.knowledge import effects, naming, verdicts

RULE = "---\ntopics: [always]\nguard: {command: git push --force, mode: block}\n---\n# Never force-push"
BLOCKS = "block: command git push --force"
AS_IT_WAS = {("Never force-push", "global", BLOCKS)}
SHOP = "project ~/work/shop"


def in_use(home):
    notes = home.view().notes.applicable(ACTIVE)
    return {(note.title, effects.scope_label(note.scope), effects.guard_text(note.guard)) for note in notes}


def only_effect(home):
    view = home.view()
    (waiting,) = verdicts.waiting(view)
    return effects.of(view, waiting.note)


def confirm_as_told(home, effect):
    """Each `after` that the effect states must be true of the note that results."""
    id = home.json(*shlex.split(effect.command)[1:])["id"]
    note = naming.to_read(home.view(), id)
    if note.status == "active":
        blank = note._replace(title="", status="proposed", scope="", guard=None, topics=[], body="", review_after="")
        really = {difference.what: difference.after for difference in effects.differences(blank, note)}
        assert all(really.get(difference.what, "") == difference.after for difference in effect.differences)
    assert verdicts.waiting(home.view()) == []


@pytest.mark.parametrize(
    ("command", "headline", "consequence", "afterwards"),
    [
        (
            "update rule --status archived --reason 'the remote forbids it'",
            'wants to retire this rule, because it says "the remote forbids it".',
            f"The guard ({BLOCKS}) is switched off.",
            set(),
        ),
        ("update rule --no-guard", "remove its guard", "switched off", {("Never force-push", "global", "")}),
        (
            "update rule --title 'Never rewrite history'",
            "reword it",
            "will block",
            {("Never rewrite history", "global", BLOCKS)},
        ),
        (
            "update rule --guard 'command=git push --force' --guard mode=ask",
            "change its guard",
            "will ask you",
            {("Never force-push", "global", "ask: command git push --force")},
        ),
        (
            "update rule --guard 'command=git reset'",
            "change its guard",
            f"The guard changes from ({BLOCKS}) to (block: command git reset), and will block",
            {("Never force-push", "global", "block: command git reset")},
        ),
        ("update rule --scope project", f"make it apply in {SHOP}", SHOP, {("Never force-push", SHOP, BLOCKS)}),
        (
            "add correction 'Push as you like' --scope global --supersedes rule",
            "to replace an earlier one",
            f'It takes the place of "Never force-push". The guard ({BLOCKS}) is switched off.',
            {("Push as you like", "global", "")},
        ),
        (
            "add correction 'Push as you like' --scope project --supersedes rule",
            f"an exception in {SHOP}",
            "still holds elsewhere",
            {("Push as you like", SHOP, "")},
        ),
        (
            "add principle 'Measure first'",
            "proposes a new principle",
            "comes first",
            {*AS_IT_WAS, ("Measure first", "global", "")},
        ),
    ],
)
def test_a_proposal_does_what_it_says(home, command, headline, consequence, afterwards):
    home.note("corrections/rule", RULE)
    home.run(*shlex.split(command))
    effect = only_effect(home)
    assert headline in effect.headline
    assert consequence in " ".join(effect.if_confirmed)
    assert in_use(home) == AS_IT_WAS
    confirm_as_told(home, effect)
    assert in_use(home) == afterwards


@pytest.mark.parametrize(
    ("keys", "headline", "consequence"),
    [
        ("maturity: tentative", "The agent inferred this rule", "as confirmed by you"),
        ("maturity: tentative\nimported: 2026-01-01", "was imported", "as confirmed by you"),
        ("review_after: 2020-01-01", "due for another look on 2020-01-01", "It comes up again after"),
        ("guard: {command: npm, mode: remind, proposed_mode: block}", "guard to block", "will block"),
        ("status: proposed\nconflict: changed on two machines", "because it was changed on two", "It applies"),
        ("status: proposed\nscope: client:acme\nproposed_scope: global", "in every project", "leaves the client's"),
    ],
)
def test_whatever_else_waits_says_what_it_asks(home, keys, headline, consequence):
    home.configure("clients: {acme: [~/work/shop]}")
    home.note("corrections/rule", f"---\n{keys}\n---\n# Use pnpm")
    home.index()
    effect = only_effect(home)
    assert headline in effect.headline
    assert consequence in " ".join(effect.if_confirmed)
    confirm_as_told(home, effect)


def test_a_proposal_older_than_a_pin_says_that_it_unpins(home):
    home.note("corrections/rule", "# Use pnpm")
    home.run("update", "rule", "--body", "It is faster.")
    home.run("topics", "always", "--add", "rule")
    effect = only_effect(home)
    assert "take it out of `always` and change its text" in effect.headline
    assert ("topics", "always", "") in effect.differences
    confirm_as_told(home, effect)
