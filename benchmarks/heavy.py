"""What walls cost a heavy user: whole processes, timed in turn in two homes that differ only in config.yaml."""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import heavy_user
import scratch
import speed

SIZES = (500, 5000)
ROUNDS = 5


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    output: str


def require(holds: bool, what: str) -> None:
    if not holds:
        sys.exit(f"The times mean nothing, because this does not hold: {what}.")


def _cpu_of_children() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


class Cases:
    """The processes that are timed, in a project of the first client. Each takes the number of the round."""

    def __init__(self, home: scratch.Home, size: int, *, walls: bool) -> None:
        self.home = home
        self.walls = walls
        home.install()  # before there is a history, which it would capture
        projects = heavy_user.make_projects(home)
        self.history = heavy_user.write_history(home, projects, size)
        home.project = projects[0].main
        self.client = projects[0].owner
        self.visible = [session.id for session in self.history if self._may_see(session)]
        self.hidden = {session.id for session in self.history}.difference(self.visible)
        if walls:
            (home.memory / "config.yaml").write_text(heavy_user.WALLS)
        self.capture = self._memkit("capture")
        self._memkit("pending")  # which scores what was captured

    def _may_see(self, session: heavy_user.Session) -> bool:
        """A session that moves into an excluded project keeps what came before."""
        if not self.walls:
            return True
        other_clients = set(heavy_user.CLIENTS) - {self.client}
        return session.owners[0] not in heavy_user.EXCLUDED and other_clients.isdisjoint(session.owners)

    def _run(self, command: list[str], session: str = "", given: bytes = b"") -> Run:
        env = dict(self.home.env)
        if session:
            env |= {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": session}
        start, cpu_at_start = time.perf_counter(), _cpu_of_children()
        done = subprocess.run(command, input=given, env=env, cwd=self.home.project, check=True, stdout=subprocess.PIPE)
        return Run(time.perf_counter() - start, _cpu_of_children() - cpu_at_start, done.stdout.decode())

    def _memkit(self, *arguments: str, session: str = "") -> Run:
        return self._run(speed.memkit(self.home, *arguments, "--json"), session)

    def _say(self, session: str, said: str) -> None:
        turn = heavy_user.Turn(self.home.project, said, "make test")
        heavy_user.write_transcript(self.home, session, datetime.now(UTC), [turn])

    def _summaries(self) -> set[str]:
        return {path.stem for path in self.home.memory.glob("sessions/*/*.md")}

    def session_start(self, n: int) -> Run:
        said = f"Look at the build of release {n}."
        self._say(f"ended-{n}", said)
        payload = self.home.payload("SessionStart", f"started-{n}", source="startup")
        run = self._run(self.home.hooks["SessionStart"], given=payload)
        require(said in run.output, "the brief tells of the session that has just ended")
        return run

    def add(self, n: int) -> Run:
        rule = f"Always tag release {n} before you deploy service{n}"
        self._say(f"running-{n}", rule)
        run = self._memkit("add", "preference", rule, "--quote", rule, session=f"running-{n}")
        require(json.loads(run.output)["evidence"][0]["verified"], "the quote is verified")
        return run

    def pending(self, n: int) -> Run:
        run = self._memkit("pending")
        sessions = {item["session"] for item in json.loads(run.output)["items"]}
        require(bool(sessions), "`pending` gives a batch")
        require(sessions.isdisjoint(self.hidden), "`pending` shows nothing from behind a wall")
        return run

    def status(self, n: int) -> Run:
        run = self._memkit("status")
        facts = json.loads(run.output)
        require((facts["client"] == self.client) == self.walls, "only walls make this project the client's")
        counted = facts["sessions"]["captured"]
        require(counted == len(self._summaries() - self.hidden), "`status` counts exactly the visible sessions")
        return run

    def forget(self, n: int) -> Run:
        before = self._summaries()
        run = self._memkit("forget", "--session", self.visible[n], "--yes")
        require(before - self._summaries() == {self.visible[n]}, "`forget` takes that session and no other")
        return run

    def check_capture(self) -> None:
        stored = self._summaries()
        require(stored.issuperset(self.visible), "every visible session is stored")
        excluded = {session.id for session in self.history if session.owners[0] in heavy_user.EXCLUDED}
        require(stored.isdisjoint(excluded) == self.walls, "only walls keep the excluded sessions out")


class Row(NamedTuple):
    label: str
    case: Callable[[Cases, int], Run]
    target: str
    rounds: int = ROUNDS


class Pair(NamedTuple):
    walled: Run
    plain: Run


ROWS = (
    Row("Session start, one new session", Cases.session_start, "1.5"),
    Row("`memkit add --quote`", Cases.add, "1.5"),
    Row("`memkit pending`", Cases.pending, "1.5"),
    Row("`memkit status`", Cases.status, "1.5"),
    Row("`memkit forget --session`, once", Cases.forget, "none", rounds=1),
)


def _cells(pairs: list[Pair]) -> list[str]:
    """Medians over the rounds."""
    return [
        f"{statistics.median(pair.plain.seconds for pair in pairs):.2f} s",
        f"{statistics.median(pair.walled.seconds for pair in pairs):.2f} s",
        f"{statistics.median(pair.walled.seconds / pair.plain.seconds for pair in pairs):.2f}",
        f"{statistics.median(pair.walled.cpu_seconds / pair.plain.cpu_seconds for pair in pairs):.2f}",
    ]


def size_table(python: str, size: int) -> None:
    with scratch.home(python) as first, scratch.home(python) as second:
        walled, plain = Cases(first, size, walls=True), Cases(second, size, walls=False)
        walled.check_capture()
        plain.check_capture()
        lines = [["First capture, once", *_cells([Pair(walled.capture, plain.capture)]), "none"]]
        for row in ROWS:
            pairs = [Pair(row.case(walled, n), row.case(plain, n)) for n in range(row.rounds)]
            lines.append([row.label, *_cells(pairs), row.target])
        first.exit_if_a_hook_failed()
        second.exit_if_a_hook_failed()
    heads = ["", "Without walls", "With walls", "Ratio", "Ratio of CPU time", "Target"]
    scratch.table(f"A heavy user with {size:,} sessions, {len(walled.hidden):,} of them behind walls", heads, lines)


def report(sizes: tuple[int, ...] = SIZES) -> None:
    with tempfile.TemporaryDirectory() as folder:
        python = speed.clean_python(Path(folder))
        for size in sizes:
            size_table(python, size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only a tenth of the size")
    if parser.parse_args().quick:
        report(SIZES[:1])
    else:
        report()


if __name__ == "__main__":
    main()
