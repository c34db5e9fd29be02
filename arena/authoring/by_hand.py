"""`arena play` lets a person play against bots at the terminal."""

import contextlib
from collections.abc import Sequence

from arena.authoring.human_game import HumanGame
from arena.coach.decisions import MISTAKE, price
from arena.config.schema import Setting
from arena.entries.found import FoundBot
from arena.faults import with_advice
from arena.games.interface import AIMS
from arena.games.wording import game_title
from arena.report import frames
from arena.session import Session
from arena.text import printable

PERSON = "Human"
"""A game narrates in the third person, so "You" would not fit into its captions."""


def match_move(typed: str, moves: Sequence[str]) -> str | None:
    """Return the only move that the text can mean, or None. Words may be cut short."""

    def fits(move: str) -> bool:
        parts = move.casefold().split()
        return all(
            any(part == word or (word.isalpha() and part.startswith(word)) for part in parts)
            for word in typed.casefold().split()
        )

    fitting = [move for move in moves if move.casefold() == typed.casefold()]
    fitting = fitting or [move for move in moves if typed and fits(move)]
    return fitting[0] if len(fitting) == 1 else None


def _ask(human_game: HumanGame) -> str:
    moves = human_game.state.moves
    print(printable(f"Your moves: {', '.join(moves)}"))
    while True:
        typed = input("> ").strip()
        if move := match_move(typed, moves):
            return move
        if typed.casefold() in ("q", "quit", "exit"):
            raise EOFError
        if typed.casefold() in ("?", "h", "hint"):
            hint = human_game.hint()
            champion = human_game.adviser
            print(printable(f"{champion} would play {hint}.") if hint else "There is no hint.")
        else:
            print(printable(f'That is not one move. Type one, such as "{moves[0]}", hint or quit.'))


def play(
    session: Session, setting: Setting, bots: Sequence[FoundBot], seat: int, seed: int | None
) -> None:
    specs = [session.enter(bot, bot.name) for bot in bots]
    with contextlib.closing(HumanGame(session, setting, specs, seat, PERSON, seed)) as human_game:
        try:
            _play_to_the_end(human_game)
        except EOFError:
            print("\nYou leave the table.")


def _play_to_the_end(human_game: HumanGame) -> None:
    game, state, seat, names = human_game.game, human_game.state, human_game.seat, human_game.names
    judge, given_away = game.judge(len(names), human_game.rules), 0.0
    aim = AIMS[judge.goal if judge else "first"]
    print(f"{game_title(game.name)}. {' '.join((game.__doc__ or '').split())}")
    others = ", hint or quit" if human_game.adviser else " or quit"
    print(f"You play as {PERSON}, in seat {seat}. Type a move (words may be cut short){others}.")
    told = ""
    while not human_game.in_progress.ending:
        values = None
        if human_game.is_mine:
            print(f"\n{frames.drawn(game.draw(state, seat), names)}")
            (values,) = judge.values([state]) if judge else [None]
            if values:
                print(f"Your chance {aim}: {max(values):.0%}")
        taken = human_game.play(_ask(human_game)) if human_game.is_mine else human_game.go_on()
        before, step, fault = taken
        if fault:
            words = f"{names[step.seat]} has a fault, and now plays at random: {fault.message}"
            print(with_advice(words, fault.advice))
        who, caption, by_stand_in = human_game.narrate(taken)
        told_before, told = told, frames.told(who, caption, names, by_stand_in)
        if not (game.has_secrets and who is None and told == told_before):
            print(told)
        if priced := price(judge, before, values, step.move):
            given_away += priced.cost
            if priced.cost >= MISTAKE:
                print(printable(f"Mistake: {priced.words()}"))
    print(f"\n{frames.drawn(game.draw(state, None), names)}")
    print(f"Result: {frames.result(names, state.ranks(), state.scores())}")
    if judge:
        print(f"Your moves gave away {given_away:.0f} percentage points of your chance {aim}.")
