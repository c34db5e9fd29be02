"""Print how many random moves Pgx's backgammon makes per CPU second, after compiling."""

import sys
import time
from typing import Any

import jax
import pgx
from pgx.experimental import act_randomly, auto_reset

games = int(sys.argv[1])
env = pgx.make("backgammon")


@jax.jit  # type: ignore[untyped-decorator,unused-ignore]
def step(state: Any, key: Any) -> Any:
    key, choice, dice = jax.random.split(key, 3)
    actions = act_randomly(choice, state.legal_action_mask)
    return jax.vmap(auto_reset(env.step, env.init))(
        state, actions, jax.random.split(dice, games)
    ), key


key = jax.random.PRNGKey(1)
state, key = jax.block_until_ready(step(jax.vmap(env.init)(jax.random.split(key, games)), key))
steps, started = 0, time.process_time()
while time.process_time() < started + 4:
    state, key = jax.block_until_ready(step(state, key))
    steps += games
print(steps / (time.process_time() - started))
