"""The interface that every game implements."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Final, Literal, NamedTuple, Protocol, Self

import msgspec

if TYPE_CHECKING:
    from arena.games.arrays import GameArrays
    from arena.games.judge import Judge

CHANCE: Final = -1
OVER: Final = -2


class IllegalMoveError(ValueError):
    """The move is not among the legal ones. The state is unchanged."""


class Luck(Protocol):
    """A deal's supply of chance."""

    def __call__(self, seat: int, turn: int, part: int = 0, /) -> Sequence[int]:
        """Eight uniform 64-bit numbers. A turn that needs more asks for the next `part`."""


class State(ABC):
    """A game in progress, changed in place."""

    __slots__ = ()

    seat: int
    """Who moves next: a seat, `CHANCE` or `OVER`."""
    moves: tuple[Any, ...]
    """That seat's legal moves: strings, or instances of a subclass with named fields."""

    @abstractmethod
    def view(self) -> Any:
        """What the seat to move may see, as the game's `View`."""

    @abstractmethod
    def apply(self, move: str) -> None:
        """Make one of `moves`, or raise `IllegalMoveError`."""

    @abstractmethod
    def scores(self) -> Sequence[float]:
        """Each seat's score as the game stands."""

    def ranks(self) -> list[int]:
        """Each seat's place as the game stands."""
        return rank(self.scores())

    def stopped_at_cap(self) -> bool:
        """Of a game that is over: whether a limit on its length ended it, and not its rules."""
        return False

    def chance(self, luck: Luck) -> Sequence[int]:
        """Take the chance step that is due and return its outcome."""
        raise NotImplementedError(f"{type(self).__name__} has no chance steps")

    def copy(self) -> Self:
        return copy.deepcopy(self)


def rank(merits: Sequence[Any]) -> list[int]:
    """Places from 1, highest merit first; equals share a place and the next is skipped."""
    best_first = sorted(merits, reverse=True)
    return [best_first.index(merit) + 1 for merit in merits]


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


class Step(NamedTuple):
    """A seat's move or, where `seat` is `CHANCE`, an outcome."""

    seat: int
    move: Any = None
    chance: Sequence[int] = ()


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
    """The body of `move` in the bot that `arena new` writes."""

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

    def judge(self, players: int, rules: Any) -> "Judge | None":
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

    def players_in(self, view: Any) -> int:
        """Return the number of players in the game that a view is of. `arena.ask` needs it."""
        return self.players[0]

    def _fewest_moves_at_cap(self, rules: Any) -> int:
        """No game with fewer can have been stopped at its cap."""
        return 0

    @cached_property
    def _views(self) -> msgspec.msgpack.Decoder[list[Any]]:
        views = list[self.View]  # type: ignore[name-defined]
        return msgspec.msgpack.Decoder(views, dec_hook=lambda kind, text: kind(text))
