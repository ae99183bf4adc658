"""Reading signals.yaml. Hooks load this only when the file has changed."""

from typing import Any

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.text import words, yamltext
from memkit.text.jsontext import JsonObject

_WRONG_SHAPE = (ValueError, TypeError, KeyError, AttributeError, OverflowError)


def _phrase(written: str) -> str:
    """A phrase as `signals` looks for it: in normal form, between spaces, with `^` as a word of its own."""
    parts = [words.normal(part) for part in written.split("^")]
    tokens = " ^ ".join(parts).split()
    return f" {' '.join(tokens)} "


def _phrases(value: object) -> list[str]:
    return [_phrase(written) for written in yamltext.texts(value) if words.normal(written)]


def _mistake(path: str, text: str, key: str) -> MemkitError:
    return MemkitError(
        f"{display_path(path)}, line {yamltext.line_of(text, key)}: `{key}` needs numbers for weights, "
        "and a `weight` and `phrases` for each cue. Fix it, or delete the file to use the defaults."
    )


def _cues(path: str, text: str, groups: Any) -> JsonObject:
    cues = {}
    for name, group in groups.items():
        try:
            cues[name] = (yamltext.number(group["weight"]), _phrases(group["phrases"]))
        except _WRONG_SHAPE as error:
            raise _mistake(path, text, name) from error
    return cues


def parse(paths: list[str]) -> JsonObject:
    """The fields of `Signals`. A later file overrides an earlier one."""
    fields: JsonObject = {"structure": {}, "cues": {}}
    for path in paths:
        text = files.read_text(path)
        for written, value in yamltext.load(text, display_path(path)).items():
            key = yamltext.key_name(written)
            try:
                if key == "cues":
                    fields[key] = _cues(path, text, value)
                elif key in ("remind", "orders", "ignore"):
                    fields[key] = _phrases(value)
                elif key == "structure":
                    fields[key].update({name: yamltext.number(weight) for name, weight in value.items()})
                else:
                    fields[key] = yamltext.number(value)
            except _WRONG_SHAPE as error:
                raise _mistake(path, text, key) from error
    return fields
