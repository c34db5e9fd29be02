"""Play one long Pelita game between two isolated teams that stand still, and print its moves."""

import random
import sys

from pelita.game import run_game
from pelita.maze_generator import generate_maze
from pelita.player import StoppingPlayer

state = run_game(
    [StoppingPlayer.__file__] * 2,
    layout_dict=generate_maze(rng=random.Random(1)),
    max_rounds=int(sys.argv[1]),
    print_result=False,
)
if any(state["fatal_errors"]):
    sys.exit(f"The game broke off: {state['fatal_errors']}")
print(4 * state["round"])
