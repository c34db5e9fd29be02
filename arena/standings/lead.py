"""This module says in words who leads a tournament, and how sure that is.

It reads only the lines of the standings, so the words cannot disagree with the table.
"""

from collections.abc import Sequence

from arena.games.wording import listed
from arena.standings.grids import chance, chance_in_words
from arena.standings.lines import Standing, TournamentStandings
from arena.text import shorten

_MOST_NAMED = 3
_SETTLED = 0.975
"""From this chance on, the 95% interval of the lead lies above zero."""


def _name(line: Standing) -> str:
    return shorten(line.bot, 100)


def _joined(parts: Sequence[str], others: str) -> str:
    """Return "a, b and c". A longer list ends in the number of `others`."""
    if len(parts) > _MOST_NAMED + 1:
        parts = [*parts[:_MOST_NAMED], f"{len(parts) - _MOST_NAMED:,} {others}"]
    return listed(parts)


def _chance(line: Standing) -> str:
    return chance_in_words(line.above_next)


def _level_with(line: Standing, lines: Sequence[Standing]) -> list[Standing]:
    return [other for other in lines if (other.group, other.place) == (line.group, line.place)]


def _of_one_group(lines: Sequence[Standing], subject: str) -> str:
    first = lines[0]
    if len(lines) == 1:
        return f"{subject} alone has a rating, so there is nobody to compare it with."
    if len(level := _level_with(first, lines)) > 1:
        names = _joined([_name(line) for line in level], "others")
        return f"{names} share the lead, and the games do not tell them apart."
    second, sure = lines[1], first.above_next or 0
    if first.low == first.high and second.low == second.high:
        return f"{subject} stands above {_name(second)} because both ratings are pinned."
    stronger = f"stronger than {_name(second)}"
    if sure >= _SETTLED:
        how = "almost certainly" if chance(sure) == chance(1) else "very likely"
        return f"{subject} leads, and is {how} {stronger} (the chance is {_chance(first)})."
    if sure < 0.5 and second.provisional and not first.provisional:
        doubt = f"only because {_name(second)} has too few games to be ranked"
    else:
        doubt = "but that is not settled" if sure >= 0.8 else "but it is too close to call"
    return f"{subject} leads, {doubt}: the chance of being {stronger} is {_chance(first)}."


def _of_several_groups(lines: Sequence[Standing]) -> str:
    firsts: dict[int | None, Standing] = {}
    for line in lines:
        firsts.setdefault(line.group, line)
    parts = []
    for group, first in firsts.items():
        if len(level := _level_with(first, lines)) > 1:
            parts.append(f"{len(level):,} share the lead of group {group}")
        else:
            sure = "" if first.above_next is None else f" ({_chance(first)} sure)"
            parts.append(f"{_name(first)} leads group {group}{sure}")
    leaders = _joined(parts, "more groups have their own leaders")
    return f"nobody leads overall, since {len(parts):,} groups never met: {leaders}."


def _of_entrants(lines: Sequence[Standing]) -> str:
    """Return a sentence on the best of the bots that are not bundled."""
    at, best = next((at, line) for at, line in enumerate(lines) if not line.is_bundled)
    if len(level := [line for line in _level_with(best, lines) if not line.is_bundled]) > 1:
        names = _joined([_name(line) for line in level], "others")
        return f"Of the entrants, {names} are highest, and share place {best.place}."
    words = f"Of the entrants, {_name(best)} is highest, in place {best.place}"
    if best.above_next is None or lines[at + 1].is_bundled:
        return f"{words}."
    return (
        f"{words}, and its chance of being stronger than {_name(lines[at + 1])} is {_chance(best)}."
    )


def statement(table: TournamentStandings, is_finished: bool = True) -> str:
    """Return who leads, and how sure that is."""
    lines = [line for line in table.standings if line.elo is not None]
    if not lines:
        return f"Nobody leads, since nobody has a rating{'' if is_finished else ' yet'}."
    first = lines[0]
    if any(line.group != first.group for line in lines):
        words = _of_several_groups(lines)
        return f"N{words[1:]}" if is_finished else f"So far, {words}"
    are_entrants_behind = any(not line.is_bundled for line in lines) and all(
        line.is_bundled for line in _level_with(first, lines)
    )
    article = "The" if is_finished else "the"
    subject = f"{article} bundled bot " * are_entrants_behind + _name(first)
    sentences = ["So far, " * (not is_finished) + _of_one_group(lines, subject)]
    if are_entrants_behind:
        sentences.append(_of_entrants(lines))
    if first.repeats:
        sentences.append("Games that repeat move for move count only once.")
    return " ".join(sentences)
