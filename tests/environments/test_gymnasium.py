import pickle
import warnings

import numpy as np
import psutil
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import arena.gymnasium
import arena.pettingzoo
from tests.kit import FIXTURES

TALKER = {"dir": FIXTURES / "commands", "command": "python3 talker.py windows"}


def last_legal(observations, masks):
    return masks.shape[-1] - 1 - masks[..., ::-1].argmax(axis=-1)


def steps(env, number, seen):
    made = []
    for _ in range(number):
        made.append(env.step(last_legal(None, seen["action_mask"])))
        seen = made[-1][0]
        if np.ndim(made[-1][2]) == 0 and (made[-1][2] or made[-1][3]):
            seen, _ = env.reset()
    return made, seen


@pytest.mark.parametrize("game", ["heckmeck", "grabby"])
@pytest.mark.parametrize("options", [{}, {"opponents": ["champion"], "players": 3}])
def test_gymnasiums_own_checks_pass(game, options):
    with warnings.catch_warnings(action="error"):
        check_env(arena.gymnasium.env(game, full_observation=True, **options))


MAKERS = {
    "single": lambda game, bots, **more: arena.gymnasium.env(game, bots, **more),
    "vector": lambda game, bots, **more: arena.gymnasium.vector_env(game, 5, bots, **more),
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
@pytest.mark.parametrize("game", ["heckmeck", "grabby"])
def test_a_seed_repeats_and_a_pickled_copy_goes_on_alike(make, game):
    env = make(game, ["champion", "random"], render_mode="ansi")
    first, _ = steps(env, 60, env.reset(seed=3)[0])
    start, seen = steps(env, 9, env.reset(seed=3)[0])
    assert env.observation_space.contains(seen)
    assert np.array_equal(env.action_masks(), seen["action_mask"])
    assert "learner" in "".join(env.render())
    for either in (pickle.loads(pickle.dumps(env)), env):
        assert data_equivalence(
            [s[:4] for s in start + steps(either, 51, seen)[0]], [s[:4] for s in first]
        )


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_the_seat_changes_a_cap_truncates_and_an_illegal_action_loses(make):
    env = make("heckmeck", [("threshold", {"stop_at": 21})], max_turns=2)
    made, seen = steps(env, 30, env.reset(seed=1)[0])
    assert np.any([step[3] for step in made])
    assert not np.any([step[2] for step in made])
    assert set(np.ravel([step[4]["seat"] for step in made])) == {0, 1}
    _, reward, terminated, truncated, _ = env.step(seen["action_mask"].argmin(axis=-1))
    assert np.all(reward == -1) and np.all(terminated) and not np.any(truncated)


CAPS = {"heckmeck": {"max_turns": 6}, "grabby": {"max_rounds": 3}}


def last_step(env, seed):
    """Return the number of steps of one episode, and the last of them."""
    (seen, _), number = env.reset(seed=seed), 0
    while True:
        number += 1
        seen, *rest = env.step(last_legal(None, seen["action_mask"]))
        if rest[1] or rest[2]:
            return number, (seen, *rest)


@pytest.mark.parametrize("game", CAPS)
def test_a_truncated_learner_sees_what_it_would_have_seen_without_the_cap(game):
    capped, free = (
        arena.gymnasium.env(game, ["greedy" if game == "heckmeck" else "random"], **rules)
        for rules in (CAPS[game], {})
    )
    seats = set()
    for seed in range(8):
        length, (seen, *outcome, info) = last_step(capped, seed)
        assert outcome == [0, False, True]
        assert seen["action_mask"].any() and capped.observation_space.contains(seen)
        assert np.array_equal(capped.action_masks(), seen["action_mask"])
        seats.add(info["seat"])
        if game == "grabby" or info["seat"] == 0:  # else Heckmeck's opponent has a turn first
            assert data_equivalence(seen, steps(free, length, free.reset(seed=seed)[0])[1])
    assert seats == {0, 1}


def test_a_truncated_learner_sees_the_tiles_from_its_own_seat():
    env = arena.pettingzoo.env("heckmeck", max_turns=9)
    env.reset(seed=1)
    while not env.last()[3]:
        mask, total = env.last()[0]["action_mask"], 40 * env.last()[0]["observation"][12]
        rolls = mask * np.tile([1, 0, 0], 6)
        env.step(last_legal(None, rolls if rolls.any() and total < 15 else mask))
    first, second = (env.observe(agent)["observation"] for agent in env.agents)
    assert env.rewards == {"player_0": 0, "player_1": 0}
    assert first[45] != first[62]  # their worms
    assert np.array_equal(first[29:], np.roll(second[29:], 17))


@pytest.mark.parametrize("game", CAPS)
@pytest.mark.parametrize("mode", ["arrays", *AutoresetMode])
def test_a_vector_gives_the_last_position_of_a_truncated_game_and_no_reward(game, mode):
    if mode == "arrays":
        env = arena.gymnasium.vector_env(game, 3, **CAPS[game])
    else:
        makers = [lambda: arena.gymnasium.env(game, ["random"], **CAPS[game])] * 3
        env = SyncVectorEnv(makers, autoreset_mode=mode)
    seen, last = env.reset(seed=1)[0], []
    for _ in range(40):
        seen, rewards, _, truncated, info = env.step(last_legal(None, seen["action_mask"]))
        assert not rewards.any()
        for at in np.flatnonzero(truncated):
            same_step = "final_obs" in info
            last.append(info["final_obs"][at] if same_step else {k: seen[k][at] for k in seen})
        if mode == AutoresetMode.DISABLED and truncated.any():
            seen, _ = env.reset(options={"reset_mask": truncated})
    start = env.reset(seed=1)[0]["observation"]
    # Heckmeck's grill has lost tiles, and Grabby's last round has dials.
    changed = slice(13, 29) if game == "heckmeck" else slice(11, 15)
    assert len(last) > 5
    for seen in last:
        assert seen["action_mask"].any()
        assert not np.array_equal(seen["observation"][changed], start[0, changed])


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_a_learner_that_is_out_before_the_cap_gets_its_loss(make):
    env = make("grabby", ["random"], players=4, buttons=1, max_rounds=1)
    made, _ = steps(env, 80, env.reset(seed=1)[0])
    rewards, terminated, truncated = (np.ravel([step[at] for step in made]) for at in (1, 2, 3))
    assert truncated.any() and not rewards[truncated].any()
    assert terminated.any() and (rewards[terminated] < 0).all()


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_a_pickled_copy_is_truncated_alike(make):
    env = make("heckmeck", ["random"], max_turns=2)
    _, seen = steps(env, 9, env.reset(seed=1)[0])
    copy = pickle.loads(pickle.dumps(env))
    assert data_equivalence(steps(copy, 9, seen), steps(env, 9, seen))


def test_a_bot_and_a_command_that_play_alike_give_the_same_games():
    class Last(arena.Bot):
        game = "grabby"

        def move(self, view):
            return view.moves[-1]

    before, rewards = psutil.Process().children(), []
    for opponent in (Last, TALKER):
        env = arena.gymnasium.vector_env("grabby", 150, [opponent], buttons=1, max_rounds=3)
        seen, _ = env.reset(seed=1)
        episode = []
        for _ in range(15):
            seen, reward, *_ = env.step(
                seen["action_mask"].argmax(axis=1) + env.action_masks()[:, 1]
            )
            episode.append((seen["observation"].tolist(), reward.tolist()))
        env.close()
        rewards.append(episode)
    assert rewards[0] == rewards[1]
    assert psutil.Process().children() == before


def test_finished_games_start_anew_within_the_step_and_rewards_are_even_in_self_play():
    env = RecordEpisodeStatistics(arena.gymnasium.vector_env("heckmeck", 500, players=3))
    seen, rewards, rng = env.reset(seed=1)[0], [], np.random.default_rng(1)
    for _ in range(100):
        actions = (seen["action_mask"] * rng.random((500, 18))).argmax(axis=1)
        seen, reward, terminated, _, info = env.step(actions)
        assert seen["action_mask"].any(axis=1).all()
        assert not reward[~terminated].any()
        assert all(
            not info["final_obs"][at]["observation"].any() for at in np.flatnonzero(terminated)
        )
        rewards += reward[terminated].tolist()
    assert len(rewards) > 2000
    assert (min(rewards), max(rewards)) == (-1, 1)
    assert abs(np.mean(rewards)) < 0.03


def test_pettingzoo_truncates_takes_commands_and_params_and_can_be_pickled():
    opponents = {1: TALKER, 2: {"bot": "threshold", "params": {"stop_at": 22}}}
    env = arena.pettingzoo.env("heckmeck", 3, opponents=opponents, max_turns=5)
    env.reset(seed=1)
    env.step(last_legal(None, env.last()[0]["action_mask"]))
    ends = []
    for either in (pickle.loads(pickle.dumps(env)), env):
        while not either.last()[3]:
            either.step(last_legal(None, either.last()[0]["action_mask"]))
        ends.append(either.last()[1:4])
        either.close()
    assert ends[0] == ends[1] == (ends[0][0], False, True)


def test_the_full_observation_is_the_released_one_and_then_the_last_bets():
    plain, full = (
        arena.gymnasium.env("grabby", ["odds"], full_observation=f) for f in (False, True)
    )
    (*_, short), (*_, long) = (steps(env, 6, env.reset(seed=1)[0])[0] for env in (plain, full))
    assert np.array_equal(long[0]["observation"][:-14], short[0]["observation"])
    assert long[0]["observation"][-14:].sum() >= 2


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
@pytest.mark.parametrize(
    ("given", "meant"),
    [(("threshold", {"stop_at": 25}), 1), (("random", {"bot": "greedy"}), 2), (None, 1)],
)
def test_opponents_need_no_list_around_them(make, given, meant):
    sizes = [
        make("heckmeck", opponents).reset(seed=1)[0]["observation"].shape
        for opponents in (given, ["random"] * meant)
    ]
    assert sizes[0] == sizes[1]


def test_what_only_looks_right_is_refused_with_its_cause():
    with pytest.raises(arena.InputError, match="Only vector_env takes a function"):
        arena.gymnasium.env("heckmeck", [last_legal])
    for number in ("4", 4.5, 0):
        with pytest.raises(arena.InputError, match="num_envs must be an int from 1"):
            arena.gymnasium.vector_env("heckmeck", number)
