"""Sessions whose folder has gone: what was settled holds, and the rest is joined by the evidence."""

import shutil

import codex_sessions
import copilot_sessions
import pytest
from scratch_home import require

REMOTE = "https://example.com/acme/app"
SECRET = "Keep the merger quiet, always."


def worktree(home, main, path, branch="fix"):
    home.git(main, "worktree", "add", str(home.path / path), "-b", branch)
    return home.path / path


def project_of(home, session="s1"):
    home.run("capture")
    return home.json("sessions", session)["project"]


@pytest.fixture
def app(home):
    """A repository that memkit has seen."""
    folder = home.repository("app", REMOTE)
    home.conversation("earlier", folder).says("Start with the checkout page.")
    home.run("capture")
    return folder


@pytest.mark.parametrize("pattern", ["~/work/app", "example.com/acme/app"])
def test_an_excluded_worktree_stays_out_when_it_has_gone_and_the_cache_with_it(home, pattern):
    app = home.repository("app", REMOTE)
    linked = worktree(home, app, "elsewhere/tree")
    home.configure(f"exclude: [{pattern}]")
    home.conversation(cwd=linked, gitBranch="fix").says(SECRET)
    home.run("capture")
    home.git(app, "worktree", "remove", str(linked))
    home.drop_cache()
    home.run("capture")
    assert b"merger" not in home.stored()

    home.configure(f"exclude: [{pattern}, ~/other]")
    home.run("capture")
    assert b"merger" not in home.stored()
    assert b"acme" not in b"".join(home.snapshot(".memkit/journal").values())


def test_lifting_an_exclusion_lets_its_sessions_in(home):
    app = home.repository("app", REMOTE)
    home.configure("exclude: [~/work/app]")
    home.conversation(cwd=app).says(SECRET)
    assert home.said() == []
    home.configure("exclude: []")
    assert home.said() == [SECRET]


@pytest.mark.parametrize(("written", "on_disk"), [("Secret", "secret"), ("caf\u00e9", "cafe\u0301")])
def test_an_exclusion_holds_in_another_case_or_unicode_form(home, written, on_disk):
    folder = home.repository(on_disk)
    home.configure(f"exclude: [~/work/{written}]")
    home.conversation(cwd=folder).says(SECRET)
    home.run("capture")
    assert b"merger" not in home.stored()


def test_a_session_that_passed_through_a_clients_clone_stays_hidden_when_that_has_gone(home):
    clone = home.repository("clone", REMOTE)
    home.configure("clients: {acme: [example.com/acme/app]}")
    home.conversation().says("Look at the other repository.").says(SECRET, cwd=str(clone))
    home.run("capture")
    shutil.rmtree(clone)
    home.drop_cache()
    home.run("capture")
    assert "merger" not in home.run("search", "quiet", "--sessions")
    assert home.said() == []
    home.configure("clients: {}")
    assert SECRET in home.said()


@pytest.mark.parametrize(
    ("path", "branch"),
    [
        ("work/app/.claude/worktrees/quick-fix", "worktree-quick-fix"),
        ("work/app/removed/package", "main"),
        ("work/app.worktrees/login", "login"),
        ("work/app-login", "feature/login"),
        ("conductor/workspaces/app/oslo", "oslo"),
        ("work/app/.conductor/oslo", "oslo"),
    ],
)
def test_a_lost_folder_is_joined_by_its_path(home, app, path, branch):
    home.conversation(cwd=home.path / path, gitBranch=branch).says("Page by cursor.")
    assert project_of(home) == "example.com/acme/app"


def test_a_lost_folder_is_joined_by_gits_list_of_worktrees(home, app):
    linked = worktree(home, app, "anywhere/at-all")
    shutil.rmtree(linked)
    home.conversation(cwd=linked, gitBranch="fix").says("Page by cursor.")
    assert project_of(home) == "example.com/acme/app"


@pytest.mark.parametrize("printed", ["To git@example.com", "To example.com", "From example.com", "To example.com-job"])
def test_a_lost_folder_is_joined_by_the_remote_that_git_printed(home, printed):
    if printed.endswith("job"):
        require(shutil.which("ssh"), "ssh")
        home.write(".ssh/config", "Host example.com-job\n  HostName example.com\n")
    session = home.conversation(cwd=home.path / "gone").says("Push it.")
    session.runs("git push", f"To example.com:wrong\n{printed}:acme/app.git\n * [new branch] fix -> fix")
    assert project_of(home) == "example.com/acme/app"


@pytest.mark.parametrize("command", ["cd ../site && git push", "git -C /srv/site push"])
@pytest.mark.parametrize("name", ["gone", "site"])
def test_a_remote_that_was_printed_in_another_folder_joins_only_its_namesake(home, command, name):
    folder = home.path / "old" / name
    home.conversation(cwd=folder).says("Push it.").runs(command, "To git@example.com:acme/site.git")
    assert project_of(home) == {"gone": str(folder), "site": "example.com/acme/site"}[name]


def test_a_lost_folder_is_joined_by_a_commit(home, app):
    commit = home.git(app, "rev-parse", "--short", "HEAD").strip()
    home.conversation(cwd=home.path / "gone").says("Commit it.").runs("git commit", f"[fix {commit}] Start")
    assert project_of(home) == "example.com/acme/app"


def in_codex(home, folder, *more, **git):
    codex_sessions.write(home, "s1", codex_sessions.turn(SECRET, *more), cwd=str(folder), git=git)


def in_copilot(home, folder, **git):
    start = copilot_sessions.start(folder, **git)
    copilot_sessions.write(home, "s1", [start, copilot_sessions.user(SECRET), copilot_sessions.system()])


STATED_REMOTES = [
    (in_codex, {"repository_url": "git@example.com:acme/app.git"}),
    (in_copilot, {"repository": "acme/app", "repositoryHost": "example.com"}),
]


@pytest.mark.parametrize(("session", "git"), STATED_REMOTES)
def test_a_lost_folder_is_joined_by_the_remote_that_the_host_recorded(home, session, git):
    session(home, home.path / "gone", **git)
    assert project_of(home) == "example.com/acme/app"


@pytest.mark.parametrize(("session", "key"), [(in_codex, "commit_hash"), (in_copilot, "headCommit")])
def test_a_lost_folder_is_joined_by_the_commit_that_the_host_recorded(home, app, session, key):
    session(home, home.path / "gone", **{key: home.git(app, "rev-parse", "HEAD").strip()})
    assert project_of(home) == "example.com/acme/app"


@pytest.mark.parametrize(("session", "git"), STATED_REMOTES)
def test_an_excluded_remote_stays_out_though_its_folder_now_holds_another_repository(home, session, git):
    session(home, home.repository("review", "https://example.com/me/blog"), **git)
    home.configure("exclude: [example.com/acme]")
    assert home.said() == []
    home.configure("exclude: []")
    assert home.said() == [SECRET]


def test_walls_hold_for_a_command_that_codex_ran_in_another_project(home):
    clone = home.repository("the clone", REMOTE)
    there = codex_sessions.item("CommandExecution", "c1", command="cat takeover.txt", cwd=clone.as_uri())
    here = codex_sessions.item("CommandExecution", "c2", command="make docs", cwd=home.project.as_uri())
    in_codex(home, home.project, there, here)
    home.configure("exclude: [example.com/acme]")
    assert home.story() == [("said", SECRET), ("command", "make docs")]
    assert b"takeover" not in home.stored()
    home.configure("clients: {acme: [example.com/acme]}")
    shutil.rmtree(home.memory / "sessions")
    home.drop_cache()
    assert home.said() == []
    assert b"takeover" in home.stored()


@pytest.mark.parametrize("is_captured_between", [False, True])
def test_a_failure_in_an_excluded_project_is_not_carried_into_the_next_folder(home, is_captured_between):
    home.configure("exclude: [example.com/acme]")
    session = home.conversation().says("Run the tests in both.")
    session.common["cwd"] = str(home.repository("app", REMOTE))
    session.runs("make test", "Exit code 2\nError: takeover.csv is missing", error=True)
    session.common["cwd"] = str(home.project)
    session.edits("Makefile")
    if is_captured_between:
        home.run("capture")
    session.runs("make test", "ok")
    assert ("command", "make test") in home.story()
    assert b"takeover" not in home.stored()


@pytest.mark.parametrize("path", ["conductor/workspaces/app/oslo", "gone"])
def test_a_lost_folder_stays_out_when_only_a_prefix_of_its_remote_is_excluded(home, path):
    home.configure("exclude: [example.com/acme]")
    home.conversation("earlier", home.repository("app", REMOTE)).says("Start with the checkout page.")
    lost = home.conversation(cwd=home.path / path, gitBranch="oslo").says(SECRET)
    if path == "gone":
        lost.says(f"Review {REMOTE}/pull/7")
    assert home.json("capture")["bytes"]
    assert b"merger" not in home.stored()


def test_a_lost_folder_of_an_excluded_project_is_never_stored(home):
    home.repository("app", REMOTE)
    home.configure("exclude: [~/work/app]")
    home.conversation(cwd=home.path / "conductor/workspaces/app/oslo", gitBranch="oslo").says(SECRET)
    home.run("capture")
    assert b"merger" not in home.stored()


def test_a_lost_folder_of_a_repository_in_an_excluded_folder_is_never_stored(home):
    home.repository("app", REMOTE)
    home.configure("exclude: [~/work]")
    home.conversation(cwd=home.path / "conductor/workspaces/app/oslo", gitBranch="oslo").says(SECRET)
    assert home.json("capture", cwd=home.path)["bytes"]
    assert b"merger" not in home.stored()


def test_a_lost_folder_beside_an_excluded_projects_worktree_is_never_stored(home):
    worktree(home, home.repository("deep/down/app", REMOTE), "worktrees/app/next")
    home.configure("exclude: [~/work/deep]")
    home.conversation(cwd=home.path / "worktrees/app/oslo", gitBranch="oslo").says(SECRET)
    assert home.json("capture")["bytes"]
    assert b"merger" not in home.stored()


def test_a_neighbour_with_a_like_name_is_not_joined(home, app):
    home.conversation(cwd=home.path / "work/app-server").says("Page by cursor.")
    assert project_of(home) == str(home.path / "work/app-server")


def test_notes_of_a_lost_folder_apply_once_its_repository_is_seen(home):
    lost = home.path / "conductor/workspaces/app/oslo"
    home.conversation(cwd=lost, gitBranch="oslo").says("We page by cursor in every list.")
    home.run("add", "decision", "Page by cursor", "--quote", "We page by cursor in every list.")
    app = home.repository("app", REMOTE)
    home.conversation("later", app).says("Start with the checkout page.")
    home.run("capture")
    assert "Page by cursor" in home.run("brief", cwd=app)


def test_status_lists_stranded_notes_and_its_command_moves_them(home, app):
    home.conversation(cwd=home.path / "gone").says("We page by cursor in every list.")
    id = home.json("add", "decision", "Page by cursor", "--quote", "We page by cursor in every list.")["id"]
    shown = home.run("status")
    assert f"{id}: Page by cursor (~/gone)" in shown
    assert "memkit update ID --scope project" in shown

    home.run("update", id, "--scope", "project", cwd=app)
    assert "Page by cursor" in home.run("brief", cwd=app)
    assert home.json("status")["stranded"] == []


def test_a_session_dated_in_the_future_is_not_the_last_one(home):
    home.conversation("wrong-clock", days_ago=-400).says("Rewrite the importer.").replies("The importer is rewritten.")
    home.conversation("real", days_ago=0.01).says("Fix the login page.").replies("The login page is fixed.")
    home.run("capture")
    brief = home.run("brief")
    assert "login" in brief
    assert "importer" not in brief
