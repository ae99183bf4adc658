"""Decision records in the layouts that people use."""

import pytest

from memkit.exchange import adr, decision_log, foreign

REST = "\n\n## Context\n\nWe had to choose.\n\n## Decision\n\nUse Redis.\n"


def read(text, name="docs/adr/0001-queues.md"):
    document = foreign.parse(f"/shop/{name}", text)
    assert decision_log.read(document) is None
    assert adr.recognises(document)
    return adr.read(document)


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("## Status\n\nAccepted\n\nSuperceded by [4. Use SQS](0004-sqs.md)", "superseded"),
        ("## Status\n\nAccepted\n\nSupercedes [0. Use cron](0000-cron.md)", "active"),
        ("## Status\n\nSupercedes [0](0000-cron.md)\nSuperceded by [4](0004-sqs.md)", "superseded"),
        ("## Status\n\nAccepted\n\nAmended by [4](0004-sqs.md)", "active"),
        ("## Status\n\n- 2024-05-24: Proposed\n- 2024-06-03: Accepted", "active"),
        ("## Status\n\n- 2025-03-03: Deprecated\n- 2024-05-24: Accepted", "archived"),
        ("## Status\n\n- [ ] Proposed\n- [x] Rejected\n- [ ] Accepted", "archived"),
        ("## Status\n\n> Proposed", "proposed"),
        ("## 1. Status\n\n🟢 **Accepted** *2025-01-13*", "active"),
        ("## 📌 Status\n\n❌", "archived"),
        ("## Status\n\n<!-- Proposed | Accepted -->\n\n`REJECTED`", "archived"),
        ("## Status\n\nAccepted. The polling part is\nsuperseded by ADR 4.", "active"),
        ("## Status\n\nAccepted\n\nOpen questions remain.", "active"),
        ("## Status: Rejected", "archived"),
        ("# Status\n- Deprecated: no longer used", "archived"),
        ("Status\n------\n\nRejected", "archived"),
        ("**Status**\n\nRejected", "archived"),
        ("Status:\n- Rejected", "archived"),
        ("> **Status:** :x: Rejected", "archived"),
        ("__Status__: ~~Accepted~~ Deprecated", "archived"),
        ("**Date:** 2024-01-02 | **Status:** Draft", "proposed"),
        ("Status: Proposed → Accepted", "active"),
        ("Status: Draft (=> Accepted)", "proposed"),
        ("Status: Accepted (superseded by ADR-4)", "superseded"),
        ("Status: Accepted, later deprecated", "archived"),
        ("Status: Accepted (partially superseded by ADR-4)", "active"),
        ("Status: Accepted. Deprecated flags go in May.", "active"),
        ("Status: Not accepted", "archived"),
        ("Status: Accepted\nSuperseded by: ADR-4", "superseded"),
        ("Status: Accepted\nSuperseded by: none", "active"),
        ("> ⚠️ Superseded by [ADR-4](0004-sqs.md)\n\nStatus: Accepted", "superseded"),
        ("| | |\n|---|---|\n| **Status** | Rejected |", "archived"),
        ("| Status | Rejected |\n|---|---|\n| Date | 2024-01-02 |", "archived"),
        ("| Status | Author | Date |\n|---|---|---|\n| Accepted | Kim | 2024-01-02 |", "active"),
        ("| Author | Status |\n|---|---|\n| Kim | Rejected |", "archived"),
        ("![Status](https://badges.example/badge/Status-On%20Hold-red)", "proposed"),
        ('<img src="https://badges.example/badge/status-deprecated-red">', "archived"),
        ("**Rejected**", "archived"),
        ("Outcome: rejected", "archived"),
        ("This decision was reverted in May.", "archived"),
        ("- Estado: reemplazado por `0004`", "superseded"),
        ("## Estado\n\nAceptada", "active"),
        ("Statut : Accepté, remplace ADR 0", "active"),
        ("Statut : Remplacée par ADR 4", "superseded"),
        ("Status: Abgelehnt", "archived"),
        ("Situação: Proposto", "proposed"),
        ("Статус: Отклонён", "archived"),
        ("## ステータス\n\n承認済み (2026-04-14)", "active"),
        ("## ステータス\n\n承認待ち", "proposed"),
        ("状态：已废弃", "archived"),
        ("## 상태\n\n승인됨", "active"),
        ("```\nStatus: Rejected\n```", "active"),
        ("## Options\n\n### SQS\n\nStatus: Rejected", "active"),
        ("## Status\n\n![Status](https://badges.example/badge/status-accepted-green)", "active"),
        ("## Status\n\n> [!NOTE]\n> Accepted", "active"),
        ("##Status\nRejected", "archived"),
        ("Status - Rejected", "archived"),
        ("<table><tr><td>Status</td><td>Rejected</td></tr></table>", "archived"),
        ("| Status | Owner |\n|---|---|\n| Rejected | Kim |", "archived"),
        ("![](https://badges.example/badge/Rejected-red)", "archived"),
        ("![](https://badges.example/badge/draft-07-red)", "active"),
        ("Status: Accepted (no longer valid)", "archived"),
        ("> **Note:** This decision no longer applies.", "archived"),
        ("## Status quo\n\nCron.", "active"),
        ("", "active"),
    ],
)
def test_statuses(written, status):
    found = read(f"# Use Redis\n\n{written}{REST}")
    assert (found.status, found.doubt) == (status, "")


@pytest.mark.parametrize(
    "text",
    [
        f"# Use Redis\n\nStatus: Trialling{REST}",
        f"# Use Redis\n\nStatus: Accepted?{REST}",
        f"# Use Redis\n\nStatus: Proposed | Accepted | Deprecated{REST}",
        f"# Use Redis\n\n## Status\n\n- Proposed\n- Accepted\n- Rejected{REST}",
        f"# Use Redis\n\n## Status{REST}",
        f"# Use Redis\n\n## Status of this record\n\nParked{REST}",
        f"---\nstatus:\n---\n# Use Redis{REST}",
        f"---\nstatus: 3\n---\n# Use Redis{REST}",
        "# Käytä Redistä\n\n## Tila\n\nHylätty\n\n## Päätös\n\nRedis.",
    ],
)
def test_a_status_that_cannot_be_read_is_not_accepted(text):
    found = read(text)
    assert found.status == "proposed"
    assert "status" in found.doubt


def test_a_tag_or_a_folder_gives_the_status():
    assert read(f"# [Deprecated] Use Redis{REST}").status == "archived"
    assert read(f"# Use Redis{REST}", "adr/rejected/0001-x.md").status == "archived"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (f"# **ADR-0016** Use Redis for queues{REST}", "Use Redis for queues"),
        (f"# Shop - SHOP-ADR-0002 - Queue store{REST}", "Queue store: Use Redis"),
        (f"# ADR 7{REST}", "Use Redis"),
        (f"# Architecture Decision Record\n\n## Title\n\nKeep queues in Redis{REST}", "Keep queues in Redis"),
        (f"{REST}\n# References\n\n- A book", "Use Redis"),
        ("Status: Accepted\n\n# References\n\n- A book", "queues"),
        ("Status: Accepted\n\n## Further reading\n\n- A book", "queues"),
        ('# Which store?\n\n## Decision Outcome\n\nChosen option: "Redis", because it runs.', "Which store: Redis"),
        (f"# 3 replicas are enough{REST}", "3 replicas are enough"),
    ],
)
def test_a_title_states_the_decision(text, title):
    assert read(text).title == title


ASCIIDOC = """// Status: Accepted
[[top]]
= ADR-0001: Keep queues in Postgres
:toc:
{}

== Context

[source,sh]
----
# Status: Accepted
----

== Decision

Postgres.
"""
RESTRUCTURED = """.. _adr-1:

############################
0001 Keep queues in Postgres
############################

{}

.. Statuses
   - Accepted

Context
*******

.. code-block:: sh

   # Decision

Decision
********

Postgres.
"""


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("adoc", ASCIIDOC.format(":status: Superseded by ADR-4")),
        ("adoc", ASCIIDOC.format("\n== Status\n\nSuperseded by xref:0004-sqs.adoc[SQS]")),
        ("adoc", ASCIIDOC.format('\n[cols="1,3"]\n|===\n|Owner\n|Kim\n\nh|Status\n|Superseded by 4\n|===')),
        ("adoc", ASCIIDOC.format("\nStatus:: Superseded by <<0004-sqs.adoc#,4>>")),
        ("rst", RESTRUCTURED.format(":Status: Superseded by ADR 4")),
        ("rst", RESTRUCTURED.format("Status\n******\n\n**Superseded** by :doc:`0004-sqs`")),
    ],
)
def test_asciidoc_and_restructured_text(ending, text):
    found = read(text, f"adr/0001-queues.{ending}")
    assert (found.title, found.status) == ("Keep queues in Postgres", "superseded")
    assert found.successors[-1].lstrip("0") == "4"
    assert found.body.endswith("## Decision\n\nPostgres.")


@pytest.mark.parametrize(
    "text",
    [
        "# Log\n## ADR-001: Store cents\n**Status:** Accepted\n### Decision\nCents.\n```\n## ADR-009: No\n```\n"
        "## ADR-002: Use Mongo\n**Status:** Rejected\n### Decision\nNo.",
        "# Decisions\n## Format\n- Status: accepted or not\n## 2024\n### Store cents\n- Decision: cents\n"
        "### Use Mongo\n- Status: rejected\n- Decision: no",
        "# Decisions\n## 2024-01-02 — Store cents\nFloats drift.\n## 2024-02-03 — Use Mongo\nRejected.",
        "# 1. Store cents\n## Status\nAccepted\n## Context\nx\n## Decision\nCents\n"
        "# 2. Use Mongo\n## Status\nRejected\n## Context\ny\n## Decision\nNo",
        "# Decisions\n\n| # | Decision | Status | Why |\n|-|-|-|-|\n| 1 | Store cents | ✅ | Drift |\n"
        "| 2 | Use Mongo | Rejected | |",
        "# Decisions\n## Accepted\n### ADR-1: Store cents\nx\n## Rejected ideas\n### ADR-2: Use Mongo\ny",
        "# Decisions\n## Purpose\nA log.\n## Store cents\nFloats drift.\n## ~~Use Mongo~~\nIt is fast.",
        "# Decisions\n## 2024-01-02\n**Decision:** Store cents.\n## Rejected\n- Use Mongo",
        "# Decisions\n\n- 2024-01-02: Store cents. Floats drift.\n- 2024-02-03: Use Mongo\n  - Status: rejected",
    ],
)
def test_a_log_in_one_file(text):
    log = decision_log.read(foreign.parse("/shop/DECISIONS.md", text))
    assert [(found.title, found.status) for found in log.found] == [
        ("Store cents", "active"),
        ("Use Mongo", "archived"),
    ]


def test_an_index_is_no_log_and_nor_is_a_record_with_numbered_points():
    index = "# Decisions\n\n| Id | Title | Status |\n|-|-|-|\n| [1](adr/0001-a.md) | Store cents | Accepted |"
    assert decision_log.read(foreign.parse("/shop/decisions.md", index)) is None
    assert read(f"# Use Redis{REST}\n### D1: One\nx\n### D2: Two\ny", "adr/queues.md").title == "Use Redis"
    assert read(f"# Use Redis{REST}", "docs/record-architecture-decisions.md").title == "Use Redis"


def test_the_deprecated_directive_of_restructured_text_is_a_status():
    text = RESTRUCTURED.format(".. deprecated:: 2.0\n   Queues have moved.")
    assert read(text, "adr/0001-queues.rst").status == "archived"


def test_a_decision_about_a_template_or_a_date_format_is_no_template():
    decisions = ["ADR-1: Write dates as YYYY-MM-DD", "ADR-2: Use a pull request template"]
    templates = ["ADR-0: Decision record template", "ADR-3: Title (YYYY-MM-DD)", "ADR-NNN: Use something"]
    text = "".join(f"## {heading}\nStatus: Accepted\n" for heading in decisions + templates)
    log = decision_log.read(foreign.parse("/shop/DECISIONS.md", text))
    assert [found.title for found in log.found] == ["Write dates as YYYY-MM-DD", "Use a pull request template"]
    assert log.left_out == templates


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("- Store cents\n- Use Mongo, see [why](mongo.md)", ["Use Mongo, see why"]),
        (
            "| Id | Decision |\n|-|-|\n| A | Store cents |\n| [B](b.md) | Use Mongo |\n\n- Use Redis",
            ["B | Use Mongo", "Use Redis"],
        ),
    ],
)
def test_the_rows_and_items_that_a_log_leaves_out_are_named(text, left_out):
    log = decision_log.read(foreign.parse("/shop/DECISIONS.md", f"# Decisions\n\n{text}"))
    assert [found.title for found in log.found] == ["Store cents"]
    assert log.left_out == left_out
