"""Finding the commands in shell text.

It never fails: an unclosed quote or bracket runs to the end. Nothing is expanded or executed.
"""

from collections.abc import Sequence
from typing import NamedTuple

from memkit.text import programs

# These bound the work on any text.
MAX_CHARS = 200_000
MAX_DEPTH = 30
_MAX_HALVINGS = 5  # text inside text is read again, so each level may be half as long as the last
_MAX_FIND_ACTIONS = 30
_FIND_ACTION_DEPTH = MAX_DEPTH - 2  # leaves room for a wrapper and a shell

_WRAPPERS_IN_SAME_SHELL = ("builtin", "command")
_RUN_OTHERS = programs.LAUNCHERS.union(programs.WRAPPERS, programs.SHELLS, programs.WINDOWS_SHELLS)

_BLANKS = " \t\r"
_SEPARATORS = "\n;&|()"
_WORD_ENDS = _BLANKS + _SEPARATORS + "<>"
_SPECIAL = frozenset(_WORD_ENDS + "\\'\"`$")
_LONGEST_REDIRECTION = len("<<<")
UNKNOWN_VALUE = "$()"  # stands in a word for the result of a substitution


class Step(NamedTuple):
    """A command of a line, or an assignment that stands alone."""

    words: list[str]  # the program's bare name and its arguments
    assignments: list[str]  # NAME=VALUE
    shell: tuple[int, ...]  # the subshells that it lies within, outermost first
    wrapped_words: int = 0  # how many of its last words are a command that it runs


class Found:
    """The steps of a line so far. A wrapper is the first step of a subshell, which holds what it runs."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._shell: tuple[int, ...] = ()
        self._subshells = 0

    def add(self, words: list[str], assignments: Sequence[str] = (), wrapped_words: int = 0) -> None:
        self.steps.append(Step(words, list(assignments), self._shell, wrapped_words))

    def enter_subshell(self) -> None:
        self._subshells += 1
        self._shell = (*self._shell, self._subshells)

    def leave_subshell(self) -> None:
        self._shell = self._shell[:-1]


class _HereDocument(NamedTuple):
    """A `<<` whose text starts on the next line."""

    delimiter: str
    expands: bool
    reader: list[str]  # the words of its command, including those that follow the `<<`


class Cursor:
    """A position in a text whose commands are being added to `found`. The scanner of each syntax extends it."""

    def __init__(self, text: str, depth: int, found: Found) -> None:
        self.text = text
        self.depth = depth
        self.found = found
        self.at = 0

    def _skip(self, mark: str) -> bool:
        """Move past `mark` if it comes next, and say whether it did."""
        if not self.text.startswith(mark, self.at):
            return False
        self.at += len(mark)
        return True


class _Scanner(Cursor):
    """Moves through a text once, and adds each command that it meets to `found`."""

    def __init__(self, text: str, depth: int, found: Found) -> None:
        super().__init__(text, depth, found)
        self.here_documents: list[_HereDocument] = []

    def read_commands(self, closer: str = "") -> None:
        """Read up to `closer`, or to the end."""
        text = self.text
        words: list[str] = []
        while self.at < len(text):
            character = text[self.at]
            if character in _BLANKS:
                self.at += 1
            elif character == "\\" and self._skip("\\\n"):
                continue
            elif character == "#":
                self.at = self._position_of("\n")
            elif character in "<>" or (character == "&" and text.startswith("&>", self.at)):
                self._read_redirection(words)
            elif character in _SEPARATORS:
                self.at += 1
                add_command(words, self.depth, self.found)
                words = []
                if character == closer:
                    return
                if character == "(":
                    self._read_subshell()
                elif character == "\n":
                    self._read_here_documents()
            else:
                word = self._read_word()
                is_array = word.endswith("=") and text.startswith("(", self.at)
                is_file_descriptor = word.isdigit() and text.startswith(("<", ">"), self.at)
                if is_array:
                    self._read_through(")")  # its items are not commands
                elif not is_file_descriptor:
                    words.append(word)
        add_command(words, self.depth, self.found)

    def _position_of(self, mark: str) -> int:
        """Where the next `mark` is, or the end of the text."""
        position = self.text.find(mark, self.at)
        if position < 0:
            return len(self.text)
        return position

    def _read_through(self, mark: str) -> str:
        """Move past the next `mark`, and return what came before it."""
        end = self._position_of(mark)
        passed = self.text[self.at : end]
        self.at = end + len(mark)
        return passed

    def _read_character(self) -> str:
        """Empty at the end of the text."""
        character = self.text[self.at : self.at + 1]
        self.at += 1
        return character

    def _read_subshell(self) -> None:
        if self.depth < MAX_DEPTH:
            self.depth += 1
            self.found.enter_subshell()
            self.read_commands(")")
            self.found.leave_subshell()
            self.depth -= 1

    def _read_redirection(self, words: list[str]) -> None:
        operator = self._read_character()
        while len(operator) < _LONGEST_REDIRECTION and self.text.startswith(("<", ">", "&", "|"), self.at):
            operator += self._read_character()
        if self._skip("("):
            self._read_subshell()
            return
        if operator == "<<":
            self._skip("-")
        while self.text.startswith((" ", "\t"), self.at):
            self.at += 1
        start = self.at
        target = self._read_word()
        if operator == "<<":
            is_unquoted = self.text[start : self.at] == target
            self.here_documents.append(_HereDocument(target, expands=is_unquoted, reader=words))
        elif operator == "<<<" and programs.reads_script(words):
            _add_in_subshell(target, self.depth + 1, self.found)

    def _read_here_documents(self) -> None:
        for document in self.here_documents:
            body = self._read_lines_until(document.delimiter)
            if programs.reads_script(document.reader):
                _add_in_subshell(body, self.depth + 1, self.found)
            elif document.expands and self.depth < MAX_DEPTH:
                _Scanner(body, self.depth + 1, self.found).read_quoted()
        self.here_documents.clear()

    def _read_lines_until(self, delimiter: str) -> str:
        lines = []
        while self.at < len(self.text):
            line = self._read_through("\n")
            if line.strip() == delimiter:
                break
            lines.append(line)
        return "\n".join(lines)

    def _read_word(self) -> str:
        """One word, without its quotes."""
        text = self.text
        pieces = []
        while self.at < len(text) and text[self.at] not in _WORD_ENDS:
            if text[self.at] in _SPECIAL:
                pieces.append(self._read_special())
            else:
                pieces.append(self._read_ordinary())
        return "".join(pieces)

    def _read_ordinary(self) -> str:
        text = self.text
        start = self.at
        end = start
        while end < len(text) and text[end] not in _SPECIAL:
            end += 1
        self.at = end
        return text[start:end]

    def _read_special(self) -> str:
        """The part of a word that starts with a quote, a backslash, a `$` or a backtick."""
        character = self._read_character()
        if character == "'":
            return self._read_through("'")
        if character == '"':
            return self.read_quoted('"')
        if character == "$" and self._skip("'"):
            return self.read_quoted("'")
        if character == "\\":
            return self._read_character().strip("\n")
        return self._read_substitution(character)

    def read_quoted(self, closer: str = "") -> str:
        """The inside of "..." or $'...'. Without a closer, the body of a here-document."""
        text = self.text
        escapable = ("$", "`", "\\", closer)
        pieces = []
        while self.at < len(text):
            character = text[self.at]
            self.at += 1
            if character == closer:
                break
            if character == "\\" and text[self.at : self.at + 1] in escapable:
                pieces.append(self._read_character())
            elif character in "$`" and closer != "'":
                pieces.append(self._read_substitution(character))
            else:
                pieces.append(character)
        return "".join(pieces)

    def _read_substitution(self, opener: str) -> str:
        """What follows a `$` or a backtick. A variable stays as it is written."""
        if opener == "`":
            script = self._read_through("`")
            _add_in_subshell(script, self.depth + 1, self.found)
        elif self._skip("(("):
            self._read_through("))")
        elif self._skip("("):
            self._read_subshell()
        else:
            return opener
        return UNKNOWN_VALUE


def _add_find_actions(arguments: list[str], depth: int, found: Found) -> None:
    """Each action takes all the words after it, so a `find` that one of them runs is not followed."""
    if depth >= _FIND_ACTION_DEPTH:
        return
    starts = [at + 1 for at, word in enumerate(arguments) if word in ("-exec", "-execdir")]
    for start in starts[:_MAX_FIND_ACTIONS]:
        add_command(arguments[start:], _FIND_ACTION_DEPTH, found)


def _add_in_subshell(text: str, depth: int, found: Found) -> None:
    found.enter_subshell()
    add_script(text, depth, found)
    found.leave_subshell()


def _add_wrapper(command: list[str], assignments: list[str], depth: int, found: Found) -> None:
    """Add a command that may run another, and then that one."""
    program, *arguments = command
    words: list[str] = []
    script = ""
    if program in programs.WRAPPERS:
        words = programs.wrapped_command(program, arguments)
    elif program in programs.SHELLS:
        script = programs.inline_script(arguments)
    elif program in programs.LAUNCHERS:
        from memkit.text import launchers

        words, script = launchers.launched_by(program, arguments)
    elif program.startswith("python"):
        words = programs.module_command(arguments)
    found.add(command, assignments, len(words))
    add_command(words, depth + 1, found)
    add_script(script, depth + 1, found)
    if program in programs.WINDOWS_SHELLS:
        from memkit.text import powershell

        powershell.add_script(powershell.inline_script(arguments), depth + 1, found)


def add_command(words: list[str], depth: int, found: Found) -> None:
    """Add one simple command to `found`, and whatever it runs in turn."""
    if not words or depth > MAX_DEPTH:
        return
    from_program = programs.without_prefix(words)
    prefix = words[: len(words) - len(from_program)]
    assignments = [word for word in prefix if programs.is_assignment(word)]
    if not from_program:
        found.add([], assignments)
        return
    program = programs.name_of(from_program[0])
    arguments = from_program[1:]
    command = [program, *arguments]
    if program in _WRAPPERS_IN_SAME_SHELL:
        _add_wrapper(command, assignments, depth, found)
    elif program in _RUN_OTHERS or program.startswith("python"):
        found.enter_subshell()
        _add_wrapper(command, assignments, depth, found)
        found.leave_subshell()
    else:
        found.add(command, assignments)
    if program == "eval":
        add_script(" ".join(arguments), depth + 1, found)
    elif program == "find":
        _add_find_actions(arguments, depth, found)


def within_limit(text: str, depth: int) -> str:
    """As much of a text as is read at this depth."""
    halvings = min(depth, _MAX_HALVINGS)
    return text[: MAX_CHARS >> halvings]


def add_script(text: str, depth: int, found: Found) -> None:
    """Add every command in a text to `found`. `depth` is how many other commands or brackets it lies within."""
    if text and depth <= MAX_DEPTH:
        _Scanner(within_limit(text, depth), depth, found).read_commands()
