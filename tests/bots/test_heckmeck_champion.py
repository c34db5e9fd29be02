import random

import pytest

from arena.games import CHANCE, OVER, replay
from arena.games.heckmeck import Rules, solve_to_win
from arena.games.heckmeck.game import Heckmeck
from bots.heckmeck_champion.bot import Champion


def champion(goal, rules):
    bot = Champion(goal)
    bot.rules = rules
    return bot


@pytest.mark.parametrize(
    ("players", "games"),
    [(3, 6), *(pytest.param(*size, marks=pytest.mark.long) for size in [(2, 150), (5, 40)])],
)
def test_the_champion_plays_in_any_batch_as_solve_to_win_does_alone(players, games):
    rng, rules = random.Random(players), Rules()
    running = [
        (
            Heckmeck().start(players, rules),
            replay.deal_luck(deal.to_bytes(16)),
            [champion(("places", "first")[seat % 2], rules) for seat in range(players)],
        )
        for deal in range(games)
    ]
    while running:
        some = rng.sample(running, rng.randint(1, len(running)))
        for state, dice, _ in some:
            while state.seat == CHANCE:
                state.chance(dice)
        asked = [(state, bots[state.seat]) for state, _, bots in some if state.seat != OVER]
        views = [state.view() for state, _ in asked]
        moves = Champion.move_many([bot for _, bot in asked], views)
        for (state, bot), view, move in zip(asked, views, moves, strict=True):
            assert move == solve_to_win(view, rules, bot.goal).best(view)
            state.apply(move)
        running = [game for game in running if game[0].seat != OVER]
