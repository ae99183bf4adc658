"""Finding the commands in shell text.

It never fails: an unclosed quote or bracket runs to the end. Nothing is expanded or executed.
"""

from typing import NamedTuple

from memkit.text import programs

# These bound the work on any text.
MAX_CHARS = 200_000
MAX_DEPTH = 30
_MAX_HALVINGS = 5  # text inside text is read again, so each level may be half as long as the last
_MAX_FIND_ACTIONS = 30
_FIND_ACTION_DEPTH = MAX_DEPTH - 2  # leaves room for a wrapper and a shell

_BLANKS = " \t\r"
_SEPARATORS = "\n;&|()"
_WORD_ENDS = _BLANKS + _SEPARATORS + "<>"
_SPECIAL = frozenset(_WORD_ENDS + "\\'\"`$")
_LONGEST_REDIRECTION = len("<<<")
_UNKNOWN_VALUE = "$()"  # stands in a word for the result of a substitution


class _HereDocument(NamedTuple):
    """A `<<` whose text starts on the next line."""

    delimiter: str
    expands: bool
    reader: list[str]  # the words of its command, including those that follow the `<<`


class _Scanner:
    """Moves through a text once, and adds each command that it meets to `found`."""

    def __init__(self, text: str, depth: int, found: list[list[str]]) -> None:
        self.text = text
        self.depth = depth
        self.found = found
        self.at = 0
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

    def _skip(self, mark: str) -> bool:
        """Move past `mark` if it comes next, and say whether it did."""
        if not self.text.startswith(mark, self.at):
            return False
        self.at += len(mark)
        return True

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
            self.read_commands(")")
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
            add_script(target, self.depth + 1, self.found)

    def _read_here_documents(self) -> None:
        for document in self.here_documents:
            body = self._read_lines_until(document.delimiter)
            if programs.reads_script(document.reader):
                add_script(body, self.depth + 1, self.found)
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
            add_script(script, self.depth + 1, self.found)
        elif self._skip("(("):
            self._read_through("))")
        elif self._skip("("):
            self._read_subshell()
        else:
            return opener
        return _UNKNOWN_VALUE


def _add_find_actions(arguments: list[str], depth: int, found: list[list[str]]) -> None:
    """Each action takes all the words after it, so a `find` that one of them runs is not followed."""
    if depth >= _FIND_ACTION_DEPTH:
        return
    starts = [at + 1 for at, word in enumerate(arguments) if word in ("-exec", "-execdir")]
    for start in starts[:_MAX_FIND_ACTIONS]:
        add_command(arguments[start:], _FIND_ACTION_DEPTH, found)


def add_command(words: list[str], depth: int, found: list[list[str]]) -> None:
    """Add one simple command to `found`, and whatever it runs in turn."""
    words = programs.without_prefix(words)
    if not words or depth > MAX_DEPTH:
        return
    program = programs.name_of(words[0])
    arguments = words[1:]
    found.append([program, *arguments])
    if program in programs.WRAPPERS:
        add_command(programs.wrapped_command(program, arguments), depth + 1, found)
    elif program.startswith("python"):
        add_command(programs.module_command(arguments), depth + 1, found)
    elif program == "eval":
        add_script(" ".join(arguments), depth + 1, found)
    elif program == "find":
        _add_find_actions(arguments, depth, found)
    elif program in programs.SHELLS:
        add_script(programs.inline_script(arguments), depth + 1, found)


def add_script(text: str, depth: int, found: list[list[str]]) -> None:
    """Add every command in a text to `found`. `depth` is how many other commands or brackets it lies within."""
    if depth > MAX_DEPTH:
        return
    halvings = min(depth, _MAX_HALVINGS)
    max_chars = MAX_CHARS // 2**halvings
    _Scanner(text[:max_chars], depth, found).read_commands()
