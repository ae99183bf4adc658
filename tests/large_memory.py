"""Memories with more notes than one hook, or the whole brief, has room for."""

import itertools

from memkit.text import clock

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aou"]
NAMES = ["".join(parts) + "x" for parts in itertools.product(_SYLLABLES, repeat=3)][::7]


def titles(number, start=0):
    """Of 50 characters each, in words that no prompt and no other title has."""
    names = [NAMES[3 * one : 3 * one + 3] for one in range(start, start + number)]
    return [f"The {first} is put before {second} and its {third}." for first, second, third in names]


def write(home, folder, wanted, keys=""):
    """A note for each title, with these frontmatter lines. Returns the titles."""
    for title in wanted:
        id = "-".join(title.lower().replace(".", "").replace(":", "").split())
        home.note(f"{folder}/{id}", f"---\n{keys}\n---\n# {title}" if keys else f"# {title}")
    return wanted


def said(days_ago=0):
    """The frontmatter of a note that the person stated then."""
    date = clock.date_of(clock.ago(days_ago * clock.DAY))
    return f"maturity: established\ncreated: {date}\nevidence: [{{quote: so, date: {date}, verified: true}}]"


def entries(text):
    return [line.removeprefix("- ") for line in text.splitlines() if line.startswith("- ")]
