"""How a release differs from the project's one before it, as far as that is recorded."""

from collections.abc import Iterator

from annotator.domain.wording import counted
from annotator.exporters.release.facts import Earlier, SchemeFacts


def differences(earlier: Earlier, facts: SchemeFacts) -> str:
    return " ".join(_sentences(earlier, facts))


def _sentences(earlier: Earlier, facts: SchemeFacts) -> Iterator[str]:
    old, new = earlier.scheme, facts.scheme
    yield (
        f"That release, of {earlier.day}, had final labels for {counted(earlier.units, old.unit)} "
        f"in {counted(earlier.papers, 'paper')}, and this one has them for "
        f"{facts.gold.units:,} in {facts.gold.papers:,}."
    )
    if earlier.version != facts.version:
        yield f"The scheme went from version {earlier.version} to {facts.version}."
    for label in old.labels:
        now = new.by_id.get(label.id)
        if (heir := earlier.merged_since.get(label.id)) and not (now and now.name == heir):
            yield f"{label.name} was merged into {heir}."
        elif now is None:
            yield f"{label.name} was removed."
        elif now.name != label.name:
            yield f"{label.name} is now called {now.name}."
    yield from (f"{label.name} is new." for label in new.labels if label.id not in old.by_id)
    if earlier.guideline_version != facts.guideline_version:
        yield f"The guideline has changed, and is now version {facts.guideline_version}."
