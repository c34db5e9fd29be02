"""A person at the terminal against bots."""

import contextlib
import random
from collections.abc import Sequence

import msgspec

from arena.config.schema import Setting
from arena.faults import Fault
from arena.games import CHANCE, OVER, State, Step, replay
from arena.players.cache import PlayerCache
from arena.players.player import BotSpec, BreakdownError
from arena.plugins.installed import find_game
from arena.report import frames
from arena.text import printable


def match_move(typed: str, moves: Sequence[str]) -> str | None:
    """The one move that the words could mean. Numbers are exact, and words may be cut short."""

    def fits(move: str) -> bool:
        parts = move.casefold().split()
        return all(
            any(part == word or (word.isalpha() and part.startswith(word)) for part in parts)
            for word in typed.casefold().split()
        )

    found = [move for move in moves if move.casefold() == typed.casefold()]
    found = found or [move for move in moves if typed and fits(move)]
    return found[0] if len(found) == 1 else None


class Seated:
    """A bot at the table. After a fault, random moves are played for it."""

    def __init__(self, cache: PlayerCache, spec: BotSpec, setting: Setting, seed: int) -> None:
        self.player = cache.player(spec, setting)
        self._name, self._seed = spec.name, seed
        self._stand_in = random.Random(seed)
        self._started = self._failed = False

    def move(self, state: State) -> str:
        if not self._failed:
            try:
                if not self._started:
                    self._started = True
                    self.player.start()
                (answer,) = self.player.ask([self._seed], [state])
            except BreakdownError as error:
                answer = error.fault
            if not isinstance(answer, Fault):
                chosen: str = state.moves[answer % len(state.moves)]
                return chosen
            self._failed = True
            print(printable(f"{self._name} has a fault, and now plays at random: {answer.message}"))
        move: str = self._stand_in.choice(state.moves)
        return move


def _ask(state: State, adviser: Seated | None) -> str:
    print(printable(f"Your moves: {', '.join(state.moves)}"))
    while True:
        typed = input("> ").strip()
        if move := match_move(typed, state.moves):
            return move
        if typed.casefold() in ("q", "quit", "exit"):
            raise EOFError
        if typed.casefold() in ("?", "h", "hint"):
            print(f"champion would play {adviser.move(state)}." if adviser else "There is no hint.")
        else:
            print(
                printable(
                    f'That is not one move. Type one, such as "{state.moves[0]}", hint or quit.'
                )
            )


def play(
    cache: PlayerCache,
    setting: Setting,
    bots: Sequence[BotSpec],
    adviser: BotSpec | None,
    seat: int,
    seed: int,
) -> None:
    game, rng = find_game(setting.game), random.Random(seed)
    luck = replay.deal_luck(rng.randbytes(16))
    state = game.start(setting.players, msgspec.convert(setting.rules, game.Rules))
    specs = [*bots[:seat], adviser, *bots[seat:]]
    names = ["You" if i == seat or not bot else bot.name for i, bot in enumerate(specs)]
    seated = [Seated(cache, bot, setting, rng.getrandbits(53)) if bot else None for bot in specs]
    print(f"{game.name.title()}. {(game.__doc__ or '').strip()}")
    print("Type a move (words may be cut short), hint or quit.")
    with contextlib.ExitStack() as exits:
        for bot in filter(None, seated):
            exits.callback(bot.player.close)
        while state.seat != OVER:
            before = state.copy()
            if state.seat == CHANCE:
                step = Step(CHANCE, None, state.chance(luck))
            elif state.seat != seat and (opponent := seated[state.seat]):
                step = Step(state.seat, opponent.move(state))
            else:
                print(f"\n{frames.drawn(game.draw(state, seat), names)}")
                try:
                    step = Step(seat, _ask(state, seated[seat]))
                except EOFError:
                    print("\nYou leave the table.")
                    return
            if step.move is not None:
                state.apply(step.move)
            who, words = game.narrate(before, step, seat)
            print(frames.told(who, words, [*names[:seat], "Your seat", *names[seat + 1 :]]))
    print(f"\n{frames.drawn(game.draw(state, None), names)}")
    print(f"Result: {frames.result(names, state.ranks(), state.scores())}")
