"""These benchmarks play games from outside Arena, and check Grabby's champion from outside."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measuring import ARENA, HERE, measure, peers, ratio, run_arena

GAMES, GAMES_OF_THE_PEER = 20_000, 500


def connect_four(folder: Path) -> None:
    python = peers("kaggle", "--no-deps kaggle-environments", "jsonschema numpy requests")
    measure([*ARENA, "new", "connect_four", "--new-game"], folder)

    def ours(game: str) -> float:
        bots = ["random", {"name": "twin", "bot": "random"}]
        cost = run_arena(folder, "process", "--workers", 1, game=game, games=GAMES, bots=bots)
        return GAMES / cost.cpu_seconds

    def theirs() -> float:
        cost = measure([python, HERE / "peer_connectx.py", GAMES_OF_THE_PEER], folder)
        return GAMES_OF_THE_PEER / cost.cpu_seconds

    for game in "./connect_four.py", "openspiel/connect_four":
        title = f"Isolated games of {game} per CPU second, over ConnectX"
        ratio(title, "games", partial(ours, game), theirs)


def share_of_best_response(rounds: int, chances: Callable[[Any, Any], dict[Any, float]]) -> float:
    """Return how often OpenSpiel's best response finishes ahead of a policy in Grabby.

    `chances` gives each move's chance for a view and the rules. Both seats count, and ties half.
    """
    import pyspiel
    from open_spiel.python import policy
    from open_spiel.python.algorithms.best_response import BestResponsePolicy

    import arena.openspiel  # noqa: F401

    game = pyspiel.load_game("arena_grabby", {"buttons": 1, "max_rounds": rounds})
    known: dict[Any, dict[int, float]] = {}

    class Given(policy.Policy):  # type: ignore[misc]
        def action_probabilities(self, state: Any, player_id: Any = None) -> dict[int, float]:
            if (view := state.arena_state.view()) not in known:
                by_move = chances(view, game.rules)
                known[view] = {game.action_of[move]: by_move.get(move, 0) for move in view.moves}
            return known[view]

    responses = (BestResponsePolicy(game, seat, Given(game, [0, 1])) for seat in range(2))
    return float(0.5 + sum(one.value(game.new_initial_state()) for one in responses) / 4)


def best_response(folder: Path) -> None:
    from arena.games.grabby import equilibrium

    def evenly(view: Any, rules: Any) -> dict[Any, float]:
        return dict.fromkeys(view.moves, 1 / len(view.moves))

    for rounds in 1, 2:
        champion, random = (share_of_best_response(rounds, one) for one in (equilibrium, evenly))
        print(
            f"With max_rounds: {rounds}, the best response finishes ahead of the champion in "
            f"{champion:.3%} of games, and of random in {random:.3%}.",
            flush=True,
        )
