"""These benchmarks time the array engine and the environments, each on one core."""

import random
import runpy
import shutil
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import arena.gymnasium
import arena.pettingzoo
from arena.games import CHANCE, OVER, Game, heckmeck, replay
from arena.games.arrays import Array, dice_from
from arena.games.bundled import GAMES
from arena.submissions.sources import bundled
from benchmarks.measuring import ARENA, HERE, measure, peers, ratio

AT_ONCE, SECONDS = 4096, 2


def _rate(work: Callable[[], int]) -> float:
    """Call `work` repeatedly, and return the sum of its results per CPU second."""
    work()
    done, started = 0, time.process_time()
    while (seconds := time.process_time() - started) < SECONDS:
        done += work()
    return done / seconds


def _plain_steps(game: Game) -> float:
    rng, rules = random.Random(1), game.Rules()

    def one_game() -> int:
        state, luck, moves = game.start(2, rules), replay.deal_luck(rng.randbytes(16)), 0
        while state.seat != OVER:
            if state.seat == CHANCE:
                state.chance(luck)
            else:
                state.apply(rng.choice(state.moves))
                moves += 1
        return moves

    return _rate(one_game)


def _array_steps(game: Game) -> float:
    engine, rng = game.arrays(AT_ONCE, 2, game.Rules()), np.random.default_rng(1)
    assert engine is not None
    dice = dice_from(rng)

    def one_step() -> int:
        engine.start(engine.all[engine.seat == OVER], dice)
        engine.step(engine.all, engine.random_actions(engine.all, rng), dice)
        return AT_ONCE

    return _rate(one_step)


def arrays(folder: Path) -> None:
    for game in (kind() for kind in GAMES):
        ours, plain = partial(_array_steps, game), partial(_plain_steps, game)
        ratio(f"{game.name.title()}, arrays over the plain engine", "moves a second", ours, plain)


def pgx(folder: Path) -> None:
    python = peers("pgx", "pgx==2.6.0")

    def theirs() -> float:
        return float(measure([python, HERE / "peer_pgx.py", AT_ONCE], folder).output)

    ours = partial(_array_steps, GAMES[0]())
    ratio("Heckmeck on arrays over Pgx's backgammon", "moves a second", ours, theirs)


def _vector_steps(game: str, opponent: Any = "random") -> float:
    env, rng = arena.gymnasium.vector_env(game, AT_ONCE, [opponent]), np.random.default_rng(1)
    env.reset(seed=1)

    def one_step() -> int:
        masks = env.action_masks()
        env.step((masks * rng.random(masks.shape, np.float32)).argmax(axis=1))
        return AT_ONCE

    return _rate(one_step)


def _pettingzoo_steps(game: str) -> float:
    env, rng = arena.pettingzoo.env(game, opponents={1: "random"}), random.Random(1)

    def one_game() -> int:
        env.reset(seed=rng.getrandbits(32))
        steps = 0
        for _ in env.agent_iter():
            seen, _, over, capped, _ = env.last()
            env.step(
                None if over or capped else rng.choice(seen["action_mask"].nonzero()[0].tolist())
            )
            steps += not (over or capped)
        return steps

    return _rate(one_game)


def environments(folder: Path) -> None:
    for game in (kind.name for kind in GAMES):
        ours, plain = partial(_vector_steps, game), partial(_pettingzoo_steps, game)
        ratio(
            f"{game.title()}, vector_env over PettingZoo's", "learner's steps a second", ours, plain
        )


def _last_actions(observations: Array, masks: Array) -> Array:
    return np.asarray(masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1))


class _LastOfRows(arena.ArrayBot):
    def act(self, observations: Array, masks: Array, noise: Array) -> Array:
        return _last_actions(observations, masks)


class _LastOfViews(arena.Bot):
    @classmethod
    def move_many(cls, bots: list[Any], views: list[Any]) -> list[str]:
        return [view.moves[-1] for view in views]


def opponents(folder: Path) -> None:
    """Compare bots with a function as the opponent. All make the last legal move, which is free."""
    for game in (kind.name for kind in GAMES):
        for words, base in (("an array bot", _LastOfRows), ("move_many", _LastOfViews)):
            ratio(
                f"{game.title()}, vector_env against {words} over against a function",
                "learner's steps a second",
                partial(_vector_steps, game, type("Last", (base,), {"game": game})),
                partial(_vector_steps, game, _last_actions),
            )


def playouts(folder: Path) -> None:
    rules, rng = heckmeck.Rules(), random.Random(1)
    state = GAMES[0]().start(2, rules)
    state.chance(replay.deal_luck(b""))
    view: Any = state.view()

    def many() -> int:
        return sum(map(len, heckmeck.playouts(view, rules, rng).values()))

    def one() -> int:
        return bool(heckmeck.simulate(view, rules, rng).finish())

    ratio(
        "Heckmeck, playouts over simulate",
        "games a second",
        partial(_rate, many),
        partial(_rate, one),
    )


def training(folder: Path) -> None:
    shutil.copytree(HERE.parent / "examples/learning", folder, dirs_exist_ok=True)
    cost = measure([sys.executable, "train.py"], folder)
    options = "--game", "heckmeck", "--seed", 1, "--margin", 0
    verdict = measure([*ARENA, "compare", "policy", "greedy", *options], folder).output
    print(f"examples/learning trains in {cost.seconds:.0f} s. {' '.join(verdict.splitlines())}")


def play_game(folder: Path) -> None:
    """Compare `arena.play_game` with a bare loop over the same bots and rules."""
    game = GAMES[0]()
    greedy = runpy.run_path(str(bundled("bots") / "heckmeck_greedy.py"))["arena_bots"]()[0]

    def bare(seed: int) -> None:
        state, luck = game.start(2, game.Rules()), replay.deal_luck(seed.to_bytes(16))
        bots = greedy(), greedy()
        while state.seat != OVER:
            if state.seat == CHANCE:
                state.chance(luck)
            else:
                state.apply(bots[state.seat].move(state.view()))

    def loop(play: Callable[[int], object]) -> float:
        started = time.process_time()
        for seed in range(1000):
            play(seed)
        return 1000 * (time.process_time() - started)

    def called(seed: int) -> object:
        return arena.play_game(game.name, [greedy, "greedy"], seed=seed)

    ratio(
        "1,000 calls of play_game over the games themselves",
        "ms",
        partial(loop, called),
        partial(loop, bare),
    )
