"""Reading files as people save them, and writing them whole or not at all."""

from __future__ import annotations

import os

from memkit.errors import MemkitError
from memkit.text.digests import digest

MAX_TEXT_BYTES = 1_000_000
_RESERVED = frozenset(
    ["con", "prn", "aux", "nul", "index", *(f"{port}{n}" for port in ("com", "lpt") for n in range(10))]
)


def home() -> str:
    return os.path.expanduser("~")


def absolute(path: str) -> str:
    """A path as a person typed it."""
    return os.path.abspath(os.path.expanduser(path))


def inside(path: str, folder: str) -> bool:
    path, folder = os.path.normcase(path), os.path.normcase(folder).rstrip("/\\")
    return path == folder or path.startswith((folder + "/", folder + os.sep))


def display_path(path: str) -> str:
    """A path as it is written for people, from `~` where possible."""
    return "~" + path[len(home()) :] if len(home()) > 1 and inside(path, home()) else path


def packaged(folder: str, *parts: str) -> str:
    """A file that ships in `skills`, `steering` or `templates`: in the package, or beside it in a checkout."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    base = package if os.path.isdir(os.path.join(package, folder)) else os.path.dirname(package)
    return os.path.join(base, folder, *parts)


def reserved(name: str) -> bool:
    return name.lower() in _RESERVED


def safe_name(name: str) -> str:
    """The name itself if every system takes it as a file name, else a stand-in that is just as unique."""
    plain = "".join([c for c in name[:80] if c.isalnum() or c in "-_"])
    return name if plain == name and name and not reserved(name) else f"{plain[:40]}-{digest(name)}".strip("-")


def signature(path: str) -> str:
    """Changes whenever the file does. Empty if there is no such file."""
    try:
        return signature_of(os.stat(path))
    except (FileNotFoundError, NotADirectoryError):
        return ""


def signature_of(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as found:
            return [entry for entry in found if not entry.name.startswith(".")]
    except (FileNotFoundError, NotADirectoryError):
        return []


def signatures(folder: str, endings: tuple[str, ...], depth: int = 8) -> dict[str, str]:
    """The signature of each file with one of these endings under a folder, by path."""
    found = {}
    for entry in entries(folder):
        if entry.name.lower().endswith(endings) and entry.is_file():
            try:
                found[entry.path] = signature_of(entry.stat())
            except FileNotFoundError:
                continue
        elif depth and entry.is_dir():
            found.update(signatures(entry.path, endings, depth - 1))
    return found


def read(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def decode(data: bytes, name: str) -> str:
    """Text with plain line ends, from UTF-8, UTF-16 or Windows-1252."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        text = data.decode("utf-16", "replace")
    elif len(data) > 3 and data[0:4].count(0) == 2:
        text = data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    else:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
    if "\0" in text:
        raise MemkitError(f"{name}, line 1: not a text file. Save it as UTF-8.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str) -> str:
    with open(path, "rb") as file:
        data = file.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise MemkitError(f"{display_path(path)} is larger than {MAX_TEXT_BYTES:,} bytes. Shorten or split it.")
    return decode(data, display_path(path))


def write(path: str, data: bytes, mode: int = 0o600, *, durable: bool = True) -> None:
    """Replace a file in one step. A symlink stays a symlink, and an existing file keeps its permissions."""
    if os.path.islink(path):
        path = os.path.realpath(path)
    folder, name = os.path.split(path)
    os.makedirs(folder, exist_ok=True)
    if os.path.exists(path):
        mode = os.stat(path).st_mode & 0o777
    draft = os.path.join(folder, f".{name[:100]}.{os.getpid()}.tmp")
    try:
        with open(draft, "wb", opener=_private) as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.chmod(draft, mode)
        os.replace(draft, path)
    except OSError as error:
        remove(draft)
        raise OSError(error.errno, error.strerror, path) from error


def append_line(path: str, line: str) -> None:
    """Add a line in one write. A line that an earlier crash left unfinished is closed first."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "a+b", opener=_private) as file:
        torn = file.tell() and file.seek(-1, os.SEEK_END) >= 0 and file.read(1) != b"\n"
        file.write((b"\n" if torn else b"") + line.encode("utf-8", "replace") + b"\n")


def remove(path: str) -> None:
    if os.path.lexists(path):
        try:
            os.remove(path)
        except FileNotFoundError:
            return


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
