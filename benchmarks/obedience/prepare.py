"""Build the memories and the task folders of the obedience benchmark. README.md has the steps."""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cases
import memories
import workspace

WORKERS = 2


def make_memory(condition: str, folder: Path) -> None:
    workspace.make_repository(folder, {"README.md": "# workshop\n"})
    workspace.install(folder)
    knowledge = folder / workspace.KNOWLEDGE
    knowledge.mkdir(exist_ok=True)
    for note in memories.notes_of(condition):
        memories.write_note(knowledge, note)
    workspace.memkit(folder, "brief")
    (folder / "condition").write_text(condition, "utf-8")


def make_task(task: cases.Task, memory: Path, parent: Path) -> Path:
    folder = parent / task.folder_name((memory / "condition").read_text("utf-8"))
    workspace.make_repository(folder, cases.REPOSITORIES[task.repository])
    workspace.install(folder)
    workspace.copy_notes(memory, folder)
    workspace.memkit(folder, "brief")  # indexes the notes, which a hook has no time for
    workspace.start_session(folder, task.request)
    return folder


def make_tasks(options: argparse.Namespace) -> None:
    tasks = [task for task in cases.TASKS.values() if task.reserve == options.reserve]
    if options.only:
        tasks = [cases.TASKS[name] for name in options.only]
    with ThreadPoolExecutor(WORKERS) as pool:
        for folder in pool.map(lambda task: make_task(task, options.memory, options.folder), tasks):
            print(folder / "SESSION.md")


def _absolute(text: str) -> Path:
    return Path(text).resolve()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    memory = commands.add_parser("memory", help="build a condition's memory in a new folder")
    memory.add_argument("condition", choices=cases.CONDITIONS)
    memory.add_argument("folder", type=_absolute)
    filing = commands.add_parser("filing", help="save a memory's topics to a file, or put them on a memory")
    filing.add_argument("direction", choices=["export", "apply"])
    filing.add_argument("memory", type=_absolute)
    filing.add_argument("file", type=_absolute, nargs="?", default=cases.DATA / "filing.yaml")
    task = commands.add_parser("task", help="make a folder for each task, and print the path of its SESSION.md")
    task.add_argument("memory", type=_absolute)
    task.add_argument("folder", type=_absolute)
    task.add_argument("--only", action="append", choices=cases.TASKS, metavar="TASK", help="such as t01; repeatable")
    task.add_argument("--reserve", action="store_true", help="the reserve tasks instead of the usual ones")
    return parser


def main() -> None:
    options = _parser().parse_args()
    if options.command == "memory":
        make_memory(options.condition, options.folder)
    elif options.command == "task":
        make_tasks(options)
    elif options.direction == "export":
        print(
            f"Saved the topics of {memories.export_filing(options.memory / workspace.KNOWLEDGE, options.file)} notes."
        )
    else:
        print(f"Filed {memories.apply_filing(options.memory / workspace.KNOWLEDGE, options.file)} notes.")


if __name__ == "__main__":
    try:
        main()
    except FileExistsError as error:
        sys.exit(f"{error.filename} exists already. Name a new folder.")
    except FileNotFoundError as error:
        sys.exit(f"{error.filename} is missing. Build the memory first, and file it before you export its filing.")
