import json
import subprocess
import sys

from real_claude import bash


def test_run_learns_and_dreams_with_safe_commands_only_and_is_undone(home, claude):
    settings = json.loads(home.settings.read_text())
    settings["permissions"]["allow"].append("Bash")
    home.settings.write_text(json.dumps(settings))
    (home.path / ".local/bin/claude").symlink_to(claude.program)
    home.established("preference", "Run the linter before every commit")
    home.established("preference", "Always run the linter before committing")
    home.conversation("earlier").says("Never commit to main, we always use a branch")
    before = home.snapshot(".memkit/knowledge")
    replies = [
        bash("memkit pending --auto"),
        bash('memkit add correction "Never commit to main" --quote "we always use a branch"'),
        bash("memkit reviewed {refs}"),
        bash("memkit dream --begin --apply"),
        bash("memkit update run-the-linter-before-every-commit --merge always-run-the-linter-before-committing"),
        bash('memkit dream --finish "Merged one."'),
        *(bash(line) for line in ("touch flag", "memkit run", "memkit list; touch flag", "memkit list > flag")),
        "All done.",
    ]
    command = claude.beside_model({"[memkit run]": replies}, sys.executable, "-P", "-m", "memkit", "run", "--json")
    done = subprocess.run(command, cwd=home.project, env=claude.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    run = json.loads(done.stdout)
    assert (run["tasks"], run["changes"], run["output"]) == (["learn", "dream"], 2, "All done.")
    assert [failed for failed, _ in claude.results()] == [False] * 6 + [True] * 4
    assert list(home.project.iterdir()) == []
    assert sorted(home.titles()) == ["Never commit to main", "Run the linter before every commit"]
    assert home.json("capture")["sessions"] == 0
    assert len(home.json("sessions")["results"]) == 3
    home.run("undo", run["id"])
    assert home.snapshot(".memkit/knowledge") == before
