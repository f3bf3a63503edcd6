"""Colours are chosen in Oklab, and measured here in CIELAB, where 2.3 is just noticeable."""

from itertools import combinations
from math import atan2, degrees, dist
from statistics import mean

import numpy as np
import pytest

from annotator.authoring.label_colours import more_colours

TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def lab(colour):
    srgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(srgb > 0.04045, ((srgb + 0.055) / 1.055) ** 2.4, srgb / 12.92)
    x, y, z = np.cbrt(TO_XYZ @ linear / TO_XYZ.sum(axis=1))
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


def closest(colours):
    return min(dist(*pair) for pair in combinations(map(lab, colours), 2))


def turn(*colours):
    one, other = (degrees(atan2(b, a)) for _, a, b in map(lab, colours))
    return abs((one - other + 180) % 360 - 180)


def in_groups(*sizes):
    return [str(group) for group, size in enumerate(sizes) for _ in range(size)]


@pytest.mark.parametrize(
    "groups",
    [[""] * 30, in_groups(30), in_groups(10, 10, 10), in_groups(*[5] * 6), in_groups(*[2] * 15)],
)
def test_thirty_labels_stay_distinct(groups):
    assert closest(more_colours([], groups)) > 10


@pytest.mark.parametrize("sizes", [(3, 4, 4), (1, 4, 6, 1), (10, 10, 10), (5,) * 6])
def test_a_label_is_nearest_in_hue_to_its_own_group(sizes):
    groups = in_groups(*sizes)
    pairs = list(zip(more_colours([], groups), groups, strict=True))
    for colour, own in pairs:
        turns = {x: mean(turn(colour, c) for c, group in pairs if group == x) for x in set(groups)}
        assert min(turns, key=turns.get) == own


def test_labels_added_one_at_a_time_keep_clear_of_the_others():
    taken = [("#8A8F98", "0")]
    for group in in_groups(4, 5, 5) * 2:
        taken.append((*more_colours(taken, [group]), group))
    assert closest(colour for colour, _ in taken) > 10
