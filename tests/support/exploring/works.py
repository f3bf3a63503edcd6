"""Papers that print one work in different ways, and what a scope takes of them."""

from dataclasses import replace

from annotator.domain.scope import Scope
from annotator.services.core.scope import paper_sizes
from annotator.services.study.scope import set_scope
from tests.support.exploring.papers import citing
from tests.support.studies import bring_in


def cites(project, key, *sentences, **fields):
    """A paper whose first reference has these fields."""
    paper = citing([f"This is {key}.", *sentences], id=key, title=key)
    first = replace(paper.references[0], **fields)
    bring_in(project, replace(paper, references=(first, *paper.references[1:])))


def taken(project, *works):
    """Each paper's citations in scope, once that is these works if any are given."""
    if works:
        set_scope(project, "citations", Scope(works=works))
    with project.database.read() as session:
        return list(paper_sizes(session, "citations").values())
