"""The settings in force. The cache keeps them, so that a hook need not parse YAML."""

from memkit import hosts
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.settings import Settings
from memkit.store.memory import Memory
from memkit.text.jsontext import JsonObject

FILE = "config.yaml"


def _settings(fields: JsonObject) -> Settings:
    return Settings(hosts=hosts.NAMES)._replace(**fields)


def _read(memory: Memory) -> Settings:
    path = memory.path(FILE)
    signature = files.signature(path)
    if not signature:
        return _settings({})

    def parse() -> dict[str, object]:
        from memkit.folder import configfile

        return configfile.parse(path, hosts.NAMES)

    return _settings(memory.compiled(FILE, signature, parse))


def load(memory: Memory) -> Settings:
    """Raises if the file is broken."""
    return memory.once(FILE, lambda: _read(memory))


def load_or_last(memory: Memory) -> Settings:
    """If the file is broken, this process goes on with the last settings that could be read, so that recall works."""
    try:
        return load(memory)
    except MemkitError as error:
        last = memory.last_compiled(FILE)
        if last is None:
            raise
        settings = _settings(last)._replace(broken=str(error))
    return memory.once(FILE, lambda: settings)


def save(memory: Memory, key: str, value: object) -> None:
    from memkit.folder import configfile

    with memory.folder_lock():
        configfile.set_key(memory.path(FILE), key, value)
    memory.unload(FILE)
