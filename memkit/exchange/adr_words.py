"""What decision records call their parts and their statuses, in the languages that they are commonly written in."""

import re
import unicodedata
from typing import Literal

from memkit.folder.kinds import Status

Part = Literal["status", "date", "title", "context", "decision", "successor", "other"]

_PARTS: dict[Part, str] = {
    "status": """status, state, current status, status history, status and date, status date,
        decision status, adr status, estado, estatus, situação, statut,
        état, stato, zustand, stan, stav, durum, trạng thái, статус, состояние, 状态, 狀態, ステータス, 状態,
        상태""",
    "date": """date, decided, decided on, decision date, date decided, created, fecha, data, datum, tarih, дата,
        日期, 日付, 決定日, 날짜, 일자""",
    "title": "title, título, titre, titel, titolo, tytuł, название, 标题, タイトル, 제목",
    "context": """context, context and problem statement, background, problem, problem statement, why, rationale,
        reason, motivation, contexto, contexte, kontext, contesto, kontekst, контекст, 背景, 上下文,
        コンテキスト, 배경, 맥락, 컨텍스트""",
    "decision": """decision, decision outcome, the decision, decision made, decision summary,
        decision and rationale, what, choice, chosen option, decisão, entscheidung, decisione, besluit,
        beslissing, decyzja, beslut, beslutning, karar, решение, рішення, 决策, 决定, 決策, 決定, 決定事項,
        決定内容, 결정, 결정 사항""",
    "successor": "superseded by, superceded by, replaced by",
    "other": """consequences, references, links, notes, summary, overview, introduction, alternatives, options,
        index, considered options, alternatives considered, see also, related, resources, contents,
        table of contents, metadata, general, misc, other, adr, architecture decision record,
        architectural decision record, decision record, consecuencias, consequências, konsequenzen, conséquences,
        referencias, further reading, more information, decision drivers, appendix, owner, author, deciders""",
}
# A star stands for any ending.
_STATUSES: dict[Status, str] = {
    "superseded": """superseded, superceded, superseeded, replaced, reemplazad*, remplazad*, sustituid*,
        substituíd*, superad*, remplacé*, ersetzt, abgelöst, sostituit*, vervangen, zastąpion*, ersatt,
        erstattet, заменен*, замещен*, замінен*, 已取代, 已被取代, 被取代, 已替代, 已被替代, 置換*, 置き換え*,
        대체*""",
    "archived": """rejected, deprecated, withdrawn, obsolete*, abandoned, declined, retired, reverted, reversed,
        revoked, cancelled, canceled, dropped, dead, outdated, archived, not accepted, not adopted, won't do,
        no longer valid, no longer applies, no longer applicable, no longer in force,
        rechazad*, obsolet*, descartad*, deprecad*, retirad*, rejeitad*, depreciad*, descontinuad*, rejeté*,
        refusé*, déprécié*, abandonné*, abgelehnt, verworfen, veraltet, überholt, zurückgezogen, rifiutat*,
        respint*, deprecat*, afgewezen, verworpen, verouderd, odrzucon*, nieaktualn*, wycofan*, avvisad, avvist,
        reddedildi, отклонен*, устарел*, отменен*, відхилен*, 已拒绝, 拒绝, 已否决, 已废弃, 废弃, 已弃用, 弃用,
        已廢棄, 却下*, 廃止*, 非推奨*, 不採用*, 거부*, 기각*, 폐기*""",
    "proposed": """proposed, proposal, draft, pending, on hold, open, in review, under review, in progress, wip,
        rfc, under discussion, in discussion, deferred, postponed, provisional, undecided, not yet accepted,
        propuest*, borrador, pendiente, propost*, rascunho, pendente, proposé*, brouillon, en attente,
        vorgeschlagen, vorschlag, entwurf, offen, bozza, voorgesteld, concept, proponowan*, zaproponowan*,
        föreslagen, foreslått, önerildi, предложен*, черновик, запропонован*, 提议*, 提議*, 已提议, 草案, 草稿,
        待定, 提案*, 検討中, 保留*, 承認待ち, 下書き, 제안*, 초안, 검토*, 승인 대기*""",
    "active": """accepted, approved, adopted, active, decided, implemented, agreed, final, done, completed,
        ratified, in effect, in force, amended, aceptad*, aprobad*, vigente, implementad*, aceito, aceita,
        aceite, aprovad*, accepté, acceptée, approuvé, approuvée, adopté, adoptée, validé, validée, akzeptiert,
        angenommen, beschlossen, entschieden, genehmigt, umgesetzt, accettat*, approvat*, geaccepteerd, aanvaard,
        goedgekeurd, zaakceptowan*, przyjęt*, accepterad, godkänd, godkjent, akseptert, kabul edildi, принят,
        принято, принята, утвержден, утверждено, прийнято, 已接受, 接受, 已采纳, 采纳, 已採納, 已批准, 已通过,
        承認, 承認済, 承認済み, 採用, 採用済み, 採択, 受理, 決定, 승인, 승인됨, 채택, 채택됨, 수락됨, 확정""",
}


def folded(text: str) -> str:
    """In lower case and without accents, which people leave out."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _listed(words: str) -> list[str]:
    return [folded(word.strip()) for word in words.split(",")]


def _pattern(words: str) -> re.Pattern[str]:
    choices = [re.escape(word).replace(r"\*", r"\w*") for word in _listed(words)]
    return re.compile(rf"(?:{'|'.join(choices)})(?!\w)")


_PART_BY_NAME = {name: part for part, names in _PARTS.items() for name in _listed(names)}
_STATUS_PATTERNS = {status: _pattern(words) for status, words in _STATUSES.items()}


def part_named(label: str) -> Part | None:
    """The part that a heading or a label names, whatever number, emoji or translation in brackets goes with it."""
    name = re.split(r"[(/]", folded(label))[0]
    return _PART_BY_NAME.get(" ".join(re.findall(r"[^\W\d_]+", name)))


def speaks_of_status(line: str) -> bool:
    """Whether a line opens with a word for "status", whatever follows."""
    opening = re.findall(r"[^\W\d_]+", folded(line))[:2]
    return bool(opening) and part_named(opening[0]) == "status" and opening[0] != "state" and opening[-1] != "quo"


def opening_status(text: str) -> tuple[Status, str] | None:
    """The status that a folded text opens with, and the rest of the text."""
    for status, pattern in _STATUS_PATTERNS.items():
        if word := pattern.match(text):
            return status, text[word.end() :]
    return None
