"""Reading an architecture decision record, in the layouts that people use."""

import os
import re
from typing import NamedTuple

from memkit.exchange import adr_fields, adr_status, adr_words, foreign, outline, titles
from memkit.exchange.adr_fields import Fields
from memkit.exchange.foreign import Document, Found
from memkit.folder.kinds import Status
from memkit.folder.note import id_of
from memkit.text.clip import line

_FOLDER = re.compile(r"(?:^|[-_. ])(?:adrs?|decisions|decision[-_ ]?(?:records?|log))$")
_NUMBERED_NAME = re.compile(r"(?i)(?:(?:\w+[-_])?adr[-_ ]?)?(\d+)(?:[-_ .]|$)")
_ID = r"\[?(?:[A-Z]+-)?(?i:ADR|DEC|DR|AD|D|Decision)[-_ #]{0,2}(?:[A-Z]+-)?\d[\d-]*(?<!-)\]?"
_BEFORE_TITLE = re.compile(
    rf"^(?:(?:[\w ]+ [–—-] )?{_ID}(?:\s*[:：.–—|-]|\s|$)|\[?\d{{4}}-\d\d-\d\d\]?\s*[:–—|-]?|#?\d+[.:)](?!\d)"
    r"|\d+\s+[–—-]|0\d+\s|(?i:ADR|Decision|Title|Architect\w+ Decision Record)\s*[:：–—-])\s*"
)
_TAG = re.compile(r"^\[([^\]]+)\]|^(\w+):|[(\[]([^()\[\]]+)[)\]]$| [–—-] (\w+)$")
_CHOSEN_OPTION = re.compile(r"""(?i)^chosen option\W*?["“]?(\w.*?|`.*?)["”]?(?:,? because.*)?$""")
_QUOTED_CHARS = 60


class _StatedStatus(NamedTuple):
    value: Status
    text: str = ""  # as the record has it
    doubt: str = ""  # why the status is not known


def is_folder_of_records(folder: str) -> bool:
    """Records may be sorted into folders one level down."""
    above, name = os.path.split(folder.lower())
    return bool(_FOLDER.search(name) or _FOLDER.search(os.path.basename(above)))


def recognises(document: Document) -> bool:
    folder, name = os.path.split(document.path)
    headed = {adr_words.part_named(section.heading) for section in outline.sections(document.body)}
    if "decision" in headed and not headed.isdisjoint(["context", "status"]):
        return True
    fields = adr_fields.of(document)
    if _NUMBERED_NAME.match(name):
        is_dated = foreign.ISO_DATE.match(name)  # as a blog's drafts are
        return is_folder_of_records(folder) or "adr" in name.lower() or ("status" in fields and not is_dated)
    if is_folder_of_records(folder):
        return "status" in fields or "decision" in fields
    return fields.keys() >= {"status", "context", "decision"}


def bare_title(heading: str) -> str:
    """Without the record's number or date."""
    title = heading.replace("~~", "").strip()
    title = _BEFORE_TITLE.sub("", title)
    title = _BEFORE_TITLE.sub("", title)  # it may have both a number and a date
    return re.sub(r"\s*\(\d{4}-\d\d-\d\d\)$", "", title)


def _heading(document: Document) -> str:
    headed = outline.sections(outline.prose(document.body))[1:]
    return next((section.heading for section in headed), "")


def _outcome(fields: Fields) -> str:
    """The first sentence of the decision, if it can stand by itself."""
    blocks = outline.sections(fields.get("decision", ""))[0].blocks
    if not blocks or blocks[0].kind not in ("text", "item"):
        return ""
    sentence = _CHOSEN_OPTION.sub(r"\1", titles.first_sentence(blocks[0].text))
    if sentence.endswith((":", "：")) or len(sentence) > titles.USUAL_CHARS:
        return ""
    return sentence


def _title(document: Document, fields: Fields, status: Status) -> str:
    outcome = _outcome(fields)
    file_name = id_of(document.path)
    labelled_title, _, _ = fields.get("title", "").partition("\n")
    written = [str(document.keys.get("title") or ""), _heading(document), labelled_title]
    from_name = re.sub(r"[-_]+", " ", _NUMBERED_NAME.sub("", file_name, count=1))
    candidates = [*map(bare_title, written), outcome, from_name]
    title = next((one for one in candidates if not titles.says_nothing(one)), file_name)
    if status != "archived" and titles.only_names_a_subject(title) and titles.adds_to(title, outcome):
        return f"{title.rstrip('?')}: {outcome}"
    return title


def _unlabelled_statuses(document: Document) -> list[_StatedStatus]:
    """From a banner, a tag on the title, a label of the writer's own, or a folder such as `rejected/`."""
    head = adr_fields.head(document)
    tags = ["".join(groups) for groups in _TAG.findall(bare_title(_heading(document)))]
    texts = [*tags, *head.split("\n"), *(value for _, value in adr_fields.labelled(head))]
    texts += re.findall(r"(?i)\bthis (?:adr|decision|record|proposal) (?:is |was |has been |(?=no longer))(.+)", head)
    texts += re.findall(r"/badge/(\w+)-\w+(?![\w%-])", head)  # a badge of one word and its colour
    texts.append(os.path.basename(os.path.dirname(document.path)))
    return [_StatedStatus(status, text) for text in texts if (status := adr_status.of_banner(text))]


def _is_understood(document: Document, fields: Fields) -> bool:
    """Whether a status would have been found if there were one. It may stand under a word of another language."""
    head = adr_fields.head(document)
    headings = [section.heading for section in outline.sections(document.body)[1:]]
    if any(map(adr_words.speaks_of_status, [*headings[1:], *head.split("\n")])):
        return False
    has_parts = len(headings) > 1 or any(adr_fields.labelled(head))
    return "decision" in fields or "context" in fields or not has_parts


def _stated_status(document: Document, fields: Fields) -> _StatedStatus:
    if re.search(r"\d|\]\(", fields.get("successor", "")):
        return _StatedStatus("superseded", f"Superseded by {fields['successor']}")
    if _heading(document).startswith("~~") and adr_status.read(fields.get("status", "")) != "superseded":
        return _StatedStatus("archived")
    unlabelled = _unlabelled_statuses(document)
    if "status" in fields:
        stated = fields["status"]
        status = adr_status.read(stated)
        if not status:
            return _StatedStatus("proposed", stated, f'its status "{line(stated, _QUOTED_CHARS)}" cannot be read')
        # A banner is often added later, above a status that nobody changed.
        banners = [one for one in unlabelled if one.value == "superseded" and adr_status.successors(one.text)]
        if status == "active" and banners:
            return banners[0]
        return _StatedStatus(status, stated)
    if unlabelled:
        return min(unlabelled, key=lambda one: one.value == "active")
    if _is_understood(document, fields):
        return _StatedStatus("active")  # MADR makes the status optional
    return _StatedStatus("proposed", doubt="no status can be found in it")


def _body(document: Document) -> str:
    if titles.says_nothing(_heading(document)):
        return document.body.strip()
    return re.sub(r"\A\s*# .*\n", "", document.body).strip()


def read(document: Document) -> Found:
    fields = adr_fields.of(document)
    status = _stated_status(document, fields)
    numbered = _NUMBERED_NAME.match(os.path.basename(document.path))
    names = [id_of(document.path)]
    if numbered:
        names.append(numbered[1])
    successors = []
    if status.value == "superseded":
        successors = adr_status.successors(status.text)
    stated_date = outline.plain(fields.get("date", "").partition("\n")[0])
    return Found(
        type="decision",
        title=_title(document, fields, status.value),
        body=_body(document),
        maturity="established",
        status=status.value,
        created=foreign.first_date(stated_date, status.text, _heading(document), names[0]),
        names=names,
        successors=successors,
        doubt=status.doubt,
    )
