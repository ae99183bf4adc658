"""`export`: notes as JSON Lines, as a section of AGENTS.md, or as MADR files."""

from typing import Literal, get_args

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.exchange import agents_file, madr, own_export
from memkit.exchange.madr import Exported
from memkit.folder import files
from memkit.folder.files import display_path

Format = Literal["jsonl", "agents", "madr"]
FORMATS: tuple[Format, ...] = get_args(Format)


def format_named(written: str) -> Format:
    for form in FORMATS:
        if form == written:
            return form
    raise MemkitError("--format takes jsonl, agents or madr.")


def _write_new(path: str, content: bytes) -> None:
    if files.read(path) not in (None, content):
        raise MemkitError(f"{display_path(path)} exists. Choose another name, or remove it first.")
    files.write(path, content)


def as_text(view: View, form: Format) -> str:
    if form == "madr":
        raise MemkitError("MADR is a file per decision. Name their folder with --output.")
    if form == "agents":
        return agents_file.section(view)
    return own_export.text(view)


def write(view: View, form: Format, path: str) -> Exported:
    """For MADR, the path is a folder."""
    if form == "madr":
        return madr.write(view, path)
    if form == "agents":
        agents_file.write(view, path)
    else:
        _write_new(path, own_export.text(view).encode())
    return Exported(written=[path], kept=[])
