"""What a sync will send and receive. Nothing is written here."""

import os
from typing import NamedTuple

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.exchange import cycles, forgotten, keep_merging, losses, merging, moves, topic_merging, withholding
from memkit.exchange.losses import Judge, Loss
from memkit.exchange.marks import ClientMark, Marks, Remembered
from memkit.exchange.remote import Edits, Files
from memkit.exchange.withholding import Withholding
from memkit.folder import files
from memkit.folder.note import id_of
from memkit.knowledge import copies, index, topics
from memkit.store.memory import KEEP_FILE
from memkit.text.redact import holds_secret


class Sides(NamedTuple):
    base: Files  # as last synced
    local: Files
    remote: Files

    def without(self, paths: set[str]) -> "Sides":
        return Sides(*(_without(side, paths) for side in self))


class Situation(NamedTuple):
    sides: Sides
    is_related: bool  # whether the remote's history goes on from the last sync
    remote_marks: Marks
    remembered: Remembered


class Plan(NamedTuple):
    outgoing: Edits
    incoming: Edits
    next_base: Edits
    marks: Remembered
    conflicts: list[str]
    withheld: list[str]
    forgotten: set[str]
    deleted_here: list[str]
    deleted_on_remote: list[str]
    restored: list[str]
    topics: topic_merging.Merged
    keeping: keep_merging.Merged


def _without(found: Files, paths: set[str]) -> Files:
    return {path: content for path, content in found.items() if path not in paths}


def _differences(old: Files, new: Files) -> Edits:
    return {path: new.get(path) for path in sorted({*old, *new}) if old.get(path) != new.get(path)}


def _is_text(content: bytes) -> bool:
    try:
        files.decode(content, "a note")
    except MemkitError:
        return False
    return True


def file_holds_secret(content: bytes) -> bool:
    return holds_secret(files.decode(content, "a note"))


def _conflict_copies(view: View, sides: Sides) -> set[str]:
    """The paths of conflict copies that git or an earlier release put on the remote."""
    contents = {**sides.base, **sides.remote, **sides.local}
    return copies.among(view.memory, {*contents, *index.NOT_NOTES}, contents.get).keys() - sides.local.keys()


def _unusable_paths(view: View, sides: Sides) -> set[str]:
    """Files that are not text, and those that are here but do not count as notes. Neither has been deleted."""
    not_text = {path for path, content in [*sides.local.items(), *sides.remote.items()] if not _is_text(content)}
    unlisted = {*sides.base, *sides.remote} - sides.local.keys()
    here = {path for path in unlisted if os.path.lexists(view.memory.path("knowledge", *path.split("/")))}
    return not_text | here | _conflict_copies(view, sides)


def _current_marks(view: View, situation: Situation, notes: Sides) -> Remembered:
    """A machine takes back only the client marks that it made itself."""
    known = situation.remote_marks
    if not situation.is_related:
        known = known.joined(situation.remembered.known)
    known = known._replace(clients=known.clients - situation.remembered.own.clients)
    own = Marks(clients=withholding.own_marks(view, notes.local.values()))
    newly_forgotten = Marks(forgotten=forgotten.since_last_sync(view.memory, notes.base, notes.local))
    return Remembered(known.joined(own).joined(newly_forgotten), own)


def _against_unrelated_remote(sides: Sides, marks: Marks) -> Sides:
    """There is no base, and so nothing counts as removed, except what was forgotten."""
    ours = forgotten.copies(marks.forgotten, sides.base, sides.local)
    theirs = forgotten.copies(marks.forgotten, sides.base, sides.remote)
    base = {**ours, **theirs}
    on_both_sides = sides.local.keys() & sides.remote.keys()
    return sides._replace(base=_without(base, on_both_sides))


def _without_forgotten(sides: Sides, paths: set[str]) -> Sides:
    """Forgotten notes are dropped. One that someone reworded meanwhile stays, and the merge makes it a proposal."""
    gone = set()
    for path in paths:
        left = [side[path] for side in (sides.local, sides.remote) if path in side]
        if not any(forgotten.is_reworded(path, sides.base[path], content) for content in left):
            gone.add(path)
    return sides.without(gone)


def _losses_to_undo(sides: Sides, forgotten_paths: set[str], judge: Judge) -> list[Loss]:
    here = set(losses.gone(sides.base, sides.local)) - forgotten_paths
    there = set(losses.gone(sides.base, sides.remote)) - forgotten_paths
    found = [
        Loss("here", sorted(here - there), is_total=not sides.local),
        Loss("remote", sorted(there - here), is_total=not sides.remote),
    ]
    return [loss for loss in found if losses.is_mass(len(loss.paths), len(sides.base)) and judge(loss) == "keep"]


def _as_if_kept(sides: Sides, undone: list[Loss]) -> Sides:
    for loss in undone:
        kept = {path: sides.base[path] for path in loss.paths}
        if loss.side == "here":
            sides = sides._replace(local={**sides.local, **kept})
        else:
            sides = sides._replace(remote={**sides.remote, **kept})
    return sides


def _versions(situation: Situation, undone: list[Loss], name: str) -> topic_merging.Versions:
    """The three versions of topics.yaml or keep.txt. If lost notes are brought back, its lost lines are too."""
    versions = topic_merging.Versions(*(side.get(name) for side in situation.sides))
    if undone or not situation.is_related:
        versions = versions._replace(base=None)
    return versions


def _topic_privacy(
    rules: Withholding, withheld: Files, taken_off_remote: list[str], shared: Files
) -> topic_merging.Privacy:
    withheld_topics = merging.topics_of(withheld.values())
    if withheld_topics:
        withheld_topics -= merging.topics_of(shared.values())
    topics_taken_off = merging.topics_of(withheld[path] for path in taken_off_remote)
    return topic_merging.Privacy(rules.covers_client, withheld_topics, topics_taken_off)


def _withheld(rules: Withholding, found: Files) -> Files:
    return {
        path: content for path, content in found.items() if file_holds_secret(content) or rules.covers_note(content)
    }


def _new_from_clients(rules: Withholding, notes: Sides) -> Files:
    """A global note that has been synced before stays global."""
    synced = {*notes.base, *moves.between(notes.base, notes.local).values()}
    return {path: content for path, content in _without(notes.local, synced).items() if rules.covers_origin(content)}


def _to_take_off_remote(view: View, marks: frozenset[ClientMark], notes: Sides, withheld: Files) -> list[str]:
    """A note that has become a client's is taken off the remote, unless another machine syncs that client."""
    rules = Withholding(view, marks, withholding.opted_in_anywhere(marks))
    unchanged_there = [path for path in withheld if path in notes.base and notes.remote.get(path) == notes.base[path]]
    return sorted(path for path in unchanged_there if rules.covers_note(withheld[path]))


def _aligned(sides: Sides) -> tuple[Sides, dict[str, str]]:
    """Returns the sides with each renamed note under one path, and a map from its former ids to its new one."""
    agreed = moves.agreed(*sides)
    new_ids = {id_of(old): id_of(new) for moved in agreed for old, new in moved.items()}
    return Sides(*map(moves.applied, sides, agreed)), new_ids


def _forgotten_paths(marks: Marks, sides: Sides) -> set[str]:
    on_both_sides = sides.local.keys() & sides.remote.keys()
    return forgotten.paths_among(marks.forgotten, _without(sides.base, on_both_sides))


def plan(view: View, situation: Situation, judge: Judge) -> Plan:
    everything = situation.sides.without({topics.FILE, KEEP_FILE})
    notes = everything.without(_unusable_paths(view, everything))
    known, own = _current_marks(view, situation, notes)
    if not situation.is_related:
        notes = _against_unrelated_remote(notes, known)
        everything = everything._replace(base={})

    implied = withholding.implied_marks({*notes.local.values(), *notes.remote.values()})
    rules = Withholding(view, known.clients | implied)
    withheld = {**_withheld(rules, notes.local), **_new_from_clients(rules, notes)}
    shared = notes.without({*withheld, *_withheld(rules, notes.remote)})
    taken_off_remote = _to_take_off_remote(view, known.clients | implied, notes, withheld)
    # A note that only holds a secret now leaves its last clean version on the remote, and so keeps its base.
    clients_paths = {path for path, content in withheld.items() if rules.covers_note(content)}
    unmerged_base = _without(everything.base, {*shared.base, *clients_paths})

    aligned, new_ids = _aligned(shared)
    forgotten_paths = _forgotten_paths(known, aligned)
    undone = _losses_to_undo(aligned, forgotten_paths, judge)
    to_merge = _as_if_kept(_without_forgotten(aligned, forgotten_paths), undone)
    merged = merging.merge(to_merge.base, to_merge.local, to_merge.remote)
    result = cycles.settle(merged.files, new_ids)
    result = forgotten.without_quotes(view.memory, notes.local, result)
    result = forgotten.without_links(view.memory, notes.local, result)
    outgoing = {**_differences(shared.remote, result), **dict.fromkeys(taken_off_remote)}
    incoming = _differences(shared.local, result)

    privacy = _topic_privacy(rules, withheld, taken_off_remote, result)
    lines = topic_merging.merge(_versions(situation, undone, topics.FILE), privacy)
    keeping = keep_merging.merge(_versions(situation, undone, KEEP_FILE))
    for name, after in ((topics.FILE, lines.versions), (KEEP_FILE, keeping.versions)):
        if after.remote != situation.sides.remote.get(name):
            outgoing[name] = after.remote
        if after.local != situation.sides.local.get(name):
            incoming[name] = after.local
    still_forgotten = forgotten.still_gone(known.forgotten, shared.remote, result)
    return Plan(
        outgoing=outgoing,
        incoming=incoming,
        next_base={**unmerged_base, **result, topics.FILE: lines.versions.base, KEEP_FILE: keeping.versions.base},
        marks=Remembered(known._replace(forgotten=still_forgotten), own),
        conflicts=merged.conflicts,
        withheld=sorted(withheld),
        forgotten=forgotten_paths - result.keys(),
        deleted_here=losses.gone(aligned.local, result),
        deleted_on_remote=sorted([*losses.gone(aligned.remote, result), *taken_off_remote]),
        restored=[path for loss in undone for path in loss.paths],
        topics=lines,
        keeping=keeping,
    )
