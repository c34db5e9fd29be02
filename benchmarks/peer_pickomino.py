"""Play two-player games in pickomino-env, with its own bot in both seats."""

import sys

from pickomino_env.modules.bot import Bot
from pickomino_env.pickomino import PickominoEnv

env, bot = PickominoEnv(number_of_bots=1), Bot()
for seed in range(int(sys.argv[1])):
    _, info = env.reset(seed=seed)
    over = refused = False
    while not (over or refused):
        action = bot.policy(info["dice_rolled"], info["dice_collected"], info["smallest_tile"])
        _, _, over, refused, info = env.step(action)
    print("finished" if over and not info["tiles_table_vec"].any() else "cut short")
