"""The rules of the layout that import-linter cannot hold."""

import re

import pytest
from scratch_home import REPOSITORY

from memkit import hosts

SOURCE = {
    str(path.relative_to(REPOSITORY)): path.read_text()
    for folder in ("memkit", "hooks", "installer")
    for path in (REPOSITORY / folder).rglob("*.py")
}


def files_with(pattern):
    return {name for name, text in SOURCE.items() if re.search(pattern, text)}


def test_only_the_store_runs_sql_on_the_cache():
    found = files_with(r"\.db\b|\bSELECT\b|import sqlite3")
    assert "memkit/store/notes.py" in found
    # A reader may have to query its host's own database.
    elsewhere = {name for name in found if not re.match(r"memkit/store/|memkit/hosts/\w+/", name)}
    # This one tries a Python's SQLite on an empty database, before there is a store to import.
    assert elsewhere == {"installer/program.py"}
    assert re.findall(r"sqlite3\.connect\((.*)\)", SOURCE["installer/program.py"]) == ['":memory:"']


@pytest.mark.parametrize("host", hosts.NAMES)
def test_a_hosts_name_stands_only_in_its_parts_and_the_registry(host):
    own = rf"(memkit|hooks|installer)/hosts/{hosts.module_name(host)}\b"
    found = files_with(f'"{host}"')
    assert {name for name in found if not re.match(own, name)} == {"memkit/hosts/__init__.py"}


def test_no_private_module_is_imported():
    assert files_with(r"(?m)^\s*(import|from) (\w+\.)*_(?!_)") == set()
