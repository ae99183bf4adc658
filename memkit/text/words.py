"""Words as memkit compares them: without case, accents or punctuation. No `re`, for the hooks' sake."""

from __future__ import annotations

_PUNCTUATION = bytes(code if chr(code).isalnum() else 32 for code in range(128)) + bytes(128)

_STOP = """a about above after again all also am an and any anything are arent as at be because been before being below
between both but by can cannot cant could did didnt do does doesnt doing done dont down during each either else etc even
ever every everything few for from further get gets got had has have having he her here hers him his how i id if ill im
in instead into is isnt it its itself ive just let lets like may maybe me might more most much must my need needs never
no nor not now of off ok okay on once one only onto or other our ours out over own per please quite rather really same
shall she should shouldnt since so some something still such sure than thanks that thats the their them then there
theres these they thing things this those though through to too under until up upon us use used uses using very via want
wants was wasnt way we well were weve what whats when whenever where whether which while who why will with within
without wont
would yeah yes yet you your youre always already"""
STOP_WORDS = frozenset(_STOP.split())
NEGATIONS = frozenset("no not never dont avoid without stop cant cannot shouldnt nor doesnt isnt wont".split())


def unspaced(character: str) -> bool:
    """Whether this character belongs to a script in which spaces do not mark off words."""
    return (
        "\u3040" <= character <= "\u9fff"
        or "\uac00" <= character <= "\ud7af"
        or "\u0e00" <= character <= "\u0e7f"
        or "\U00020000" <= character <= "\U0002ffff"
    )


def _split(text: str) -> list[str]:
    if text.isascii():
        return text.encode().translate(_PUNCTUATION, b"'").decode().split()
    import unicodedata

    text = unicodedata.normalize("NFKD", text)
    accents = {ord(c): None for c in set(text) if "\u0300" <= c <= "\u036f" or c in "'’"}
    text = unicodedata.normalize("NFC", text.translate(accents))
    table = {
        ord(c): " " if unicodedata.category(c)[0] not in "LNM" else f" {c} " if unspaced(c) else c for c in set(text)
    }
    return text.translate(table).split()


def words(text: str) -> list[str]:
    """Every word in order. A character of an unspaced script counts as a word."""
    return _split(text.casefold())


def normal(text: str) -> str:
    return " ".join(words(text))


_stems: dict[str, str] = {}  # `functools.cache` is too slow to import


def stem(word: str) -> str:
    if word not in _stems:
        root = _stem(word)
        _stems[word] = _SAME.get(root, root)
    return _stems[word]


def _stem(word: str) -> str:
    """Fold the common English endings, so that "migrating", "migrations" and "migrate" meet."""
    if len(word) < 4 or not word.isalpha():
        return word
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    if len(word) > 6 and word.endswith("ly"):
        word = word[:-2]
    for ending, shortest in (("ing", 6), ("ed", 5), ("ion", 8), ("ment", 9)):
        if len(word) >= shortest and word.endswith(ending):
            word = word[: -len(ending)]
            break
    if len(word) > 3 and word[-1] == "e":
        word = word[:-1]
    if len(word) > 3 and word[-1] == word[-2] and word[-1] != "s":
        word = word[:-1]
    return word[:-1] + "i" if word[-1] == "y" else word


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
_SAME = {_stem(form): _stem(group[0]) for group in map(str.split, _FORMS.split(",")) for form in group[1:]}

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


def identifier_parts(word: str) -> list[str]:
    """ "parseHTTPResponse" as "parse", "HTTP", "Response"."""
    cuts = [
        i
        for i in range(1, len(word))
        if word[i].isupper() and (not word[i - 1].isupper() or (word[i + 1 : i + 3].islower() and word[i + 1 :] != "s"))
    ]
    return [word[start:end] for start, end in zip([0, *cuts], [*cuts, len(word)], strict=True)]


def terms(text: str) -> list[str]:
    """The stems that carry meaning, in order, with identifiers split and unspaced scripts as pairs of characters."""
    found = []
    previous = ""
    for word in _split(text):
        if len(word) == 1 and unspaced(word):
            if previous:
                found.append(previous + word)
            previous = word
            continue
        previous = ""
        if len(word) > 40:
            continue
        mixed = not (word[1:].islower() or word.isupper())
        parts = identifier_parts(word) if mixed else []
        for part in [word, *parts] if len(parts) > 1 else [word]:
            folded = part.casefold()
            if len(folded) > 1 and folded not in STOP_WORDS:
                found.append(stem(folded))
    return found
