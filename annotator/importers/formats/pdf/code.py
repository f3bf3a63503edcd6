"""Program code and its output, which stand in the text but are not its sentences."""

import re

from annotator.importers.formats.pdf.lines import RAISE, Line
from annotator.importers.formats.pdf.words import Font

_NOTE_OR_ADDRESS = re.compile(rf"{RAISE}|\(?(?:https?:|ftp:|www\.|doi:)")


def is_code(line: Line, text_font: Font) -> bool:
    """Wholly in typewriter type, unless the whole paper is. Signs may come from another font."""
    if text_font.code or not line.font.code or _NOTE_OR_ADDRESS.match(line.marked):
        return False
    return not any(word.font == text_font and word.text[0].isalpha() for word in line.words)
