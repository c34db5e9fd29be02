"""This module holds the rules of a knockout. It plays nothing and stores nothing."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate

from msgspec.structs import replace

from arena.store.records import Match

Decide = Callable[[int, tuple[int, int]], Match]
"""A Decide returns the match of two bots on the dice with this number, as far as it has come."""


def slots(bots: int) -> list[int]:
    """Return the seeds, counted from 0, down the first round. Those from `bots` on are empty.

    Neighbours meet, and so do the winners of neighbouring matches.
    """
    seeds = [0]
    while len(seeds) < bots:
        seeds = [one for seed in seeds for one in (seed, 2 * len(seeds) - 1 - seed)]
    return seeds


def count_rounds(bots: int) -> int:
    return max(1, (bots - 1).bit_length())


def loser_of(match: Match) -> int | None:
    beaten = (bot for bot in match.bots if bot != match.through)
    return None if match.through is None else next(beaten, None)


def rounds_of(seeds: Sequence[int], third_place: bool, decide: Decide) -> list[list[Match]]:
    """Return the rounds up to the first with an undecided match. `seeds` has the best bot first."""
    field = [seeds[seed] if seed < len(seeds) else None for seed in slots(max(2, len(seeds)))]
    rounds: list[list[Match]] = []
    while seeds and len(field) > 1:
        matches = []
        for first, second in zip(field[::2], field[1::2]):
            assert first is not None
            matches.append(
                Match((first,), (0,), first)
                if second is None
                else decide(len(rounds), (first, second))
            )
        field = [match.through for match in matches]
        if len(matches) == 1 and rounds and third_place:
            losers = [bot for bot in map(loser_of, rounds[-1]) if bot is not None]
            if len(losers) == 2:
                match = decide(len(rounds) + 1, (losers[0], losers[1]))
                matches.append(replace(match, is_for_third=True))
        rounds.append(matches)
        if None in field:
            break
    return rounds


def deals_that_decide(leads: Iterable[float], deals: int) -> int | None:
    """Return after how many deals a match ends, or None if these are too few.

    `leads` has one side's lead in each deal. A match that is level after its `deals` goes on deal
    by deal, for at most as many again.
    """
    for played, lead in enumerate(accumulate(leads), 1):
        if played == 2 * deals or (played >= deals and abs(lead) > 1e-9):
            return played
    return None


def places(seeds: Sequence[int], rounds: Sequence[Sequence[Match]]) -> dict[int, int]:
    """Return the place of each bot whose knockout is over. The losers of a round share one."""
    placed, last = dict[int, int](), count_rounds(len(seeds)) - 1
    for number, matches in enumerate(rounds):
        for match in matches:
            loser = loser_of(match)
            if match.is_for_third:
                placed = {bot: place for bot, place in placed.items() if bot not in match.bots}
            if number == last and match.through is not None:
                placed[match.through] = 3 if match.is_for_third else 1
            if loser is not None:
                placed[loser] = 4 if match.is_for_third else 2 ** (last - number) + 1
    return placed


def round_name(number: int, bots: int) -> str:
    """Return what the round with this number, counted from 0, is called among so many bots."""
    left = 2 ** (count_rounds(bots) - number)
    return {2: "Final", 4: "Semi-finals", 8: "Quarter-finals"}.get(left, f"Round of {left}")
