"""The tables of frequencies and differences, and the same figures as JSON."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from annotator.domain.wording import first_few
from annotator.exporters.rows import Percentage
from annotator.results.frequencies import Difference, Frequencies, Frequency, Group
from annotator.results.intervals import Interval
from annotator.results.table import INTERVAL, Cell, Table, count_cell, share_cell
from annotator.results.wording import FEW_PAPERS, file_note, interval_note, pair_note, points

_FEW = " An interval needs two papers, and there is none if all papers are alike."

Pair = tuple[int, int]  # indices of two groups


def frequency_table(found: Frequencies, groups: Iterable[int | None] = (None,)) -> Table:
    """A row for each label of each of these groups. None stands for all."""
    groups, kind = list(groups), found.units.kind
    divided = groups != [None]
    heading = found.groups.heading
    estimated = found.method == "estimate"
    columns = [
        "Label",
        f"{kind.capitalize()}s" + " in the sample" * estimated,
        "Estimated share" if estimated else "Share",
        *[INTERVAL] * found.speaks_for_scope,
        "Papers" + " in the sample" * estimated,
        *["Per 1,000 words"] * found.speaks_for_scope,
    ]
    rows = [
        [Cell(found.group(index).name)] * divided + row
        for index in groups
        for row in _rows(found, index)
    ]
    exact = estimated and any(0 < x.labelled == x.covered for x in map(found.group, groups))
    how = (
        f"{interval_note(found)} Papers are those that have the label at least once."
        + f" A {kind} counts under each of its labels." * found.units.multiple
        + _FEW * (divided and found.speaks_for_scope and not estimated)
        + f" A share is exact where every {kind} is labelled." * exact
        + _without_shares(found, groups)
    ).strip()
    return Table(
        "groups" if divided else "frequencies",
        f"Labels by {heading}, in full" if divided else "Labels in all papers",
        [_unlike(heading.capitalize(), columns)] * divided + columns,
        rows,
        help=how,
        note=f"{file_note(found)} {how}",
    )


def share_table(found: Frequencies, groups: Iterable[int] | None = None) -> Table:
    """For an article: a row for each of these groups, or for every one, and a column a label."""
    indices = [*(range(len(found.groups.names)) if groups is None else groups), None]
    whole, heading = found.group(), found.groups.heading
    sizes = {
        "Papers": "papers",
        f"{found.units.kind.capitalize()}s in scope": "units",
        **({"Estimated for": "covered"} if whole.covered < whole.units else {}),
        "In the sample" if found.method == "estimate" else "Labelled": "labelled",
    }
    columns = [*sizes, *(f"{name} (%)" for name in found.given)]
    rows = [
        [
            Cell(group.name),
            *(count_cell(getattr(group, size)) for size in sizes.values()),
            *(_percent_cell(group.labels[x], _behind(found, index, x)) for x in found.given),
        ]
        for index in indices
        for group in [found.group(index)]
    ]
    unused = [name for name in found.units.names if name not in found.given]
    how = (
        f" Labels that no counted {found.units.kind} has are left out: {first_few(unused, 12)}."
        * bool(unused)
        + _without_shares(found, indices)
        + " The full table has the intervals." * found.speaks_for_scope
    ).strip()
    return Table(
        "shares",
        f"Labels by {heading}",
        [_unlike(heading.capitalize(), columns), *columns],
        rows,
        help=how,
        note=f"{file_note(found, found.given)} {how}".strip(),
        for_print=True,
    )


def whole_table(found: Frequencies) -> Table:
    """All papers, and then every group."""
    return frequency_table(found, [None, *range(len(found.groups.names))])


def difference_table(found: Frequencies, pair: Pair) -> Table:
    first, second = (found.group(index) for index in pair)
    rows = [
        [
            Cell(name),
            *(
                share_cell(group.labels[name].share, {"group": group.name, "label": name})
                for group in (first, second)
            ),
            _difference_cell(difference),
            *[_interval_cell(difference.interval, signed=True)] * found.speaks_for_scope,
        ]
        for name, difference in found.differences(*pair).items()
    ]
    columns = ["Label", f"Share in {first.name}", f"Share in {second.name}", "Difference"]
    method = "Newcombe's" if found.method == "estimate" else "by the jackknife over papers"
    how = (
        f"{pair_note(found, pair)} Differences are in percentage points."
        + found.speaks_for_scope
        * (
            f" An interval ({method}) that leaves out 0 speaks for a real difference, but one in "
            "twenty does so by chance."
        )
    )
    few = min(first.labelled_papers, second.labelled_papers) < FEW_PAPERS
    if few and found.method == "count" and found.speaks_for_scope:
        how += " With so few papers in a group, it may be too narrow."
    return Table(
        "difference",
        f"{first.name} against {second.name}",
        columns + [INTERVAL] * found.speaks_for_scope,
        rows,
        help=how,
        note=f"{file_note(found)} {how}",
    )


def usual_pair(found: Frequencies) -> Pair | None:
    return (0, 1) if len(found.groups.names) == 2 else None


def all_tables(found: Frequencies, pair: Pair | None) -> list[Table]:
    return [whole_table(found), *([difference_table(found, pair)] if pair else [])]


def results_json(found: Frequencies, pair: Pair | None, notes: Sequence[str]) -> dict[str, Any]:
    groups = [found.group(index) for index in (None, *range(len(found.groups.names)))]
    answer: dict[str, Any] = {
        "method": found.method,
        "by": found.groups.column or None,
        "complete": found.complete,
        "provisional": found.method == "estimate" and not found.sample_complete,
        "labels_saved": groups[0].saved,
        "notes": list(notes),
        "groups": [_group_json(group) for group in groups],
    }
    if found.units.multiple:
        answer["multiple"] = True
    if pair:
        answer["difference"] = {
            "groups": [found.groups.names[index] for index in pair],
            "labels": {
                name: {"difference": each.value, "interval": _listed(each.interval)}
                for name, each in found.differences(*pair).items()
            },
        }
    return answer


def _group_json(group: Group) -> dict[str, Any]:
    return {
        "group": group.name,
        "units": group.units,
        "covered": group.covered,
        "labelled": group.labelled,
        "papers": group.papers,
        "words": group.words,
        "labels": {
            name: {
                "share": each.share,
                "interval": _listed(each.interval),
                "count": each.count,
                "papers": each.papers,
                "per_1000_words": each.rate,
            }
            for name, each in group.labels.items()
        },
    }


def _listed(interval: Interval | None) -> list[float] | None:
    return list(interval) if interval else None


def _without_shares(found: Frequencies, groups: Iterable[int | None]) -> str:
    if all(found.group(index).labelled for index in groups):
        return ""
    drawn = "drawn " * (found.method == "estimate")
    return f" A dash means that no {drawn}{found.units.kind} there has a final label."


def _behind(found: Frequencies, index: int | None, label: str) -> dict[str, str]:
    return {"label": label} | ({} if index is None else {"group": found.group(index).name})


def _percent_cell(frequency: Frequency, behind: Mapping[str, str]) -> Cell:
    """As it is printed, also in a spreadsheet."""
    if frequency.share is None:
        return Cell("–")
    rounded = round(100 * (frequency.share + 1e-9), 1)
    return Cell(f"{rounded:.1f}", (rounded,), behind if frequency.count else None)


def _rows(found: Frequencies, index: int | None) -> Iterator[list[Cell]]:
    group = found.group(index)
    for name, each in group.labels.items():
        behind = _behind(found, index, name)
        linked = behind if each.count else None
        yield [
            Cell(name),
            count_cell(each.count, behind),
            share_cell(each.share, linked),
            *[_interval_cell(each.interval)] * found.speaks_for_scope,
            Cell(f"{each.papers:,} of {group.labelled_papers:,}", (each.papers,), linked),
            *[_rate_cell(each, linked)] * found.speaks_for_scope,
        ]


def _rate_cell(frequency: Frequency, behind: Mapping[str, str] | None) -> Cell:
    rate = frequency.rate
    return Cell("–") if rate is None else Cell(f"{rate:,.2f}", (rate,), behind)


def _difference_cell(difference: Difference) -> Cell:
    value = difference.value
    return Cell("–") if value is None else Cell(points(value), (Percentage(value),))


def _interval_cell(interval: Interval | None, *, signed: bool = False) -> Cell:
    if interval is None:
        return Cell("–")
    text = " to ".join(points(end) if signed else f"{end:.1%}" for end in interval)
    return Cell("exact" if interval[0] == interval[1] else text, tuple(map(Percentage, interval)))


def _unlike(heading: str, others: Sequence[str]) -> str:
    return f"{heading} (group)" if heading in (*others, "Note") else heading
