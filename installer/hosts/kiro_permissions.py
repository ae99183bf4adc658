"""memkit's rules in Kiro's permissions.

Kiro reads `permissions.yaml` if there is one, and otherwise `permissions.json`. So making the first would switch off
the user's rules in the second. The first release did that, and it is repaired here.
"""

import os
from dataclasses import replace
from typing import Any, NamedTuple

from memkit.commands import PERSONS, SAFE
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.store.memory import Memory
from memkit.text import yamltext
from memkit.text.jsontext import JsonObject

from .. import launcher
from ..edits import json_settings, jsonedit, yaml_rules
from ..plan import PRIVATE, Plan
from ..record import TextEdits
from . import Obstacle, kiro_sandbox

_YAML = "permissions.yaml"
_JSON = "permissions.json"
_COPIED = "copied from permissions.json"  # the record's name for those rules
_COPIED_COMMENT = "# Copied from permissions.json, which Kiro does not read while this file exists"
_RULES = ("rules",)


class _Yaml(NamedTuple):
    """`permissions.yaml` as it was found."""

    path: str
    text: str
    theirs: str  # the text without memkit's rules
    edits: TextEdits
    hides_json: bool  # memkit made this file, or filled it, beside a `permissions.json`

    @property
    def name(self) -> str:
        return display_path(self.path)

    @property
    def has_nothing_of_theirs(self) -> bool:
        is_blank = not self.theirs.lstrip("\ufeff").strip()
        is_our_bare_key = self.edits.created and self.theirs.strip() == "rules:"
        return is_blank or is_our_bare_key

    @property
    def can_be_deleted(self) -> bool:
        return self.has_nothing_of_theirs and self.edits.created and not os.path.islink(self.path)

    @property
    def would_be_gone_or_blank(self) -> bool:
        """Once memkit's rules are taken out."""
        return self.can_be_deleted or (self.has_nothing_of_theirs and not self.edits.created)


def _usual_rules(memory: Memory) -> list[JsonObject]:
    root = launcher.forward_slashes(memory.root)
    return [
        {"capability": "shell", "match": [f"memkit {name} *" for name in SAFE], "effect": "allow"},
        {"capability": "shell", "match": [f"memkit {name} *" for name in PERSONS], "effect": "ask"},
        {"capability": "fs_read", "match": [f"{root}/drafts/**"], "effect": "allow"},
        {"capability": "fs_write", "match": [f"{root}/drafts/**"], "effect": "allow"},
        {"capability": "fs_write", "match": [f"{root}/{inner}" for inner in launcher.PROTECTED], "effect": "ask"},
    ]


def _known_by_text(plan: Plan) -> list[JsonObject]:
    """The rules that count as memkit's when there is no record of what it added."""
    return [*_usual_rules(plan.memory), *kiro_sandbox.rules(plan)]


def _recorded_rules(plan: Plan) -> list[JsonObject]:
    in_yaml = plan.record.text_edits(_YAML, exists=True).rules or []
    return [*in_yaml, *plan.record.json_edits(_JSON).added.get("rules", [])]


def _json_path(plan: Plan) -> str:
    return plan.path(f"settings/{_JSON}")


def _read_yaml(plan: Plan) -> _Yaml:
    path = plan.path(f"settings/{_YAML}")
    content = files.read(path)
    try:
        text = (content or b"").decode()
    except UnicodeDecodeError as error:
        raise MemkitError(f"{display_path(path)} is not UTF-8 (line 1). Save it as UTF-8.") from error
    edits = replace(plan.record.text_edits(_YAML, exists=content is not None))
    began_with_ours = yaml_rules.begins_with_ours(text)
    if content is None or (began_with_ours and edits.snippet is None):
        edits.created = True
    ours = replace(edits, rules=edits.rules or _known_by_text(plan))
    theirs = yaml_rules.sync_owned_rules(text, display_path(path), ours, [])
    is_our_doing = edits.created or began_with_ours or _COPIED in plan.record.edits
    hides_json = is_our_doing and content is not None and os.path.exists(_json_path(plan))
    return _Yaml(path, text, theirs, edits, hides_json)


def _json_rules(plan: Plan) -> list[Any]:
    """The user's own rules in `permissions.json`."""
    rules = jsonedit.read(_json_path(plan)).get("rules") or []
    if not isinstance(rules, list):
        raise MemkitError(f"{display_path(_json_path(plan))}: `rules` should be a list. Fix the file.")
    ours = [*_recorded_rules(plan), *_known_by_text(plan)]
    return [rule for rule in rules if rule not in ours]


def _copied_rules(plan: Plan) -> list[JsonObject]:
    return plan.record.text_edits(_COPIED, exists=True).rules or []


def _hidden_rules(plan: Plan, yaml: _Yaml) -> list[Any]:
    """The rules of `permissions.json` that are off. A copy that the user has since deleted is not wanted back."""
    known = [*yaml_rules.parse_rules(yaml.text, yaml.name), *_copied_rules(plan)]
    return [rule for rule in _json_rules(plan) if rule not in known]


def _hidden_keys(plan: Plan, yaml: _Yaml) -> list[str]:
    """Whatever else `permissions.json` sets, such as `policies`, that `permissions.yaml` does not."""
    present = yamltext.load(yaml.text.lstrip("\ufeff"), yaml.name)
    settings = jsonedit.read(_json_path(plan))
    return [key for key, value in settings.items() if value and key not in ("rules", "$schema", *present)]


def _with_hidden_rules(plan: Plan, yaml: _Yaml) -> _Yaml:
    """Copy the hidden rules into `permissions.yaml`, which has to stay because the user has added to it.

    They are the older rules, so they go first, in case their order matters to Kiro.
    """
    hidden = _hidden_rules(plan, yaml)
    if not hidden:
        return yaml
    text = yaml_rules.prepend_rules(yaml.theirs, yaml.name, hidden, _COPIED_COMMENT)
    plan.record.edits[_COPIED] = TextEdits(created=False, rules=[*_copied_rules(plan), *hidden])
    plan.advice.append(
        f"An earlier memkit made {yaml.name}, which switched off your rules in {_JSON}. {_YAML} has been added to "
        f"since, so your rules were copied into it and are in force again. From now on, edit {_YAML}."
    )
    return yaml._replace(text=text, theirs=text, edits=TextEdits(created=yaml.edits.created))


def _add_to_yaml(plan: Plan, yaml: _Yaml, wanted: list[JsonObject]) -> None:
    text = yaml_rules.sync_owned_rules(yaml.text, yaml.name, yaml.edits, wanted)
    plan.put(yaml.path, text.encode(), "permissions", mode=PRIVATE)
    plan.record.edits[_YAML] = yaml.edits


def _remove_from_yaml(plan: Plan, yaml: _Yaml) -> None:
    if yaml.can_be_deleted:
        plan.put(yaml.path, None, "permissions")
    else:
        plan.put(yaml.path, yaml.theirs.encode(), "permissions", mode=PRIVATE)
    plan.record.edits.pop(_YAML, None)
    plan.record.edits.pop(_COPIED, None)


def _sync_json(plan: Plan, wanted: list[JsonObject]) -> None:
    with json_settings.editing(plan, _json_path(plan), "permissions", removing=not wanted) as settings:
        settings.edits.added.setdefault("rules", _known_by_text(plan))
        json_settings.sync_owned_entries(settings, _RULES, wanted)


def _remove_from_json(plan: Plan) -> None:
    if b'"memkit ' in (files.read(_json_path(plan)) or b""):  # otherwise the file need not even be valid
        _sync_json(plan, [])
    plan.record.edits.pop(_JSON, None)


def install(plan: Plan) -> None:
    """Put the rules into the file that is in force. That file is written first, so the rules are never missing."""
    wanted = [*_usual_rules(plan.memory), *kiro_sandbox.provide(plan, _recorded_rules(plan))]
    yaml = _read_yaml(plan)
    has_json = os.path.exists(_json_path(plan))
    if has_json and yaml.would_be_gone_or_blank:
        _sync_json(plan, wanted)
        _remove_from_yaml(plan, yaml)
        if yaml.hides_json:
            plan.advice.append(
                f"An earlier memkit wrote {yaml.name}, which switched off your rules in {_JSON}. "
                "memkit's rules have moved in beside yours."
            )
        if not yaml.can_be_deleted:
            plan.advice.append(_blank_file(yaml).warning)
        return
    if yaml.hides_json:
        yaml = _with_hidden_rules(plan, yaml)
        plan.advice += [obstacle.warning for obstacle in _uncopied_keys(plan, yaml)]
    elif has_json:
        plan.advice.append(f"Kiro does not read your {_JSON}, because {yaml.name} exists too.")
    _add_to_yaml(plan, yaml, wanted)
    _remove_from_json(plan)


def uninstall(plan: Plan) -> None:
    """A `permissions.yaml` that has to stay is repaired first, or it would hide the user's rules for good."""
    yaml = _read_yaml(plan)
    if yaml.hides_json and not yaml.would_be_gone_or_blank:
        yaml = _with_hidden_rules(plan, yaml)
    _remove_from_yaml(plan, yaml)
    _remove_from_json(plan)


def _blank_file(yaml: _Yaml) -> Obstacle:
    return Obstacle(f"{yaml.name} is blank, and may keep Kiro from reading {_JSON}", "Delete the blank file.")


def _uncopied_keys(plan: Plan, yaml: _Yaml) -> list[Obstacle]:
    return [
        Obstacle(f"`{key}` in {_JSON} is off, because {yaml.name} exists", f"Move it to {_YAML}.")
        for key in _hidden_keys(plan, yaml)
    ]


def _switched_off(plan: Plan) -> list[Obstacle]:
    """Whether anything in `permissions.json` is switched off through memkit's doing."""
    yaml = _read_yaml(plan)
    if not yaml.hides_json:
        if os.path.exists(_json_path(plan)) and yaml.would_be_gone_or_blank and not yaml.can_be_deleted:
            return [_blank_file(yaml)]
        return []
    found = []
    if _hidden_rules(plan, yaml):
        problem = f"{yaml.name}, which memkit wrote, switches off your rules in {_JSON}"
        found.append(Obstacle(problem, "Run `memkit install --target kiro`, which puts them back in force."))
    if not yaml.would_be_gone_or_blank:
        found += _uncopied_keys(plan, yaml)
    return found


def obstacles(plan: Plan) -> list[Obstacle]:
    return [*_switched_off(plan), *kiro_sandbox.obstacles(plan, _recorded_rules(plan))]
