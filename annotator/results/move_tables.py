"""Moves as tables and as JSON.

A number's `behind` has the `steps` that it counts, perhaps its `group`, and `show`, which says
whether it leads to sentences or to papers.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from typing import Any

from annotator.domain.errors import NotFoundError
from annotator.domain.wording import percent
from annotator.exporters.rows import Percentage
from annotator.results.intervals import wilson
from annotator.results.move_analysis import MoveAnalysis
from annotator.results.moves import END, GAP, LONGEST_STRUCTURE, START, Moves, Occurrences, Steps
from annotator.results.table import INTERVAL, Cell, Table, count_cell, share_cell

Groups = Sequence[int | None]

SEQUENCE_LENGTH, COMMONEST = 3, 10
_LONGEST_CELL = 30_000  # characters; Excel holds little more


def parse_steps(text: str, labels: int) -> Steps:
    """The steps of a number's `behind`."""
    known = {str(step): step for step in range(END, labels)}
    words = text.split(".")
    if len(words) > LONGEST_STRUCTURE + 2 or not known.keys() >= set(words):
        raise NotFoundError("This address names no moves of the scheme. Go back to the results.")
    return tuple(known[word] for word in words)


def behind(analysis: MoveAnalysis, group: int | None, steps: Steps, show: str) -> dict[str, str]:
    where = {} if group is None else {"group": analysis.group_name(group)}
    return {"show": show, "steps": ".".join(map(str, steps)), **where}


def label_table(analysis: MoveAnalysis, groups: Groups) -> Table:
    def rows(group: int | None, moves: Moves) -> Iterable[list[Cell]]:
        for each, status in zip(moves.labels, analysis.statuses(group), strict=True):
            times, papers, share = _figures(analysis, group, each)
            low, high = wilson(each.papers / len(moves.papers), len(moves.papers))
            length = moves.sentences(each.steps[0]) / (each.count or 1)
            yield [
                *(Cell(analysis.in_words(each.steps)), Cell(status), papers, share),
                *(Cell(f"{low:.0%} to {high:.0%}", (Percentage(low), Percentage(high))), times),
                Cell(f"{length:.1f}", (length,), times.behind) if each.count else Cell("–"),
            ]

    limits, noun = analysis.thresholds, analysis.noun
    rule = (
        f"A {noun} is obligatory if at least {limits.obligatory}% of the papers have it, and "
        f"conventional from {limits.conventional}%."
    )
    runs = f"{noun.capitalize()}s"
    columns = ("Label", "Status", "Papers", "Share of papers", INTERVAL, "Moves", "Mean sentences")
    how = "" if analysis.units.multiple else f"A {noun} is a run of sentences with one label. "
    how += "The interval is where the share probably lies in all such papers (Wilson's)."
    rule += " The column “Moves” counts steps." * analysis.units.are_steps
    return _table(analysis, groups, rows, Table("moves", runs, columns, (), how, rule))


def transition_table(analysis: MoveAnalysis, groups: Groups, most: int | None = None) -> Table:
    def rows(group: int | None, moves: Moves) -> Iterable[list[Cell]]:
        for each, share in _transitions(moves)[:most]:
            times, papers, _ = _figures(analysis, group, each)
            names = [Cell(analysis.name(step)) for step in each.steps]
            yield [*names, times, share_cell(share, times.behind), papers]

    columns = ("From", "To", "Times", "Share of From", "Papers")
    return _table(analysis, groups, rows, Table("transitions", "Transitions", columns, ()))


def transition_matrix(analysis: MoveAnalysis, group: int | None) -> Table:
    """For a page. A file has `transition_table`, which a program can read."""
    moves, cells = analysis.moves(group), {}
    for each, share in _transitions(moves):
        link = behind(analysis, group, each.steps, "sentences")
        cells[each.steps] = Cell(f"{each.count:,} ({percent(share)})", (each.count,), link)
    used = [each.steps[0] for each in moves.labels if each.count]
    rows = [
        [Cell(analysis.name(a)), *(cells.get((a, b), Cell("·", (0,))) for b in (*used, END))]
        for a in (START, *used)
    ]
    columns = ("From ↓ to →", *map(analysis.name, (*used, END)))
    how = f"How often the column's {analysis.noun} directly follows the row's, and its share."
    return Table("transitions", "Transitions", columns, rows, how)


def sequence_table(analysis: MoveAnalysis, groups: Groups) -> Table:
    def rows(group: int | None, moves: Moves) -> Iterable[list[Cell]]:
        for each in moves.sequences(SEQUENCE_LENGTH, COMMONEST):
            times, papers, share = _figures(analysis, group, each)
            yield [Cell(analysis.in_words(each.steps)), papers, share, times]

    title = f"Commonest sequences of three {analysis.noun}s"
    columns = ("Sequence", "Papers", "Share of papers", "Times")
    return _table(analysis, groups, rows, Table("sequences", title, columns, ()))


def structure_table(analysis: MoveAnalysis, groups: Groups) -> Table:
    def rows(group: int | None, moves: Moves) -> Iterable[list[Cell]]:
        for each in moves.structures(COMMONEST):
            yield [Cell(analysis.in_words(each.steps[1:-1])), *_figures(analysis, group, each)[1:]]

    how = f"Of papers with at most {LONGEST_STRUCTURE} {analysis.noun}s. "
    how += "Dots stand for text with no final label."
    columns = ("Structure", "Papers", "Share of papers")
    empty = Table("structures", "Commonest structures", columns, (), how)
    return _table(analysis, groups, rows, empty)


def paper_table(analysis: MoveAnalysis) -> Table:
    moves, rows = analysis.moves(), []
    for paper, part in moves.by_paper():
        steps = tuple(step for step, _ in moves.runs(part))
        order = analysis.in_words(steps)
        order = order if len(order) <= _LONGEST_CELL else order[:_LONGEST_CELL] + " (and more)"
        count = count_cell(len(steps) - steps.count(GAP))
        rows.append([Cell(analysis.units.papers[paper].key), count, Cell(order)])
    columns = ("Paper", "Moves", "Structure")
    return Table("papers", f"Each paper's {analysis.noun}s", columns, rows, note=analysis.file_note)


TABLES: dict[str, Callable[[MoveAnalysis, Groups], Table]] = {
    "moves": label_table,
    "transitions": transition_table,
    "sequences": sequence_table,
    "structures": structure_table,
}


def whole_tables(analysis: MoveAnalysis) -> list[Table]:
    """Each is of all papers, and then of each group."""
    groups = [None, *analysis.counted_groups]
    return [] if analysis.obstacle else [make(analysis, groups) for make in TABLES.values()]


def moves_json(analysis: MoveAnalysis) -> dict[str, Any]:
    moves, papers = analysis.moves(), analysis.units.papers
    groups = [] if analysis.obstacle else [None, *analysis.counted_groups]
    return {
        "unavailable": analysis.obstacle or None,
        "thresholds": asdict(analysis.thresholds),
        "notes": [each.text for each in analysis.caveats()],
        "groups": [_group_json(analysis, group) for group in groups],
        "papers": {
            papers[paper].key: _runs_json(analysis, part) for paper, part in moves.by_paper()
        },
    }


def _runs_json(analysis: MoveAnalysis, part: slice) -> list[list[str | int | None]]:
    """Moves that may overlap also say where they begin."""
    moves, overlap = analysis.moves(), analysis.units.multiple
    runs = zip(moves.runs(part), moves.starts(part), strict=True)
    return [[_name(analysis, step), size, *[start] * overlap] for (step, size), start in runs]


def _group_json(analysis: MoveAnalysis, group: int | None) -> dict[str, Any]:
    moves = analysis.moves(group)

    def counts(each: Occurrences) -> dict[str, int]:
        return {"count": each.count, "papers": each.papers}

    def sequence(each: Occurrences) -> dict[str, Any]:
        return {"moves": [_name(analysis, x) for x in each.steps if x >= GAP], **counts(each)}

    statuses = zip(analysis.units.names, moves.labels, analysis.statuses(group), strict=True)
    return {
        "group": analysis.group_name(group),
        "papers": len(moves.papers),
        "labels": {
            name: {"status": status, "share": each.papers / len(moves.papers), **counts(each)}
            | {"sentences": moves.sentences(each.steps[0])}
            for name, each, status in statuses
        },
        "transitions": [
            {"from": _name(analysis, x.steps[0]), "to": _name(analysis, x.steps[1]), "share": share}
            | counts(x)
            for x, share in _transitions(moves)
        ],
        "sequences": list(map(sequence, moves.sequences(SEQUENCE_LENGTH, COMMONEST))),
        "structures": list(map(sequence, moves.structures(COMMONEST))),
    }


def _name(analysis: MoveAnalysis, step: int) -> str | None:
    return analysis.units.names[step] if step >= 0 else None


def _transitions(moves: Moves) -> list[tuple[Occurrences, float]]:
    """The commonest first, each with its share of those from the same step."""
    totals = Counter[int]()
    for each in moves.transitions:
        totals[each.steps[0]] += each.count
    ranked = sorted(moves.transitions, key=lambda each: -each.count)
    return [(each, each.count / totals[each.steps[0]]) for each in ranked]


def _figures(analysis: MoveAnalysis, group: int | None, found: Occurrences) -> list[Cell]:
    """How often it occurs, in how many papers, and their share."""
    times = count_cell(found.count, behind(analysis, group, found.steps, "sentences"))
    papers = count_cell(found.papers, behind(analysis, group, found.steps, "papers"))
    share = share_cell(found.papers / len(analysis.moves(group).papers), papers.behind)
    return [times, papers, share]


def _table(
    analysis: MoveAnalysis,
    groups: Groups,
    rows_of: Callable[[int | None, Moves], Iterable[list[Cell]]],
    empty: Table,
) -> Table:
    """Fills the table. Where there are several groups, a first column names each row's."""
    named = len(groups) > 1
    rows = [
        [Cell(analysis.group_name(group))] * named + row
        for group in groups
        for row in rows_of(group, analysis.moves(group))
    ]
    columns = ["Group"] * named + [*empty.columns]
    title = empty.title + f" by {analysis.groups.heading}" * named
    if not named and groups[0] is not None:
        title += f": {analysis.group_name(groups[0])}"
    note = " ".join(filter(None, [empty.note, empty.help, analysis.file_note]))
    return Table(empty.key, title, columns, rows, empty.help, note)
