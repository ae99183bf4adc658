"""Random work on two homes that share a git remote, compared after each step with `two_homes_model`.

MEMKIT_TEST_SEEDS=100-199 runs those seeds instead of the usual ones, and MEMKIT_TEST_SEEDS=7 runs that one.
"""

import itertools
import random
import re
from pathlib import Path

import pytest
from scratch_home import OUTER, Home
from two_homes_model import Remote, Replica

USUAL_SEEDS = "1-3"
STEPS = 30
RECENT = 3  # most steps take one of the newest facts or changes, so that the two homes collide
COMMANDS = {"add": 3, "update": 4, "merge": 3, "supersede": 2, "undo": 3, "forget": 2, "sync": 7, "confide": 1}
MISHAPS = {"rename": 4, "remove_worktree": 2, "lose_cache": 1, "": 9}
TYPES = ("decision", "preference", "correction")


def seeds():
    first, _, last = OUTER.get("MEMKIT_TEST_SEEDS", USUAL_SEEDS).partition("-")
    return range(int(first), int(last or first) + 1)


def markers(kind, text):
    return set(re.findall(rf"{kind}\d+x", text))


class Machine:
    """A home, with what the model expects of it. The client `acme` is assigned on the desk alone."""

    def __init__(self, name, home, remote):
        self.name, self.home, self.model = name, home, Replica()
        self.checkouts = {
            place: home.repository(place, f"git@example.com:team/{place}.git") for place in ("shop", "acme", "secret")
        }
        self.worktrees = {}
        self.files = {}  # by marker
        self.edits = {}  # by the id that `undo` takes
        self.last_edit = ""  # if nothing has happened since, it cannot be refused
        self.destroyed = set()  # by `forget` on this very machine
        home.configure("exclude: [~/work/secret]\n")
        if name == "desk":
            home.run("client", "acme", cwd=self.checkouts["acme"])
        home.note("preferences/anchor", "---\ntitle: A note that no step touches\n---\n")
        home.run("sync", "--remote", remote)

    def json(self, *arguments):
        """From the client's project, where every note may be seen."""
        return self.home.json(*arguments, cwd=self.checkouts["acme"])

    def notes(self):
        """Each fact's note."""
        found = {}
        for note in self.json("list", "--all")["results"]:
            for word in markers("(?:fact|acme)", note["title"]):
                assert word not in found, f"doubled on the {self.name}: {found[word]['id']} and {note['id']}"
                found[word] = note
        return found

    def texts(self):
        return {path: path.read_bytes() for path in self.home.memory.glob("knowledge/*/*.md")}

    def id(self, word):
        return self.files[word].stem

    def check_notes(self):
        notes = self.notes()
        assert not self.model.facts.keys() - notes.keys(), f"lost on the {self.name}"
        assert not notes.keys() - self.model.facts.keys(), f"resurrected or leaked on the {self.name}"
        for word, fact in self.model.facts.items():
            assert (word, notes[word]["status"], set(notes[word]["cues"])) == (word, fact.status, fact.cues)
        paths = {path.stem: path for path in self.texts()}
        self.files = {word: paths[note["id"]] for word, note in notes.items()}

    def check_walls(self):
        self.home.run("capture")
        for path in filter(Path.is_file, self.home.memory.rglob("*")):
            stored = markers("(?:fact|acme|secret)", path.read_text("latin-1"))
            assert not [word for word in stored if word.startswith("secret")], f"the excluded project is in {path}"
            if "sync.git" not in path.parts:  # git's history is out of `forget`'s reach
                assert not stored & self.destroyed, f"a forgotten fact is in {path}"
        if self.name == "desk":
            for command in ("list --all", "log --limit 999", "pending --all", "search keep --sessions --limit 999"):
                assert not markers("acme", self.home.run(*command.split(), "--json")), f"`{command}` shows the client's"


class Run:
    def __init__(self, seed, home, folder):
        self.random = random.Random(seed)
        self.numbers = itertools.count(1)
        self.steps = []
        self.remote, self.remote_model = folder / "remote.git", Remote()
        home.git(folder, "init", "--bare", "-b", "main", self.remote)
        self.machines = [Machine("desk", home, self.remote), Machine("laptop", Home(folder / "laptop"), self.remote)]

    def tell(self, machine, text):
        self.steps.append(f"{len(self.steps) + 1:3} {machine.name}: {text}")

    def word(self, kind):
        return f"{kind}{next(self.numbers)}x"

    def place(self):
        return self.random.choice(["shop", "shop", "shop", "acme"])

    def some(self, words, count=1):
        """None if there are too few."""
        words = sorted(words, key=lambda word: int(word[4:-1]))
        if len(words) < count:
            return None
        return self.random.sample(words[-self.random.choice([RECENT, RECENT, len(words)]) :], count)

    def folder(self, machine, place):
        """The checkout, or a linked worktree far from it."""
        if self.random.choice([True, False]):
            return machine.checkouts[place]
        if place not in machine.worktrees:
            machine.worktrees[place] = machine.home.path / "trees" / self.word("tree")
            machine.home.git(machine.checkouts[place], "worktree", "add", "--detach", machine.worktrees[place])
        return machine.worktrees[place]

    def save(self, machine, place, said, *arguments):
        """The user says something, and the agent saves it with the quote. Returns the change's id."""
        folder = self.folder(machine, place)
        self.tell(machine, f"in {folder.name} ({place}), quoting '{said}': {' '.join(arguments)}")
        machine.home.conversation(self.word("session"), folder).says(said)
        machine.home.run(*arguments, "--quote", said, cwd=folder)
        machine.last_edit = machine.json("log", "--limit", "1")["results"][0]["id"]
        return machine.last_edit

    def save_new(self, machine, place, note_type, *more):
        word = self.word({"shop": "fact", "acme": "acme"}[place])
        title = f"Always keep {word} ready"
        return word, self.save(machine, place, title, "add", note_type, title, *more)

    def add(self, machine):
        place = self.place()
        note_type = self.random.choice(TYPES)
        if (machine.name, place) == ("laptop", "acme"):  # without the assignment, a preference would be global
            note_type = "decision"
        word, change = self.save_new(machine, place, note_type)
        machine.edits[change] = machine.model.add(word, place)

    def update(self, machine):
        place = self.place()
        if chosen := self.some(machine.model.active(place)):
            cue = self.word("cue")
            change = self.save(machine, place, f"That holds for {cue} too", "update", machine.id(*chosen), "--cue", cue)
            machine.edits[change] = machine.model.update(*chosen, cue)

    def merge(self, machine):
        place = self.place()
        if chosen := self.some(machine.model.active(place), 2):
            kept, duplicate = sorted(chosen, key=lambda word: not self.is_global(machine, word))
            cue = self.word("cue")  # by which the model knows that the kept note was edited
            arguments = "update", machine.id(kept), "--merge", machine.id(duplicate), "--cue", cue
            change = self.save(machine, place, f"Keep those two ready as one, for {cue}", *arguments)
            machine.edits[change] = machine.model.merge(kept, duplicate, cue)

    def scope(self, machine, word):
        return machine.json("show", machine.id(word))["scope"]

    def is_global(self, machine, word):
        """A narrower note would only be an exception to it."""
        return not self.scope(machine, word).startswith("project")

    def supersede(self, machine):
        place = self.place()
        if chosen := self.some(machine.model.active(place)):
            more = "--supersedes", machine.id(*chosen), "--scope", self.scope(machine, *chosen)
            word, change = self.save_new(machine, place, "decision", *more)
            machine.edits[change] = machine.model.supersede(*chosen, word)

    def undo(self, machine):
        """An older change may be refused, and then nothing changes."""
        if not machine.edits:
            return
        change = self.random.choice(list(machine.edits)[-RECENT:])
        edit = machine.edits.pop(change)
        self.tell(machine, f"undo the change to {', '.join(edit.after) or 'no fact'} ({change})")
        before = machine.texts()
        done = machine.home.spawn("undo", change, cwd=machine.checkouts["acme"])
        if done.returncode:
            self.tell(machine, f"  refused: {done.stderr.splitlines()[0]}")
            assert change != machine.last_edit
            assert machine.texts() == before
        else:
            assert not machine.model.overwritten_by_undoing(edit)
            machine.model.undo(edit)
        machine.last_edit = ""

    def forget(self, machine):
        if chosen := self.some(machine.model.facts):
            self.tell(machine, f"forget {machine.id(*chosen)} ({chosen[0]})")
            machine.json("forget", machine.id(*chosen))
            machine.model.forget(*chosen)
            machine.destroyed.update(chosen)
            machine.last_edit = ""

    def sync(self, machine):
        self.tell(machine, "sync")
        done = machine.json("sync", "--allow-deletions")
        active = [word for word, note in machine.notes().items() if note["status"] == "active"]
        edit = machine.model.sync(self.remote_model, preferred=active)
        machine.last_edit = ""
        for change in done["changes"]:
            machine.edits[change] = edit
        assert not markers("(?:acme|secret)", machine.home.git(self.remote, "log", "--all", "--patch")), "pushed"

    def confide(self, machine):
        folder = self.folder(machine, "secret")
        self.tell(machine, f"a session in {folder.name} (secret)")
        machine.home.conversation(self.word("session"), folder).says(f"Always keep {self.word('secret')} ready")

    def rename(self, machine):
        if chosen := self.some(machine.model.facts):
            (word,) = chosen
            old = machine.files[word]
            machine.files[word] = old.rename(old.with_stem(self.word("name")))
            machine.last_edit = ""
            self.tell(machine, f"rename {old.stem} ({word}) to {machine.id(word)}")

    def remove_worktree(self, machine):
        if machine.worktrees:
            place = self.random.choice(list(machine.worktrees))
            folder = machine.worktrees.pop(place)
            self.tell(machine, f"remove the worktree {folder.name} ({place})")
            machine.home.git(machine.checkouts[place], "worktree", "remove", folder)

    def lose_cache(self, machine):
        self.tell(machine, "lose the cache")
        machine.home.drop_cache()

    def step(self, machine, *actions):
        for action in filter(None, actions):
            getattr(self, action)(machine)
        machine.check_notes()
        machine.check_walls()

    def draw(self, weights):
        return self.random.choices(list(weights), list(weights.values()))[0]

    def play(self):
        """A mishap comes right before a command, which thus meets it before any check has refreshed the cache."""
        desk, laptop = self.machines
        for action in ("add", "add", "add", "sync"):
            self.step(desk, action)
        self.step(laptop, "sync")
        for _ in range(STEPS):
            self.step(self.random.choice(self.machines), self.draw(MISHAPS), self.draw(COMMANDS))
        for machine in (desk, laptop, desk, laptop):
            self.step(machine, "lose_cache", "sync")
        for machine in self.machines:
            done = machine.json("sync")
            assert (done["sent"], done["received"]) == ([], []), "the homes do not come to rest"


@pytest.mark.parametrize("seed", seeds())
def test_nothing_is_lost_doubled_resurrected_or_shown_across_a_wall(seed, home, tmp_path):
    run = Run(seed, home, tmp_path.resolve())
    try:
        run.play()
    except Exception as error:
        error.add_note("\n".join([f"MEMKIT_TEST_SEEDS={seed} repeats these steps:", *run.steps]))
        raise
