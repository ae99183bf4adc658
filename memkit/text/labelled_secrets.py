"""Finding the secret that goes with a label, in an assignment or in a sentence.

Every pattern looks a bounded distance from the label, which keeps the work linear.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memkit.text import secret_values as values
from memkit.text.secret_names import Kind, kind_of
from memkit.text.secret_patterns import NAME_CHARACTERS, Span

_LONGEST_NAME = 60
_REACH = 90  # how far from its label a secret may begin
_JUDGED_CHARS = 200
_SHORTEST_PLAIN = 4
_SHORTEST_KEY = 16  # of a random word that merely stands near a label
_AMBIGUOUS_NAMES = ("pass", "pin", "pwd")  # also a verb or a command

# From the end of a name to its value.
_ASSIGNMENT = (
    r"""\\?["'`]?\]?\*{0,2}(?:"""
    r"""[\s,]{1,30}\\?["']?[Vv]alue\\?["']?[ ]?[:=]"""  # name: TOKEN, value:
    r"|</key>\s{0,30}<string>|>(?=[^<\n]{1,200}</)"  # a property list, an XML element
    r"|(?::[ ]?&?[A-Za-z\[\]]{3,16}|[ ]string)[ ]=(?!=)"  # a type comes first
    r"|[ \t]{0,30}(?::=|=>|\?=|:-|=(?!=)|:(?!:)|：)"
    r")(?:\*\*[ ])?[ \t]{0,30}(?P<next_line>(?:[|>]-?)?\n[ \t]{0,30})?"
    r"""(?:[bru]?\\?(?P<quote>["'`])(?P<quoted>(?:(?!(?P=quote))[^\n]){0,500}?)\\?(?P=quote)"""
    r"""|["'`]?(?P<bare>[^\s"'`]{1,200}))"""
)
# Where an unquoted value ends: the next parameter, a closing tag, an escaped line end, a sentence's punctuation.
_END_OF_BARE = r"[&;,][A-Za-z_ ]{1,30}=|</|\\n|[，。、]|[,;.)}\\]+$"
_REST_OF_WORD = r"""[^\s"'`]*"""
_WORD = r"""[^\s"'`,;|<>()\[\]{}=:“”«»「」\u3000-\u9fff\uac00-\ud7af，：]+=*"""
# Most labels have no word nearby with a digit, a symbol or a long run of letters, and this one search shows it.
_PROMISING = r"[\d!@#$%^&+?~](?:[^\s.,)]{3}|(?<=\S{6}))|[A-Z][A-Za-z]{15}"
_END_OF_SENTENCE = r"[a-z][.?!]\s+[A-Za-z][a-z]* |[^:\n]\n\s*\n(?!```)"
_NEXT_SETTING = r"[,&;] ?\W?\w+\W?[:=]"
_SETTING_ON_LATER_LINE = r"\n(?!.*(?:value|default)).*[:=]"
_NAME_WITH_NUMBER = r"[a-z]+(?:[_./:-]+(?:[a-z]+\d?|\d+))+"  # such as `release-2024`

# What comes before a value that a sentence or a call gives to the label: "is", "set it to", `", "`, "ist", "は".
_LINK = (
    r"(?i)(?:(?<![a-z])(?:is|was|to|be|now|it's|as|use|try|ist|lautet|es|est|è|é|är|er|jest|это)|[:：→—是为は는은]|"
    r"""->|\|\||\?\?|\bor(?= ["'])|^["']?[,(]|^|^ [|-])[\s*]*["'`“«「]?$"""
)
_FORMER_LEAD = r"(?i)\bwas\W*$"
# What comes before a random word that is no secret.
_PUBLIC_LEAD = r"(?i)(?:commit|sha\d*|hash|digest|ids?|uuid|fingerprint|checksum|branch|request|trace|rev|in|at)\W*$"
_PORT = r"(?<=[\w\]}]:)\d{2,5}(?:/|\?\w+=)"  # db:5432/shop
_HOST_AFTER_PLACEHOLDER = r"(?<=[>\]})])@"  # root:<password>@10.0.0.4
# The password for root@db1 is ..., password (root@db1): ...
_ACCOUNT_LEAD = r"""(?: for | on | at | \()["'`]?$"""
_ACCOUNT = r"""[a-z][\w.-]*@[a-z\d][a-z\d.-]*["'`]?\)?(?::| is | was )"""
_HASH_OR_UUID = r"[\da-f]{40}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"
_VALUE_BEFORE = r"""(?<!\S)["'`]?([^\s"'`]{6,})["'`]? (?:is|as|for) (?:the|my|our|your) (?:\w+ ){0,2}$"""


class _Label(NamedTuple):
    name: str
    kind: Kind
    start: int
    end: int


def _label_at(text: str, start: int, end: int) -> _Label | None:
    """The label around a hint."""
    before = text[max(start - _LONGEST_NAME, 0) : start]
    lead = before.rstrip(NAME_CHARACTERS)
    start -= len(before) - len(lead)
    after = text[end : end + _LONGEST_NAME]
    end += len(after) - len(after.lstrip(NAME_CHARACTERS))
    name = text[start:end]
    word_before = lead.removesuffix(" ").rpartition(" ")[2]
    kind = kind_of(name, word_before.lower())
    if kind is None:
        return None
    return _Label(name, kind, start, end)


def _takes_plain_value(text: str, label: _Label, assignment: re.Match[str], value: str) -> bool:
    """Whether the setting is so clearly a secret's that ordinary words count as its value."""
    if label.kind == "maybe" or assignment["next_line"] or len(value) < _SHORTEST_PLAIN:
        return False
    if label.name.lower() in _AMBIGUOUS_NAMES and text.startswith(":", label.end) and not value.isdecimal():
        return False
    is_tight = assignment.start("bare") == label.end + 1 and text[label.end] == "="
    if is_tight and label.name.isupper():
        return "_" not in value or not value.isupper()
    if values.is_about_a_secret(value):
        return False
    if assignment["quoted"]:
        is_sentence = " " in value and (value[0].isupper() or "|" in value or value.startswith(("must ", "the ")))
        return not is_sentence and value.isascii()
    if label.kind == "secret":
        return is_tight and "_" not in value
    is_variable = re.search(r"_|[a-z][A-Z]", value) or assignment["bare"].endswith((",", ")", ";"))
    ends_line = text[assignment.end() : assignment.end() + 1] in ("", "\n")
    return not is_variable and (is_tight or ends_line or value.isdecimal())


def _is_random_or_chosen(value: str, label: _Label) -> bool:
    """Whether an assigned value looks generated, or like a password that someone chose."""
    if label.kind != "password" and re.fullmatch(_NAME_WITH_NUMBER, value):
        return False
    if values.is_random(value):
        return True
    may_be_chosen = label.kind != "maybe" or label.name.upper().endswith("TOKEN") or label.name.endswith("_AUTH")
    return may_be_chosen and values.is_password_like(value) and " " not in value


def _assigned(text: str, label: _Label) -> Span | None:
    """The secret in `name = value`, however that is spelled."""
    assignment = re.compile(_ASSIGNMENT).match(text, label.end)
    if assignment is None:
        return None
    if assignment["quote"]:
        value = assignment["quoted"]
        start = assignment.start("quoted")
    else:
        value = re.split(_END_OF_BARE, assignment["bare"], maxsplit=1)[0]
        start = assignment.start("bare")
        as_in_env_file = label.name.isupper() and start == label.end + 1 and not re.search(r"[(\[]|env\.", value)
        if values.is_code(value) and not as_in_env_file:
            return None
    if not value.strip() or values.is_placeholder(value):
        return None
    is_dotted_phrase = label.name.isupper() and label.kind == "password" and value.replace(".", "").isalpha()
    if values.is_reference(value) and not is_dotted_phrase:
        return None
    if assignment["next_line"] and re.search(r":$|=[^=]|=$(?<=[A-Z_]{4}=)", value):
        return None  # the value is empty, and this is the next setting
    if not _is_random_or_chosen(value, label) and not _takes_plain_value(text, label, assignment, value):
        return None
    if assignment["bare"] and len(value) == _JUDGED_CHARS:  # the value may go on beyond what was judged
        return _whole_word(text, start)
    return start, start + len(value)


def _whole_word(text: str, start: int) -> Span:
    word = re.compile(_REST_OF_WORD).match(text, start)
    assert word is not None  # the pattern also matches an empty text
    return word.span()


def _is_secret_word(word: str, label: _Label, between: str) -> bool:
    """Whether a word near a label is its secret, given the text between them."""
    if word.isalpha() and word[1:].islower():
        return False
    if label.kind == "password" and word.isdecimal() and re.search(_LINK, between):
        return len(word) >= _SHORTEST_PLAIN and bool(re.fullmatch(r" (?:code |number )?is ", between))
    if not values.looks_secret(word) or word.startswith("--"):
        return False
    is_linked = bool(re.search(_LINK, between))
    if re.search(_PUBLIC_LEAD, between) or re.search(r"[a-z]{3}/[a-z]{3}|^id_", word):
        return False
    if label.kind == "password" and is_linked and label.name.lower() != "pass":
        return values.is_password_like(word) or len(word) >= _SHORTEST_KEY
    if label.kind == "password" and re.search(r"[!@#$%^&*]", word) and re.search(r"\d", word):
        return True
    if re.fullmatch(_HASH_OR_UUID, word) and not is_linked:
        return False
    if label.kind == "secret" and is_linked and word.isalnum():
        return values.is_password_like(word)
    return len(word) >= _SHORTEST_KEY and values.is_random(word) and not re.search(r"[a-z]{4}[_-][a-z]{4}", word)


def _is_in_address(text: str, start: int, between: str) -> bool:
    """Whether the word that starts here says where a secret is used. The secret itself may come after it."""
    if re.search(_ACCOUNT_LEAD, between) and re.compile(_ACCOUNT).match(text, start):
        return True
    return any(re.compile(part).match(text, start) for part in (_PORT, _HOST_AFTER_PLACEHOLDER))


def _last_start(text: str, label: _Label) -> int:
    """The furthest position at which a label's secret may begin. The next setting's name ends the search."""
    reach = label.end + _REACH
    if next_setting := re.compile(_NEXT_SETTING).search(text, label.end, reach):
        return next_setting.end() - 1
    return reach


def _secret_words(text: str, label: _Label) -> Iterator[Span]:
    """The words after a label, in its sentence, that could each be its secret."""
    last_start = _last_start(text, label)
    for found in re.compile(_WORD).finditer(text, label.end, label.end + _REACH + _JUDGED_CHARS):
        if found.start() > last_start:
            break
        word = found.group().rstrip(".?\\").strip("*")
        if len(word) < _SHORTEST_PLAIN or found.start() == label.end or word.startswith("//"):
            continue
        between = text[label.end : found.start()]
        if not _is_secret_word(word, label, between) or _is_in_address(text, found.start(), between):
            continue
        if (
            re.search(_SETTING_ON_LATER_LINE, between)
            or re.search(_END_OF_SENTENCE, between)
            or "[redacted]" in between
        ):
            break
        if len(word) >= _JUDGED_CHARS:
            yield _whole_word(text, found.start())
        else:
            start = found.start() + found.group().index(word)
            yield start, start + len(word)


def _nearby(text: str, label: _Label) -> list[Span]:
    """The secrets in "the password for staging is ...", in a table's row or in a call's arguments.

    The first word that looks secret may be an account or a former password, so the search goes on to the one
    that the sentence gives to the label.
    """
    if not re.compile(_PROMISING).search(text, label.end, label.end + _REACH + _SHORTEST_KEY):
        return []
    secrets: list[Span] = []
    for start, end in _secret_words(text, label):
        between = text[label.end : start]
        is_linked = bool(re.search(_LINK, between))
        if is_linked or not secrets:
            secrets.append((start, end))
        if is_linked and not re.search(_FORMER_LEAD, between):
            break
    return secrets


def _preceding(text: str, label: _Label) -> Span | None:
    """The secret in "... is the password"."""
    lead_start = max(label.start - _JUDGED_CHARS, 0)
    if not any(link in text[lead_start : label.start] for link in (" is ", " as ", " for ")):
        return None
    found = re.compile(_VALUE_BEFORE).search(text, lead_start, label.start)
    if found and not re.fullmatch(_HASH_OR_UUID, found[1]) and _is_secret_word(found[1], label, ""):
        return found.span(1)
    return None


def _secrets_of(text: str, label: _Label) -> list[Span]:
    if assigned := _assigned(text, label):
        return [assigned]
    if nearby := _nearby(text, label):
        return nearby
    if preceding := _preceding(text, label):
        return [preceding]
    return []


def find(text: str, hints: list[Span]) -> Iterator[Span]:
    """The secrets that go with the labels at these hints."""
    done = 0
    for start, end in sorted(hints):
        if start < done:
            continue
        label = _label_at(text, start, end)
        if label is None:
            continue
        done = label.end
        secrets = _secrets_of(text, label)
        if secrets:
            _, end_of_first = secrets[0]  # a label between two secrets may have one of its own
            done = max(done, end_of_first)
        yield from secrets
