import pytest

import arena
from arena.coach import subjects
from arena.coach.decisions import decisions, decisions_by_game
from arena.store.reader import reading


def test_games_priced_together_have_the_decisions_of_each_alone(desk):
    arena.compare("greedy", "threshold", "heckmeck", games=30, luck=False, seed=1, out="run")
    with reading(desk.folder / "run") as run:
        _, games = subjects.games_in(run, None, None, None, None)
    games = [(game, None if at % 2 else seat) for at, (game, seat) in enumerate(games)]
    for (game, seat), together in zip(games, decisions_by_game(games), strict=True):
        alone = list(decisions(game, None if seat is None else [seat]))
        assert [(one.step, one.move) for one in together] == [(o.step, o.move) for o in alone]
        costs = [one.price.cost for one in alone]
        assert [one.price.cost for one in together] == pytest.approx(costs, abs=1e-9)
