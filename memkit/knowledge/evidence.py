"""Turning quotes and refs into evidence that code has checked."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from memkit.access.sessions import RankedItem, Sighting
from memkit.access.view import View
from memkit.capture import catch_up, discovery, quotes
from memkit.errors import MemkitError
from memkit.folder import projects
from memkit.folder.note import Evidence
from memkit.knowledge import backing
from memkit.store import identities, imports
from memkit.store.places import Place
from memkit.text import clock, sentences, words
from memkit.text.clip import line

MAX_SESSIONS = 5  # for one quote or routine
_WAITS = (0, 0.2, 0.5)  # a host writes its transcript a moment after the person speaks
_CAPTURE_SECONDS = 5
_SETTLING_SHARE = 0.7  # of a message that a quote must cover for nothing more to be learned from it
_ROUTINE_SESSIONS = 2
_NAMED_CHARS = 60
_SENTENCE_CHARS = 600


class Claim(NamedTuple):
    """What the evidence is gathered for."""

    title: str
    known: Sequence[Evidence] = ()
    saved_at: str | None = None  # words from after this are marked as a repeat: the person had to say it again


class Gathered:
    """The evidence found for one request."""

    def __init__(self) -> None:
        self.entries: list[Evidence] = []
        self.place: Place | None = None  # where it was said or seen
        self.settled: list[str] = []  # refs with nothing left in them to learn
        self.paths: list[str] = []  # the globs of the instruction files that it is from
        self.warnings: list[str] = []


def _all_verify(view: View, wanted: Sequence[str]) -> bool:
    return all(quotes.sources(view, quote) for quote in wanted)


def capture_sources(view: View, wanted: Sequence[str]) -> None:
    """Read the transcripts that may hold these quotes. Call it before taking the lock."""
    if not wanted:
        return
    for wait in _WAITS:
        time.sleep(wait)
        running = discovery.in_every_host(view.memory, view.session) if view.session else []
        catch_up.only(view, running, clock.Deadline(_CAPTURE_SECONDS))
        if running and _all_verify(view, wanted):
            return
        catch_up.everything(view, clock.Deadline(_CAPTURE_SECONDS))
        if not view.session or _all_verify(view, wanted):
            return


def _place_of(view: View, message: RankedItem) -> Place:
    """Where the message was written. Its session may have moved to another folder since it began."""
    last_move = view.sessions.item_before(message.id, ["place"])
    if not last_move or last_move.text == message.cwd:
        return Place(message.project, message.cwd)
    folder = last_move.text
    project = last_move.details.project or identities.identify(view.memory, folder).id
    is_repository = project != projects.real_folder(folder) or last_move.details.branch
    if is_repository or view.walls.clients_of(project, folder):
        return Place(project, folder)
    return Place(message.project, message.cwd)


def _stands_for(entry: Evidence, message: RankedItem) -> bool:
    if entry.ref:
        return entry.ref == message.ref
    if entry.verified is False:
        return False
    same_session = bool(entry.session) and message.session.startswith(entry.session)
    return same_session and words.normal(entry.quote) in message.normal


def _one_per_session(messages: list[RankedItem]) -> list[RankedItem]:
    """From each session, one message that says the same as `messages[0]`. Oldest first, with that message last."""
    first = messages[0]
    by_session = {message.session: message for message in reversed(messages) if message.key == first.key}
    in_order = sorted(by_session.values(), key=lambda message: (message is first, message.time))
    return in_order[-MAX_SESSIONS:]


def _sentence_around(quote: str, message: RankedItem) -> str:
    """The sentence that the quote is taken from. Empty if the quote is the whole sentence."""
    sentence = sentences.around(message.text, quote)
    if words.normal(sentence) == words.normal(quote):
        return ""
    return sentence


def _add_unverified(entry: Evidence, why: str, claim: Claim, found: Gathered) -> None:
    found.warnings.append(f'The quote "{line(entry.quote, _NAMED_CHARS)}" is not verified: {why}.')
    if all(words.normal(known.quote) != words.normal(entry.quote) for known in claim.known):
        found.entries.append(entry)


def _gather_quote(view: View, quote: str, claim: Claim, found: Gathered) -> None:
    messages = quotes.sources(view, quote)
    if not messages:
        _add_unverified(Evidence(quote, date=clock.today(), verified=False), quotes.why_not(view, quote), claim, found)
        return
    found.place = found.place or _place_of(view, messages[0])
    sentence = _sentence_around(quote, messages[0])
    date = clock.date_of(messages[0].time)
    said = Evidence(quote, messages[0].session, date, sentence=line(sentence, _SENTENCE_CHARS))
    if doubt := backing.doubt(view.memory, claim.title, sentence or quote):
        why = f'the user said "{said.sentence or quote}", and {doubt}'
        _add_unverified(said._replace(verified=False), why, claim, found)
        return
    verifies_late = any(entry.quote == quote and not entry.verified for entry in claim.known)
    for message in _one_per_session(messages):
        if len(words.normal(quote)) >= _SETTLING_SHARE * len(message.normal):
            found.settled.append(message.ref)
        if not any(_stands_for(entry, message) for entry in [*claim.known, *found.entries]):
            repeat = claim.saved_at is not None and message.time >= claim.saved_at and not verifies_late
            date = clock.date_of(message.time)
            entry = said._replace(session=message.session, date=date, verified=True, ref=message.ref, repeat=repeat)
            found.entries.append(entry)


def _sightings(view: View, ref: str) -> list[Sighting]:
    if of_item := view.sessions.sightings(ref):
        return of_item
    from memkit.capture import routines  # it loads the shell parser

    for routine in routines.find(view, _ROUTINE_SESSIONS):
        if routine.ref == ref:
            return [Sighting(row, when) for row, when in routine.sessions.items()]
    raise MemkitError(
        f"No captured item has the ref `{line(ref, _NAMED_CHARS)}`. Copy it from `memkit pending`. Nothing was saved."
    )


def _gather_ref(view: View, ref: str, known: Sequence[Evidence], found: Gathered) -> None:
    sightings = _sightings(view, ref)[-MAX_SESSIONS:]
    sessions = view.sessions.in_rows([sighting.session_row for sighting in sightings])
    for sighting in sightings:
        session = sessions[sighting.session_row]
        found.place = Place(session.project, session.cwd)
        if session.host == imports.HOST:
            passages = [item for item in view.sessions.items(session) if item.ref == ref]
            found.paths += [glob for item in passages for glob in item.details.globs.splitlines()]
        if not any(entry.ref and entry.session == session.id for entry in [*known, *found.entries]):
            found.entries.append(Evidence(ref=ref, session=session.id, date=clock.date_of(sighting.time)))


def gather(view: View, wanted: Sequence[str], refs: Sequence[str], claim: Claim) -> Gathered:
    """The evidence that the claim does not have yet. The same message never counts twice."""
    found = Gathered()
    for quote in wanted:
        _gather_quote(view, quote, claim, found)
    for ref in refs:
        _gather_ref(view, ref, claim.known, found)
    return found


def joined(old: Sequence[Evidence], new: Sequence[Evidence]) -> list[Evidence]:
    """Both lists without doubles. A quote that has now verified replaces its unverified self."""
    entries = [*old, *new]
    verified = {words.normal(entry.quote) for entry in entries if entry.verified}
    kept: dict[tuple[str, str], Evidence] = {}
    for entry in entries:
        normal = words.normal(entry.quote)
        outdone = normal and normal in verified and not (entry.verified or entry.ref)
        if not outdone:
            kept.setdefault((entry.ref or normal or repr(entry), entry.session), entry)
    return list(kept.values())
