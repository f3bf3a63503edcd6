"""How good suggestions are before the first label: the ready-made schemes, and bare names.

python -m benchmarks.ready_made [--quick]
"""

from collections.abc import Sequence

from annotator.authoring.ready_made import ready_scheme
from annotator.domain.roles import guess_role
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.learning.examples import truth
from annotator.learning.scores import Outcome, score
from annotator.learning.training import train
from annotator.services.learner.evaluation import read_labelled
from benchmarks.harness import command_line, corpus_path, show
from benchmarks.learning_corpora import third

# Each scheme's corpus, and the K that it should reach there.
CORPORA = {
    "abstract-moves": (("zones", "raamove.csv"), 0.45),
    "citation-intent": (("citations", "acl-arc.csv"), 0.35),
}


def from_names(scheme: Scheme) -> Scheme:
    """The same labels as a lead would type them in, with only the roles guessed from that."""
    labels = [
        {"name": each.name, "role": guess_role(each.name, scheme.unit)} for each in scheme.labels
    ]
    return Scheme.model_validate({"name": "names", "unit": scheme.unit, "labels": labels})


def outcomes(scheme: Scheme, papers: Sequence[LabelledPaper]) -> dict[str, list[Outcome]]:
    """By paper, with no training."""
    model, found = train(scheme, ()), {}
    for each in papers:
        guessed = [scheme.names.index(one[0].label) for one in model.guess_many([each.paper])]
        given = truth(scheme, each).items()
        found[each.paper.id] = [Outcome(label, guessed[row]) for row, label in given]
    return found


def main() -> None:
    quick = command_line(__doc__, "only the ready-made schemes").quick
    print("Accuracy / K / macro-F")
    for name, (path, target) in CORPORA.items():
        ready = ready_scheme(name)
        papers = list(read_labelled([corpus_path(*path)], ready))
        everything = {each.paper.id for each in papers}
        seen = {each.paper.id for each in third(papers, 1)}  # the rules were tried out on these
        parts = {"whole file": everything, "development": seen, "unseen": everything - seen}
        for scheme in (ready,) if quick else (ready, from_names(ready)):
            found = outcomes(scheme, papers)
            for part, ids in parts.items():
                units = [each for paper in ids for each in found[paper]]
                figures = score(scheme, units)
                show(
                    f"{path[-1]}, {scheme.name}, {part}: {len(units):,} units",
                    "{accuracy:.3f} / {kappa:.3f} / {macro_f:.3f}".format(**figures),
                    f"K {target}" if scheme is ready else "",
                    figures["kappa"] >= target,
                )


if __name__ == "__main__":
    main()
