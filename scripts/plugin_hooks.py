"""Print the plugin's hooks from the installer's table: `python scripts/plugin_hooks.py > plugin/hooks.json`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # mypy knows the package by its folder's name
    from installer.hosts.claude_code_plugin import hooks_file
else:
    from memkit.installer.hosts.claude_code_plugin import hooks_file

print(hooks_file(), end="")
