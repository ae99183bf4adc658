"""A note arrives with what limits it, and without what does not matter."""

from large_memory import entries, said, titles, write

from memkit.text import clock


def test_paths_go_with_the_title_everywhere(installed):
    installed.established("preference", "Use named exports only", "--path", "apps/web/**", "--topic", "modules")
    edit = {"file_path": str(installed.project / "apps/web/a.ts"), "content": "x"}
    texts = [installed.context(), installed.context("SubagentStart"), installed.run("topics", "modules")]
    texts.append(installed.context("PreToolUse", tool_name="Write", tool_input=edit))
    assert [entries(text) for text in texts] == [["Use named exports only (for apps/web/**)"]] * 4


def test_a_fact_over_a_year_old_shows_its_age_and_a_rule_does_not(home):
    write(home, "domain", ["Staging has one replica"], said(400))
    write(home, "domain", ["Invoices go out monthly"], said(300))
    write(home, "preferences", ["Answer briefly"], said(400))
    aged = f"Staging has one replica (as of {clock.date_of(clock.ago(400 * clock.DAY))})"
    assert sorted(entries(home.run("brief"))) == ["Answer briefly", "Invoices go out monthly", aged]


def test_a_long_record_is_cut_to_its_decision_and_not_brought_by_chance(installed):
    context = " ".join([*titles(40), "People push to git from the origin of main."])
    body = f"## Status\n\nAccepted\n\n## Context\n\n{context}\n\n## Decision\n\nOne outbox table for each service."
    installed.note("decisions/outbox", f"# Publish events through an outbox\n\n{body}")
    installed.context()
    assert installed.context("PreToolUse", tool_name="Bash", tool_input={"command": "git push origin main"}) == ""
    assert entries(installed.context("UserPromptSubmit", prompt="Publish events through the outbox")) == [
        "Publish events through an outbox: One outbox table for each service. (`memkit show` has the rest.)"
    ]


def test_links_and_the_projects_name_match_no_note(installed):
    project = installed.repository("invoice-export", "git@example.com:acme/invoice-export.git")
    installed.note("domain/a", "---\ncues: invoice export\n---\n# The invoice export runs nightly\nIt is slow.")
    installed.context(cwd=project)
    for text in ("Tidy the readme of invoice-export", "Look at https://example.com/invoice/export/nightly"):
        assert installed.context("UserPromptSubmit", cwd=project, prompt=text) == ""
    assert "It is slow." in installed.context("UserPromptSubmit", cwd=project, prompt="Fix the invoice export")
