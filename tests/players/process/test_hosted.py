import numpy as np

from arena.players.rows import Rows
from arena.plugins.installed import find_game
from arena.session import Session

READS_EACH_ROW = """
import arena

class Reader(arena.ArrayBot):
    name, game = "reader", "heckmeck"

    def act(self, observations, masks, noise):
        return observations[:, -1].astype(int)
"""


def test_requests_of_any_size_arrive_whole(desk):
    game, path = find_game("heckmeck"), desk.write("reader.py", READS_EACH_ROW)
    encoding = game.encoding(2, game.Rules())
    with Session() as session:
        bot = session.enter(session.find(game, str(path)), "reader")
        player = session.players.player(bot, session.setting(game, 2))
        player.start()
        for count in (1, 30_000, 3, 500):
            wanted = np.random.default_rng(count).integers(len(encoding.actions), size=count)
            observations = np.zeros((count, encoding.size), np.float32)
            observations[:, -1] = wanted
            masks = np.ones((count, len(encoding.actions)), bool)
            assert list(player.act(Rows(observations, masks, np.zeros(count)))) == wanted.tolist()
        assert bot.isolated
        player.close()
