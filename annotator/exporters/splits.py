"""Seeded training, development and test splits, by paper."""

import hashlib
import re
from collections.abc import Collection

from annotator.domain.errors import UserError

SPLITS = ("train", "dev", "test")


def parse_shares(text: str) -> tuple[float, ...]:
    """From 80/10/10, 0.8,0.1,0.1 or the like."""
    words = re.split(r"[\s/,:;%-]+", text.strip(" %"))
    if len(words) == len(SPLITS) and all(re.fullmatch(r"\d{1,6}|\d?\.\d{1,6}", x) for x in words):
        shares = tuple(map(float, words))
        if any(shares):
            return shares
    raise UserError(
        f"“{text}” is not a split. Give the shares for training, development and test, "
        "such as 80/10/10."
    )


def assign_splits(groups: Collection[str], shares: tuple[float, ...], seed: int) -> dict[str, str]:
    """Each group's split. Hashes shuffle them, so that every Python gives the same answer."""
    order = sorted(set(groups), key=lambda x: hashlib.sha256(f"{seed} {x}".encode()).digest())
    names = (
        name
        for name, size in zip(SPLITS, _sizes(len(order), shares), strict=True)
        for _ in range(size)
    )
    return dict(zip(order, names, strict=True))


def _sizes(count: int, shares: tuple[float, ...]) -> list[int]:
    """By largest remainder, once every split that was asked for has one group."""
    due = [count * share / sum(shares) for share in shares]
    sizes = [0] * len(shares)
    wanted = [place for place, share in enumerate(shares) if share]
    for _ in range(count):
        sizes[max(wanted, key=lambda at: (not sizes[at], due[at] - sizes[at]))] += 1
    return sizes
