"""A stored game, replayed or exported."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Protocol

from arena.errors import InputError
from arena.games import CHANCE, Game, State, Step, replay
from arena.plugins.installed import find_game
from arena.store import rules
from arena.store.records import Entry, Record, Tournament, unpack_choices, unpack_outcome


class _Setting(Protocol):
    @property
    def game(self) -> str: ...
    @property
    def players(self) -> int: ...
    @property
    def rules(self) -> dict[str, Any]: ...


class StoredGame:
    """`members` are its table's bots."""

    def __init__(
        self,
        tournament: Tournament,
        label: str,
        members: Sequence[Entry],
        record: Record,
        permanent_id: str = "",
    ) -> None:
        self.tournament, self.record, self.permanent_id = tournament, record, permanent_id
        deal, rotation = divmod(record.number, tournament.players)
        self.deal = f"{label}-{deal}"
        self.id = f"{self.deal}-{rotation}"
        seating, self.ranks, self.scores = unpack_outcome(record.outcome)
        self.entries = [members[member] for member in seating]
        self.players = [entry.name for entry in self.entries]

    @classmethod
    def unstored(
        cls, setting: _Setting, label: str, names: Sequence[str], record: Record
    ) -> "StoredGame":
        """Return a game that belongs to no run."""
        game, players, options = setting.game, setting.players, setting.rules
        members = [Entry(name, "", None) for name in names]
        return cls(Tournament(game, game, players, options, 1, 1, ()), label, members, record)

    @cached_property
    def game(self) -> Game:
        return find_game(self.tournament.game)

    def _other_rules(self) -> InputError:
        return InputError(
            f"The game {self.id} was played under other rules: the package of {self.game.name} has "
            "changed since. Its result stands. To see its steps, install the earlier package."
        )

    def start(self) -> State:
        if self.tournament.probe and self.tournament.probe != rules.probe(self.tournament):
            raise self._other_rules()
        return rules.new_state(self.tournament)

    def steps(self, state: State) -> Iterator[Step]:
        """Play `state`, from `start`, through the game."""
        try:
            yield from replay.steps(state, self.record.seed, unpack_choices(self.record.choices))
        except (LookupError, ValueError):
            raise self._other_rules() from None
        if not rules.ends_as_recorded(state, self.record, bool(self.record.faults)):
            raise self._other_rules()

    def verify(self) -> None:
        """Raise InputError unless it can be replayed."""
        for _ in self.steps(self.start()):
            pass

    def history(self) -> Iterator[tuple[State, Step]]:
        state = self.start()
        return replay.with_state_before(state, self.steps(state))

    def by_stand_in(self, seat: int, step: int) -> bool:
        """Whether the seat's move after `step` steps is a stand-in's."""
        return any(fault.seat == seat and fault.step <= step for fault in self.record.faults)

    def exported(self, with_steps: bool | Sequence[Step] = True) -> dict[str, Any]:
        """`with_steps` may be the steps themselves, which saves replaying them."""
        fields = {
            "id": self.id,
            "tournament": self.tournament.name,
            "game": self.tournament.game,
            "rules": dict(self.tournament.rules),
            "deal": self.deal,
            "players": self.players,
            "ranks": list(self.ranks),
            "scores": self.scores,
            "faults": [
                {"seat": seat, "step": step, "kind": fault.kind, "message": fault.message}
                for seat, step, fault in self.record.faults
            ],
        }
        if with_steps is not False:
            steps = self.steps(self.start()) if with_steps is True else with_steps
            fields["steps"] = [
                {"chance": list(chance)} if seat == CHANCE else {"seat": seat, "move": str(move)}
                for seat, move, chance in steps
            ]
        return fields
