import os
import shutil
import subprocess

import pytest
from scratch_home import OUTER, REPOSITORY, require

from memkit.folder import projects, remotes


@pytest.mark.parametrize(
    "url",
    [
        "git@Example.com:acme/shop.git",
        "https://me:pw@example.com/acme/shop/",
        "ssh://git@example.com:2222/acme/shop.git",
    ],
)
def test_remotes_have_one_form(url):
    assert remotes.plain_id(url) == "example.com/acme/shop"


def test_worktrees_and_subfolders_share_an_id(home):
    main = home.repository("app")
    home.git(main, "worktree", "add", "../app-fix", "-b", "fix/one")
    linked = home.view(main.parent / "app-fix/gone/deeper").project
    assert (linked.id, linked.branch) == (str(main), "fix/one")
    home.git(main, "remote", "add", "origin", "git@example.com:acme/app.git")
    assert home.view(main.parent / "app-fix").project.id == "example.com/acme/app"


def test_notes_follow_a_renamed_remote_but_not_another_repository(home):
    app = home.repository("app", "git@example.com:acme/app.git")
    home.run("add", "decision", "Store money as cents", cwd=app)
    home.git(app, "remote", "set-url", "origin", "git@example.com:acme/renamed.git")
    assert "cents" in home.run("brief", cwd=app)
    shutil.rmtree(app)
    assert "cents" not in home.run("brief", cwd=home.repository("app", "git@example.com:other/thing.git"))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("https://acme@dev.azure.com/acme/web/_git/shop", "git@ssh.dev.azure.com:v3/acme/web/shop"),
        ("https://acme.visualstudio.com/web/_git/shop", "acme@vs-ssh.visualstudio.com:v3/acme/web/shop"),
        ("https://git.example.com/scm/web/shop.git", "ssh://git@git.example.com:7999/web/shop.git"),
        ("https://github.com/acme/shop", "ssh://git@ssh.github.com:443/acme/shop.git"),
    ],
)
def test_https_and_ssh_name_one_project(first, second):
    assert remotes.project_id(first) == remotes.project_id(second)


def write_in_git_config(repository, text):
    with (repository / ".git/config").open("a") as file:
        file.write(text)


def by_ssh_alias(home, clone):
    require(shutil.which("ssh"), "ssh")
    home.write(".ssh/config", "Host work\n  HostName example.com\n").chmod(0o600)
    home.git(clone, "remote", "add", "origin", "git@work:acme/app.git")


def by_instead_of(home, clone):
    home.write(".gitconfig", '[url "git@example.com:"]\n  insteadOf = ex:\n')
    home.git(clone, "remote", "add", "origin", "ex:acme/app")


def by_include(home, clone):
    included = home.write("remotes.inc", '[remote "origin"]\n  url = https://example.com/acme/app\n')
    home.git(clone, "config", "include.path", str(included))


def with_a_comment(home, clone):
    write_in_git_config(clone, '[remote "origin"]\n  url = https://example.com/acme/app.git ; the new server\n')


@pytest.mark.parametrize("set_remote", [by_ssh_alias, by_instead_of, by_include, with_a_comment])
def test_a_remote_is_read_as_git_reads_it(home, set_remote):
    first = home.repository("app", "https://example.com/acme/app")
    home.run("add", "decision", "Store money as cents", cwd=first)
    second = home.repository("second")
    set_remote(home, second)
    assert "cents" in home.run("brief", cwd=second)

    home.configure("exclude: [example.com/acme/app]")
    home.conversation(cwd=second).says("Keep the merger quiet, always.")
    home.run("capture")
    assert b"merger" not in home.stored()


def test_a_change_to_an_included_file_is_noticed(home):
    clone = home.repository("app")
    by_include(home, clone)
    assert home.view(clone).project.id == "example.com/acme/app"
    home.write("remotes.inc", '[remote "origin"]\n  url = https://example.com/acme/another\n')
    assert home.view(clone).project.id == "example.com/acme/another"


def test_codecommit_accounts_are_two_projects_and_keep_the_notes_of_their_old_id(home):
    home.note("old", "---\ntype: decision\ntitle: Store money as cents\nscope: project:api\n---\n")
    first = home.repository("first", "codecommit://a@api")
    second = home.repository("second", "codecommit://b@api")
    home.run("add", "decision", "Page by cursor", cwd=first)
    assert "cursor" in home.run("brief", cwd=first)
    assert "cursor" not in home.run("brief", cwd=second)
    assert "cents" in home.run("brief", cwd=first)
    assert "cents" in home.run("brief", cwd=second)


def test_an_empty_git_folder_is_no_repository(home):
    for name in (".git", "a", "b"):
        (home.path / "scratch" / name).mkdir(parents=True)
    home.run("add", "decision", "Store money as cents", cwd=home.path / "scratch/a")
    assert "cents" in home.run("brief", cwd=home.path / "scratch/a")
    assert "cents" not in home.run("brief", cwd=home.path / "scratch/b")


def test_a_submodule_has_its_parents_notes_and_its_parents_walls(home):
    app = home.repository("app", "https://example.com/acme/app")
    library = home.repository("library")
    home.git(app, "-c", "protocol.file.allow=always", "submodule", "add", str(library), "vendor/library")
    home.run("add", "decision", "Store money as cents", cwd=app)
    assert "cents" in home.run("brief", cwd=app / "vendor/library")
    assert "cents" not in home.run("brief", cwd=library)

    home.configure("exclude: [example.com/acme/app]")
    home.conversation(cwd=app / "vendor/library").says("Keep the merger quiet, always.")
    home.run("capture")
    assert b"merger" not in home.stored()


def test_notes_follow_a_repository_without_a_remote_when_it_moves(home):
    app = home.repository("app")
    home.run("add", "decision", "Store money as cents", cwd=app)
    moved = app.rename(home.path / "work/renamed")
    assert "cents" in home.run("brief", cwd=moved)
    assert "cents" not in home.run("brief", cwd=home.repository("unrelated"))


def test_jj_workspaces_share_a_project(home):
    jj = require(shutil.which("jj", path=OUTER["PATH"]), "jj")
    app = home.path / "work/app"
    for arguments in (
        ["git", "init", "--no-colocate", app],
        ["-R", app, "git", "remote", "add", "origin", "https://example.com/acme/app"],
        ["-R", app, "workspace", "add", home.path / "work/second"],
    ):
        subprocess.run([jj, *arguments], env=home.env, check=True, capture_output=True)
    assert home.view(app).project.id == "example.com/acme/app"
    assert home.view(home.path / "work/second").project.id == "example.com/acme/app"


def test_the_branch_is_known_in_a_reftable_repository(home, monkeypatch):
    newest_first = f"{REPOSITORY}/.version-control/bin:{OUTER['PATH']}"
    git = shutil.which("git", path=newest_first)
    app = home.path / "work/app"
    created = subprocess.run(
        [git, "init", "--ref-format=reftable", "-b", "release", app], env=home.env, capture_output=True
    )
    require(created.returncode == 0, "git 2.45 or later")
    monkeypatch.setenv("PATH", os.path.dirname(git))
    assert projects.locate(str(app)).branch == "release"
