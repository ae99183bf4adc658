"""`install`, `upgrade`, `uninstall`, `doctor` and `skills`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

from typer import Argument, Context, Option

from memkit import __version__
from memkit.cli import console, options
from memkit.cli.capturing import capture_with_progress
from memkit.cli.invocation import invocation, open_view
from memkit.errors import MemkitError
from memkit.folder.files import display_path
from memkit.hosts import NAMES
from memkit.knowledge import keeping
from memkit.knowledge.schema import SkillSchema
from memkit.text.clip import count

if TYPE_CHECKING:  # mypy knows the package by its folder's name
    from installer import history, hosts, origin, setup, upgrade
    from installer import skills as installed_skills
    from installer.doctor import examine
    from installer.plan import Plan, Step
else:
    from memkit.installer import history, hosts, origin, setup, upgrade
    from memkit.installer import skills as installed_skills
    from memkit.installer.doctor import examine
    from memkit.installer.plan import Plan, Step

Command = TypeVar("Command", bound=Callable[..., None])

_DEFAULT_AGENT_HELP = " ".join(one.default_agent_help for one in hosts.every() if one.default_agent_help)
_PRE_APPROVE_HELP = (
    "Let the agent run memkit's safe commands without asking. Most hosts get this anyway. It is needed with the "
    "plugin, and in a host where only a hook can approve. There it overrides your own deny rules for those commands. "
    "The choice is kept."
)

Target = Annotated[str | None, Option(help=f"{' or '.join(NAMES)}. By default, every host that is found.")]
DryRun = Annotated[bool, Option("--dry-run", help="Show the plan and change nothing.")]
Verbose = Annotated[bool, Option("--verbose", help="Name every file that is changed.")]


def _with_example_host(command: Command) -> Command:
    """Fill `{host}` in a command's help from the registry."""
    command.__doc__ = (command.__doc__ or "").format(host=NAMES[0])
    return command


def _steps_as_json(plans: list[Plan]) -> list[dict[str, str]]:
    steps = [step for plan in plans for step in plan.steps]
    return [{"path": step.path, "verdict": step.verdict, "remark": step.remark} for step in steps]


def _step_as_line(step: Step) -> str:
    line = f"  {step.verdict:9} {display_path(step.path)}"
    if step.remark:
        line += f" ({step.remark})"
    return line


def _steps_as_lines(plans: list[Plan]) -> list[str]:
    steps = [step for plan in plans for step in plan.steps if step.verdict != "unchanged"]
    return [_step_as_line(step) for step in steps] or ["  Nothing to change."]


def _files_to_name(plans: list[Plan], *, every: bool) -> list[str]:
    """Unless every file is asked for, only those that the user had changed."""
    if every:
        return _steps_as_lines(plans)
    return [_step_as_line(step) for plan in plans for step in plan.users_edits]


def _files_under_heading(plans: list[Plan], *, every: bool) -> list[str]:
    lines = _files_to_name(plans, every=every)
    if not lines:
        return []
    return ["", "Files:", *lines]


def _how_much_changed(plans: list[Plan]) -> str:
    changes = sum(len(plan.changes) for plan in plans)
    if not changes:
        return "Nothing to change."
    return f"{count(changes, 'file')} changed."


def _folders(plans: list[Plan]) -> str:
    return ", ".join(setup.describe_folder(plan.host, plan.root) for plan in plans if plan.host in NAMES) or "no host"


def _advice(plans: list[Plan]) -> list[str]:
    return [text for plan in plans for text in plan.advice]


def _advice_at_install(plans: list[Plan]) -> list[str]:
    return [text for plan in plans for text in (*plan.install_advice, *plan.advice)]


@_with_example_host
def install_command(
    ctx: Context,
    target: Target = None,
    dry_run: DryRun = False,
    no_backfill: Annotated[bool, Option("--no-backfill", help="Leave past sessions for later.")] = False,
    default_agent: Annotated[bool, Option("--default-agent", help=_DEFAULT_AGENT_HELP)] = False,
    pre_approve: Annotated[bool | None, Option("--pre-approve/--no-pre-approve", help=_PRE_APPROVE_HELP)] = None,
    verbose: Verbose = False,
    as_json: options.Json = False,
) -> None:
    """Register the hooks, copy skills and steering, pre-approve the safe commands and summarize past sessions.

    It is safe to run again; your edits are merged.

    Example: memkit install --target {host}
    """
    memory = invocation(ctx).memory
    chosen = setup.choose(target)
    plans = setup.plan_install(memory, chosen, hosts.Options(default_agent=default_agent, pre_approve=pre_approve))
    titles = ", ".join(installer.host.title for installer in chosen)
    if dry_run:
        heading = f"Installing for {titles} would do this:"
        advice = _advice_at_install(plans)
        lines = [heading, *_steps_as_lines(plans), "", *advice]
    else:
        view = open_view(ctx)
        is_first_install = not setup.installed(memory)
        setup.apply(memory, plans)
        if no_backfill:
            about_history = history.describe_postponed(memory, is_first_install=is_first_install)
        else:
            outcome = capture_with_progress(view)
            about_history = history.describe_captured(view, outcome, chosen[0].host, is_first_install=is_first_install)
        heading = f"Installed for {titles}: {_how_much_changed(plans)}"
        next_steps = [f"Next: {installer.next_step}" for installer in chosen]
        outdated = setup.left_outdated(memory, plans)
        later = [*outdated, *_advice_at_install(plans), *about_history, *setup.later_steps(memory)]
        advice = [*next_steps, *later]
        lines = [heading, *next_steps, *_files_under_heading(plans, every=verbose), "", *later]
    data = {"dry_run": dry_run, "files": _steps_as_json(plans), "advice": advice}
    console.report(as_json, data, lines)


def _reinstall(ctx: Context, *, dry_run: bool, verbose: bool, as_json: bool) -> None:
    memory = invocation(ctx).memory
    plans = setup.plan_reinstall(memory)
    if dry_run:
        heading = f"Installing memkit {__version__} again in {_folders(plans)} would do this:"
    else:
        setup.apply(memory, plans)
        heading = f"memkit {__version__} is installed in {_folders(plans)}. {_how_much_changed(plans)}"
    advice = _advice(plans)
    if not setup.installed(memory):
        advice.append("Next: Run `memkit install`.")
    data = {"dry_run": dry_run, "version": __version__, "files": _steps_as_json(plans), "advice": advice}
    console.report(as_json, data, [heading, *_files_to_name(plans, every=verbose or dry_run), *advice])


def upgrade_command(
    ctx: Context,
    dry_run: DryRun = False,
    verbose: Verbose = False,
    as_json: options.Json = False,
    # An earlier release passes this to the program that it has just fetched, so it must keep working.
    hosts_only: Annotated[bool, Option("--hosts-only", hidden=True)] = False,
) -> None:
    """Fetch memkit from where it was installed, and install it again in every host and profile.

    Your edits and options are kept, and so is the memkit that you had if anything fails. If memkit cannot start,
    this repairs it.

    Example: memkit upgrade
    """
    if hosts_only:
        _reinstall(ctx, dry_run=dry_run, verbose=verbose, as_json=as_json)
        return
    found = origin.find()
    upgrade.refuse_for_plugin(invocation(ctx).memory, found)
    source = upgrade.describe_source(found)
    if dry_run:
        console.warn([f"Upgrading would fetch memkit from {source}. A newer version may change more than this."])
        _reinstall(ctx, dry_run=True, verbose=verbose, as_json=as_json)
        return
    setup.plan_reinstall(invocation(ctx).memory)  # a host's file that cannot be edited stops it before the fetch
    console.warn([f"Fetching memkit from {source} ..."])
    flags = [flag for flag, given in (("--verbose", verbose), ("--json", as_json)) if given]
    print(upgrade.run(found, flags), end="")


def _what_was_uninstalled(plans: list[Plan]) -> str:
    if found := setup.that_found_memkit(plans):
        return f"Uninstalled from {_folders(found)}: {_how_much_changed(found)}"
    return f"memkit is not installed in {_folders(plans)}. Nothing to change."


@_with_example_host
def uninstall_command(
    ctx: Context,
    target: Annotated[str | None, Option(help="Only this host, in the profile that is now in use.")] = None,
    dry_run: DryRun = False,
    verbose: Verbose = False,
    as_json: options.Json = False,
) -> None:
    """Take memkit out of every host and profile. Your knowledge, and any skill that you edited, stay.

    Example: memkit uninstall --target {host}
    """
    memory = invocation(ctx).memory
    plans = setup.plan_uninstall(memory, target)
    if dry_run:
        heading = "Uninstalling would do this:"
    else:
        setup.apply(memory, plans)
        heading = _what_was_uninstalled(plans)
    advice = [*_advice(plans), *setup.left_installed(memory, plans)]
    lines = [heading, *_files_to_name(plans, every=verbose or dry_run), *advice]
    lines.append(f"Your knowledge stays in {display_path(memory.root)}.")
    console.report(as_json, {"dry_run": dry_run, "files": _steps_as_json(plans), "advice": advice}, lines)


def doctor_command(ctx: Context, as_json: options.Json = False) -> None:
    """Check each link by really running the hooks, and name the fix for what is broken.

    Example: memkit doctor
    """
    checks = examine(invocation(ctx).memory)
    lines = []
    for check in checks:
        if check.ok:
            lines.append(f"ok   {check.name}: {check.detail}")
        else:
            lines.append(f"FAIL {check.name}: {check.detail}")
        if check.fix:
            lines.append(f"     {check.fix}")
    healthy = all(check.ok for check in checks)
    console.report(as_json, {"ok": healthy, "checks": [check._asdict() for check in checks]}, lines)
    if not healthy:
        raise SystemExit(1)


def _schema_as_lines(skill: str, schema: SkillSchema) -> list[str]:
    reads = ", ".join(schema.reads) or "nothing"
    writes = ", ".join(schema.writes) or "nothing"
    lines = [f"{skill}: reads {reads}; writes {writes}"]
    for name, owned in schema.types.items():
        lines.append(f"  owns {name} ({owned.note_class}, {owned.on_update}): {', '.join(owned.fields)}")
    return lines


def _print_listing(listing: installed_skills.Listing, keep_file: str, as_json: bool) -> None:
    listed = [
        {"name": one.shipped.name, "host": one.plan.host, "path": one.path, "state": one.state} for one in listing.files
    ]
    lines = [f"{one.state:10} {display_path(one.path)}" for one in listing.files]
    lines += ["", f"To say what every host should keep, or not, write it in {display_path(keep_file)}.", ""]
    for skill, schema in listing.schemas.items():
        lines += _schema_as_lines(skill, schema)
    declared = [{"name": skill, **schema.to_json()} for skill, schema in listing.schemas.items()]
    console.report(as_json, {"files": listed, "skills": declared}, [*lines, *listing.problems])


def _print_steps(plans: list[Plan], as_json: bool) -> None:
    console.report(as_json, {"files": _steps_as_json(plans)}, _steps_as_lines(plans))


def skills_command(
    ctx: Context,
    action: Annotated[str, Argument(help="list, diff, reset or copy.")] = "list",
    name: Annotated[str | None, Argument(help="A skill or agent, or `steering`. By default, all.")] = None,
    target: Annotated[
        str | None, Option("--target", "--to", help="Only this host; for copy, the one that receives.")
    ] = None,
    source: Annotated[str | None, Option("--from", help="For copy: the host whose edits are copied.")] = None,
    as_json: options.Json = False,
) -> None:
    """Show the installed skills and their state schemas, and diff, reset or copy your edits to them.

    Example: memkit skills diff memkit-learn
    """
    memory = invocation(ctx).memory
    if action == "list":
        _print_listing(installed_skills.listing(memory, name, target), keeping.path(memory), as_json)
    elif action == "diff":
        diffs = installed_skills.diffs(memory, name, target)
        console.report(as_json, {"diffs": diffs}, list(diffs.values()) or ["No edits."])
    elif action == "reset":
        if not name:
            raise MemkitError("Name what to reset, as in `memkit skills reset memkit-learn`.")
        _print_steps(installed_skills.reset(memory, name, target), as_json)
    elif action == "copy":
        if not source:
            raise MemkitError(f"Name the host to copy from, as in `memkit skills copy --from {NAMES[0]}`.")
        _print_steps(installed_skills.copy(memory, name, source, target), as_json)
    else:
        raise MemkitError(f"`{action}` is not an action. Use list, diff, reset or copy.")
