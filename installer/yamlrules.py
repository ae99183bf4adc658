"""Adding rules to Kiro's permissions.yaml and taking them out, as text, so that the user's rules and comments stay."""

from __future__ import annotations

import json
from typing import Any

import yaml

from memkit.errors import MemkitError
from memkit.text import yamltext

Rule = dict[str, Any]


def _rules(text: str, name: str) -> list[Any]:
    rules = yamltext.load(text.lstrip("\ufeff"), name).get("rules") or []
    if not isinstance(rules, list):
        raise MemkitError(f"{name}, line {yamltext.line_of(text, 'rules')}: `rules` should be a list. Fix that line.")
    return rules


def _nodes(text: str) -> tuple[Any, Any]:
    root = yaml.compose(text, yaml.SafeLoader)
    return next((pair for pair in (root.value if root else []) if pair[0].value == "rules"), (None, None))


def _end_of_line(text: str, at: int) -> int:
    return text.find("\n", at) + 1 or len(text)


def _last_index(node: Any) -> int:
    """Where a node's own text ends. A block's end mark lies beyond the comments that follow it."""
    while not isinstance(node, yaml.ScalarNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return int(node.end_mark.index - 1)


def _insertion(text: str, wanted: list[Rule]) -> tuple[int, str]:
    key, rules = _nodes(text)
    if isinstance(rules, yaml.SequenceNode) and rules.flow_style:
        return rules.start_mark.index + 1, ", ".join(map(json.dumps, wanted)) + (", " if rules.value else "")
    block = isinstance(rules, yaml.SequenceNode)
    at = _end_of_line(text, _last_index(rules) if block else key.end_mark.index) if key else len(text)
    indent = " " * (rules.start_mark.column if block else 2)
    lines = [] if key else ["rules:"]
    lines += [indent + line for line in ["# memkit", *yaml.safe_dump(wanted, sort_keys=False, width=1000).splitlines()]]
    snippet = ("" if text[:at].lstrip("\ufeff")[-1:] in ("", "\n") else "\n") + "\n".join(lines) + "\n"
    return at, snippet.replace("\n", "\r\n") if "\r\n" in text else snippet


def _cut(text: str, number: int) -> str:
    rules = _nodes(text)[1]
    node = rules.value[number]
    if rules.flow_style:
        return text[: node.start_mark.index] + text[node.end_mark.index :].lstrip().removeprefix(",").lstrip(" ")
    start = text.rfind("\n", 0, text.rfind("-", 0, node.start_mark.index)) + 1
    return text[:start] + text[_end_of_line(text, _last_index(node)) :]


def _remove(text: str, name: str, record: dict[str, Any]) -> str:
    ours = record.get("rules", [])
    kept = [rule for rule in _rules(text, name) if rule not in ours]
    plain = text.replace(record.get("snippet") or "\0", "", 1)
    try:
        if _rules(plain, name) == kept:
            return plain
    except MemkitError:
        pass  # rules were added under the `rules:` line that memkit wrote
    for number, rule in reversed(list(enumerate(_rules(text, name)))):
        text = _cut(text, number) if rule in ours else text
    return "".join(line for line in text.splitlines(True) if line.strip() != "# memkit")


def hold(text: str, name: str, record: dict[str, Any], wanted: list[Rule]) -> str:
    """Make `wanted` memkit's whole share of the rules. The result is parsed again, and refused unless it is right."""
    present = _rules(text, name)
    if wanted and all(rule in present for rule in wanted) and record.setdefault("rules", wanted) == wanted:
        return text
    theirs = [rule for rule in present if rule not in [*record.get("rules", []), *wanted]]
    record["rules"] = [*record.get("rules", []), *wanted]
    try:
        result = _remove(text, name, record)
        at, snippet = _insertion(result, wanted) if wanted else (0, "")
        result = result[:at] + snippet + result[at:]
        right = _rules(result, name) in ([*theirs, *wanted], [*wanted, *theirs])
    except (MemkitError, yaml.YAMLError):
        right = False
    if not right:
        rules = yaml.safe_dump(wanted or record["rules"], sort_keys=False)
        raise MemkitError(
            f"{name} is laid out in a way that memkit cannot edit safely. "
            f"{'Add' if wanted else 'Remove'} these rules by hand:\n{rules}"
        )
    record.update(rules=wanted, snippet=snippet)
    return result
