"""AsciiDoc and reStructuredText as Markdown, as far as a decision record needs: headings, fields, code and links."""

import re

ASCIIDOC = (".adoc", ".asciidoc")
RESTRUCTURED = (".rst", ".rest")

_FIELD = re.compile(r"(?m)^:([\w -]+): +(.+)$")
_HEADING_WITHOUT_SPACE = re.compile(r"(?m)^(#{2,3})(?=(?:Title|Status|Context|Decision|Consequences) *$)")
_DEEPEST_HEADING = 6

_ASCIIDOC_CODE = re.compile(r"(?ms)(?:^\[[^\n]*\]\n)?(?:^|(?<=\n))(-{4,}|\.{4,}|```)\w*[ \t]*\n(.*?)^\1[ \t]*$")
_ASCIIDOC_TABLE = re.compile(r"(?ms)^\|={3,}[ \t]*\n(.*?)^\|={3,}[ \t]*$")
_ASCIIDOC_UNSEEN = re.compile(r"(?ms)^/{4,}$.*?^/{4,}$|^//[^\n]*\n|^\[[^\n]*\][ \t]*\n|^:[\w!-]+:[ \t]*\n|^[=*_]{4,}$")
_ASCIIDOC_LINK = re.compile(r"(?:xref|link):([^\s\[]+)\[([^\]\n]*)\]|<<([^,>\n]+),? ?([^>\n]*)>>")

_UNDERLINE = r"""(?P<mark>[=\-~^"'`#*+_])(?P=mark){2,}"""
_RST_HEADING = re.compile(rf"(?m)^(?P<over>([=\-~^#*+])\2{{2,}}[ \t]*\n *)?(?P<title>\S.*)\n{_UNDERLINE}[ \t]*$")
_RST_INDENTED = r"(?:\n(?:[ \t]*\n)*[ \t]+\S.*)*"
_RST_COMMENT = re.compile(rf"(?m)^\.\.(?:[ \t]+(?![\w:-]+::).*|[ \t]*)${_RST_INDENTED}")
_RST_CODE = re.compile(r"(?m)^\.\. (?:code|code-block|sourcecode)::.*$")
_RST_DIRECTIVE = re.compile(r"(?m)^\.\. [\w:-]+::[ \t]*")
_RST_LINK = re.compile(r"(?::\w+:)?`([^`<\n]*?) ?<([^>\n]+)>`_{0,2}")
_RST_DOCUMENT = re.compile(r":(?:doc|ref):`([^`\n]+)`")
_RST_ROLE = re.compile(r":[\w-]+:`([^`\n]+)`")


def _asciidoc_table(match: re.Match[str]) -> str:
    """A row is a line of cells, or cells on lines of their own up to a blank line."""
    rows = []
    for paragraph in match[1].strip().split("\n\n"):
        lines = paragraph.strip().split("\n")
        if all(line.count("|") <= 1 for line in lines):
            lines = [" ".join(lines)]
        rows += [[cell.strip() for cell in re.split(r"(?:(?<!\S)[ahs])?\|", line)[1:]] for line in lines]
    rows.insert(1, ["---"] * len(rows[0]))
    return "\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _asciidoc_prose(text: str) -> str:
    text = _ASCIIDOC_TABLE.sub(_asciidoc_table, _ASCIIDOC_UNSEEN.sub("", text))
    text = re.sub(r"(?m)^(={1,6}) +", lambda match: "#" * len(match[1]) + " ", text)
    text = _ASCIIDOC_LINK.sub(lambda link: f"[{link[2] or link[4] or link[1] or link[3]}]({link[1] or link[3]})", text)
    text = re.sub(r"(?m)^(\w[\w ]*)::\s+", r"- \1: ", text)
    return _FIELD.sub(r"- \1: \2", text)


def _from_asciidoc(text: str) -> str:
    converted = ""
    position = 0
    for code in _ASCIIDOC_CODE.finditer(text):
        converted += f"{_asciidoc_prose(text[position : code.start()])}```\n{code[2]}```"
        position = code.end()
    return converted + _asciidoc_prose(text[position:])


def _from_restructured(text: str) -> str:
    styles: list[tuple[bool, str]] = []  # a heading's level is the order in which its style first appears

    def heading(match: re.Match[str]) -> str:
        style = (bool(match["over"]), match["mark"])
        if style not in styles:
            styles.append(style)
        return f"{'#' * min(styles.index(style) + 1, _DEEPEST_HEADING)} {match['title']}"

    text = _RST_HEADING.sub(heading, _RST_COMMENT.sub("", text))
    text = re.sub(r"(?m)^ {1,3}(?=#)", "    ", text)  # a comment in a literal block, which Markdown indents further
    text = re.sub(r"(?m)^\.\. deprecated::", "Deprecated:", text)
    text = _RST_DIRECTIVE.sub("", _RST_CODE.sub("", text))
    text = _RST_DOCUMENT.sub(r"[\1](\1)", _RST_LINK.sub(r"[\1](\2)", text))
    return _FIELD.sub(r"- \1: \2", _RST_ROLE.sub(r"\1", text))


def as_markdown(path: str, text: str) -> str:
    if path.lower().endswith(ASCIIDOC):
        return _from_asciidoc(text)
    if path.lower().endswith(RESTRUCTURED):
        return _from_restructured(text)
    return _HEADING_WITHOUT_SPACE.sub(r"\1 ", text)
