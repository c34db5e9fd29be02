"""A person at the terminal against bots."""

from collections.abc import Sequence

from arena.authoring.sitting import Sitting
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


def _ask(sitting: Sitting) -> str:
    moves = sitting.state.moves
    print(printable(f"Your moves: {', '.join(moves)}"))
    while True:
        typed = input("> ").strip()
        if move := match_move(typed, moves):
            return move
        if typed.casefold() in ("q", "quit", "exit"):
            raise EOFError
        if typed.casefold() in ("?", "h", "hint"):
            hint = sitting.hint()
            print(printable(f"champion would play {hint}.") if hint else "There is no hint.")
        else:
            print(printable(f'That is not one move. Type one, such as "{moves[0]}", hint or quit.'))


def play(sitting: Sitting) -> None:
    game, state, seat, names = sitting.game, sitting.state, sitting.seat, sitting.names
    judge, given_away = game.judge(len(names), sitting.rules), 0.0
    aim = AIMS[judge.goal if judge else "first"]
    speakers = [*names[:seat], "Your seat", *names[seat + 1 :]]
    print(f"{game.name.title()}. {(game.__doc__ or '').strip()}")
    print("Type a move (words may be cut short), hint or quit.")
    while not sitting.in_progress.ending:
        values = None
        if sitting.is_mine:
            print(f"\n{frames.drawn(game.draw(state, seat), names)}")
            (values,) = judge.values([state]) if judge else [None]
            if values:
                print(f"Your chance {aim}: {max(values):.0%}")
        try:
            before, step, fault = (
                sitting.play(_ask(sitting)) if sitting.is_mine else sitting.go_on()
            )
        except EOFError:
            print("\nYou leave the table.")
            return
        if fault:
            words = f"{names[step.seat]} has a fault, and now plays at random: {fault.message}"
            print(printable(words))
        who, words = game.narrate(before, step, seat)
        by_stand_in = who is not None and sitting.in_progress.by_stand_in(
            who, sitting.in_progress.steps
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
