"""These tests are about the autoreset modes, the opponents and the IDs of vector environments."""

import pickle
import subprocess
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import (
    FilterObservation,
    FlattenObservation,
    NormalizeObservation,
    RecordEpisodeStatistics,
)

import arena
from arena.games import grabby
from arena.gymnasium import sb3_env, vector_env
from arena.players.rows import noise_of

SHORT = {
    "heckmeck": {"max_turns": 3},
    "grabby": {"players": 4, "buttons": 1, "max_rounds": 2, "full_observation": True},
}


def some_actions(masks, rng, slips=0.0):
    """Return random actions, of which the share `slips` is illegal."""
    allowed = masks ^ (rng.random((len(masks), 1)) < slips)
    return (allowed * rng.random(masks.shape)).argmax(axis=1)


def played(env, steps=25):
    rng = np.random.default_rng(1)
    return [env.step(some_actions(env.action_masks(), rng)) for _ in range(steps)]


@pytest.mark.parametrize("game", SHORT)
def test_with_autoreset_disabled_a_reset_by_mask_gives_the_games_of_the_default(game):
    same, manual = (
        vector_env(game, 8, **SHORT[game], **mode) for mode in ({}, {"autoreset_mode": "Disabled"})
    )
    assert same.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP
    assert data_equivalence(same.reset(seed=1), manual.reset(seed=1))
    rng, ends = np.random.default_rng(1), 0
    for _ in range(30):
        actions = some_actions(same.action_masks(), rng, slips=0.1)
        (expected, *outcome, info), (seen, *own, _) = same.step(actions), manual.step(actions)
        assert data_equivalence(own, outcome)
        is_done = own[1] | own[2]
        for at in np.flatnonzero(is_done):
            assert data_equivalence({key: seen[key][at] for key in seen}, info["final_obs"][at])
        if is_done.any():
            ends += is_done.sum()
            with pytest.raises(ResetNeeded, match="autoreset is disabled"):
                manual.step(actions)
            seen, _ = manual.reset(options={"reset_mask": is_done})
        assert data_equivalence(seen, expected)
    assert ends > 10


@pytest.mark.parametrize("game", SHORT)
def test_the_step_after_an_end_ignores_its_action_and_starts_a_game_in_the_next_seat(game):
    env = vector_env(
        game,
        8,
        ["greedy" if game == "heckmeck" else "odds"],
        **SHORT[game],
        autoreset_mode=AutoresetMode.NEXT_STEP,
    )
    seen, before = env.reset(seed=1)
    rng, was_done, slips = np.random.default_rng(1), np.zeros(8, bool), 0
    for _ in range(40):
        masks = env.action_masks()
        assert np.array_equal(masks, seen["action_mask"])
        actions = some_actions(masks, rng, slips=0.1)
        is_illegal = ~masks[np.arange(8), actions] & ~was_done
        seen, rewards, terminated, truncated, info = env.step(np.where(was_done, -7, actions))
        assert env.observation_space.contains(seen) and "final_obs" not in info
        assert not (rewards[was_done].any() or (terminated | truncated)[was_done].any())
        assert np.array_equal(info["seat"] != before["seat"], was_done)
        assert np.array_equal(info.get("illegal", np.zeros(8)), is_illegal)
        assert (rewards[is_illegal] == -1).all()
        for numbers in seen.values():
            assert np.array_equal(numbers.any(axis=1), ~terminated)
        was_done, before, slips = terminated | truncated, info, slips + is_illegal.sum()
    assert slips
    assert data_equivalence(played(pickle.loads(pickle.dumps(env)), 5), played(env, 5))


@pytest.mark.parametrize("game", SHORT)
def test_gymnasiums_observation_wrappers_work(game):
    bare, inner = (vector_env(game, 6, **SHORT[game], autoreset_mode="NextStep") for _ in "ab")
    with warnings.catch_warnings(action="error"):
        flat = FlattenObservation(FilterObservation(inner, ["observation"]))
        env = RecordEpisodeStatistics(normalized := NormalizeObservation(flat))
        bare.reset(seed=1), env.reset(seed=1)
        for _ in range(20):
            actions = env.unwrapped.action_masks().argmax(axis=1)
            seen, statistics = env.step(actions)[0], normalized.obs_rms
            restored = seen * np.sqrt(statistics.var + 1e-8) + statistics.mean
            assert np.allclose(restored, bare.step(actions)[0]["observation"], atol=1e-5)
    assert env.episode_count > 5


def test_a_mode_is_given_as_itself_or_as_text_and_wrong_ones_are_refused():
    for mode in AutoresetMode:
        for given in (mode, mode.value, mode.name, mode.name.lower()):
            assert vector_env("grabby", 1, autoreset_mode=given).metadata["autoreset_mode"] is mode
    with pytest.raises(arena.InputError, match=r"autoreset_mode must be .* not 'later'"):
        vector_env("grabby", 1, autoreset_mode="later")
    with pytest.raises(arena.InputError, match="Leave out autoreset_mode"):
        sb3_env("grabby", 1, autoreset_mode="NextStep")
    with pytest.raises(ValueError, match="reset_mask needs 2 booleans"):
        vector_env("grabby", 2).reset(options={"reset_mask": [0, 1]})
    with pytest.raises(ResetNeeded, match="Reset all games"):
        vector_env("grabby", 2).reset(options={"reset_mask": [False, True]})


class Noisy(arena.ArrayBot):
    """Play by the noise and by every number of the full observation."""

    game, full_observation = "grabby", True

    def act(self, observations, masks, noise):
        mixed = (noise + (8 * observations).round().sum(axis=1) / 7) % 1
        return (masks.cumsum(axis=1) <= (mixed * masks.sum(axis=1))[:, None]).sum(axis=1)


def test_an_array_bot_gets_the_rows_and_noise_that_its_views_and_seed_would_give(monkeypatch):
    class OneByOne(arena.Bot):
        game = "grabby"
        steps = 0

        def move(self, view):
            encoding = grabby.encode(3, self.rules, full=True)
            seeds, steps = np.array([[self.rng.seeded_with], [self.steps]], np.uint64)
            self.steps += 1
            masks = np.array([[move in view.moves for move in encoding.actions]])
            observations = np.array([encoding.observe(view)], np.float32)
            return encoding.actions[Noisy().act(observations, masks, noise_of(seeds, steps))[0]]

    monkeypatch.setattr("random.Random.seed", lambda rng, seed: vars(rng).update(seeded_with=seed))
    rows, views = (vector_env("grabby", 5, bot, players=3, buttons=2) for bot in (Noisy, OneByOne))
    monkeypatch.setattr(rows._games, "views", None)
    assert data_equivalence(rows.reset(seed=1), views.reset(seed=1))
    assert data_equivalence(played(rows), played(views))


def test_games_against_an_array_bot_go_on_alike_after_pickling_and_closing():
    env = vector_env("grabby", 5, [Noisy, "random", Noisy])
    env.reset(seed=1)
    played(env, 5)
    copy = pickle.loads(pickle.dumps(env))
    env.close()
    assert data_equivalence(played(copy, 10), played(env, 10))


def test_a_bot_in_all_other_seats_is_asked_about_all_games_in_one_call():
    sizes = []

    class Many(arena.Bot):
        game = "grabby"

        @classmethod
        def move_many(cls, bots, views):
            sizes.append(len(set(bots)))
            return [view.moves[0] for view in views]

    _, info = vector_env("grabby", 50, Many, players=4).reset(seed=1)
    assert sizes == [(info["seat"] > seat).sum() for seat in range(3)]


@pytest.mark.parametrize(
    ("answer", "words"), [(lambda rows: [0] * rows, "bet 0"), (lambda rows: 1 / 0, "ZeroDivision")]
)
def test_an_array_bots_fault_is_raised(answer, words):
    class Wrong(arena.ArrayBot):
        game = "grabby"

        def act(self, observations, masks, noise):
            return answer(len(masks))

    with pytest.raises(arena.ArenaError, match=f"(?s)has a fault: .*{words}"):
        vector_env("grabby", 20, Wrong).reset(seed=1)


@pytest.mark.parametrize("name", ["Heckmeck", "Grabby"])
def test_gymnasium_makes_a_game_by_its_id(name):
    with warnings.catch_warnings(action="error"):
        made, direct = (
            gymnasium.make(f"arena/{name}-v0", players=3),
            arena.gymnasium.env(name, players=3),
        )
        assert made.spec.id == direct.spec.id
        assert data_equivalence(made.reset(seed=1), direct.reset(seed=1))
        made.step(made.unwrapped.action_masks().argmax())
        many = gymnasium.make_vec(f"arena/{name}-v0", 4, players=3)
    alike = vector_env(name, 4, direct.spec.kwargs["opponents"], autoreset_mode="NextStep")
    assert many.metadata == alike.metadata
    assert data_equivalence(many.reset(seed=1), alike.reset(seed=1))
    assert data_equivalence(played(many, 5), played(alike, 5))


@pytest.mark.long
@pytest.mark.parametrize(
    "code",
    [
        "import gymnasium; gymnasium.make('arena.gymnasium:arena/Grabby-v0').reset()",
        "import gymnasium, arena; gymnasium.make('arena/Grabby-v0').reset()",
        "import arena, sys; assert 'gymnasium' not in sys.modules",
    ],
)
def test_a_new_process_finds_the_ids_without_importing_the_environments_itself(code):
    subprocess.run([sys.executable, "-W", "error::UserWarning", "-c", code], check=True)


def test_without_its_extra_sb3_env_says_how_to_install_it(monkeypatch):
    monkeypatch.delitem(sys.modules, "arena.environments.sb3", raising=False)
    monkeypatch.setitem(sys.modules, "stable_baselines3.common.vec_env", None)
    with pytest.raises(ModuleNotFoundError, match=r'pip install "\.\[sb3\]"'):
        sb3_env("heckmeck", 4)
