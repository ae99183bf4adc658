"""One id for a repository, however its remote is spelt."""

import re

_AZURE_SSH_HOSTS = ("ssh.dev.azure.com", "vs-ssh.visualstudio.com")
_AZURE = "dev.azure.com"
_SSH_FRONTS = {
    "ssh.github.com": "github.com",
    "altssh.gitlab.com": "gitlab.com",
    "altssh.bitbucket.org": "bitbucket.org",
}


def is_local(url: str) -> bool:
    has_drive = url[1:3] in (":\\", ":/")
    return url.startswith(("/", ".", "~", "file://")) or has_drive


def plain_id(url: str) -> str:
    """`git@Example.com:acme/shop.git` and `https://me:pw@example.com/acme/shop` are both `example.com/acme/shop`.

    Scopes are stored in this form, so it never changes.
    """
    url = url.strip().strip('"').removeprefix("file://")
    if is_local(url):
        return url.rstrip("/")
    has_scheme = "://" in url
    address = url.split("://", 1)[-1]
    address = address.rpartition("@")[2]  # without the user and password
    address = address.partition("?")[0]
    if not has_scheme:
        address = address.replace(":", "/", 1)
    host_and_port, _, path = address.partition("/")
    host = host_and_port.partition(":")[0]
    path = path.strip("/").removesuffix(".git")
    return f"{host}/{path}".rstrip("/").lower()


def _azure_id(host: str, parts: list[str]) -> str:
    """As `dev.azure.com/ORGANIZATION/PROJECT/REPOSITORY`."""
    parts = [part for part in parts if part not in ("_git", "_ssh", "defaultcollection")]
    if host in _AZURE_SSH_HOSTS and parts[:1] == ["v3"]:
        parts = parts[1:]
    elif host != _AZURE:
        parts = [host.partition(".")[0], *parts]
    if len(parts) == 2:  # a repository that has its project's name may leave the project out
        parts.append(parts[-1])
    return "/".join([_AZURE, *parts])


def _codecommit_id(url: str) -> str:
    """`codecommit::REGION://PROFILE@NAME`. The profile is an account, so it is part of the id."""
    scheme, _, address = url.partition("://")
    region = scheme.partition("::")[2]
    return "/".join(filter(None, ["codecommit", region, *address.split("@")])).lower()


def project_id(url: str) -> str:
    """Like `plain_id`, and also the same over HTTPS and SSH where a service gives the two different paths."""
    if re.match(r"codecommit:(:[\w-]+:)?//", url):
        return _codecommit_id(url)
    plain = plain_id(url)
    if is_local(plain):
        return plain
    host, *parts = plain.split("/")
    if "_git" in parts or "_ssh" in parts or host in _AZURE_SSH_HOSTS:
        if host.endswith((_AZURE, ".visualstudio.com")):
            return _azure_id(host, parts)
    elif parts[-3:-2] == ["scm"]:  # Bitbucket Server over HTTPS: [CONTEXT/]scm/PROJECT/REPOSITORY
        parts = parts[-2:]
    return "/".join([_SSH_FRONTS.get(host, host), *parts])
