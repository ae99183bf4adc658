"""Finding the commands in PowerShell text. Like the scanner for `sh`, it never fails and runs nothing."""

import re

from memkit.text import programs, scanner
from memkit.text.scanner import MAX_DEPTH, UNKNOWN_VALUE, Found

_SEPARATORS = "\n;|&"
_CLOSERS = {"(": ")", "{": "}"}
_BLANKS = re.compile(r"(?:[ \t,]|`\n|#[^\n]*|<#.*?(?:#>|\Z))+", re.DOTALL)  # a comma separates a list's items
_REDIRECTION = re.compile(r"[\d*]?>>?(?:&\d|[ \t]*(?:'[^']*'|\"[^\"]*\"|[^\s;|&(){}]*))")
_ORDINARY = re.compile(r"(?:\$\{[^{}\s]*\}|[^ \t\r\n,;|&(){}>'\"`$@])+")
_SINGLE_QUOTED = re.compile(r"((?:[^']|'')*+)'?")
_HERE_STRING = re.compile(r"@(['\"])[ \t]*\n(.*?)(?:^\1@|\Z)", re.DOTALL | re.MULTILINE)
_ASSIGNMENT = re.compile(r"(?:\[[\w.\[\]]+\])?\$([\w:.]+)[ \t]*[-+]?=")
# What else may stand before a command whose result it takes.
_RECEIVER = re.compile(
    r"""\$[\w:.,$'"\[\] \t]{1,200}+(?:[-+*/%]|\?\?)?="""  # $a, $b[0] =
    r"""|(?:\w+|'\w+'|"\w+")[ \t]*="""  # a hashtable's key
    r"|\$\w+[ \t]+in\s"  # in foreach
)
# PowerShell takes typographic quotes for plain ones, and a lone carriage return for a line's end.
_AS_READ = str.maketrans("‘’‚‛“”„\r", "''''" + '"""' + "\n")
_KEYWORDS = frozenset("if elseif else foreach for while do until switch try catch finally function param".split())
_SCRIPT_ENDINGS = (".exe", ".cmd", ".bat", ".ps1")

# Cmdlets and their aliases, by the names that the rest of memkit knows.
_FOLDER_COMMANDS = {
    "set-location": "cd",
    "sl": "cd",
    "chdir": "cd",
    "push-location": "pushd",
    "pop-location": "popd",
}
_REMOVING = frozenset("remove-item rm ri del erase rd rmdir".split())
_REMOVING_FLAGS = {"-recurse": "-r", "-force": "-f"}
_START_OPTIONS_WITH_VALUE = frozenset(
    "-workingdirectory -windowstyle -verb -redirectstandardoutput -redirectstandarderror -redirectstandardinput".split()
)


class _Scanner(scanner.Cursor):
    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self.text, self.at)
        if match:
            self.at = match.end()
        return match

    def read_commands(self, closer: str = "") -> list[str]:
        """Read up to `closer`, or to the end. Returns the values that stood alone, as in `@('a', 'b')`."""
        values = []
        called = False
        while self.at < len(self.text) and not (closer and self._skip(closer)):
            character = self.text[self.at]
            if self._take(_BLANKS):
                continue
            if character in _SEPARATORS or character in _CLOSERS.values():
                called = character == "&" and not self.text.startswith("&&", self.at)
                if not self._skip("&&"):
                    self.at += 1
            elif self._skip(". "):
                called = True
            else:
                values += self._read_statement(called=called)
                called = False
        return values

    def _read_statement(self, *, called: bool) -> list[str]:
        """Without the call operator, what starts with a quote or a variable is a value, and runs nothing."""
        assignment = self._take(_ASSIGNMENT)
        self._take(_BLANKS)
        while self._take(_RECEIVER):
            self._take(_BLANKS)
        is_value = not called and self.text.startswith(("'", '"', "$", "@", "(", "{", "["), self.at)
        words = self._read_words()
        if not is_value:
            _add_command(words, self.depth, self.found)
            return []
        if assignment and len(words) == 1:
            self.found.add([], [f"{assignment[1]}={words[0]}"])
        return words

    def _read_words(self) -> list[str]:
        words: list[str] = []
        while self.at < len(self.text):
            character = self.text[self.at]
            if self._take(_BLANKS) or self._take(_REDIRECTION):
                continue
            if character in _SEPARATORS or character in _CLOSERS.values():
                break
            if character in _CLOSERS or self.text.startswith("@(", self.at):
                self._skip("@")
                words += self._read_brackets() or [UNKNOWN_VALUE]
            else:
                words.append(self._read_word())
        return words

    def _read_brackets(self) -> list[str]:
        """Brackets start no subshell, so a change of folder inside them lasts."""
        closer = _CLOSERS[self.text[self.at]]
        self.at += 1
        if self.depth >= MAX_DEPTH:
            return []
        self.depth += 1
        values = self.read_commands(closer)
        self.depth -= 1
        return values

    def _read_word(self) -> str:
        if here_string := self._take(_HERE_STRING):
            quote, body = here_string.groups()
            if quote == '"':
                return _Scanner(body, self.depth + 1, self.found).read_quoted()
            return body
        pieces = []
        while self.at < len(self.text):
            if ordinary := self._take(_ORDINARY):
                pieces.append(ordinary[0])
            elif self._skip("'"):
                quoted = self._take(_SINGLE_QUOTED)
                if quoted:
                    pieces.append(quoted[1].replace("''", "'"))
            elif self._skip('"'):
                pieces.append(self.read_quoted('"'))
            elif self.text.startswith(("`", "$", "@"), self.at):
                if self.text.startswith("`\n", self.at):
                    break
                pieces.append(self._read_character())
            else:
                break
        return "".join(pieces)

    def _read_character(self) -> str:
        """One character, which may be escaped, or a whole `$(...)`."""
        if self.text.startswith("$(", self.at):
            self.at += 1
            self._read_brackets()
            return UNKNOWN_VALUE
        self._skip("`")
        self.at += 1
        return self.text[self.at - 1 : self.at]

    def read_quoted(self, closer: str = "") -> str:
        """The inside of "...". Without a closer, the body of a here-string."""
        pieces = []
        while self.at < len(self.text):
            if closer and self._skip(closer * 2):
                pieces.append(closer)
            elif closer and self._skip(closer):
                break
            else:
                pieces.append(self._read_character())
        return "".join(pieces)


def _program(word: str) -> str:
    name = programs.name_of(word.lower())
    for ending in _SCRIPT_ENDINGS:
        name = name.removesuffix(ending)
    return name


def _as_rm(arguments: list[str]) -> list[str]:
    """`Remove-Item -Recurse -Force` is what a rule against `rm -rf` means. A flag may be cut short."""
    words = ["rm"]
    for word in arguments:
        if word.startswith("-") and word.islower() and set(word) <= set("-rf"):
            words.append(word)
        elif word.startswith("-"):
            words += [short for name, short in _REMOVING_FLAGS.items() if name.startswith(word.lower())]
        else:
            words.append(word)
    return words


def _is_parameter(word: str) -> bool:
    """Whether this is a cmdlet's own option, such as `-Wait`."""
    return word.startswith("-") and word[1:2].isupper() and word[2:3].islower()


def _started(arguments: list[str]) -> list[str]:
    """What `Start-Process` runs. Its argument list is one text or several."""
    values = []
    remaining = iter(arguments)
    for word in remaining:
        if word.lower() in _START_OPTIONS_WITH_VALUE:
            next(remaining, None)
        elif not _is_parameter(word):
            values.append(word)
    return [*values[:1], *" ".join(values[1:]).split()]


def _add_command(words: list[str], depth: int, found: Found) -> None:
    if not words or words[0].lower() in _KEYWORDS or depth > MAX_DEPTH:
        return
    program = _program(words[0])
    arguments = [word for word in words[1:] if word != "--%"]
    if program == "return":
        _add_command(arguments, depth + 1, found)
    elif program in _REMOVING:
        found.add(["remove-item", *arguments])
        found.add(_as_rm(arguments))
        if program not in ("remove-item", "rm"):
            found.add([program, *arguments])
    else:
        scanner.add_command([program, *arguments], depth, found)
    if program in _FOLDER_COMMANDS:
        found.add([_FOLDER_COMMANDS[program], *arguments])
    elif program in ("invoke-expression", "iex"):
        add_script(" ".join(programs.after_options(arguments, "")), depth + 1, found)
    elif program in ("start-process", "start", "saps"):
        _add_command(_started(arguments), depth + 1, found)


def inline_script(arguments: list[str]) -> str:
    """What `pwsh -Command` or `cmd /c` is given. Empty if there is none."""
    for at, word in enumerate(arguments):
        is_command_option = len(word) > 1 and "-command".startswith(word.lower())
        if is_command_option or word.lower() in ("/c", "//c", "/k"):
            return " ".join(arguments[at + 1 :])
    if len(arguments) == 1:
        return arguments[0]
    return ""


def add_script(text: str, depth: int, found: Found) -> None:
    if depth > MAX_DEPTH:
        return
    text = scanner.within_limit(text, depth)
    as_read = text.replace("\r\n", "\n").translate(_AS_READ)
    _Scanner(as_read, depth, found).read_commands()
