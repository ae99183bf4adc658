"""The limits on what the agent may write: by scope, by a skill's schema, and by trust."""

from collections.abc import Sequence

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.folder.kinds import CLIENT, PROJECT, scope_width
from memkit.folder.note import Evidence, Note
from memkit.knowledge import backing, notekeys, schemas
from memkit.knowledge.confidence import is_quoted
from memkit.store import changes, checkouts, journal
from memkit.store.memory import Memory
from memkit.store.places import Place
from memkit.text import words
from memkit.text.digests import digest


def _project_named(view: View, name: str) -> str:
    """The id of the one known project with this name, as --project takes it, or else the name itself."""
    known = {view.project.id, *checkouts.known_projects(view.memory)}
    named = [id for id in known if id.lower().endswith(f"/{name}") and view.walls.sees_scope(PROJECT + id)]
    return named[0] if len(named) == 1 else name


def resolve_scope(view: View, written: str, place: Place | None = None) -> str:
    """A bare `project` or `client` means the one where the evidence was found, or else the current one."""
    if not place or not place.project:
        place = Place(view.project.id, view.cwd)
    if written.strip().lower() == "project":
        return PROJECT + place.project
    if written.strip().lower() == "client":
        clients = view.walls.clients_of(place.project, place.folder)
        if not clients:
            raise MemkitError(
                "This project belongs to no client. The user can assign it: `memkit client NAME`. Nothing was saved."
            )
        return CLIENT + clients[0]
    try:
        scope = notekeys.scope(written)
    except ValueError as error:
        raise MemkitError(f"The scope {error}, or `project` for this one. Nothing was saved.") from error
    if scope.startswith(PROJECT) and "/" not in scope:
        scope = PROJECT + _project_named(view, scope.removeprefix(PROJECT))
    if view.walls.clients and not view.walls.sees_scope(scope):
        raise MemkitError(f"{scope} cannot be written from another client's project. Nothing was saved.")
    return scope


def check_skill_may_write(view: View, skill: str | None, type_names: Sequence[str]) -> None:
    """With `--skill`, each note that is touched must be of a class that the skill writes."""
    if not skill:
        return
    declared = schemas.load(view.memory)
    for type_name in type_names:
        note_class = declared.class_of(type_name)
        if note_class not in declared.of_skill(skill).writes:
            cause = f"{skill} may not write {note_class}-class notes such as a {type_name}."
            raise MemkitError(f"{cause} Nothing was saved.")


def _is_less_supported(note: Note, established: Note) -> bool:
    if note.maturity == "confirmed":
        return False
    return note.maturity == "tentative" or (is_quoted(established.evidence) and not is_quoted(note.evidence))


def _may_overrule(note: Note, old: Note) -> bool:
    if note.maturity == "confirmed" or backing.is_overruled(old, note):
        return True
    # A merge or a rewording keeps the old note's quotes, and so has to go on saying what they say.
    keeps_its_quotes = all(entry in note.evidence for entry in old.evidence if entry.verified)
    return keeps_its_quotes and not backing.is_reversed(old, note.title)


def why_it_cannot_replace(note: Note, replaced: Sequence[Note]) -> str:
    """Why this note cannot take those notes' place without the person, if it cannot."""
    for old in replaced:
        if old.maturity == "confirmed" or old.type == "principle":
            return f"the user confirmed `{old.id}`, so only they can replace it"
        if old.maturity == "established" and _is_less_supported(note, old):
            return f"a note without a verified quote cannot supersede the established `{old.id}`"
        if old.maturity == "established" and is_quoted(old.evidence) and not _may_overrule(note, old):
            return f"no quote of its own has to do with the established `{old.id}`; give --quote with words that do"
    return ""


def why_it_waits(note: Note, replaced: Sequence[Note]) -> str:
    """Why a new note cannot take effect by itself, if it cannot."""
    if note.type == "principle":
        return "a principle is active only once the user confirms it"
    if note.proposed_scope:
        return "it is a client's, and only the user can let it show elsewhere"
    obstacle = why_it_cannot_replace(note, replaced)
    if note.proposed_status and not obstacle:
        return "only the user's own words retire it; if they have said so, give them with --quote"
    return obstacle


def check_merge(note: Note, new_evidence: Sequence[Evidence], merged: Sequence[Note]) -> None:
    """A merge hands evidence over, so it must not be a way for a guess to borrow the person's words."""
    if note.maturity == "confirmed" or is_quoted([*note.evidence, *new_evidence]):
        return
    for old in merged:
        if is_quoted(old.evidence) or (note.maturity == "tentative" and old.maturity != "tentative"):
            raise MemkitError(
                f"`{old.id}` is better supported. Merge the other way: memkit update {old.id} --merge {note.id}"
            )


def check_reach(view: View, scope: str, replaced: Sequence[Note]) -> None:
    """A client's note may make an exception to a wider note, but may not retire one for everyone."""
    for old in replaced:
        reaches_out = not set(view.walls.owners(scope)) <= set(view.walls.owners(old.scope))
        if reaches_out and scope_width(scope) >= scope_width(old.scope):
            raise MemkitError(f"A client's note cannot retire `{old.id}` elsewhere. Save it without --supersedes.")


def check_status(note: Note, wanted: str | None) -> None:
    if wanted not in (None, "active", "archived"):
        raise MemkitError("--status takes active or archived. To replace a note, use --supersedes on its successor.")
    barred = note.status in ("proposed", "superseded") or note.rejected or note.withdrawn or note.superseded_by
    if wanted == "active" and note.status != "active" and barred:
        raise MemkitError(
            f"`{note.id}` is {note.status}. Only the user can make it active: `memkit confirm {note.id}`."
        )


def rejection_keys(note: Note, replaced: Sequence[Note]) -> list[str]:
    """The keys by which a rejection of this note is remembered: its own evidence, or failing that its title."""
    inherited = {entry.ref for old in replaced for entry in old.evidence}
    refs = [entry.ref for entry in note.evidence if entry.ref and entry.ref not in inherited]
    return refs or [digest(words.normal(note.title))]


def is_rejected(memory: Memory, keys: Sequence[str]) -> bool:
    """Whether the person has rejected all of these, and has not undone that."""
    if not set(keys) <= journal.keys(memory, "rejected"):
        return False
    undone = {change.id for change in changes.newest_first(memory) if change.undone}
    in_force = {event.key for event in journal.events(memory, "rejected") if event.details.get("change") not in undone}
    return set(keys) <= in_force
