"""This module replays and exports a stored game."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, Protocol

from arena.errors import InputError
from arena.games import CHANCE, Game, State, Step, replay
from arena.plugins import game_files
from arena.plugins.installed import find_game
from arena.store import rules
from arena.store.records import GAMES_IN_A_ROUND, Entry, Record, Tournament, unpack_outcome


class _Setting(Protocol):
    @property
    def game(self) -> str: ...
    @property
    def players(self) -> int: ...
    @property
    def rules(self) -> dict[str, Any]: ...
    @property
    def openings(self) -> int: ...


class StoredGame:
    """A StoredGame is a played game with its tournament and its bots.

    `members` are the bots of its table. `entries` and `players` list them by seat.
    """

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
        tournament = Tournament(game, game, players, options, 1, 1, (), openings=setting.openings)
        return cls(tournament, label, members, record)

    @property
    def ordinal(self) -> int:
        """This counts the game among those of its table or its match, from 1."""
        number = self.record.number
        return 1 + (number % GAMES_IN_A_ROUND if self.tournament.knockout else number)

    @cached_property
    def game(self) -> Game:
        return find_game(self.tournament.game)

    def _other_rules(self) -> InputError:
        code, cure = "package", "install the earlier package"
        if game_files.file_of(self.game.name):
            code, cure = "file", "give the earlier file with --game FILE"
        return InputError(
            f"The game {self.id} was played under other rules: the {code} of {self.game.name} has "
            f"changed since. Its result stands. To see its steps, {cure}."
        )

    def start(self) -> State:
        """Return the first state. Raise InputError if the installed rules are not those it had."""
        if self.tournament.probe and self.tournament.probe != rules.probe(self.tournament):
            raise self._other_rules()
        return rules.new_state(self.tournament)

    def steps(self, state: State) -> Iterator[Step]:
        """Play a state from `start` through the game, and yield each step."""
        try:
            yield from rules.replayed(state, self.record, bool(self.record.faults))
        except rules.OtherRulesError:
            raise self._other_rules() from None

    def verify(self) -> None:
        """Raise InputError unless the game can be replayed."""
        list(self.steps(self.start()))

    def history(self) -> Iterator[tuple[State, Step]]:
        """Yield each step together with the state before it."""
        state = self.start()
        return replay.with_state_before(state, self.steps(state))

    @cached_property
    def opening_steps(self) -> int:
        """This many steps lead to the end of the random opening, so no bot chose any of them."""
        if not self.tournament.openings:
            return 0
        steps = enumerate(self.steps(self.start()), 1)
        moves = (number for number, step in steps if step.seat != CHANCE)
        return max(islice(moves, self.tournament.openings), default=0)

    def by_stand_in(self, seat: int, step: int) -> bool:
        """Return whether a stand-in makes the seat's move after this many steps."""
        return any(fault.seat == seat and fault.step <= step for fault in self.record.faults)

    def exported(self, with_steps: bool | Sequence[Step] = True) -> dict[str, Any]:
        """Return the game as `arena export` writes it.

        `with_steps` may be the steps themselves, which saves replaying them.
        """
        fields: dict[str, Any] = {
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
        if self.tournament.openings:
            fields["openings"] = self.tournament.openings
        if with_steps is not False:
            steps = self.steps(self.start()) if with_steps is True else with_steps
            fields["steps"] = [
                {"chance": list(chance)} if seat == CHANCE else {"seat": seat, "move": str(move)}
                for seat, move, chance in steps
            ]
        return fields
