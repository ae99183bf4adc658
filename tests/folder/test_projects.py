import shutil

import pytest

from memkit.folder import projects


@pytest.mark.parametrize(
    "url",
    [
        "git@Example.com:acme/shop.git",
        "https://me:pw@example.com/acme/shop/",
        "ssh://git@example.com:2222/acme/shop.git",
    ],
)
def test_remotes_have_one_form(url):
    assert projects.normalise_remote(url) == "example.com/acme/shop"


def test_worktrees_and_subfolders_share_an_id(home):
    main = home.repository("app")
    home.git(main, "worktree", "add", "../app-fix", "-b", "fix/one")
    linked = projects.locate(str(main.parent / "app-fix/gone/deeper"))
    assert (linked.id, linked.branch) == (str(main), "fix/one")
    home.git(main, "remote", "add", "origin", "git@example.com:acme/app.git")
    assert projects.locate(str(main.parent / "app-fix")).id == "example.com/acme/app"


def test_notes_follow_a_renamed_remote_but_not_another_repository(home):
    app = home.repository("app", "git@example.com:acme/app.git")
    home.run("add", "decision", "Store money as cents", cwd=app)
    home.git(app, "remote", "set-url", "origin", "git@example.com:acme/renamed.git")
    assert "cents" in home.run("brief", cwd=app)
    shutil.rmtree(app)
    assert "cents" not in home.run("brief", cwd=home.repository("app", "git@example.com:other/thing.git"))
