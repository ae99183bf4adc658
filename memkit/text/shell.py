"""Reading a shell command line far enough to know which programs it runs, and with what arguments.

It never fails: an unclosed quote or bracket runs to the end. Nothing is expanded or executed.
"""

from __future__ import annotations

MAX_CHARS = 200_000
MAX_DEPTH = 30

_SPECIAL = frozenset(" \t\r\n;&|()<>\\'\"`$#")
_KEYWORDS = frozenset("if then elif else fi do done while until ! { } time coproc".split())
_SHELLS = frozenset("sh bash zsh dash ksh fish".split())
# Programs that run their arguments, with the options that take a value and the operands that come first.
_WRAPPERS = {
    "sudo": ("-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir", 0),
    "doas": ("-u -C", 0),
    "env": ("-u -C --unset --chdir", 0),
    "command": ("", 0),
    "builtin": ("", 0),
    "exec": ("-a", 0),
    "nohup": ("", 0),
    "setsid": ("", 0),
    "time": ("-f -o", 0),
    "nice": ("-n --adjustment", 0),
    "ionice": ("-c -n", 0),
    "stdbuf": ("-i -o -e", 0),
    "timeout": ("-s -k --signal --kill-after", 1),
    "xargs": ("-n -I -P -L -d -s -a -E", 0),
    "watch": ("-n --interval", 0),
    "npx": ("-p --package", 0),
    "bunx": ("", 0),
    "uvx": ("--from --with", 0),
}
_RUNNERS = frozenset(
    ("uv run", "poetry run", "pipenv run", "pdm run", "bundle exec", "pnpm exec", "pnpm dlx", "npm exec", "yarn dlx")
)


class _Scanner:
    def __init__(self, text: str, depth: int, found: list[list[str]]) -> None:
        self.text, self.depth, self.found = text, depth, found
        self.at = 0
        self.documents: list[tuple[str, bool, list[str]]] = []

    def commands(self, closer: str = "") -> None:
        """Scan a list of commands up to `closer`."""
        text = self.text
        command: list[str] = []
        while self.at < len(text):
            character = text[self.at]
            if character in " \t\r":
                self.at += 1
            elif text.startswith("\\\n", self.at):
                self.at += 2
            elif character == "#":
                self.at = self._end_of("\n", self.at)
            elif character in "<>" or text.startswith("&>", self.at):
                self._redirection(command)
            elif character in "\n;&|()":
                self.at += 1
                _record(command, self.depth, self.found)
                command = []
                if character == closer:
                    return
                if character == "(":
                    self._nested()
                elif character == "\n":
                    self._here_documents()
            else:
                word = self._word()
                if text.startswith("(", self.at) and word.endswith("="):  # an array's items are not commands
                    self.at = self._end_of(")", self.at) + 1
                elif not (word.isdigit() and text.startswith(("<", ">"), self.at)):
                    command.append(word)
        _record(command, self.depth, self.found)

    def _end_of(self, mark: str, start: int) -> int:
        end = self.text.find(mark, start)
        return len(self.text) if end < 0 else end

    def _nested(self) -> None:
        if self.depth < MAX_DEPTH:
            self.depth += 1
            self.commands(")")
            self.depth -= 1

    def _redirection(self, command: list[str]) -> None:
        text, start = self.text, self.at
        self.at += 1
        while self.at < len(text) and text[self.at] in "<>&|" and self.at - start < 3:
            self.at += 1
        operator = text[start : self.at]
        if text.startswith("(", self.at):
            self.at += 1
            self._nested()
            return
        if operator == "<<" and text.startswith("-", self.at):
            self.at += 1
        while text.startswith((" ", "\t"), self.at):
            self.at += 1
        start = self.at
        target = self._word()
        if operator == "<<":
            self.documents.append((target, text[start : self.at] == target, command))
        elif operator == "<<<" and _reads_script(command):
            _scan(target, self.depth + 1, self.found)

    def _here_documents(self) -> None:
        documents, self.documents = self.documents, []
        for delimiter, expands, command in documents:
            lines = []
            while self.at < len(self.text):
                end = self._end_of("\n", self.at)
                line, self.at = self.text[self.at : end], end + 1
                if line.strip() == delimiter:
                    break
                lines.append(line)
            if _reads_script(command):
                _scan("\n".join(lines), self.depth + 1, self.found)
            elif expands and self.depth < MAX_DEPTH:
                _Scanner("\n".join(lines), self.depth + 1, self.found)._quoted("")

    def _word(self) -> str:
        text, pieces = self.text, []
        while self.at < len(text):
            start = self.at
            while self.at < len(text) and text[self.at] not in _SPECIAL:
                self.at += 1
            pieces.append(text[start : self.at])
            character = text[self.at : self.at + 1]
            if not character or character in " \t\r\n;&|()<>":
                break
            self.at += 1
            if character == "'":
                end = self._end_of("'", self.at)
                pieces.append(text[self.at : end])
                self.at = end + 1
            elif character == '"':
                pieces.append(self._quoted('"'))
            elif character == "$" and text.startswith("'", self.at):
                self.at += 1
                pieces.append(self._quoted("'"))
            elif character == "\\":
                pieces.append(text[self.at : self.at + 1].strip("\n"))
                self.at += 1
            else:
                pieces.append(self._expansion(character))
        return "".join(pieces)

    def _quoted(self, closer: str) -> str:
        text, pieces = self.text, []
        while self.at < len(text):
            character = text[self.at]
            self.at += 1
            if character == closer:
                break
            if character == "\\" and text[self.at : self.at + 1] in ("$", "`", "\\", closer):
                pieces.append(text[self.at : self.at + 1])
                self.at += 1
            else:
                pieces.append(self._expansion(character) if character in "$`" and closer != "'" else character)
        return "".join(pieces)

    def _expansion(self, character: str) -> str:
        if character == "`":
            end = self._end_of("`", self.at)
            _scan(self.text[self.at : end], self.depth + 1, self.found)
            self.at = end + 1
        elif character == "$" and self.text.startswith("((", self.at):
            self.at = self._end_of("))", self.at) + 2
        elif character == "$" and self.text.startswith("(", self.at):
            self.at += 1
            self._nested()
        else:
            return character
        return "$()"


def _program(word: str) -> str:
    return word.replace("\\", "/").rpartition("/")[2].removesuffix(".exe")


def _reads_script(command: list[str]) -> bool:
    operands = [word for word in command if not word.startswith("-") and word != "sudo"]
    return len(operands) == 1 and _program(operands[0]) in _SHELLS


def _after_options(arguments: list[str], valued: str, operands: int) -> list[str]:
    at, takes_value = 0, valued.split()
    while at < len(arguments) and arguments[at].startswith("-"):
        at += 2 if arguments[at] in takes_value else 1
    return arguments[at + operands :]


def _record(command: list[str], depth: int, found: list[list[str]]) -> None:
    """Note one simple command, and whatever it runs in turn."""
    start = 0
    for word in command:
        name, equals, _ = word.partition("=")
        if not (word in _KEYWORDS or (equals and name.rstrip("+").isidentifier()) or (start and word == "-p")):
            break
        start += 1
    if start == len(command) or depth > MAX_DEPTH or command[start] in ("for", "case", "select", "esac"):
        return
    program, arguments = _program(command[start]), command[start + 1 :]
    found.append([program, *arguments])
    first = arguments[0] if arguments else ""
    if program in _WRAPPERS and not (program == "command" and first in ("-v", "-V")):
        _record(_after_options(arguments, *_WRAPPERS[program]), depth + 1, found)

    elif program.startswith("python") and "-m" in arguments[:4] and first.startswith("-"):
        _record(arguments[arguments.index("-m") + 1 :], depth + 1, found)
    elif program == "eval":
        _scan(" ".join(arguments), depth + 1, found)
    elif program == "find":
        for at in [at for at, word in enumerate(arguments) if word in ("-exec", "-execdir")][:MAX_DEPTH]:
            _record(arguments[at + 1 :], MAX_DEPTH - 2 if depth < MAX_DEPTH - 2 else MAX_DEPTH + 1, found)
    elif program in _SHELLS:
        for at, word in enumerate(arguments):
            if word.startswith("-") and not word.startswith("--") and "c" in word:
                _scan("".join(_after_options(arguments[at:], "-o", 0)[:1]), depth + 1, found)
                break


def _scan(text: str, depth: int, found: list[list[str]]) -> None:
    if depth <= MAX_DEPTH:
        _Scanner(text[: MAX_CHARS >> min(depth, 5)], depth, found).commands()  # bounds the work of rescanning


def commands(line: str) -> list[list[str]]:
    """Each command that the line would run, as its program's bare name and its arguments.

    A wrapper such as `sudo` is listed, and so is the command that it wraps.
    """
    found: list[list[str]] = []
    _scan(line, 0, found)
    return found


_READING = frozenset(
    """cd ls cat head tail grep rg find echo printf pwd wc sort uniq cut tr which test [ [[ true false sleep jq diff
    file stat tree date ps lsof du df nl xxd basename dirname type memkit""".split()
)
_LOOKING = _READING | frozenset(
    """sed awk tee export set source . read mkdir rm cp mv touch chmod kill pkill open exit break continue
    sh bash zsh""".split()
)
_GROUPS = frozenset("run exec compose mod pip tool git".split())  # subcommands that need a second word
_LOOKING_VERBS = frozenset("status diff log show branch rev-parse ls-files grep blame view list remote api".split())


def is_simple(line: str) -> bool:
    """Whether a line is one command and its arguments: no operator, redirection or expansion."""
    quote, escaped = "", False
    for character in line.strip():
        if escaped or quote == "'":
            quote, escaped = "" if character == quote == "'" else quote, False
        elif character in "$`" or (not quote and character in "\n;&|()<>"):
            return False
        elif character in "'\"" and quote in ("", character):
            quote = "" if quote else character
        else:
            escaped = character == "\\"
    return not quote


def through_runners(found: list[list[str]]) -> list[list[str]]:
    """These commands, and those that they start through `uv run` and the like.

    They are kept apart because a rule against bare `pytest` usually asks for `uv run pytest`.
    """
    found = list(found)
    for command in list(found):
        if " ".join(command[:2]) in _RUNNERS:
            _record(_after_options(command[2:], "--with --python --project --group --extra", 0), 0, found)
    return found


def only_looks(command: list[str]) -> bool:
    """Whether a command reads and changes nothing, so that no rule is likely to be about it."""
    program, *arguments = command
    verbs = _after_options(arguments, "-C -c", 0)[:2]
    return program in _READING or (
        program in ("git", "gh") and not _LOOKING_VERBS.isdisjoint(verbs[: 1 + (program == "gh")])
    )


def steps(line: str) -> list[str]:
    """What a line does, as "git push" or "npm run build", leaving out commands that only look around."""
    found = []
    for program, *arguments in through_runners(commands(line)):
        if program in _LOOKING or program in _WRAPPERS or not program[:1].isalpha():
            continue
        verbs = []
        for word in _after_options(arguments, "-C -c --filter --prefix --dir", 0)[:2]:
            if not word.replace("-", "").replace(":", "").isalpha() or word.startswith("-") or not word.islower():
                break
            verbs.append(word)
        verbs = verbs if program in ("gh", "aws", "az", "gcloud") or _GROUPS.intersection(verbs[:1]) else verbs[:1]
        if not _LOOKING_VERBS.intersection(verbs) and (verbs or not program.startswith(("python", "node"))):
            found.append(" ".join([program, *verbs]))
    return found
