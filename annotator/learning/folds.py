"""Splitting papers into folds."""

import hashlib
from collections.abc import Iterable


def shuffled(groups: Iterable[str], seed: int = 0) -> list[str]:
    """The distinct groups in an order that depends only on their names and the seed."""
    return sorted(set(groups), key=lambda name: hashlib.sha256(f"{seed}/{name}".encode()).digest())


def assign_folds(groups: Iterable[str], count: int, seed: int = 0) -> dict[str, int]:
    """Each group's fold, from 0. Folds differ in size by at most one group."""
    return {group: index % count for index, group in enumerate(shuffled(groups, seed))}
