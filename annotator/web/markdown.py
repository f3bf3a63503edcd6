"""A guideline or a data card as HTML that is safe to put in a page."""

from functools import lru_cache

from markdown_it import MarkdownIt
from markupsafe import Markup

# Markup in the text stays text, and the content policy would block a picture from elsewhere.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


@lru_cache(maxsize=16)
def markdown_html(text: str) -> Markup:
    return Markup(_MARKDOWN.render(text))
