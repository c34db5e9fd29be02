"""A check shows a bot with `move_many` or `act` its games again, many in one call.

Its scores and times come from calls for one view. A tournament makes larger calls, and the bot
must answer those alike.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from time import perf_counter
from typing import Any, NamedTuple

from arena.authoring.finding import Finding
from arena.authoring.trial import Pairing
from arena.config.schema import Setting
from arena.execution.game_in_progress import start_again
from arena.execution.paces import BATCH_SECONDS
from arena.faults import Fault
from arena.players.player import BotSpec, BreakdownError, Player
from arena.session import Session
from arena.standings.grids import duration
from arena.store.games import StoredGame
from arena.store.records import Record, unpack_choices

MOST_GAMES = 64
ROUNDING = 0.002
"""Up to this share of moves may change in a group through the rounding of floating-point sums."""
_NOT_REPEATED = "The same game was played twice, and the bot made different moves. "
_HOW_TO_REPEAT = {
    "move_many": "Take each game's random numbers from the `rng` of its own instance in `bots`, "
    "not from `random`, NumPy or the clock. Keep what you remember of a game on that instance, "
    "and not on the class.",
    "act": "Take each row's random number from `noise`, not from `random`, NumPy or the clock. "
    "Do not keep anything from one call of act to the next.",
}
_HOW_TO_SEPARATE = {
    "move_many": "Look for a `bots[0]` or a `views[0]` that serves all games, and for a sum, a "
    "mean or a maximum over all views.",
    "act": "Look for a sum, a mean or a maximum without `axis=1`, for a `noise[0]` that serves all "
    "rows, and for a network that is still in training mode.",
}


class _Seat(NamedTuple):
    """A _Seat has the bot's seed in one game, and each of its views with the choice it made."""

    seed: int
    turns: list[tuple[Any, int]]


@dataclass
class _Outcome:
    """An _Outcome says how a bot answered when it was shown some games again."""

    moves: int = 0
    changed: int = 0
    seconds: float = 0.0
    fault: Fault | None = None
    """The bot gave this illegal answer, or broke down with it."""
    failed_group: int = 0
    """If a call failed as a whole, it had this many views."""


def _seat(setting: Setting, record: Record) -> _Seat:
    game = start_again(StoredGame.unstored(setting, "", [""] * setting.players, record))
    seat = next(seat for seat in range(setting.players) if record.member_in(seat) == 0)
    choices = unpack_choices(record.choices)
    states = (state for state in game.retrace(choices, ()) if state.seat == seat)
    return _Seat(game.bot_seeds[seat], [(s.view(), choices[len(game.choices)]) for s in states])


def _ask_in_step(player: Player, seats: Sequence[_Seat], outcome: _Outcome, until: float) -> None:
    """Ask for these games' moves together. A game drops out at its first changed move."""
    step = 0
    while (seats := [s for s in seats if step < len(s.turns)]) and perf_counter() < until:
        try:
            answers = player.ask([s.seed for s in seats], [s.turns[step][0] for s in seats])
        except BreakdownError as error:
            outcome.fault, outcome.failed_group = error.fault, len(seats)
            return
        outcome.moves += len(seats)
        outcome.seconds += player.charged
        outcome.fault = next((a for a in answers if isinstance(a, Fault)), outcome.fault)
        seats = [seat for seat, answer in zip(seats, answers) if answer == seat.turns[step][1]]
        outcome.changed += len(answers) - len(seats)
        step += 1


def _ask_again(player: Player, groups: Iterable[Sequence[_Seat]]) -> _Outcome:
    outcome = _Outcome()
    with closing(player):
        try:
            player.start()
        except BreakdownError:  # The check's games report a bot that does not start.
            return outcome
        until = perf_counter() + BATCH_SECONDS
        for group in groups:
            if not outcome.failed_group:
                _ask_in_step(player, group, outcome, until)
    return outcome


def _note_on_failure(method: str, views: int, fault: Fault) -> str:
    cause = (
        "The whole call gets one move_seconds, so it must not take much longer for many games."
        if fault.kind == "timeout"
        else fault.traceback
    )
    return (
        f"{method} works for one game at a time, but a call for {views} games failed: "
        f"{fault.summary}\n{cause}".rstrip()
        + "\nThat is no fault, since Arena then asks again in smaller groups. But it makes the "
        "bot's games slow."
    )


def judge_groups(
    finding: Finding,
    session: Session,
    bot: BotSpec,
    method: str,
    played: Iterable[tuple[Pairing, Record]],
    seconds_a_game: float,
) -> None:
    """Add to the finding whether the bot repeats its `played` games, alone and in groups."""
    sound: defaultdict[str, list[Record]] = defaultdict(list)
    settings = {}
    for pairing, record in played:
        if not record.faults:
            settings[repr(pairing.setting)] = pairing.setting
            sound[repr(pairing.setting)].append(record)
    together = alone = _Outcome()
    seats: list[_Seat] = []
    if sound:
        key = max(sound, key=lambda key: len(sound[key]))
        # A tournament gives a slow bot few games at once, too.
        size = max(2, min(MOST_GAMES, int(BATCH_SECONDS / max(seconds_a_game, 1e-9))))
        seats = [_seat(settings[key], record) for record in sound[key][:size]]
        together = _ask_again(session.players.player(bot, settings[key]), [seats])
        if together.changed:
            alone = _ask_again(session.players.player(bot, settings[key]), ([s] for s in seats))
    if together.fault and together.failed_group > 1:
        finding.notes.append(_note_on_failure(method, together.failed_group, together.fault))
    if alone.changed or (finding.repeatable is False and not together.changed):
        finding.repeatable = False
        finding.problems.append(_NOT_REPEATED + _HOW_TO_REPEAT[method])
    elif together.changed:
        _judge_changes(finding, method, together)
    elif len(seats) > 1 and together.moves and not together.fault:
        finding.notes.append(
            f"It made the same moves when {method} got up to {len(seats)} games at once, and then "
            f"took {duration(1000 * together.seconds / together.moves)} for a move."
        )


def _judge_changes(finding: Finding, method: str, together: _Outcome) -> None:
    """Add the verdict on a bot that repeats its moves alone, but not in a group."""
    finding.repeatable = False
    words = (
        f"The bot's answer for one game depends on the other games in the call of {method}: "
        f"{together.changed:,} of {together.moves:,} moves changed in a group. So its games do not "
        "repeat from the seed. "
    )
    is_illegal = together.fault and not together.failed_group
    if together.changed <= ROUNDING * together.moves and not is_illegal:
        finding.notes.append(
            f"{words}So few changes can come from floating-point sums, which are rounded "
            "differently in a group. That is allowed."
        )
    elif together.fault and is_illegal:
        finding.problems.append(f"{words}{_HOW_TO_SEPARATE[method]} {together.fault.summary}.")
    else:
        finding.problems.append(words + _HOW_TO_SEPARATE[method])
