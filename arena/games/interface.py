"""This module defines the interface that every game implements, and its optional parts."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

import msgspec

from arena.games import replay
from arena.games.aids import Aid
from arena.games.board import Board
from arena.games.state import CHANCE, OVER, State, Step

if TYPE_CHECKING:
    from arena.games.arrays import GameArrays


def share_ahead(ranks: Sequence[int], seat: int) -> float:
    """Return the share of its opponents that a seat finished ahead of. A tie counts half."""
    balance = sum((ranks[seat] < other) - (ranks[seat] > other) for other in ranks)
    return 0.5 + balance / 2 / (len(ranks) - 1)


Goal = Literal["first", "places"]
"""A player's goal is to win, or to finish ahead of as many as possible, which Elo counts."""


AIMS: dict[Goal, str] = {"first": "to win", "places": "to finish ahead"}
"""These words complete the phrase "the chance ..." for each goal."""


Strength = Literal["very easy", "easy", "medium", "hard", "hardest"]
"""A Strength says how hard a bot is to beat, among the bots that come with its game."""


def achieved(ranks: Sequence[int], goal: Goal) -> list[float]:
    """Return how far each seat reached the goal, from 0 to 1. Joint winners share the 1."""
    if goal == "places":
        return [share_ahead(ranks, seat) for seat in range(len(ranks))]
    return [(place == 1) / ranks.count(1) for place in ranks]


class Piece(NamedTuple):
    """A Piece is one thing on the table. The terminal and the report know how each shape looks."""

    shape: Literal["text", "lines", "cell", "tile", "die", "hole", "button", "dial"]
    text: str
    note: str = ""
    seat: int | None = None
    faint: bool = False


class Row(NamedTuple):
    """A Row is one line of a drawing. If it has a `seat`, that player's name is shown too."""

    label: str
    pieces: tuple[Piece, ...]
    seat: int | None = None


class Scene(NamedTuple):
    """A Scene is a drawing of what a step has just done."""

    rows: Sequence[Row]
    ends_turn: bool = False
    event: str = ""
    """A step that matters is named by one word, such as "Bust"."""
    marked: Collection[tuple[int, int]] = ()
    """These pieces are pointed out. Each is given by its row and its place in that row."""


class Encoding(NamedTuple):
    """An Encoding is a game as numbers, for reinforcement learning.

    `actions` lists every move that there can be. `observe` turns a view into `size` values from 0
    to 1. `parts` may name slices of those values.
    """

    actions: Sequence[str]
    size: int
    observe: Callable[[Any], Sequence[float]]
    parts: Mapping[str, slice] = {}


History = Iterable[tuple[Any, Step]]
"""A History gives each step of a game together with the state before it."""


class Tell(NamedTuple):
    """A Tell is something that opponents can read from a bot's play. Its rates are from 0 to 1."""

    name: str
    words: str
    rate: float
    baseline: float
    """This is the rate against a bot that gives nothing away."""


class Judge(ABC):
    """A Judge says how the players stand, and what each move is worth.

    It is made for one number of players and one set of rules, and is asked about many states at
    once.
    """

    goal: Goal = "first"
    """With "places", every chance is that of finishing ahead of an opponent, not of winning."""

    @abstractmethod
    def chances(self, states: Sequence[Any]) -> Iterable[Sequence[float] | None]:
        """For each state, give every seat's chance to win, or None if that is not known.

        Only what all players can see may count.
        """

    @abstractmethod
    def values(self, states: Sequence[Any]) -> Iterable[Sequence[float] | None]:
        """For each state, give the mover's chance to win after each legal move, or None.

        Each state has a seat to move, and only what that seat can see may count.
        """

    def chances_and_values(
        self, states: Sequence[Any]
    ) -> Iterable[tuple[Sequence[float] | None, Sequence[float] | None]]:
        """For each state, give its chances and any values. Override only for speed."""
        values = iter(list(self.values([state for state in states if state.seat >= 0])))
        for state, chances in zip(states, self.chances(states), strict=True):
            yield chances, next(values) if state.seat >= 0 else None

    def mistake(self, state: Any, values: Sequence[float], played: str) -> str:
        """Say what was wrong with a move that is not the best, as in "stops too early"."""
        return "misses a better move"

    def tells(self, games: Iterable[tuple[History, int]]) -> Sequence[Tell]:
        """Return what opponents can read from a bot. Each game comes with the bot's seat in it."""
        return ()


class Tree(NamedTuple):
    """A Tree has the bounds that a solver needs to know before it walks through a game."""

    most_moves: int
    """No game has more moves than this, not counting chance steps."""
    most_outcomes: int
    """No chance step has more outcomes than this. It is 0 in a game without chance."""


class NoRules(msgspec.Struct, frozen=True):
    """This game has no options."""


class Game(ABC):
    """A Game holds the rules of one game.

    A subclass must define `start` and the attributes that have no default. The rest is optional.
    """

    name: ClassVar[str]
    aliases: ClassVar[tuple[str, ...]] = ()
    players: ClassVar[range]
    Rules: ClassVar[type[msgspec.Struct]] = NoRules
    """The game's options are a frozen struct in which every field has a default."""
    View: ClassVar[type[msgspec.Struct]]
    """A view is a frozen struct of immutable fields, which include `seat` and `moves`."""
    openings: ClassVar[int] = 0
    """Arena makes this many moves at the start at random, unless a config gives another number.
    A game without chance needs some, or bots that leave nothing to chance would repeat one game.
    """
    score_decides: ClassVar[bool] = False
    """If this is set, bots are judged by their mean score, and not by who finishes ahead."""
    has_secrets: ClassVar[bool] = True
    """Unless this is False, the usual `narrate` tells a player nothing but their own moves."""
    starter: ClassVar[str] = "return self.rng.choice(view.moves)"
    """This is the body of `move` in the bot that `arena new` writes.

    For other languages, it is read from `starter/move.js`, `.c`, `.java` and `.rs` beside the
    game's module. Without such a file, that starter plays at random.
    """
    champion: ClassVar[str] = "champion"
    """The bot of this name, if there is one, gives hints and is the coach's default opponent."""
    baselines: ClassVar[tuple[str, ...]] = ("random", "greedy")
    """The bots of these names, where they exist, are simple opponents, listed weakest first.

    `arena check` tries a bot against the first, and a Gymnasium learner meets the last by default.
    """
    slow_bots: ClassVar[tuple[str, ...]] = ()
    """The bots of these names take too long to be opponents when a ladder checks an upload."""
    strengths: ClassVar[Mapping[str, Strength]] = {}
    """The lobby shows these words beside the bundled bots so named, and suggests an easy one."""
    aids: ClassVar[tuple[Aid, ...]] = ()
    """The config's `toolbox` can withhold these parts of the game from entrants' bots."""

    @abstractmethod
    def start(self, players: int, rules: Any) -> State:
        """Return the state in which a new game begins."""

    def players_by(self, rules: Any) -> int | None:
        """Return the number of players that the rules ask for, if they can say that."""
        return None

    def is_played_for_points(self, players: int, rules: Any) -> bool:
        """Return `score_decides`. Override this if the answer depends on the setting."""
        return self.score_decides

    def state_from_view(self, view: Any, rules: Any, rng: random.Random) -> State:
        """Return a state that shows this view. Whatever the view hides is drawn from `rng`.

        A game that has this method gets `arena.games.simulate`, and the bot `mcts`.
        """
        raise NotImplementedError(f"{self.name} cannot rebuild a state from a view")

    @property
    def offers_simulation(self) -> bool:
        return type(self).state_from_view is not Game.state_from_view

    def tree(self, players: int, rules: Any) -> Tree | None:
        """Return the bounds of the game's tree, if its states list their `chance_outcomes`."""
        return None

    def draw(self, state: Any, viewer: int | None) -> list[Row]:
        """Draw the position as the seat `viewer` sees it. If `viewer` is None, hide nothing."""
        may_know_scores = viewer is None or not self.has_secrets or state.seat == OVER
        shown = {"scores": list(state.scores()) if may_know_scores else "hidden"}
        if state.seat >= 0 and viewer in (None, state.seat):
            shown = msgspec.structs.asdict(state.view()) | shown
            del shown["moves"], shown["seat"]
        return [Row(field, (Piece("text", str(value)),)) for field, value in shown.items()]

    def board(self) -> Board | None:
        """Return the game's board for the browser. Without one, pages show `draw` and `scene`."""
        return None

    def scene(self, before: Any, step: Step, after: Any, viewer: int | None) -> Scene:
        """Draw what a step did, so that a browser can show a turn's end before the next begins."""
        return Scene(self.draw(after, viewer), ends_turn=after.seat not in (step.seat, CHANCE))

    def label(self, view: Any, move: Any) -> str:
        """Return a legal move in words, for a button."""
        return str(move)

    def narrate(self, before: Any, step: Step, viewer: int | None) -> tuple[int | None, str]:
        """Return the seat that a step belongs to, if any, and what `viewer` saw happen.

        Words such as "seat 2" are shown as that player's name.
        """
        is_hidden = self.has_secrets and viewer not in (None, step.seat)
        if step.seat != CHANCE:
            return step.seat, "moves" if is_hidden else f"plays {step.move}"
        return (
            None,
            "Chance has its turn" if is_hidden else f"Chance: {self._outcome(before, step)}",
        )

    def _outcome(self, before: Any, step: Step) -> str:
        return " ".join(map(str, step.chance))

    def figures(self, history: History) -> Iterable[tuple[int, str, bool]]:
        """Yield (seat, figure, whether it happened) at each occasion. The report shows rates."""
        return ()

    def luck(self, history: History, players: int) -> Sequence[float]:
        """Return by how much chance raised each seat's share of opponents beaten.

        The expectation must be exactly zero, however the bots play.
        """
        raise NotImplementedError

    def luck_many(
        self, games: Sequence[replay.Replay], players: int, rules: Any
    ) -> Sequence[Sequence[float]]:
        """Return what `luck` gives for each of these games. Override only for speed."""
        histories = (replay.history(self.start(players, rules), *game) for game in games)
        return [list(self.luck(history, players)) for history in histories]

    @property
    def offers_luck(self) -> bool:
        return type(self).luck is not Game.luck

    def judge(self, players: int, rules: Any) -> Judge | None:
        """Return the Judge behind `arena analyse` and the chances in replays, if there is one."""
        return None

    def encoding(self, players: int, rules: Any) -> Encoding | None:
        """Return the game as numbers for reinforcement learning, if it offers that."""
        return None

    def full_encoding(self, players: int, rules: Any) -> Encoding | None:
        """Return an encoding with the numbers of `encoding`, followed by any that it leaves out."""
        return self.encoding(players, rules)

    def arrays(self, count: int, players: int, rules: Any) -> "GameArrays | None":
        """Return an engine that plays `count` games at once, if the game has one.

        Its actions and observations are those of the encodings.
        """
        return None

    def pack(self, states: Sequence[Any]) -> bytes:
        """Encode the states' views for a Python bot in another process. Override only for speed."""
        return msgspec.msgpack.encode([state.view() for state in states], enc_hook=str)

    def unpack(self, data: bytes) -> list[Any]:
        """Return the views that `pack` encoded."""
        return self._views.decode(data)

    def has_view(self, view: object) -> bool:
        """Return whether this is a view of this game. `arena.ask` finds the game so."""
        return isinstance(view, self.View)

    def players_in(self, view: Any) -> int:
        """Return the number of players in the game that a view is of. `arena.ask` needs it."""
        return self.players[0]

    @cached_property
    def _views(self) -> msgspec.msgpack.Decoder[list[Any]]:
        views = list[self.View]  # type: ignore[name-defined]
        return msgspec.msgpack.Decoder(views, dec_hook=lambda kind, text: kind(text))
