"""A person at the terminal against bots."""

from collections.abc import Sequence

from arena.authoring.human_game import HumanGame
from arena.coach.decisions import MISTAKE, price
from arena.games.interface import AIMS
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
            champion = human_game.game.champion
            print(printable(f"{champion} would play {hint}.") if hint else "There is no hint.")
        else:
            print(printable(f'That is not one move. Type one, such as "{moves[0]}", hint or quit.'))


def play(human_game: HumanGame) -> None:
    game, state, seat, names = human_game.game, human_game.state, human_game.seat, human_game.names
    judge, given_away = game.judge(len(names), human_game.rules), 0.0
    aim = AIMS[judge.goal if judge else "first"]
    speakers = [*names[:seat], "Your seat", *names[seat + 1 :]]
    print(f"{game.name.title()}. {(game.__doc__ or '').strip()}")
    print("Type a move (words may be cut short), hint or quit.")
    while not human_game.in_progress.ending:
        values = None
        if human_game.is_mine:
            print(f"\n{frames.drawn(game.draw(state, seat), names)}")
            (values,) = judge.values([state]) if judge else [None]
            if values:
                print(f"Your chance {aim}: {max(values):.0%}")
        try:
            before, step, fault = (
                human_game.play(_ask(human_game)) if human_game.is_mine else human_game.go_on()
            )
        except EOFError:
            print("\nYou leave the table.")
            return
        if fault:
            words = f"{names[step.seat]} has a fault, and now plays at random: {fault.message}"
            print(printable(words))
        who, words = game.narrate(before, step, seat)
        by_stand_in = who is not None and human_game.in_progress.by_stand_in(
            who, human_game.in_progress.steps
        )
        print(frames.told(who, words, speakers, by_stand_in))
        if own := price(judge, before, values, step.move):
            given_away += own.cost
            if own.cost >= MISTAKE:
                print(printable(f"Mistake: {own.words()}"))
    print(f"\n{frames.drawn(game.draw(state, None), names)}")
    print(f"Result: {frames.result(names, state.ranks(), state.scores())}")
    if judge:
        print(f"Your moves gave away {given_away:.0f} percentage points of your chance {aim}.")
