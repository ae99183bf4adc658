"""Print docs/commands.md, from the commands' own help."""

import click

from memkit.cli.main import app
from memkit.commands import COMMANDS, SAFE

OPENING = """# Commands

<!-- Generated: python scripts/reference.py > docs/commands.md -->

Errors go to standard error and exit non-zero. The installer pre-approves the commands marked *safe*; the host asks
before the others. The keys of `--json` are in [the public interface](contributing.md#the-public-interface)."""

print(OPENING)
root = click.Context(app, info_name="memkit")
for group in dict.fromkeys(group for group, _ in COMMANDS.values()):
    print(f"\n## {group}")
    for name in [name for name in COMMANDS if COMMANDS[name][0] == group]:
        command = app.get_command(root, name)
        assert command and command.help and command.epilog
        context = click.Context(command, root, name)
        usage = " ".join(["memkit", name, *command.collect_usage_pieces(context)[1:]])
        print(f"\n### `{usage}`{' (safe)' if name in SAFE else ''}\n\n{command.help}\n")
        for option in command.params:
            if isinstance(option, click.Option):
                value = "" if option.is_flag else " VALUE..." if option.multiple else " VALUE"
                default = f" Default: {option.default}." if option.show_default else ""
                print(f"- `{', '.join(option.opts)}{value}`: {option.help}{default}")
        print(f"\n```\n{command.epilog.partition('Example: ')[2]}\n```")
