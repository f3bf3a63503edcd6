"""Taking out of a guideline the examples that come from the paper being labelled.

A guideline does not record where an example came from, and people edit it freely, so examples
are recognised by their words.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from markdown_it.tree import SyntaxTreeNode

from annotator.domain.markdown_blocks import BLOCK_TYPES, MARKDOWN
from annotator.domain.text import folded_words

# A block quotes a sentence if it has half of its words in a row, within these limits. Shorter
# runs are stock phrases, which a guideline rightly shares with many papers.
_SHORTEST_RUN, _LONGEST_RUN = 4, 8


class QuotingText:
    """Markdown, indexed once so that it can be checked against many papers."""

    def __init__(self, markdown: str) -> None:
        self._lines = markdown.splitlines()
        self._runs: dict[tuple[str, ...], set[range]] = defaultdict(set)
        self._quotations: list[tuple[str, range]] = []
        for node in SyntaxTreeNode(MARKDOWN.parse("\n".join(self._lines))).walk():
            if node.type in BLOCK_TYPES:
                self._index(node)

    def _index(self, block: SyntaxTreeNode) -> None:
        words = folded_words(" ".join(self._lines[line] for line in _lines_of(block)))
        example = _example_around(block)
        for length in range(_SHORTEST_RUN, _LONGEST_RUN + 1):
            for run in _runs(words, length):
                self._runs[run].add(example)
        if words and any(each.type == "blockquote" for each in _ancestors(block)):
            self._quotations.append((f" {' '.join(words)} ", example))

    def without(self, sentences: Iterable[str]) -> str:
        """Without whatever quotes these sentences, and what is said about that."""
        split = [folded_words(each) for each in sentences]
        whole = "\n".join(f" {' '.join(words)} " for words in split)
        examples = {example for words, example in self._quotations if words in whole}
        for words in split:
            length = min(max(len(words) // 2, _SHORTEST_RUN), _LONGEST_RUN)
            for run in _runs(words, length):
                examples.update(self._runs.get(run, ()))
        gone = {line for example in examples for line in example}
        return "\n".join(text for line, text in enumerate(self._lines) if line not in gone)


def _runs(words: Sequence[str], length: int) -> Iterator[tuple[str, ...]]:
    return (tuple(words[at : at + length]) for at in range(len(words) - length + 1))


def _lines_of(node: SyntaxTreeNode) -> range:
    return range(*(node.map or (0, 0)))


def _ancestors(node: SyntaxTreeNode) -> Iterator[SyntaxTreeNode]:
    while node.parent:
        yield (node := node.parent)


def _example_around(block: SyntaxTreeNode) -> range:
    """The lines of its list item, or of its quotation and the reason that follows, or its own."""
    around = {each.type: each for each in reversed(list(_ancestors(block)))}
    if item := around.get("list_item"):
        return _lines_of(item)
    if quotation := around.get("blockquote"):
        after = quotation.next_sibling
        last = after if after and after.type == "paragraph" else quotation
        return range(_lines_of(quotation).start, _lines_of(last).stop)
    return _lines_of(block)
