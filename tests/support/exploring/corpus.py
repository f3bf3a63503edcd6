"""Three papers that cite one work and one another, with gold on two of them."""

from annotator.domain.document import ImportedLabel
from annotator.domain.evidence import Evidence
from annotator.domain.suggestion import Guess, Suggestion
from annotator.services.core.papers import paper_named
from annotator.services.exploring.refresh import refresh
from annotator.services.importing.label_mapping import ImportOptions
from annotator.services.labelling.suggestions import dump_suggestions
from annotator.storage.tables.learning import StoredSuggestions
from tests.support.exploring.papers import citing
from tests.support.studies import bring_in

CRITICISM = "That survey could not separate light from noise."


def bring_in_corpus(project):
    critic = citing(
        ["We ask what wakes robins.", "Varga (2016) recorded blackbirds.", CRITICISM],
        id="critic",
        title="The collected field notes of Reyes",
    )
    follower = citing(
        ["We extend the survey of Varga (2016).", "=Unlike Reyes (2024) we count wrens."],
        id="follower",
        title="Counting wrens",
        authors=("Li Wen",),
    )
    author = citing(
        ["Our own Varga (2016*) survey found early song.", "Owls stay quiet."],
        id="author",
        title="Quiet owls",
        authors=("Eva Varga",),
    )
    gold = ImportOptions(gold=True)
    weak = ImportedLabel("c1", "Weak", evidence=Evidence("could not separate"))
    zones = [ImportedLabel("s1", "AIM"), ImportedLabel("s3", "CONTRAST")]
    bring_in(project, critic, [weak, *zones], gold)
    bring_in(project, follower, [ImportedLabel("c2", "CoCoGM")], gold)
    bring_in(project, author)
    suggest(project, "follower", "citations", c1="PBas", c2="Neut")
    suggest(project, "follower", "zones", s1="BASIS", s2="CONTRAST")
    refresh(project)


def suggest(project, key, scheme, saw=(), **labels):
    """Store these as the model's guesses."""
    json = dump_suggestions(
        [Suggestion(unit, (Guess(name, 0.8),)) for unit, name in labels.items()]
    )
    with project.database.write() as session:
        where = {"paper_id": paper_named(session, key).id, "scheme": scheme, "source": "full"}
        session.merge(
            StoredSuggestions(**where, training_id=1, model="default", saw=list(saw), json=json)
        )
