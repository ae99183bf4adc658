"""Subcommands, exceptions, wrappers and PowerShell."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memkit import hosts
from memkit.folder.guard import Guard
from memkit.guards import matching
from memkit.text import launchers, programs, shell

PUSH = "git push --force"


def stops(pattern, line, syntax="sh", unless=()):
    return matching.by_command(Guard(command=[pattern], unless=unless), shell.scan(line, syntax), "/", syntax, {})


@pytest.mark.parametrize(
    ("pattern", "stopped", "passed"),
    [
        (
            "git push",
            ["git -c a=b -C x push", "git --no-pager push", "git subtree push -P a", "git submodule foreach git push"],
            ["git stash push", "git checkout -b push", "git --no-pager log push", "git -C push status", "git co push"],
        ),
        ("git push", ["git push; git push --help", "git push -- --help"], ["git push --help", "git push -h"]),
        ("git commit", ["git commit -m --help", "git commit -mh"], ["git help commit", "git cat-file commit HEAD"]),
        (
            "git add",
            ["git add .", "git $OPTIONS add .", "git submodule --quiet foreach git add ."],
            ["git worktree add x", "git remote add o u", "git submodule add u"],
        ),
        ("git stash drop", ["git stash drop -q"], ["git stash push drop", "git branch stash drop"]),
        ("git main push", ["git push origin main"], ["git stash push main"]),
        ("git --force", ["git push --force", "git checkout --force"], ["git push"]),
        ("gh pr merge", ["gh -R a/b pr merge 1"], ["gh pr list --label merge", "gh pr checkout merge"]),
        ("gh merge", ["gh pr merge 1"], ["gh pr list"]),
        ("npm install", ["npm --prefix web install", "npm --loglevel warn install"], ["npm view install"]),
        ("npm test", ["npm run test"], ["npm install test", "npm -w test install"]),
        ("npm deploy", ["npm run deploy"], ["npm run build"]),
        ("yarn add", ["yarn workspace web add x", "yarn global add x"], ["yarn why add"]),
        (
            "docker rm",
            ["docker container rm a", "docker compose rm"],
            ["docker exec a rm b", "docker compose exec a rm"],
        ),
        ("docker run", ["docker run -h name image"], ["docker run --help"]),
        ("docker prune", ["docker system prune"], ["docker ps"]),
        ("docker compose down", ["docker compose -f a.yml down"], ["docker compose logs down"]),
        ("kubectl delete", ["kubectl -n get delete pod a"], ["kubectl auth can-i delete pods"]),
        ("terraform apply", ["terraform -chdir=a apply"], ["terraform plan -out apply", "terraform apply -help"]),
        ("cargo publish", ["cargo +nightly publish"], ["cargo test publish"]),
        ("pip install", ["pip3 -q install a"], ["pip3 help install"]),
        ("make deploy", ["make clean deploy"], ["make clean"]),
        ("psql prod", ["psql -h db prod"], ["psql --help prod"]),
        ("git push --help", ["git push --help"], ["git push"]),
    ],
)
def test_a_subcommand_counts_in_its_place_and_other_words_anywhere(pattern, stopped, passed):
    assert [line for line in stopped + passed if stops(pattern, line)] == stopped


@pytest.mark.parametrize(
    ("pattern", "unless", "stopped", "passed"),
    [
        ("git push", "git push --dry-run", ["git push --dry-run && git push"], ["git push origin a --dry-run"]),
        ("git push", "--dry-run", ["git push", "git push -o x; echo --dry-run"], ["sudo git push --dry-run"]),
        ("git push", "git push origin wip/*", ["git push origin main"], ["git push -u origin wip/a"]),
        ("rm -rf", "rm -rf dist", ["rm -rf dist src", "rm -rf dist/.."], ["rm -fr ./dist/"]),
        ("rm -rf", "/tmp/**", ["rm -rf /tmp/a src", "rm -rf /tmp/../etc", "rm -rf"], ["rm -rf /tmp/a /tmp/b"]),
        ("node", "mise exec", ["node a", "mise exec -- true; node a"], ["mise exec -- node a"]),
    ],
)
def test_an_exception_covers_its_own_command_alone(pattern, unless, stopped, passed):
    assert [line for line in stopped + passed if stops(pattern, line, unless=[unless])] == stopped


@pytest.mark.parametrize(
    "line",
    [
        "rtk {}",
        "rtk -v proxy {}",
        "rtk summary '{}'",
        "mise exec -- {}",
        "mise -C web x node@22 python@3 -- {}",
        "mise exec node@22 -c '{}'",
        "direnv exec . {}",
        "asdf exec {}",
        "dotenv -e .env -- {}",
        "dotenv run {}",
        "op run --env-file .env -- {}",
        "doppler run --command='{}'",
        "aws-vault exec prod -- {}",
        "nix develop .#ci -c {}",
        "nix-shell -p git --run '{}'",
        "flock -w 5 /tmp/lock {}",
        "cross-env A=1 {}",
        "direnv exec . mise x -- rtk {}",
        "pwsh -NoProfile -Command '{}'",
        "cmd.exe /c {}",
    ],
)
def test_wrappers_are_seen_through(line):
    assert stops(PUSH, line.format(PUSH))
    assert not stops(PUSH, line.format(f"echo {PUSH}"))


def test_every_launcher_is_looked_for():
    assert {name.split()[0] for name in launchers._FORMS} == programs.LAUNCHERS


POWERSHELL_RUNS = [
    r"& 'C:\Program Files\Git\cmd\git.exe' push --force",
    r"C:\tools\Git.EXE push --force 2>&1 | Out-Null",
    r'cd "C:\work\"; git push --force',
    "git push `\r\n  --force",
    "$out = git push --force",
    "$out=& git push --force",
    "$env:A = 'b'; git push --force *> $null",
    "if ($?) { git push --force } else { exit 1 }",
    "'a','b' | ForEach-Object {git push --force origin $_}",
    "try { git fetch && git push --force } catch {}",
    'Write-Host "done: $(git push --force)"',
    "Write-Host 'it''s'; git push --force",
    "Invoke-Expression 'git push --force'",
    "Start-Process git -ArgumentList 'push','--force' -Wait",
    "Start-Process -FilePath git -ArgumentList @('push', '--force')",
    "git commit -m @'\nit's (done\n'@\ngit push --force",
    "bash -c 'git push --force'",
]
POWERSHELL_MENTIONS = [
    "'git push --force'",
    "$text = 'git push --force'",
    'Write-Host "never `"; git push --force`""',
    'git commit -m "about `git push --force`, again"',
    "<# a\ngit push --force\n#>",
    "ls # git push --force",
    "@'\ngit push --force\n'@ | Set-Content a.txt",
    '$a = @"\ngit push --force\n"@',
    "git push; echo --force",
]


@pytest.mark.parametrize("line", POWERSHELL_RUNS + POWERSHELL_MENTIONS)
def test_powershell(line):
    assert stops(PUSH, line, "powershell") == (line in POWERSHELL_RUNS)


def test_cmdlets_and_their_aliases():
    for pattern in ("rm -rf", "Remove-Item -Recurse -Force"):
        assert stops(pattern, "remove-item a -force -RECURSE", "powershell")
        assert stops(pattern, "del -Recurse -Force a", "powershell")
        assert not stops(pattern, "rm -Force a", "powershell")
    assert stops("npm install", "npm.cmd install", "powershell")


@pytest.mark.parametrize(
    ("host", "tool"), [("claude-code", "PowerShell"), ("kiro", "execute_pwsh"), ("kiro", "control_pwsh_process")]
)
def test_the_tools_that_speak_powershell(host, tool):
    action = hosts.load(host).read_action(tool, {"action": "start", "command": f"$a = {PUSH}"})
    assert stops(PUSH, action.command, action.syntax)


@given(st.text(" \n\r;&|()<>,.@'\"`$#{}=-a2", max_size=80) | st.text())
def test_any_powershell_is_parsed_and_is_no_command_once_quoted(text):
    assert all(shell.commands(text, "powershell"))
    quoted = "'" + f"{text}; {PUSH}".replace("'", "''") + "'"
    assert not stops(PUSH, f"echo {quoted}", "powershell")
    assert stops(PUSH, f"echo {quoted}; {PUSH}", "powershell")


@pytest.mark.parametrize("unit", ["$(", "{", '"$(', "iex ", "pwsh -c ", '@"\n$(', "<#", "return ", "rtk "])
def test_deep_powershell_ends(unit):
    assert stops(PUSH, f"{PUSH}; {unit * 20_000}", "powershell")
