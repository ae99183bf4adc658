"""What two synced homes should hold, by the docs alone. A fact is known by its marker word, never by its file."""

from typing import NamedTuple


class Fact(NamedTuple):
    place: str  # "shop", or the client's "acme"
    cues: frozenset = frozenset()
    status: str = "active"
    successor: str = ""


class Edit(NamedTuple):
    """What one change did to some facts, with None for a fact that is not there."""

    before: dict
    after: dict


def _pick(base, ours, theirs):
    if theirs == base:
        return ours
    return theirs


def _merged_fact(base, ours, theirs):
    if ours == base or theirs == base or ours == theirs:
        return _pick(base, ours, theirs)
    if not ours or not theirs:  # deleted on one side and edited on the other
        return (ours or theirs)._replace(status="proposed")
    base = base or Fact(ours.place)
    removed = base.cues - (ours.cues & theirs.cues)
    return Fact(
        place=ours.place,
        cues=(ours.cues | theirs.cues) - removed,
        status=_pick(base.status, ours.status, theirs.status),
        successor=_pick(base.successor, ours.successor, theirs.successor),
    )


class Remote:
    def __init__(self):
        self.facts = {}
        self.forgotten = set()


class Replica:
    def __init__(self):
        self.facts = {}
        self.base = {}  # as last synced
        self.forgotten = set()

    def active(self, place):
        return [word for word, fact in self.facts.items() if (fact.place, fact.status) == (place, "active")]

    def _put(self, facts):
        edit = Edit({word: self.facts.get(word) for word in facts}, facts)
        merged = {**self.facts, **facts}
        self.facts = {word: fact for word, fact in merged.items() if fact and word not in self.forgotten}
        return edit

    def _retired(self, word, successor):
        return self.facts[word]._replace(status="superseded", successor=successor)

    def _with_cues(self, word, cues):
        return self.facts[word]._replace(cues=self.facts[word].cues | cues)

    def add(self, word, place):
        return self._put({word: Fact(place)})

    def update(self, word, cue):
        return self._put({word: self._with_cues(word, {cue})})

    def merge(self, word, duplicate, cue):
        kept = self._with_cues(word, self.facts[duplicate].cues | {cue})
        return self._put({word: kept, duplicate: self._retired(duplicate, word)})

    def supersede(self, old, word):
        return self._put({word: Fact(self.facts[old].place), old: self._retired(old, word)})

    def overwritten_by_undoing(self, edit):
        """The facts that have changed since, and which an undo must therefore leave alone."""
        changed = [word for word in edit.after if self.facts.get(word) not in (edit.before[word], edit.after[word])]
        return [word for word in changed if word not in self.forgotten]

    def undo(self, edit):
        return self._put(edit.before)

    def forget(self, word):
        self.forgotten.add(word)
        self._put({})

    def _ring_of(self, word):
        ring = []
        while word in self.facts and self.facts[word].status == "superseded" and word not in ring:
            ring.append(word)
            word = self.facts[word].successor
        if ring and word == ring[0]:
            return ring
        return []

    def _settle_rings(self, preferred):
        """Of facts that replace each other, exactly one stays. Which one is memkit's choice."""
        for word in list(self.facts):
            if ring := self._ring_of(word):
                winner = max(ring, key=preferred.__contains__)
                cues = frozenset().union(*(self.facts[member].cues for member in ring))
                self._put({member: self._retired(member, winner) for member in ring})
                self._put({winner: Fact(self.facts[winner].place, cues)})

    def sync(self, remote, preferred):
        """Returns what was received. A client's facts stay where they are."""
        before = self.facts
        self.forgotten |= remote.forgotten
        shared = [word for word, fact in {**self.facts, **remote.facts}.items() if fact.place == "shop"]
        sides = self.base, self.facts, remote.facts
        self._put({word: _merged_fact(*(side.get(word) for side in sides)) for word in shared})
        self._settle_rings(preferred)
        self.base = {word: fact for word, fact in self.facts.items() if fact.place == "shop"}
        remote.facts = dict(self.base)
        remote.forgotten = set(self.forgotten)
        changed = [word for word in shared if before.get(word) != self.facts.get(word)]
        return Edit({word: before.get(word) for word in changed}, {word: self.facts.get(word) for word in changed})
