"""This module notices when a game from a package changes its rules.

The rules of a bundled game never change.
"""

import json
import random
from collections.abc import Iterator
from functools import cache
from hashlib import blake2b

import msgspec

from arena.games import CHANCE, OVER, State, Step, replay
from arena.plugins.installed import find_game, is_bundled, is_from_openspiel
from arena.store.records import Record, Tournament, unpack_choices, unpack_outcome

_PROBE_GAMES, _PROBE_STEPS = 100, 2000


def new_state(tournament: Tournament) -> State:
    game = find_game(tournament.game)
    return game.start(tournament.players, msgspec.convert(tournament.rules, game.Rules))


def probe(tournament: Tournament) -> str:
    """Return a hash of some games of random moves, which changes only if the rules do.

    OpenSpiel's games have none, since some would take minutes. Replaying checks their outcomes.
    """
    if is_bundled(game := find_game(tournament.game)) or is_from_openspiel(game):
        return ""
    return _probe(tournament.game, tournament.players, json.dumps(tournament.rules))


@cache
def _probe(game: str, players: int, rules: str) -> str:
    digest, rng = blake2b(digest_size=16), random.Random(0)
    for _ in range(_PROBE_GAMES):
        state = new_state(Tournament("", game, players, json.loads(rules), 0, 0, ()))
        luck = replay.deal_luck(rng.getrandbits(128).to_bytes(16))
        seen: list[object] = []
        while state.seat != OVER and len(seen) < _PROBE_STEPS:
            if state.seat == CHANCE:
                seen.append(list(state.chance(luck)))
            else:
                seen.append([state.seat, *map(str, state.moves)])
                state.apply(state.moves[int(rng.random() * len(state.moves))])
        digest.update(json.dumps([seen, list(map(float, state.scores())), state.ranks()]).encode())
    return digest.hexdigest()


class OtherRulesError(Exception):
    """The installed rules do not lead from a stored game's moves to its outcome."""


def replayed(state: State, record: Record, has_faults: bool) -> Iterator[Step]:
    """Play a new state through a stored game, and yield its steps.

    Raise OtherRulesError if the moves do not fit the rules, or lead to another outcome.
    """
    try:
        yield from replay.steps(state, record.seed, unpack_choices(record.choices))
    except (LookupError, ValueError):
        raise OtherRulesError from None
    _, ranks, scores = unpack_outcome(record.outcome)
    is_finished = has_faults or (state.seat == OVER and list(ranks) == list(state.ranks()))
    if not is_finished or list(scores) != list(state.scores()):
        raise OtherRulesError
