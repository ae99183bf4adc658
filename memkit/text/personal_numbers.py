"""Finding card numbers and IBANs by their checksums, and US social security numbers by their label."""

import re
from collections.abc import Iterator

from memkit.text.secret_patterns import Span

# An issuer's prefix, then digits that run on or are grouped as on a card. Not a part of an id or of a fraction.
_CARD = (
    r"(?<![\w.-])(?=4|5[1-5]|2[2-7]|3[04-8]|6[0245])"
    r"(?:\d{15,16}|\d{4}([ -])\d{4}\1\d{4}\1\d{4}|\d{4}([ -])\d{6}\2\d{4,5})(?![\w-]|\.\d)"
)
_IBAN = r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b"
_SOCIAL_SECURITY = r"(?i)(?:ssn\b|social security)\D{0,30}(\d{3}[ -]?\d\d[ -]?\d{4})\b"

_DOUBLED = (0, 2, 4, 6, 8, 1, 3, 5, 7, 9)  # the digit sum of twice each digit
_SHORTEST_IBAN = 15
_IBAN_PREFIX_CHARS = 4
_IBAN_MODULUS = 97


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdecimal()]
    total = sum(digits[::2]) + sum(_DOUBLED[digit] for digit in digits[1::2])
    return total % 10 == 0


def _is_iban(written: str) -> bool:
    compact = written.replace(" ", "")
    rotated = compact[_IBAN_PREFIX_CHARS:] + compact[:_IBAN_PREFIX_CHARS]
    number = "".join(str(int(character, base=36)) for character in rotated)
    return len(compact) >= _SHORTEST_IBAN and int(number) % _IBAN_MODULUS == 1


def find(text: str) -> Iterator[Span]:
    """Where the personal numbers are."""
    text = text.replace("\xa0", " ")  # web pages group digits with no-break spaces
    for card in re.finditer(_CARD, text):
        if _passes_luhn(card.group()):
            yield card.span()
    for account in re.finditer(_IBAN, text):
        written = account.group()
        while written and not _is_iban(written):
            written = written.rpartition(" ")[0]  # the last group may be the next word, such as BIC
        if written:
            yield account.start(), account.start() + len(written)
    for number in re.finditer(_SOCIAL_SECURITY, text):
        yield number.span(1)
