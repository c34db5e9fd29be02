"""A stored game, replayed or exported."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import msgspec

from arena.games import CHANCE, Game, State, Step, replay
from arena.plugins.installed import find_game
from arena.store.records import Record, Tournament, unpack_choices, unpack_outcome


class StoredGame:
    def __init__(
        self, tournament: Tournament, label: str, names: Sequence[str], record: Record
    ) -> None:
        self.tournament = tournament
        self.record = record
        deal, rotation = divmod(record.number, tournament.players)
        self.deal = f"{label}-{deal}"
        self.id = f"{self.deal}-{rotation}"
        seating, self.ranks, self.scores = unpack_outcome(record.outcome)
        self.players = [names[member] for member in seating]

    @cached_property
    def game(self) -> Game:
        return find_game(self.tournament.game)

    def start(self) -> State:
        rules = msgspec.convert(self.tournament.rules, self.game.Rules)
        return self.game.start(self.tournament.players, rules)

    def steps(self, state: State) -> Iterator[Step]:
        """Play `state`, from `start`, through the game."""
        return replay.steps(state, self.record.seed, unpack_choices(self.record.choices))

    def history(self) -> Iterator[tuple[State, Step]]:
        return replay.history(self.start(), self.record.seed, unpack_choices(self.record.choices))

    def exported(self, with_steps: bool = True) -> dict[str, Any]:
        fields = {
            "id": self.id,
            "tournament": self.tournament.name,
            "game": self.tournament.game,
            "rules": self.tournament.rules,
            "deal": self.deal,
            "players": self.players,
            "ranks": list(self.ranks),
            "scores": self.scores,
            "faults": [
                {"seat": seat, "step": step, "kind": fault.kind, "message": fault.message}
                for seat, step, fault in self.record.faults
            ],
        }
        if with_steps:
            fields["steps"] = [
                {"chance": list(chance)} if seat == CHANCE else {"seat": seat, "move": str(move)}
                for seat, move, chance in self.steps(self.start())
            ]
        return fields
