"""Adding to the `rules` list of a YAML file and taking that out. It is edited as text, so that comments stay."""

import json
from typing import Any, NamedTuple

import yaml

from memkit.errors import MemkitError
from memkit.text import yamltext
from memkit.text.jsontext import JsonObject

from ..record import TextEdits

_MARKER = "# memkit"
_USUAL_INDENT = 2
_UNWRAPPED_WIDTH = 1000


class _Nodes(NamedTuple):
    """The parser's nodes for the `rules` key and its value. Both are None if there is no such key."""

    key: Any
    rules: Any


class _Insertion(NamedTuple):
    at: int
    snippet: str


def parse_rules(text: str, name: str) -> list[Any]:
    rules = yamltext.load(text.lstrip("\ufeff"), name).get("rules") or []
    if not isinstance(rules, list):
        raise MemkitError(f"{name}, line {yamltext.line_of(text, 'rules')}: `rules` should be a list. Fix that line.")
    return rules


def _nodes(text: str) -> _Nodes:
    root = yaml.compose(text, yaml.SafeLoader)
    if root:
        for key, value in root.value:
            if key.value == "rules":
                return _Nodes(key, value)
    return _Nodes(None, None)


def _end_of_line(text: str, at: int) -> int:
    newline = text.find("\n", at)
    if newline < 0:
        return len(text)
    return newline + 1


def _last_index(node: Any) -> int:
    """Where a node's own text ends. A block's end mark lies beyond the comments that follow it."""
    while not isinstance(node, yaml.ScalarNode) and not node.flow_style:
        if isinstance(node, yaml.MappingNode):
            _, node = node.value[-1]
        else:
            node = node.value[-1]
    return int(node.end_mark.index - 1)


def _insertion(text: str, wanted: list[JsonObject], comment: str = _MARKER, *, first: bool = False) -> _Insertion:
    nodes = _nodes(text)
    if isinstance(nodes.rules, yaml.SequenceNode) and nodes.rules.flow_style:
        snippet = ", ".join(json.dumps(rule) for rule in wanted)
        if nodes.rules.value:
            snippet += ", "
        return _Insertion(nodes.rules.start_mark.index + 1, snippet)
    return _block_insertion(text, nodes, wanted, comment, first=first)


def _block_insertion(text: str, nodes: _Nodes, wanted: list[JsonObject], comment: str, *, first: bool) -> _Insertion:
    lines = []
    indent = _USUAL_INDENT
    if isinstance(nodes.rules, yaml.SequenceNode):
        at = _end_of_line(text, _last_index(nodes.rules))
        if first:
            at = _end_of_line(text, nodes.key.end_mark.index)
        indent = nodes.rules.start_mark.column
    elif nodes.key:
        at = _end_of_line(text, nodes.key.end_mark.index)
    else:
        at = len(text)
        lines.append("rules:")
    dumped = yaml.safe_dump(wanted, sort_keys=False, width=_UNWRAPPED_WIDTH)
    for line in [comment, *dumped.splitlines()]:
        lines.append(" " * indent + line)
    snippet = "\n".join(lines) + "\n"
    preceding = text[:at].lstrip("\ufeff")
    if preceding and not preceding.endswith("\n"):
        snippet = "\n" + snippet
    if "\r\n" in text:
        snippet = snippet.replace("\n", "\r\n")
    return _Insertion(at, snippet)


def _without_rule_at(text: str, position: int) -> str:
    rules = _nodes(text).rules
    node = rules.value[position]
    if rules.flow_style:
        following = text[node.end_mark.index :].lstrip().removeprefix(",").lstrip(" ")
        return text[: node.start_mark.index] + following
    dash = text.rfind("-", 0, node.start_mark.index)
    start = text.rfind("\n", 0, dash) + 1
    end = _end_of_line(text, _last_index(node))
    return text[:start] + text[end:]


def _has_exactly(text: str, name: str, rules: list[Any]) -> bool:
    try:
        return parse_rules(text, name) == rules
    except MemkitError:
        return False


def _without_ours(text: str, name: str, ours: list[JsonObject], snippet: str | None) -> str:
    """Take out the very text that was inserted if that does it, and otherwise one rule at a time."""
    present = parse_rules(text, name)
    without_snippet = text.replace(snippet or "", "", 1)
    if _has_exactly(without_snippet, name, [rule for rule in present if rule not in ours]):
        return without_snippet
    for position, rule in reversed(list(enumerate(present))):
        if rule in ours:
            text = _without_rule_at(text, position)
    return "".join(line for line in text.splitlines(keepends=True) if line.strip() != _MARKER)


def _cannot_edit(name: str, ours: list[JsonObject], wanted: list[JsonObject]) -> MemkitError:
    if wanted:
        request = f"Add these rules by hand:\n{yaml.safe_dump(wanted, sort_keys=False)}"
    else:
        request = f"Remove these rules by hand:\n{yaml.safe_dump(ours, sort_keys=False)}"
    return MemkitError(f"{name} is laid out in a way that memkit cannot edit safely. {request}")


def begins_with_ours(text: str) -> bool:
    """Whether memkit wrote the file's first lines, as it does where there was nothing."""
    return text.lstrip("\ufeff").splitlines()[:2] == ["rules:", " " * _USUAL_INDENT + _MARKER]


def prepend_rules(text: str, name: str, rules: list[JsonObject], comment: str) -> str:
    """Put rules that are the user's before all others. They are not recorded as memkit's, and so they stay."""
    at, snippet = _insertion(text, rules, comment, first=True)
    result = text[:at] + snippet + text[at:]
    if not _has_exactly(result, name, [*rules, *parse_rules(text, name)]):
        raise _cannot_edit(name, [], rules)
    return result


def sync_owned_rules(text: str, name: str, edits: TextEdits, wanted: list[JsonObject]) -> str:
    """Make `wanted` memkit's whole share of the rules. The result is parsed again, and refused unless it is right."""
    present = parse_rules(text, name)
    all_present = all(rule in present for rule in wanted)
    if wanted and all_present and edits.rules in (None, wanted):
        edits.rules = wanted
        return text
    ours = [*(edits.rules or []), *wanted]
    theirs = [rule for rule in present if rule not in ours]
    snippet = ""
    try:
        result = _without_ours(text, name, ours, edits.snippet)
        if wanted:
            at, snippet = _insertion(result, wanted)
            result = result[:at] + snippet + result[at:]
        rules_after = parse_rules(result, name)
    except (MemkitError, yaml.YAMLError) as error:
        raise _cannot_edit(name, ours, wanted) from error
    if rules_after not in ([*theirs, *wanted], [*wanted, *theirs]):
        raise _cannot_edit(name, ours, wanted)
    edits.rules = wanted
    edits.snippet = snippet
    return result
