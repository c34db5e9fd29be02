"""This plays games of ConnectX between kaggle-environments' random agents, and prints how many."""

import sys

from kaggle_environments import make

environment = make("connectx")
games = int(sys.argv[1])
for _ in range(games):
    last_step = environment.run(["random", "random"])[-1]
    assert all(agent.status == "DONE" for agent in last_step)
print(games)
