"""These tests need PyTorch, so only `make compat` runs them. pytest must be given this file."""

import json
import warnings

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.utils.env_checker import data_equivalence
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import (
    VecEnv,
    VecExtractDictObs,
    VecFrameStack,
    VecMonitor,
    VecNormalize,
)

from arena.gymnasium import sb3_env, vector_env
from tests.environments.test_vector import some_actions
from tests.test_docs import blocks

torch.set_num_threads(1)  # On a busy machine, more threads only wait for each other.

SHORT = {"n_steps": 16, "batch_size": 64, "n_epochs": 1, "seed": 1}


def test_the_manuals_model_learns_and_beats_random_as_an_isolated_bot(desk, monkeypatch):
    monkeypatch.chdir(desk.folder)
    (_, training), (_, bot) = blocks("docs/stable-baselines3.md", "python")
    desk.write("ppo/bot.py", bot)
    names = {}
    exec(training, names)
    assert names["mean_reward"] > 0.3
    options = "--game", "heckmeck", "--seed", 1, "--luck", "off", "--format", "json"
    verdict = json.loads(desk.arena("compare", "ppo", "random", *options).stdout)
    assert verdict["verdict"] == "better"


def test_the_games_are_those_of_vector_env_with_their_ends_in_the_infos():
    options = {"players": 4, "buttons": 1, "max_rounds": 1, "full_observation": True}
    env, twin = (make("grabby", 16, ["odds"], **options) for make in (sb3_env, vector_env))
    assert isinstance(env, VecEnv)
    env.seed(5)
    expected, before = twin.reset(seed=5)
    assert data_equivalence(env.reset(), expected)
    rng, ends = np.random.default_rng(1), set()
    for _ in range(30):
        masks = get_action_masks(env)
        assert np.array_equal(masks, twin.action_masks())
        actions = some_actions(masks, rng, slips=0.1)
        seen, rewards, dones, infos = env.step(actions)
        expected, twin_rewards, terminated, truncated, after = twin.step(actions)
        assert data_equivalence(seen, expected) and np.allclose(rewards, twin_rewards)
        assert np.array_equal(dones, terminated | truncated)
        for game, info in enumerate(infos):
            assert info["seat"] == before["seat"][game]
            assert info["TimeLimit.truncated"] == truncated[game]
            assert ("terminal_observation" in info) == dones[game]
            if dones[game]:
                assert data_equivalence(info["terminal_observation"], after["final_obs"][game])
                assert info["illegal"] != masks[game, actions[game]]
                ends.add((info["TimeLimit.truncated"], info["illegal"]))
        before = after
    assert ends == {(True, False), (False, False), (False, True)}


@pytest.mark.parametrize(
    ("policy", "wrap"),
    [
        ("MultiInputPolicy", VecNormalize),
        ("MultiInputPolicy", lambda env: VecFrameStack(env, 2)),
        ("MlpPolicy", lambda env: VecExtractDictObs(env, "observation")),
    ],
)
def test_a_model_trains_and_is_evaluated_under_wrappers(policy, wrap, tmp_path):
    env, trial = (wrap(VecMonitor(sb3_env("grabby", 8, buttons=2, max_rounds=4))) for _ in "ab")
    callback = MaskableEvalCallback(trial, n_eval_episodes=8, eval_freq=16, log_path=tmp_path)
    with warnings.catch_warnings(action="error", category=UserWarning):
        model = MaskablePPO(policy, env, **SHORT).learn(256, callback)
    assert np.load(tmp_path / "evaluations.npz")["results"].shape == (2, 8)
    assert min(episode["l"] for episode in model.ep_info_buffer) > 1


def test_a_model_goes_on_in_the_registered_environment():
    model = MaskablePPO("MultiInputPolicy", sb3_env("heckmeck", 8), **SHORT).learn(128)
    for env in (gymnasium.make("arena/Heckmeck-v0"), make_vec_env("arena/Heckmeck-v0", 2)):
        _, lengths = evaluate_policy(model, env, 2, return_episode_rewards=True, warn=False)
        assert min(lengths) > 5


def test_single_games_can_be_asked_about():
    env = sb3_env("heckmeck", 3, render_mode="ansi")
    seen = env.reset()
    assert np.array_equal(env.env_method("action_masks", indices=2), seen["action_mask"][2:])
    assert env.get_attr("action_space", [0, 1]) == [env.action_space] * 2
    assert len(env.render()) == 3 and not env.has_attr("nothing")
    with pytest.raises(ValueError, match="All games share"):
        env.set_attr("render_mode", None, 0)
