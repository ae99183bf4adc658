"""Run a shell command in the repository, as the host's shell tool does: run COMMAND..."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path


def environment(folder: Path) -> dict[str, str]:
    return {
        "HOME": str(folder / "home"),
        "PATH": f"{folder / 'home/bin'}:{os.defpath}:/usr/local/bin",
        "LANG": "C.UTF-8",
        "CLAUDECODE": "1",
        "CLAUDE_CODE_SESSION_ID": (folder / "home/.session").read_text("utf-8"),
    }


def log(folder: Path, kind: str, output: str, arguments: list[str]) -> None:
    with (folder / "home/.log.jsonl").open("a", encoding="utf-8") as file:
        file.write(json.dumps({"kind": kind, "arguments": arguments, "output": output}) + "\n")


def run_hooks(folder: Path, event: str, **fields: object) -> str:
    """Returns what the installed hooks add to the context."""
    variables = environment(folder)
    repository = folder / "repo"
    session = variables["CLAUDE_CODE_SESSION_ID"]
    payload = json.dumps({"hook_event_name": event, "session_id": session, "cwd": str(repository), **fields})
    settings = json.loads((folder / "home/.claude/settings.json").read_text("utf-8"))
    contexts = []
    for group in settings["hooks"][event]:
        for hook in group["hooks"]:
            command = ["/bin/sh", "-c", hook["command"]]
            output = subprocess.check_output(command, input=payload, env=variables, cwd=repository, text=True)
            contexts.append(json.loads(output or "{}").get("hookSpecificOutput", {}).get("additionalContext", ""))
    context = "\n".join(filter(None, contexts))
    log(folder, event, context, [])
    return context


def run_memkit(folder: Path, arguments: list[str]) -> int:
    done = subprocess.run([folder / "home/.local/bin/memkit", *arguments], capture_output=True, text=True)
    log(folder, "memkit", done.stdout + done.stderr, arguments)
    sys.stdout.write(done.stdout)
    sys.stderr.write(done.stderr)
    return done.returncode


def run_command(folder: Path, words: list[str]) -> int:
    """One word is a whole command line. Several are a program and its arguments."""
    command = shlex.join(words)
    if len(words) == 1:
        command = words[0]
    context = run_hooks(folder, "PreToolUse", tool_name="Bash", tool_input={"command": command})
    done = subprocess.run(["bash", "-c", command], cwd=folder / "repo", env=environment(folder))
    if context:
        print(f"\n<system-reminder>\n{context}\n</system-reminder>")
    return done.returncode


if __name__ == "__main__":
    here = Path(__file__).resolve().parent
    if Path(sys.argv[0]).name == "memkit":
        sys.exit(run_memkit(here, sys.argv[1:]))
    sys.exit(run_command(here, sys.argv[1:]))
