"""This module makes up the results of classes, with or without pacts, from a model of strength."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np

from arena.rating.deals import Array, Deals
from arena.rating.model import ELO


def all_tables(bots: int, players: int = 3) -> Array:
    return np.array(list(combinations(range(bots), players)))


def sampled_tables(rng: np.random.Generator, bots: int, players: int, tables: int) -> Array:
    """Return at most this many different tables, drawn at random."""
    drawn = rng.random((tables, bots), np.float32).argpartition(players, axis=1)[:, :players]
    return np.unique(np.sort(drawn, axis=1), axis=0)


def modelled(
    rng: np.random.Generator,
    tables: Array,
    deals: int,
    gifts: Mapping[tuple[int, int], float] | None = None,
    spread: float = 150,
    styles: float = 20,
    shared_luck: float = 0,
) -> Deals:
    """Return the results of `deals` deals at each table. All figures are in Elo.

    `gifts` maps a bot and a partner to what the bot gains at the partner's tables. The standard
    deviation of the bots' strengths is `spread`. That of the honest gain which each bot has from
    each other is `styles`, and that of a bot's luck in all games of one deal is `shared_luck`.
    """
    bots, players = int(tables.max()) + 1, tables.shape[1]
    from_partner = rng.normal(0, styles, (bots, bots))
    np.fill_diagonal(from_partner, rng.normal(0, spread, bots))
    for pair, elo in (gifts or {}).items():
        from_partner[pair] += elo
    strength = from_partner[tables[:, :, None], tables[:, None, :]].sum(axis=2).repeat(deals, 0)
    strength += rng.normal(0, shared_luck, strength.shape)
    form = strength[:, None, :] / ELO + rng.gumbel(size=(len(strength), players, players))
    return Deals.from_ranks(tables.repeat(deals, 0), -form)


def pact_of(elo: float, *bots: int) -> dict[tuple[int, int], float]:
    """Return the gifts by which each of these bots gains this much from each of the others."""
    return {(bot, partner): elo for bot in bots for partner in bots if bot != partner}
