"""The interface that every game implements."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

import msgspec

from arena.games.state import CHANCE, State, Step

if TYPE_CHECKING:
    from arena.games.arrays import GameArrays


def share_ahead(ranks: Sequence[int], seat: int) -> float:
    """The share of its opponents that a seat finished ahead of. Level counts half."""
    balance = sum((ranks[seat] < other) - (ranks[seat] > other) for other in ranks)
    return 0.5 + balance / 2 / (len(ranks) - 1)


Goal = Literal["first", "places"]
"""What a player is after: to win, or to finish ahead of as many as possible, which Elo counts."""


AIMS: dict[Goal, str] = {"first": "to win", "places": "to finish ahead"}
"""As in "the chance to win"."""


def achieved(ranks: Sequence[int], goal: Goal) -> list[float]:
    """By seat, from 0 to 1. A shared first place counts as a part."""
    if goal == "places":
        return [share_ahead(ranks, seat) for seat in range(len(ranks))]
    return [(place == 1) / ranks.count(1) for place in ranks]


class Piece(NamedTuple):
    """One thing on the table. The terminal and the report know how each shape looks."""

    shape: Literal["text", "tile", "die", "hole", "button", "dial"]
    text: str
    note: str = ""
    seat: int | None = None
    faint: bool = False


class Row(NamedTuple):
    """A line of a drawing. With a `seat`, the name of its bot is shown too."""

    label: str
    pieces: tuple[Piece, ...]
    seat: int | None = None


class Scene(NamedTuple):
    """A drawing of what a step has just done."""

    rows: Sequence[Row]
    ends_turn: bool = False
    event: str = ""
    """A word for a step that matters, such as "Bust"."""
    marked: Collection[tuple[int, int]] = ()
    """The pieces to point out, by row and place."""


class Encoding(NamedTuple):
    """A game as numbers: every move there can be, and views as `size` values from 0 to 1."""

    actions: Sequence[str]
    size: int
    observe: Callable[[Any], Sequence[float]]


History = Iterable[tuple[Any, Step]]
"""Each step of a game with the state before it."""


class Tell(NamedTuple):
    """Something that opponents can read from a bot's play. Both figures are from 0 to 1."""

    name: str
    words: str
    rate: float
    baseline: float
    """The rate against a bot that gives nothing away."""


class Judge(ABC):
    """For one number of players and one set of rules. It is asked about many states at once."""

    goal: Goal = "first"
    """With "places", each chance here is that of finishing ahead of an opponent, not of winning."""

    @abstractmethod
    def chances(self, states: Sequence[Any]) -> Iterable[Sequence[float] | None]:
        """For each state, every seat's chance to win from what all can see; or None."""

    @abstractmethod
    def values(self, states: Sequence[Any]) -> Iterable[Sequence[float] | None]:
        """For each state with a seat to move, its chance to win after each legal move; or None.

        Only what that seat can see may count.
        """

    def mistake(self, state: Any, values: Sequence[float], played: str) -> str:
        """What was wrong with a move that is not the best, as in "stops too early"."""
        return "misses a better move"

    def tells(self, games: Iterable[tuple[History, int]]) -> Sequence[Tell]:
        """From one bot's games, each with its seat."""
        return ()


class Game(ABC):
    """The rules of one game. Only the attributes without a default and `start` are required."""

    name: ClassVar[str]
    aliases: ClassVar[tuple[str, ...]] = ()
    players: ClassVar[range]
    Rules: ClassVar[type[msgspec.Struct]]
    """The options, as a frozen struct in which every field has a default."""
    View: ClassVar[type[msgspec.Struct]]
    """A frozen struct of immutable fields, `seat` and `moves` among them."""
    starter: ClassVar[str] = "return self.rng.choice(view.moves)"
    """This is the body of `move` in the bot that `arena new` writes."""
    champion: ClassVar[str] = "champion"
    """The bot of this name, if there is one, gives hints and is the coach's default opponent."""
    baselines: ClassVar[tuple[str, ...]] = ("random", "greedy")
    """The bots of these names, where they exist, are simple opponents, listed weakest first.

    `arena check` tries a bot against the first, and a Gymnasium learner meets the last by default.
    """
    slow_bots: ClassVar[tuple[str, ...]] = ()
    """The bots of these names take too long to be opponents when a ladder checks an upload."""

    @abstractmethod
    def start(self, players: int, rules: Any) -> State:
        """A new game."""

    def draw(self, state: Any, viewer: int | None) -> list[Row]:
        """The position as the seat `viewer` sees it or, for None, with nothing hidden."""
        shown = {"scores": list(state.scores())}
        if state.seat >= 0 and viewer in (None, state.seat):
            shown = msgspec.structs.asdict(state.view()) | shown
            del shown["moves"], shown["seat"]
        return [Row(field, (Piece("text", str(value)),)) for field, value in shown.items()]

    def scene(self, before: Any, step: Step, after: Any, viewer: int | None) -> Scene:
        """For the browser, where the end of a turn should be seen before the table is cleared."""
        return Scene(self.draw(after, viewer), ends_turn=after.seat not in (step.seat, CHANCE))

    def label(self, view: Any, move: Any) -> str:
        """A legal move in words, for a button."""
        return str(move)

    def narrate(self, before: Any, step: Step, viewer: int | None) -> tuple[int | None, str]:
        """Whose step it was, if anyone's, and what happened, in words fit for `viewer`.

        "seat 2" is shown as that player's name.
        """
        if step.seat == CHANCE:
            return None, f"Chance: {' '.join(map(str, step.chance))}"
        return step.seat, f"plays {step.move}"

    def figures(self, history: History) -> Iterable[tuple[int, str, bool]]:
        """Yield (seat, figure, whether it happened) at each occasion; the report shows rates."""
        return ()

    def luck(self, history: History, players: int) -> Sequence[float]:
        """By how much chance raised each seat's share of opponents beaten.

        The expectation must be exactly zero, however the bots play.
        """
        raise NotImplementedError

    @property
    def offers_luck(self) -> bool:
        return type(self).luck is not Game.luck

    def judge(self, players: int, rules: Any) -> Judge | None:
        """The engine behind `arena analyse`, and behind the chances in replays."""
        return None

    def encoding(self, players: int, rules: Any) -> Encoding | None:
        """The game for reinforcement learning."""
        return None

    def full_encoding(self, players: int, rules: Any) -> Encoding | None:
        """The same numbers, followed by any that `encoding` leaves out."""
        return self.encoding(players, rules)

    def arrays(self, count: int, players: int, rules: Any) -> "GameArrays | None":
        """So many games at once, with the actions and observations of the encodings."""
        return None

    def pack(self, states: Sequence[Any]) -> bytes:
        """The states' views, for a Python bot in another process. Override only for speed."""
        return msgspec.msgpack.encode([state.view() for state in states], enc_hook=str)

    def unpack(self, data: bytes) -> list[Any]:
        """The views that `pack` was given."""
        return self._views.decode(data)

    def _state_at(self, view: Any, rules: Any) -> Any:
        """As much of a state as `pack` needs to give this view."""
        return SimpleNamespace(view=lambda: view, moves=view.moves, seat=view.seat)

    def _fewest_moves_at_cap(self, rules: Any) -> int:
        """No game with fewer can have been stopped at its cap."""
        return 0

    @cached_property
    def _views(self) -> msgspec.msgpack.Decoder[list[Any]]:
        views = list[self.View]  # type: ignore[name-defined]
        return msgspec.msgpack.Decoder(views, dec_hook=lambda kind, text: kind(text))
