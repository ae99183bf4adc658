"""Words as memkit compares them: without case, accents or punctuation."""

import functools

MAX_TERM_CHARS = 40  # anything longer is a hash or encoded data

_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum())
# A table for `bytes.translate` that turns everything but letters and digits into a space.
_PUNCTUATION_TO_SPACE = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_APOSTROPHES = "'’"
_WORD_CATEGORIES = ("L", "N", "M")  # Unicode's letters, numbers and marks

# An ending comes off only a word of at least this many letters.
_SHORTEST_TO_STEM = 4
_SHORTEST_ADVERB = 7
_SHORTEST_BY_ENDING = {"ing": 6, "ed": 5, "ion": 8, "ment": 9}
_ENDINGS = tuple(_SHORTEST_BY_ENDING)

_STOP = """a about above after again all also am an and any anything are arent as at be because been before being below
between both but by can cannot cant could did didnt do does doesnt doing done dont down during each either else etc even
ever every everything few for from further get gets got had has have having he her here hers him his how i id if ill im
in instead into is isnt it its itself ive just let lets like may maybe me might more most much must my need needs never
no nor not now of off ok okay on once one only onto or other our ours out over own per please quite rather really same
shall she should shouldnt since so some something still such sure than thanks that thats the their them then there
theres these they thing things this those though through to too under until up upon us use used uses using very via want
wants was wasnt way we well were weve what whats when whenever where whether which while who why will with within
without wont would yeah yes yet you your youre always already"""
STOP_WORDS = frozenset(_STOP.split())
NEGATIONS = frozenset("no not never dont avoid without stop cant cannot shouldnt nor doesnt isnt wont".split())


def unspaced(character: str) -> bool:
    """Whether this character belongs to a script in which spaces do not mark off words."""
    return (
        "\u3040" <= character <= "\u9fff"  # Japanese and Chinese
        or "\uac00" <= character <= "\ud7af"  # Korean
        or "\u0e00" <= character <= "\u0e7f"  # Thai
        or "\U00020000" <= character <= "\U0002ffff"  # rare Chinese characters
    )


def _is_accent(character: str) -> bool:
    return "\u0300" <= character <= "\u036f"


def _split_unicode(text: str) -> list[str]:
    import unicodedata  # most text is ASCII, so hooks seldom need it

    text = unicodedata.normalize("NFKD", text)
    dropped = [character for character in set(text) if _is_accent(character) or character in _APOSTROPHES]
    text = text.translate(dict.fromkeys(map(ord, dropped)))
    text = unicodedata.normalize("NFC", text)
    replacements = {}
    for character in set(text):
        if not unicodedata.category(character).startswith(_WORD_CATEGORIES):
            replacements[ord(character)] = " "
        elif unspaced(character):
            replacements[ord(character)] = f" {character} "
        else:
            replacements[ord(character)] = character  # `translate` is slower for a character that is not listed
    return text.translate(replacements).split()


def _split(text: str) -> list[str]:
    """The words of a text in their own case, without accents or apostrophes."""
    if not text.isascii():
        return _split_unicode(text)
    spaced = text.encode().translate(_PUNCTUATION_TO_SPACE, delete=b"'")
    return spaced.decode().split()


def words(text: str) -> list[str]:
    """Every word in order. A character of an unspaced script counts as a word."""
    return _split(text.casefold())


def normal(text: str) -> str:
    return " ".join(words(text))


@functools.cache
def stem(word: str) -> str:
    """The form that a word shares with its inflections, abbreviations and synonyms."""
    root = _without_ending(word)
    return USUAL_FORMS.get(root, root)


def _without_ending(word: str) -> str:
    """Fold the common English endings, so that "migrating", "migrations" and "migrate" meet."""
    if len(word) < _SHORTEST_TO_STEM or not word.isalpha():
        return word
    if word[-1] == "s" and not word.endswith(("ss", "us", "is")):
        word = word.removesuffix("s")
    if len(word) >= _SHORTEST_ADVERB:
        word = word.removesuffix("ly")
    if word.endswith(_ENDINGS):
        ending = next(filter(word.endswith, _ENDINGS))
        if len(word) >= _SHORTEST_BY_ENDING[ending]:
            word = word.removesuffix(ending)
    if len(word) >= _SHORTEST_TO_STEM:
        word = word.removesuffix("e")
    ends_doubled = word[-1] == word[-2] and not word.endswith("ss")
    if ends_doubled and len(word) >= _SHORTEST_TO_STEM:
        word = word[:-1]
    if word[-1] == "y":
        return word.removesuffix("y") + "i"
    return word


# Abbreviations, irregular forms and a few synonyms. Each counts as the first word of its group.
# A language is kept apart from its file ending, which is generic.
_FORMS = """accessibility a11y accessible, admin administrator, app application, arg argument, auth authenticate
authentication, break broke broken, build built, button btn, color colour, column col, config cfg conf configurable
configuration configure, database db, delete remove, dependency dep, dev development, directory dir folder, doc
documentation, environment env, error err, fail failure, function fn func, image img, index idx indices, init initialise
initialize, install installation, internationalization i18n, kubernetes k8s, library lib, log logger, message msg,
package pkg, parameter param, performance perf, postgres pg postgresql psql, production prod, protobuf proto, regex
regexp, repo repository, request req, response resp, run ran, send sent, spec specification, sync synchronise
synchronize, terraform tf, timezone tz, transaction tx txn, upgrade bump, variable var, write written wrote, yaml yml"""


def _usual_forms() -> dict[str, str]:
    """The root of each group's first word, by the root of each of its other words."""
    usual_forms = {}
    for group in _FORMS.split(","):
        usual, *others = map(_without_ending, group.split())
        for other in others:
            usual_forms[other] = usual
    return usual_forms


USUAL_FORMS = _usual_forms()

# Words of every programmer's day. They say little about a subject, however rare they are among a few notes.
_GENERIC = """add adding new make change changing update create write writing set put keep run running check fix remove
delete move take give show see look find try work working start stop call open read go going back good bad right wrong
first last next old small large big long short two three way time day today case part step line file code function
method class value name type data project repo app user thing issue problem error bug help know think say tell ask
prefer avoid rule note return true false none null self def import const var src py js ts tsx md main end top many
full real simple quick default current different another every include pass come mean turn sound based done etc
export from let func fun val fn pub struct elif len str int string bool dict list args err nil async await print
index item id key result text content length count get path util helper lib internal pkg cmd component feature
package module com www http https md go rb rs kt java txt tmp"""
GENERIC = frozenset(map(stem, _GENERIC.split()))


def _capital_starts_part(word: str, at: int) -> bool:
    """Whether a capital follows a small letter, or is the one after an acronym. The "Ls" of "URLs" is no part."""
    if not word[at - 1].isupper():
        return True
    rest = word[at + 1 :]
    return rest[:2].islower() and rest != "s"


def identifier_parts(word: str) -> list[str]:
    """The parts of a name in camel case: "parseHTTPResponse" has "parse", "HTTP" and "Response"."""
    parts = []
    start = 0
    for at in range(1, len(word)):
        if word[at].isupper() and _capital_starts_part(word, at):
            parts.append(word[start:at])
            start = at
    parts.append(word[start:])
    return parts


def terms(text: str) -> list[str]:
    """The stems that carry meaning, in order, with identifiers split and unspaced scripts as pairs of characters."""
    found = []
    previous_character = ""
    for word in _split(text):
        if len(word) == 1 and unspaced(word):
            if previous_character:
                found.append(previous_character + word)
            previous_character = word
            continue
        previous_character = ""
        if len(word) > MAX_TERM_CHARS:
            continue
        spellings = [word]
        is_plain = word[1:].islower() or word.isupper() or word.isdecimal()
        if not is_plain:
            parts = identifier_parts(word)
            if len(parts) > 1:
                spellings.extend(parts)
        for spelling in spellings:
            folded = spelling.casefold()
            if len(folded) > 1 and folded not in STOP_WORDS:
                found.append(stem(folded))
    return found
