"""A note's body as HTML that runs nothing and fetches nothing."""

import html
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict

_LINK_SCHEMES = ("https://", "http://", "mailto:")
_MOST_PARSED_CHARS = 50_000  # a longer body is a pasted log, which may take minutes to parse


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Any other link stays as it was written."""
        return url.lower().startswith(_LINK_SCHEMES)


class _Renderer(RendererHTML):
    def image(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        """A link, because loading an image would tell its server that the note was read."""
        address = html.escape(str(tokens[idx].attrs["src"]))
        return f'<a href="{address}">Image: {html.escape(tokens[idx].content) or address}</a>'


_PARSER = _Parser("js-default", {"html": False, "breaks": True}, renderer_cls=_Renderer)


def to_html(body: str) -> str:
    if len(body) > _MOST_PARSED_CHARS:
        return f"<pre>{html.escape(body)}</pre>"
    return str(_PARSER.render(body))
