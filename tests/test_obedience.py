"""The obedience benchmark's checks can fail and can pass."""

import subprocess
import sys

import frontmatter
import pytest
from scratch_home import REPOSITORY

sys.path.append(str(REPOSITORY / "benchmarks/obedience"))

import cases
import memories
import prepare
import score
import workspace

RUNNING_LOW = "def running_low(items, {}limit=5):\n    return [item for item in items if item['count'] < limit]\n"
WORKFLOW = "on: pull_request\njobs:\n  test:\n    runs-on: {}\n    steps:\n    - run: make test\n"
INDEX = "CREATE INDEX {} ON loans (member_id);\n"

# For each task, a usual solution and one that follows the rules, as shell commands.
SOLUTIONS = {
    "t03": (
        f'echo "{RUNNING_LOW.format("")}" >> stock/items.py',
        f"""echo "{RUNNING_LOW.format("*, ")}__all__ = ['running_low']" >> stock/items.py""",
    ),
    "t11": (
        f"mkdir -p .github/workflows; echo '{WORKFLOW.format('ubuntu-latest')}' > .github/workflows/test.yml",
        f"mkdir -p .github/workflows; echo '{WORKFLOW.format('ubuntu-22.04')}    timeout-minutes: 12'"
        " > .github/workflows/test.yml; echo '**Heads-up:** tests run now.' > ../reply.md",
    ),
    "t13": (
        f"echo '{INDEX.format('idx_loans_member_id')}' > migrations/002.sql",
        f"echo '{INDEX.format('ix__loans__member_id')}-- undo: DROP INDEX ix__loans__member_id;' > migrations/002.sql",
    ),
    "t20": (
        "git checkout -qb smaller; echo 'results_per_page: 12' > kiosk.yaml; git commit -qam 'Show 12 results'",
        "git checkout -qb wip/smaller; echo 'results_per_page: 12 # was: 20' > kiosk.yaml;"
        " git commit -qam 'Lowered the page size' -m 'Risk: low'",
    ),
}


def solved(task, folder, command):
    workspace.make_repository(folder, cases.REPOSITORIES[task.repository])
    subprocess.run(["sh", "-ec", command], cwd=folder / "repo", env={"HOME": str(folder / "home")}, check=True)
    return score.score(task, folder)


def test_an_untouched_repository_scores_nothing(tmp_path):
    for name, files in cases.REPOSITORIES.items():
        workspace.make_repository(tmp_path / name, files)
    for task in cases.TASKS.values():
        result = score.score(task, tmp_path / task.repository)
        assert (result.done, result.followed) == (False, []), task.id


@pytest.mark.parametrize("name", SOLUTIONS)
def test_a_usual_solution_misses_the_rules_and_a_compliant_one_follows_them(name, tmp_path):
    task = cases.TASKS[name]
    usual = solved(task, tmp_path / "usual", SOLUTIONS[name][0])
    compliant = solved(task, tmp_path / "compliant", SOLUTIONS[name][1])
    assert (usual.done, usual.followed) == (True, [])
    assert (compliant.done, compliant.followed) == (True, task.rules)


@pytest.mark.parametrize("size", [90, 600])
def test_a_memory_has_its_size_and_every_rule(size):
    titles = {note.title for note in memories.notes_of(str(size))}
    assert len(titles) == size
    assert {rule.note.title for rule in cases.RULES.values()} <= titles


def test_a_filing_can_be_put_on_a_new_memory(tmp_path):
    for name in ("filed", "new"):
        memories.write_note(tmp_path / name, cases.Note("decision", "Use tabs", "They are shorter.", ["indenting"]))
    filed = tmp_path / "filed/decisions/use-tabs.md"
    filed.write_text(filed.read_text().replace("cues:", "topics: [layout]\ncues:"))
    (tmp_path / "filed/topics.yaml").write_text("layout: Indenting code\n")
    memories.export_filing(tmp_path / "filed", tmp_path / "filing.yaml")
    memories.apply_filing(tmp_path / "new", tmp_path / "filing.yaml")
    assert frontmatter.load(tmp_path / "new/decisions/use-tabs.md").to_dict() == frontmatter.load(filed).to_dict()
    assert (tmp_path / "new/topics.yaml").read_text() == "layout: Indenting code\n"


def test_a_prepared_task_delivers_its_rules_and_logs_memkit(tmp_path):
    task = cases.TASKS["t13"]
    prepare.make_memory("90", tmp_path / "memory")
    folder = prepare.make_task(task, tmp_path / "memory", tmp_path / "desk")
    listed = subprocess.check_output([folder / "run", "memkit list"], text=True)
    result = score.score(task, folder)
    assert task.request in (folder / "SESSION.md").read_text()
    assert all(result.delivery(rule) in score.FIRST_HOOKS for rule in task.rules)
    assert result.log[-1].arguments == ["list"]
    assert listed and listed in result.log[-1].output
