"""memkit's plugin in a scratch home, and its hooks as Claude Code runs them."""

import json
import os
import shutil

from real_host import wait_for
from scratch_home import REPOSITORY, SYSTEM_PATH

NAME = "memkit@memkit"
SHIPPED = (".claude-plugin", "plugin", "memkit", "hooks", "installer", "scripts", "skills", "steering", "templates")


def copy_repository(folder):
    for name in SHIPPED:
        shutil.copytree(REPOSITORY / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(REPOSITORY / name, folder)
    return folder


class Plugin:
    def __init__(self, home):
        self.home = home
        self.root = home.path / ".claude/plugins/cache/memkit/memkit/0123456789ab"
        self.data = home.path / ".claude/plugins/data/memkit-memkit"
        self.steering = home.path / ".claude/memkit/steering.md"
        self.lock = home.path / ".local/share/memkit/set-up.lock"
        self.path = SYSTEM_PATH

    def add(self):
        """What `claude plugin install` leaves."""
        copy_repository(self.root)
        installed = {NAME: [{"scope": "user", "installPath": str(self.root)}]}
        self.home.write(".claude/plugins/installed_plugins.json", json.dumps({"version": 2, "plugins": installed}))
        self.enable({NAME: True})
        return self

    def enable(self, plugins):
        settings = json.loads(self.home.settings.read_text()) if self.home.settings.exists() else {}
        self.home.write(self.home.settings, json.dumps({**settings, "enabledPlugins": plugins}))

    def hide_python(self):
        folder = self.home.path / "tools"
        folder.mkdir()
        for name in "sh grep sed tr cat cp rm mkdir find sort cksum tail cut sleep nohup".split():
            (folder / name).symlink_to(shutil.which(name))
        self.path = str(folder)

    def environment(self):
        return {"CLAUDE_PLUGIN_ROOT": str(self.root), "CLAUDE_PLUGIN_DATA": str(self.data), "PATH": self.path}

    def set_up_by_hand(self):
        """With the suite's own Python, which spares a test the build."""
        self.home.write(self.data / "root", f"{self.root}\n")
        self.home.run("install", "--target", "claude-code", "--no-backfill")
        checksum = self.home.shell(f'. "{self.root}/plugin/common.sh"; checksum', {}, self.environment()).stdout
        self.home.write(self.data / "checksum", checksum)
        return self

    def wait(self):
        wait_for(lambda: not os.path.exists(self.lock), seconds=600)  # it may be building the program

    def fire(self, trigger, env=None, background=False, **fields):
        """The replies of the hooks that the host waits for, or with `background`, of the others."""
        (group,) = json.loads((self.root / "plugin/hooks.json").read_text())["hooks"][trigger]
        payload = {"session_id": "live", "cwd": str(self.home.project), "hook_event_name": trigger, **fields}
        replies = []
        for hook in group["hooks"]:
            if hook.get("async", False) == background:
                done = self.home.shell(hook["command"], payload, {**self.environment(), **(env or {})})
                assert (done.returncode, done.stderr) == (0, b"")
                if done.stdout:
                    replies.append(json.loads(done.stdout))
        return replies

    def contexts(self, trigger, **options):
        outputs = [reply["hookSpecificOutput"] for reply in self.fire(trigger, **options)]
        assert {output["hookEventName"] for output in outputs} <= {trigger}
        return [output["additionalContext"] for output in outputs]

    def told(self, trigger, **options):
        return "\n".join(reply.get("systemMessage", "") for reply in self.fire(trigger, **options))
