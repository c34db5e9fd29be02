"""What identifies the rules of a game from a package. A bundled game's never change."""

import json
import random
from collections.abc import Iterable
from functools import cache
from hashlib import blake2b

import msgspec

from arena.games import CHANCE, OVER, State, replay
from arena.plugins.installed import find_game, is_bundled
from arena.store.records import Record, Tournament, unpack_choices, unpack_outcome

_PROBE_GAMES, _PROBE_STEPS = 100, 2000


def new_state(tournament: Tournament) -> State:
    game = find_game(tournament.game)
    return game.start(tournament.players, msgspec.convert(tournament.rules, game.Rules))


def probe(tournament: Tournament) -> str:
    """A hash of some games of random moves, which a mere edit of the code leaves alone."""
    if is_bundled(find_game(tournament.game)):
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


def ends_as_recorded(state: State, record: Record, has_faults: bool) -> bool:
    _, ranks, scores = unpack_outcome(record.outcome)
    is_finished = has_faults or (state.seat == OVER and list(ranks) == list(state.ranks()))
    return is_finished and list(scores) == list(state.scores())


def still_explain(tournament: Tournament, games: Iterable[tuple[Record, bool]]) -> bool:
    """Whether today's rules lead from these games' moves to their outcomes.

    With each game comes whether it had a fault.
    """
    for record, has_faults in games:
        state = new_state(tournament)
        try:
            for _ in replay.steps(state, record.seed, unpack_choices(record.choices)):
                pass
        except (LookupError, ValueError):
            return False
        if not ends_as_recorded(state, record, has_faults):
            return False
    return True
