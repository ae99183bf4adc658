"""What waits for the person among this repository's shared notes, each with the command that settles it."""

from memkit.access.view import View
from memkit.knowledge import team, team_copies


def guards_to_confirm(view: View) -> list[str]:
    found = []
    for note in team.unconfirmed_guards(view):
        if note.guard:
            command = f"memkit confirm team/{note.id} --guard {note.guard.proposed_mode}"
            found.append(f'The guard of "{note.title}" only reminds until `{command}`; `--guard remind` declines.')
    return found


def find(view: View) -> list[str]:
    copies = team_copies.find(view)
    found = []
    if team_copies.others_await_trust(view, copies):
        found.append("This repository has notes in .memkit/. `memkit trust` uses them; with --revoke it declines.")
    found += guards_to_confirm(view)
    return found + [team_copies.describe(view, copy) for copy in team_copies.to_mend(copies)]
