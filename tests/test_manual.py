import re
import subprocess
import sys

from scratch_home import REPOSITORY

from memkit.commands import COMMANDS
from memkit.folder import settings


def test_the_command_reference_is_current():
    generated = subprocess.check_output([sys.executable, "-P", REPOSITORY / "scripts/reference.py"], text=True)
    assert generated == (REPOSITORY / "docs/commands.md").read_text()
    assert [name for name in COMMANDS if f"memkit {name}" not in generated.partition(f"### `memkit {name}")[2]] == []


def test_the_command_reference_has_no_hidden_option_and_no_doubled_marks():
    reference = (REPOSITORY / "docs/commands.md").read_text()
    assert [flaw for flaw in ("--hosts-only", ": None", "....", "[[") if flaw in reference] == []


def test_every_setting_is_documented():
    assert [key for key in settings.KEYS if f"`{key}`" not in (REPOSITORY / "docs/tuning.md").read_text()] == []


def test_links_lead_somewhere():
    for page in [REPOSITORY / "README.md", *REPOSITORY.glob("docs/*.md")]:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", path.read_text())
                assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_completion_in_bash(installed):
    script = 'eval "$(memkit completion bash)"; COMP_WORDS=(memkit "$@"); COMP_CWORD=$#; '
    script += '_memkit_completion memkit; echo "${COMPREPLY[@]}"'

    def completed(*words):
        return subprocess.check_output(["bash", "-c", script, "bash", *words], text=True).split()

    assert (completed("rev"), completed("search", "--ses")) == (["reviewed", "review"], ["--sessions"])
