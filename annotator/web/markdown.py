"""A guideline or a data card as HTML that is safe to put in a page."""

from functools import lru_cache

from markupsafe import Markup

from annotator.domain.markdown_blocks import MARKDOWN


@lru_cache(maxsize=16)
def markdown_html(text: str) -> Markup:
    return Markup(MARKDOWN.render(text))
