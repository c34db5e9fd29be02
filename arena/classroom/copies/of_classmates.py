"""This module finds entrants whose code, data or play is more alike than honest work is."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from arena.classroom.copies.evidence import Agreement, Suspect
from arena.classroom.copies.positions import SharedPositions
from arena.classroom.copies.references import References, choice_of

_FEWEST_DECISIONS, _MANY_DECISIONS = 30, 200
_SAME_PLAY = 0.98
_MUCH_CODE = 60
"""This many fragments are about eight lines."""


class _Pair(NamedTuple):
    one: int
    other: int
    fragments: int
    """The two have this many uncommon fragments in common."""
    smaller: int
    """This is the number of uncommon fragments in the shorter code."""
    contained: int
    """If one's code lies wholly within the other's, it has this many fragments of its own."""
    has_same_numbers: bool
    has_same_data: bool
    play: Agreement

    @property
    def code_share(self) -> float:
        return self.fragments / max(1, self.smaller)

    @property
    def plays_alike(self) -> bool:
        return self.play.compared >= _FEWEST_DECISIONS and self.play.share >= _SAME_PLAY

    @property
    def has_same_code(self) -> bool:
        """The shorter the code is, the more exactly it must match."""
        if self.fragments >= (100 if self.has_same_numbers else 120):
            return self.code_share >= (0.6 if self.fragments >= 180 else 0.85)
        fewest, fewest_contained = (15, 55) if self.has_same_numbers else (30, 90)
        return self.fragments >= fewest and self.contained >= fewest_contained


def _overlaps(sets: Sequence[frozenset[str]]) -> tuple[list[int], Counter[tuple[int, int]]]:
    """Return how many uncommon items each set has, and how many of them each pair shares.

    What more than a quarter of a large class has was probably handed out.
    """
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for at, items in enumerate(sets):
        for item in items:
            holders[item].append(at)
    sizes, shared = [0] * len(sets), Counter[tuple[int, int]]()
    for group, items_held in Counter(map(tuple, holders.values())).items():
        if len(group) <= max(6, len(sets) // 4):
            for at in group:
                sizes[at] += items_held
            for pair in combinations(group, 2):
                shared[pair] += items_held
    return sizes, shared


def _unusual_share(pair: _Pair, positions: SharedPositions, references: References) -> float:
    """Return the share of two bots' equal moves that no plain bot and few classmates make."""
    rare = positions.rare_choices(pair.one, pair.other)
    sample = rare[:: 1 + len(rare) // 60]
    unusual = sum(
        all(choice_of(bot, view) != choice for bot in references.plain) for view, choice in sample
    )
    return unusual / len(sample) * len(rare) / pair.play.same if unusual >= 8 else 0


def _unusual_share_needed(pair: _Pair, all_fragments: int) -> float | None:
    """Return how unusual two bots' equal play must be, or None if their play can show nothing.

    Honest authors often hit on nearly the same rule. So long bots must never differ, and short bots
    must also have the same code, with most of `all_fragments` being their own.
    """
    if not pair.plays_alike:
        return None
    if pair.smaller >= _MUCH_CODE:
        if pair.play.same < pair.play.compared:
            return None
        if pair.has_same_numbers:
            return 0.05
        return 0.1 if pair.play.compared >= _MANY_DECISIONS else None
    is_same = pair.contained and pair.has_same_numbers
    return 0.25 if is_same and pair.fragments >= max(15, all_fragments / 2) else None


def _groups(pairs: Iterable[_Pair]) -> list[list[_Pair]]:
    """Return the pairs in groups that have no bot in common."""
    groups: list[tuple[set[int], list[_Pair]]] = []
    for pair in pairs:
        members, joined = {pair.one, pair.other}, [pair]
        for group in [group for group in groups if group[0] & members]:
            groups.remove(group)
            members, joined = members | group[0], group[1] + joined
        groups.append((members, joined))
    return [joined for _, joined in groups]


def _note(group: Sequence[_Pair], suspects: Sequence[Suspect]) -> str:
    names = sorted({suspects[at].name for pair in group for at in (pair.one, pair.other)})
    play = Agreement(*map(sum, zip(*(pair.play for pair in group))))
    code = sum(pair.code_share for pair in group) / len(group)
    findings = [
        f"agree in {play} in the same positions"
        if play.compared
        else "never met the same position",
        f"share {code:.0%} of the shorter one's own code",
    ]
    if any(pair.has_same_data for pair in group):
        findings.append("use the same data file")
    elif not any(pair.has_same_code for pair in group):
        findings.append("make the same unusual moves")
    return f"these bots {', '.join(findings[:-1])}, and {findings[-1]}: {'; '.join(names)}"


def notes(
    suspects: Sequence[Suspect], positions: SharedPositions, references: References
) -> Iterator[str]:
    """Yield a note for each group of entrants whose bots seem to be copies of each other."""
    known = references.given.union(*references.bundled_code.values())
    sizes, fragments = _overlaps([suspect.code.fragments - known for suspect in suspects])
    _, data = _overlaps([suspect.code.data for suspect in suspects])
    found = []
    for one, suspect in enumerate(suspects):
        for other, play in enumerate(positions.agreements(one)[:one]):
            if suspect.entrant == suspects[other].entrant:
                continue
            key, codes = (other, one), (suspect.code, suspects[other].code)
            shorter, longer = sorted((code.fragments for code in codes), key=len)
            fewer, more = sorted((code.numbers for code in codes), key=len)
            pair = _Pair(
                *key,
                fragments=fragments[key],
                smaller=min(sizes[one], sizes[other]),
                contained=len(shorter - references.given) if shorter <= longer else 0,
                has_same_numbers=fewer <= more,
                has_same_data=key in data,
                play=play,
            )
            needed = _unusual_share_needed(pair, len(shorter))
            if (
                pair.has_same_data
                or pair.has_same_code
                or (needed and _unusual_share(pair, positions, references) >= needed)
            ):
                found.append(pair)
    for group in _groups(found):
        yield _note(group, suspects)
