"""This module measures how much better two bots do at one table than apart.

Only results against *outsiders*, the other bots at the pair's tables, count. They are compared with
the same bot's results against the same outsiders at tables without its partner, so neither the
pair's strength nor the choice of their opponents looks like a gain.
"""

from typing import NamedTuple

import numpy as np

from arena.rating.deals import Array, Deals, members_of_pairs
from arena.rating.model import Meetings, Model, pair_keys

_FEWEST_DEALS, _FEWEST_TABLES = 10, 2
_RATING_IN_DEALS = 20
"""In predicting a result against one outsider, the ratings weigh as much as this many deals."""


class Gains(NamedTuple):
    """Gains holds a row for each pair of bots that has shared a table.

    A share is the part of the meetings with outsiders in which a bot finished ahead. Arrays of
    shares and of gains have three columns: the first bot, the second bot, and the mean of both.
    """

    bots: Array
    tables: Array
    deals: Array
    deals_apart: Array
    """This counts, for each of the two bots, its deals without the other."""
    shares: Array
    gains: Array
    """A gain is the share together, minus the share that the results apart predict."""
    variances: Array
    """This holds the variances that luck gives the gains."""
    table_variances: Array
    """These variances are judged from how much a gain differs between the pair's tables."""

    @property
    def has_evidence(self) -> Array:
        """This tells for each pair whether it has played enough, both together and apart."""
        fewest = np.minimum(self.deals, self.deals_apart.min(axis=1))
        has_evidence: Array = (fewest >= _FEWEST_DEALS) & (self.tables >= _FEWEST_TABLES)
        return has_evidence


def _by_opponent(deals: Deals, of_first: Array, of_second: Array) -> Array:
    """Rearrange values that are given by deal and pair, so that they are by deal and members."""
    first, second = members_of_pairs(deals.players)
    values = np.zeros((len(deals.bots), deals.players, deals.players), np.float32)
    values[:, first, second], values[:, second, first] = of_first, of_second
    return values


def _surprises(deals: Deals, bots: int) -> Array:
    """Return, by deal, member and opponent, the share minus what the ratings expect."""
    model = Model(Meetings.of([deals], bots), np.arange(bots), np.zeros(bots))
    surprises = deals.surprises(model.most_likely()) / deals.games
    return _by_opponent(deals, surprises, -surprises)


def _gains_of_bot(others: Array, surprises: Array, bots: int) -> tuple[Array, Array]:
    """Return one bot's gains, by deal and partner, and how uncertain the predictions in them are.

    The arguments are by deal and opponent. The uncertainty is a variance, as a multiple of the
    variance that luck gives the results together.
    """
    deals, opponents = others.shape
    partner, outsider = np.nonzero(~np.eye(opponents, dtype=bool))
    keys, cell = np.unique(others[:, partner] * bots + others[:, outsider], return_inverse=True)
    partners, outsiders = np.divmod(keys, bots)
    cell, flat = cell.ravel(), others.ravel()

    met = np.bincount(flat, minlength=bots)
    deals_apart = np.maximum(deals - met, 1)
    at_shared_tables = np.bincount(flat, surprises.mean(axis=1).repeat(opponents), bots)
    rating_error = (surprises.sum() / opponents - at_shared_tables) / deals_apart

    together = np.bincount(cell)
    weight = met[outsiders] - together + _RATING_IN_DEALS
    apart = np.bincount(flat, surprises.ravel(), bots)[outsiders]
    apart -= np.bincount(cell, surprises[:, outsider].ravel())
    predicted = (apart + _RATING_IN_DEALS * rating_error[partners]) / weight
    uncertainty = (together + _RATING_IN_DEALS * (met / deals_apart)[partners]) / weight

    def by_partner(values: Array) -> Array:
        means: Array = values.reshape(deals, opponents, opponents - 1).mean(axis=2)
        return means

    gains = by_partner(surprises[:, outsider]) - by_partner(predicted[cell])
    return gains, by_partner(uncertainty[cell])


def _gains_by_deal(deals: Deals, bots: int) -> tuple[Array, Array]:
    """Return the results of `_gains_of_bot` for all bots, by deal, member and partner."""
    surprises, members = _surprises(deals, bots), deals.bots.astype(np.intp)
    gains, uncertainty = np.zeros_like(surprises), np.zeros_like(surprises)
    opponents_of = np.nonzero(~np.eye(deals.players, dtype=bool))[1].reshape(deals.players, -1)
    places = deals.bots.ravel().argsort(kind="stable")
    for of_bot in np.split(places, np.flatnonzero(np.diff(members.ravel()[places])) + 1):
        deal, member = np.divmod(of_bot[:, None], deals.players)
        opponents = opponents_of[member[:, 0]]
        at = deal, member, opponents
        gains[at], uncertainty[at] = _gains_of_bot(members[deal, opponents], surprises[at], bots)
    return gains, uncertainty


def _variance_of_totals(pair: Array, deviations: Array) -> Array:
    """Return the variance of each pair's total, given the deviations of its independent parts."""
    parts = np.bincount(pair)
    variances: Array = np.bincount(pair, deviations**2) * parts / np.maximum(parts - 1, 1)
    return variances


def gains_of(deals: Deals, bots: int) -> Gains:
    """Return the gains in deals of three or more players. A table's deals must be consecutive."""
    players, (first, second) = deals.players, members_of_pairs(deals.players)
    if not len(deals.bots):
        return Gains(*(np.zeros((0, *shape), int) for shape in [(2,), (), (), (2,), *[(3,)] * 4]))
    keys, pair = np.unique(pair_keys(deals, bots), return_inverse=True)
    is_in_order = np.less(*deals.pairs()).ravel()
    pairs, together = np.column_stack(np.divmod(keys, bots)), np.bincount(pair)
    is_new_table = np.diff(deals.bots, axis=0, prepend=-1).any(axis=1)
    pair_at_table = pair.reshape(len(deals.bots), -1)[is_new_table].ravel()

    def columns(values: Array) -> list[Array]:
        one, other = values[:, first, second].ravel(), values[:, second, first].ravel()
        return [*np.where(is_in_order, [one, other], [other, one]), (one + other) / 2]

    def means(values: Array) -> Array:
        return np.column_stack([np.bincount(pair, part) / together for part in columns(values)])

    won = deals.halves / (2 * deals.games)
    ahead = _by_opponent(deals, won, 1 - won)
    shares = means((ahead.sum(axis=2, keepdims=True) - ahead) / (players - 2))
    by_deal, uncertainty = _gains_by_deal(deals, bots)
    gains = means(by_deal)
    of_deals, of_tables = np.zeros((2, *gains.shape))
    for column, values in enumerate(columns(by_deal)):
        deviations = values - gains[pair, column]
        by_table = np.add.reduceat(deviations.reshape(-1, len(first)), np.flatnonzero(is_new_table))
        of_deals[:, column] = _variance_of_totals(pair, deviations)
        of_tables[:, column] = _variance_of_totals(pair_at_table, by_table.ravel())
    # A few deals can agree by accident, so no variance is below that of games among equal bots.
    of_one_game = np.array([players, players, (players + 1) / 2]) / (12 * (players - 2))
    of_deals = np.maximum(of_deals, together[:, None] * of_one_game / deals.games)
    squares = together[:, None] ** 2
    variances = of_deals * (1 + means(uncertainty)) / squares
    apart = np.bincount(deals.bots.ravel(), minlength=bots)[pairs] - together[:, None]
    tables = np.bincount(pair_at_table)
    return Gains(pairs, tables, together, apart, shares, gains, variances, of_tables / squares)
