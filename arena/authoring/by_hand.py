"""A person at the terminal against bots."""

import contextlib
import random
from collections.abc import Sequence

import msgspec

from arena.coach.decisions import MISTAKE, Price, price
from arena.config.schema import Setting
from arena.execution.match import Match
from arena.faults import Fault
from arena.games import CHANCE, Judge, State, Step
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
    """A bot at the table, started when it is first asked."""

    def __init__(self, cache: PlayerCache, spec: BotSpec, setting: Setting, seed: int) -> None:
        self.player = cache.player(spec, setting)
        self.name, self._seed = spec.name, seed
        self.stand_in = random.Random(seed)
        self._started = False

    def choose(self, state: State) -> int | Fault:
        try:
            if not self._started:
                self._started = True
                self.player.start()
            (answer,) = self.player.ask([self._seed], [state])
        except BreakdownError as error:
            return error.fault
        return answer if isinstance(answer, Fault) else answer % len(state.moves)


def _bots_choice(match: Match, bot: Seated) -> int:
    if not match.stand_in_is_due:
        answer = bot.choose(match.state)
        if not isinstance(answer, Fault):
            return answer
        match.fault(answer)
        print(printable(f"{bot.name} has a fault, and now plays at random: {answer.message}"))
    return bot.stand_in.randrange(len(match.state.moves))


def _hint(state: State, adviser: Seated | None) -> str:
    answer = adviser.choose(state) if adviser else None
    if isinstance(answer, int):
        return f"champion would play {state.moves[answer]}."
    return "There is no hint."


def _ask(state: State, adviser: Seated | None) -> int:
    hint = _hint(state, adviser)  # wanted or not, since a bot expects to see each of its views
    print(printable(f"Your moves: {', '.join(state.moves)}"))
    while True:
        typed = input("> ").strip()
        if move := match_move(typed, state.moves):
            return state.moves.index(move)
        if typed.casefold() in ("q", "quit", "exit"):
            raise EOFError
        if typed.casefold() in ("?", "h", "hint"):
            print(hint)
        else:
            print(
                printable(
                    f'That is not one move. Type one, such as "{state.moves[0]}", hint or quit.'
                )
            )


def _move(match: Match, judge: Judge | None, adviser: Seated | None) -> tuple[Step, Price | None]:
    before = match.state.copy()
    (values,) = judge.values([before]) if judge else [None]
    if values:
        print(f"Your chance to win: {max(values):.0%}")
    step = match.step(_ask(match.state, adviser))
    return step, price(judge, before, values, step.move)


def play(
    cache: PlayerCache,
    setting: Setting,
    bots: Sequence[BotSpec],
    adviser: BotSpec | None,
    seat: int,
    seed: int,
) -> None:
    game, rng = find_game(setting.game), random.Random(seed)
    rules = msgspec.convert(setting.rules, game.Rules)
    state, judge = game.start(setting.players, rules), game.judge(setting.players, rules)
    given_away = 0.0
    match = Match(state, rng.randbytes(16), range(setting.players), plays_on=True)
    specs = [*bots[:seat], adviser, *bots[seat:]]
    names = ["You" if i == seat or not bot else bot.name for i, bot in enumerate(specs)]
    seated = [Seated(cache, bot, setting, rng.getrandbits(53)) if bot else None for bot in specs]
    print(f"{game.name.title()}. {(game.__doc__ or '').strip()}")
    print("Type a move (words may be cut short), hint or quit.")
    with contextlib.ExitStack() as exits:
        for bot in filter(None, seated):
            exits.callback(bot.player.close)
        while not match.ending:
            before, own = state.copy(), None
            if state.seat == CHANCE:
                step = match.step()
            elif state.seat != seat and (opponent := seated[state.seat]):
                step = match.step(_bots_choice(match, opponent))
            else:
                print(f"\n{frames.drawn(game.draw(state, seat), names)}")
                try:
                    step, own = _move(match, judge, seated[seat])
                except EOFError:
                    print("\nYou leave the table.")
                    return
            who, words = game.narrate(before, step, seat)
            print(frames.told(who, words, [*names[:seat], "Your seat", *names[seat + 1 :]]))
            given_away += own.cost if own else 0
            if own and own.cost >= MISTAKE:
                print(printable(f"Mistake: {own.words()}"))
    print(f"\n{frames.drawn(game.draw(state, None), names)}")
    print(f"Result: {frames.result(names, state.ranks(), state.scores())}")
    if judge:
        print(f"Your moves gave away {given_away:.0f} percentage points of your chance to win.")
