"""The agent is about to run a command or write a file."""

from memkit.access.view import View
from memkit.guards import enforce
from memkit.recall import actions, match, reminders
from memkit.recall.context import Context, topics_about
from memkit.store.session_state import SessionState
from memkit.text import shell

from .event import Event, Reply


def run(event: Event, view: View) -> Reply:
    """Let a guard stop it, or else bring the notes and topics about it."""
    state = SessionState(view.memory, event.context_key)
    commands = shell.commands(event.action.command, event.action.syntax)
    can_ask = event.host.hook_can_ask or event.can_ask
    rules_ask = not event.host.hook_can_ask and event.host.rules_can_read(event.action.command)
    verdict = enforce.before(
        view, event.action, commands, event.deadline, host_asks_if_plain=rules_ask, can_ask=can_ask
    )
    if not can_ask:
        verdict = enforce.ask_in_chat(state, event.action, verdict)
    if verdict.stop:
        return Reply(stop=verdict.stop, reason=verdict.reason)
    notes = [*verdict.notes, *actions.notes_about(view, event.action, commands)]
    topics = topics_about(view, state, actions.subject(view, event.action, commands), match.ACTION)
    if not event.host.tools_carry_context:
        reminders.defer(state, notes)
        state.defer_topics(topics)
        return Reply()

    context = Context(view, state, event.host.context_limit)
    context.add_rest_of_brief()  # after a compaction in the middle of a turn, no prompt comes first
    context.add_reminders(notes)
    context.add_topics(topics)
    return Reply(context=context.text)


def without_memory(event: Event) -> Reply:
    """The call goes ahead unguarded, unless it is one of the person's commands. On some hosts nothing else asks."""
    if not event.host.hook_can_ask:
        return Reply()
    verdict = enforce.without_memory(shell.commands(event.action.command, event.action.syntax))
    return Reply(stop=verdict.stop, reason=verdict.reason)
