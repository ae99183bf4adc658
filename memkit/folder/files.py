"""Reading files as people save them, and writing them whole or not at all."""

import codecs
import io
import os
import sys
from collections.abc import Callable
from typing import TypeVar

from memkit.errors import MemkitError
from memkit.text.digests import digest

if sys.platform == "win32":
    from memkit.folder import windows

T = TypeVar("T")

MAX_TEXT_BYTES = 1_000_000
MAX_FOLDER_DEPTH = 8
PRIVATE_MODE = 0o600
SHARED_MODE = 0o644

_PERMISSION_BITS = 0o777
_MAX_NAME_CHARS = 80
_STAND_IN_PREFIX_CHARS = 40
_DRAFT_NAME_CHARS = 100
_TWO_UTF16_UNITS = 4  # in bytes

# Windows keeps the names of its devices, and memkit keeps "index".
_WINDOWS_PORTS = [f"{port}{digit}" for port in ("com", "lpt") for digit in "0123456789"]
_RESERVED = frozenset(["con", "prn", "aux", "nul", *_WINDOWS_PORTS, "index"])


def home() -> str:
    return os.path.expanduser("~")


def absolute(path: str) -> str:
    """A path as a person typed it."""
    return os.path.abspath(os.path.expanduser(path))


def inside(path: str, folder: str) -> bool:
    """Whether a path is this folder or lies under it."""
    path = os.path.normcase(path)
    folder = os.path.normcase(folder).rstrip("/\\")
    return path == folder or path.startswith((folder + "/", folder + os.sep))


def display_path(path: str) -> str:
    """A path as it is written for people, from `~` where possible."""
    home_folder = home()
    home_is_root = len(home_folder) <= 1
    if home_is_root or not inside(path, home_folder):
        return path
    return "~" + path[len(home_folder) :]


def posix_path(path: str) -> str:
    """A path as `sh` has it. For Git Bash, C:\\Users is /c/Users."""
    drive, rest = os.path.splitdrive(path)
    if drive.endswith(":"):
        path = f"/{drive[0].lower()}{rest}"
    return path.replace(os.sep, "/")


def packaged(folder: str, *parts: str) -> str:
    """A file that ships in `skills`, `steering` or `templates`: in the package, or beside it in a checkout."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    if os.path.isdir(os.path.join(package, folder)):
        return os.path.join(package, folder, *parts)
    checkout = os.path.dirname(package)
    return os.path.join(checkout, folder, *parts)


def reserved(name: str) -> bool:
    return name.lower() in _RESERVED


def safe_name(name: str) -> str:
    """The name itself if every system takes it as a file name, else a stand-in that is just as unique."""
    plain = "".join([character for character in name[:_MAX_NAME_CHARS] if character.isalnum() or character in "-_"])
    if name and plain == name and not reserved(name):
        return name
    stand_in = f"{plain[:_STAND_IN_PREFIX_CHARS]}-{digest(name)}"
    return stand_in.strip("-")


def signature(path: str) -> str:
    """Changes whenever the file does. Empty if there is no such file."""
    try:
        return signature_of(os.stat(path))
    except (FileNotFoundError, NotADirectoryError):
        return ""


def signature_of(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def entries(folder: str) -> list[os.DirEntry[str]]:
    """What a folder holds, without hidden files. Empty if there is no such folder."""
    try:
        with os.scandir(folder) as found:
            return [entry for entry in found if not entry.name.startswith(".")]
    except (FileNotFoundError, NotADirectoryError):
        return []


def signatures(folder: str, endings: tuple[str, ...], depth: int = MAX_FOLDER_DEPTH) -> dict[str, str]:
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


def changed(found: dict[str, str], known: dict[str, str]) -> list[str]:
    """The paths that are new, have gone or have another signature, between two results of `signatures`."""
    if found == known:
        return []
    return sorted(path for path in found.keys() | known.keys() if found.get(path) != known.get(path))


def _when_free(step: Callable[[], T]) -> T:
    if sys.platform == "win32":
        return windows.when_free(step)
    return step()


def read(path: str) -> bytes | None:
    """A file's bytes, or None if there is no such file."""
    try:
        with _when_free(lambda: open(path, "rb")) as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def read_utf8(path: str) -> str:
    """The text of a file that a program wrote. Empty if there is no such file."""
    data = read(path) or b""
    return data.decode("utf-8", "replace")


def _decode_any(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    # In UTF-16 without a byte order mark, half the bytes of Latin letters are zero.
    start = data[:_TWO_UTF16_UNITS]
    if len(start) == _TWO_UTF16_UNITS and start.count(b"\0") == len(start) // 2:
        if start.startswith(b"\0"):
            return data.decode("utf-16-be", "replace")
        return data.decode("utf-16-le", "replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def decode(data: bytes, name: str) -> str:
    """Text with plain line ends, from UTF-8, UTF-16 or Windows-1252."""
    text = _decode_any(data)
    if "\0" in text:
        raise MemkitError(f"{name}, line 1: not a text file. Save it as UTF-8.")
    text = text.lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str) -> str:
    """The text of a file that a person may have saved, in any encoding that `decode` knows."""
    with _when_free(lambda: open(path, "rb")) as file:
        data = file.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise MemkitError(f"{display_path(path)} is larger than {MAX_TEXT_BYTES:,} bytes. Shorten or split it.")
    return decode(data, display_path(path))


def write(path: str, data: bytes, mode: int = PRIVATE_MODE, *, durable: bool = True) -> None:
    """Replace a file in one step. A symlink stays a symlink, and an existing file keeps its permissions."""
    if os.path.islink(path):
        path = os.path.realpath(path)
    folder, name = os.path.split(path)
    os.makedirs(folder, exist_ok=True)
    if os.path.exists(path):
        mode = os.stat(path).st_mode & _PERMISSION_BITS
    draft = os.path.join(folder, f".{name[:_DRAFT_NAME_CHARS]}.{os.getpid()}.tmp")
    try:
        with open(draft, "wb", opener=_open_private) as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.chmod(draft, mode)
        _when_free(lambda: os.replace(draft, path))
    except OSError as error:
        remove(draft)
        raise OSError(error.errno, error.strerror, path) from error


def append_line(path: str, line: str) -> None:
    """Add a line in one write. A line that an earlier crash left unfinished is closed first."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    data = line.encode("utf-8", "replace") + b"\n"
    with _when_free(lambda: open(path, "a+b", opener=_open_private)) as file:
        if sys.platform == "win32":
            with windows.sole_appender(file.fileno()):
                _append(file, data)
        else:
            _append(file, data)


def _append(file: io.BufferedRandom, data: bytes) -> None:
    if file.seek(0, os.SEEK_END) > 0:
        file.seek(-1, os.SEEK_END)
        if file.read(1) != b"\n":
            data = b"\n" + data
    file.write(data)
    file.flush()


def remove(path: str) -> None:
    """Delete a file, if there is one."""
    if os.path.lexists(path):
        try:
            _when_free(lambda: os.remove(path))
        except FileNotFoundError:
            return  # another process got there first


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, PRIVATE_MODE)
