"""Asking git and ssh which project a repository is. It takes a few processes, so the answer is cached."""

import os
import re
import subprocess
from typing import NamedTuple

from memkit.folder import files, git, projects, remotes
from memkit.folder.projects import Checkout

_SECONDS = 2
_SSH_ADDRESS = r"^(?:(?:git\+)?ssh://(?:[^@/]+@)?([\w][\w.-]*)|(?:[^@/:]+@)?([\w][\w.-]*)(?=:(?!//|:)))"


class Identity(NamedTuple):
    id: str
    former_ids: list[str]
    sources: list[str]  # the files that decide it


class _Setting(NamedTuple):
    file: str
    key: str
    value: str


def _main_remote(urls: dict[str, str]) -> str:
    """The URL of `origin`, or else of the first remote. Empty if there is none."""
    return urls.get("origin") or next(iter(urls.values()), "")


def _first_release_remote(git_config: str) -> str:
    """The remote as the first release read it, without git. Notes may be stored under the id that it gave."""
    urls: dict[str, str] = {}
    remote = ""
    for line in map(str.strip, git_config.split("\n")):
        key, _, value = line.partition("=")
        if line.lower().startswith('[remote "'):
            remote = line.split('"')[1]
        elif line.startswith("["):
            remote = ""
        elif remote and key.strip().lower() == "url":
            urls.setdefault(remote, value)
    return _main_remote(urls)


def _id_or_path(checkout: Checkout, id: str) -> str:
    """A repository without a remote is known by its path, and so is one whose remote is a relative path."""
    if id.startswith("."):
        id = os.path.normpath(os.path.join(checkout.main, id))
    return id.removesuffix("/.git") or checkout.main


def _git(checkout: Checkout, *arguments: str) -> str | None:
    """Naming the directory makes git answer for a repository of another owner too."""
    return git.ask(checkout.top, f"--git-dir={checkout.common_dir}", *arguments, seconds=_SECONDS)


def _settings(listing: str) -> list[_Setting]:
    fields = listing.split("\0")
    found = []
    for origin, entry in zip(fields[::2], fields[1::2], strict=False):
        key, _, value = entry.partition("\n")
        found.append(_Setting(origin.removeprefix("file:"), key, value))
    return found


def _ssh_config() -> str:
    return os.path.join(files.home(), ".ssh", "config")


def _real_host(alias: str) -> str:
    """The host that ssh would connect to. `-G` only prints its settings."""
    try:
        done = subprocess.run(
            ["ssh", "-G", "-F", _ssh_config(), alias], capture_output=True, stdin=subprocess.DEVNULL, timeout=_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return alias
    stated = re.search(r"(?m)^hostname (\S+)", done.stdout.decode("utf-8", "replace"))
    # An address, or a front such as ssh.example.com, is only a way to reach the host that the URL names.
    if not stated or re.fullmatch(r"[\d.]+|.*:.*", stated[1]) or stated[1].endswith(f".{alias}"):
        return alias
    return stated[1]


def without_ssh_alias(url: str) -> str:
    address = re.match(_SSH_ADDRESS, url)
    if not address or remotes.is_local(url) or not os.path.isfile(_ssh_config()):
        return url
    start, end = address.span(address.lastindex or 0)
    return url[:start] + _real_host(url[start:end]) + url[end:]


def _remote_urls(settings: list[_Setting]) -> dict[str, str]:
    """The first URL of each remote, by the remote's name."""
    urls: dict[str, str] = {}
    for setting in settings:
        if setting.key.startswith("remote.") and setting.key.endswith(".url"):
            name = setting.key.removeprefix("remote.").removesuffix(".url")
            urls.setdefault(name, setting.value)
    return urls


def _real_url(checkout: Checkout, written: str) -> str:
    """A remote's URL after git's `insteadOf` rules and ssh's aliases."""
    if not written:
        return ""
    rewritten = _git(checkout, "ls-remote", "--get-url", "--", written) or written
    if remotes.is_local(rewritten):  # a mirror on this machine is only a way to reach the repository
        return without_ssh_alias(written)
    return without_ssh_alias(rewritten)


def ask(checkout: Checkout) -> Identity:
    config = os.path.join(checkout.common_dir, "config")
    first_release_url = _first_release_remote(projects.read_git_file(config))
    first_release_id = _id_or_path(checkout, remotes.plain_id(first_release_url))
    home_config = os.environ.get("XDG_CONFIG_HOME") or os.path.join(files.home(), ".config")
    sources = [config, os.path.join(files.home(), ".gitconfig"), os.path.join(home_config, "git", "config")]
    listing = _git(checkout, "config", "--list", "--show-origin", "-z")
    if listing is None:  # git is missing or failed. With no sources, it is asked again next time.
        return Identity(first_release_id, [], [])
    settings = _settings(listing)
    sources += [_ssh_config(), *(os.path.join(checkout.top, setting.file) for setting in settings)]
    written = _main_remote(_remote_urls(settings))
    url = _real_url(checkout, written)
    id = _id_or_path(checkout, remotes.project_id(url))
    former_ids = {first_release_id, _id_or_path(checkout, remotes.plain_id(written))}
    if os.path.basename(checkout.git_dir) == ".jj":
        former_ids.add(checkout.top)
    return Identity(id, sorted(former_ids - {id}), list(dict.fromkeys(sources)))
