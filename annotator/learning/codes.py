"""A unit's value as a number: a label's place in the scheme, or a larger number for a set."""

from collections.abc import Collection

from annotator.domain.scheme import Scheme, spelt_together


def code_of(scheme: Scheme, name: str) -> int | None:
    """None if it names a label that the scheme does not have."""
    names = scheme.split(name)
    if not all(each in scheme.names for each in names):
        return None
    return code_of_labels(scheme, {scheme.names.index(each) for each in names})


def code_of_labels(scheme: Scheme, labels: Collection[int]) -> int:
    if len(labels) == 1:
        return int(next(iter(labels)))
    return len(scheme.labels) + sum(1 << int(label) for label in labels)


def labels_in(scheme: Scheme, code: int) -> list[int]:
    """Places in the scheme, in its order."""
    count = len(scheme.labels)
    return [code] if code < count else [each for each in range(count) if (code - count) >> each & 1]


def name_of(scheme: Scheme, code: int) -> str:
    return spelt_together(scheme.names[label] for label in labels_in(scheme, code))
