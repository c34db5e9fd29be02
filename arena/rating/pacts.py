"""This module finds the pairs whose gain together is too large for luck or for styles of play."""

from collections.abc import Collection, Iterable, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from arena.rating.deals import Array, Deals
from arena.rating.interplay import SMALL_FIELD, Interplay
from arena.rating.model import pair_keys
from arena.rating.together import Gains, gains_of

FALSE_NOTES = 1 / 40
"""This is the accepted chance that an honest class gets a note."""
_SMALLEST_GAIN, _SMALLEST_PART = 0.15, 0.6
"""A pair's mean share must rise by this much, which must be this part of what it loses apart.

Honest styles can suit each other very well, but they seldom come close to winning every time.
"""
_GAIN_BY_SACRIFICE = 0.3
"""One bot's share must rise by this much, if its partner's does not rise."""
_SMALL_FIELD_GAIN = 0.2
"""In a small field this gain need only stand out from luck, and not from the other pairs'."""
_SMALL_FIELD_LAG = 0.1
"""In a small field, a pact's share lies at most this far below that of a clearer pact."""
_VICTIM_SHARE = 0.25
"""A bot whose share against a pact is below this is not one of its members."""
_PAIRS_FOR_EACH_SUSPECT = 500
"""A pact hardly distorts a large field, so one pass takes a suspect for each so many pairs."""

Pair = tuple[int, int]


class Pact(NamedTuple):
    """A Pact holds the figures of a suspicious pair. Each tuple has a value for each of its bots.

    A share is the part of its meetings with other bots in which a bot finishes ahead.
    """

    bots: Pair
    games: int
    games_apart: tuple[int, ...]
    shares: tuple[float, ...]
    shares_apart: tuple[float, ...]

    @property
    def share(self) -> float:
        return sum(self.shares) / 2

    @property
    def gain(self) -> float:
        return self.share - sum(self.shares_apart) / 2


def _where(deals: Deals, is_kept: Array | np.bool_) -> Deals:
    return Deals(deals.bots[is_kept], deals.halves[is_kept], deals.games)


def _without(deals: Deals, pairs: Iterable[Pair], bots: int) -> Deals:
    """Return the deals at which none of these pairs sits together."""
    keys = [first * bots + second for first, second in pairs]
    has_pair = np.isin(pair_keys(deals, bots), keys).reshape(deals.halves.shape)
    return _where(deals, ~has_pair.any(axis=1))


def _is_victim(deals: Deals, bot: int, pact: Pair) -> bool:
    """Return whether the bot has met both bots of the pact at once, and was mostly behind them."""
    shared = _where(deals, np.isin(deals.bots, [bot, *pact]).sum(axis=1) == 3)
    first, second = shared.pairs()
    won = shared.halves / (2 * shared.games)
    as_first = won[(first == bot) & np.isin(second, pact)]
    shares = np.append(as_first, 1 - won[(second == bot) & np.isin(first, pact)])
    return bool(len(shares) and shares.mean() < _VICTIM_SHARE)


class _Search:
    """A _Search sets the tables of suspects aside one by one, since a pact distorts other pairs."""

    def __init__(self, deals: Deals, bots: int, is_exempt: Array, chance: float) -> None:
        self._deals, self._bots, self._is_exempt = deals, bots, is_exempt
        self._is_small = bots <= SMALL_FIELD
        self._gains = gains_of(deals, bots)
        self._at_once = max(1, len(self._gains.bots) // _PAIRS_FOR_EACH_SUSPECT)
        self._bar = -NormalDist().inv_cdf(chance / self._gains.gains.size)

    def _suspicion(self, gains: Gains, interplay: Interplay) -> Array:
        """Return a number for each pair, which is 0 unless the pair's gain deserves a note."""
        gain = gains.gains[:, 2]
        part = gain / np.maximum(1 - gains.shares[:, 2] + gain, _SMALL_FIELD_GAIN)
        is_mutual = (gain >= _SMALLEST_GAIN) & (part >= _SMALLEST_PART)
        is_served = (gains.gains[:, :2] >= _GAIN_BY_SACRIFICE) & (gains.gains[:, 1::-1] <= 0)
        is_large = np.column_stack([is_served | is_mutual[:, None], is_mutual])
        scores = (interplay.scores(gains) * is_large).max(axis=1)
        suspicion = scores * (scores > self._bar)
        if self._is_small:
            luck = self._bar * np.sqrt(gains.variances[:, 2])
            dominates = is_mutual & (gain > np.maximum(luck, _SMALL_FIELD_GAIN))
            # Such a pair goes before all others, whose scores it may have caused.
            suspicion = np.where(dominates, suspicion.max(initial=0) + part, suspicion)
        may_be_noted = gains.has_evidence & ~self._is_exempt[gains.bots].any(axis=1)
        return np.where(may_be_noted, suspicion, 0)

    def _suspects(self) -> dict[Pair, Interplay]:
        """Return the suspects, each with the interplay of the field from which it stands out."""
        suspects: dict[Pair, Interplay] = {}
        deals, gains = self._deals, self._gains
        while (suspicion := self._suspicion(gains, Interplay.least(self._bots))).any():
            rows = np.argsort(-suspicion, kind="stable")[: self._at_once]
            pairs = {row: _pair_in(gains, row) for row in rows if suspicion[row]}
            deals = _without(deals, pairs.values(), self._bots)
            rest = gains_of(deals, self._bots)
            interplay = Interplay.among(rest, self._bots)
            suspicion = self._suspicion(gains, interplay)
            if not (found := {pair: interplay for row, pair in pairs.items() if suspicion[row]}):
                break
            suspects |= found
            gains = rest
        return suspects

    def _is_explained_by(self, pact: Pact, clearer: Pact) -> bool:
        """Return whether a clearer pact makes this one doubtful.

        A bot may help one member of a pact by accident, and a small field's last pairs are judged
        on few tables.
        """
        newcomers = set(pact.bots) - set(clearer.bots)
        if len(newcomers) == 1 and _is_victim(self._deals, newcomers.pop(), clearer.bots):
            return True
        lags = pact.share < clearer.share - _SMALL_FIELD_LAG or pact.gain < clearer.gain / 2
        return self._is_small and lags

    def pacts(self) -> list[Pact]:
        """Return the suspects that remain so when the tables of all other suspects are left out."""
        suspects = self._suspects()
        pacts: list[Pact] = []
        for pair, interplay in suspects.items():
            deals = _where(self._deals, np.isin(self._deals.bots, pair).any(axis=1))
            gains = gains_of(_without(deals, suspects.keys() - {pair}, self._bots), self._bots)
            is_noted = (gains.bots == pair).all(axis=1) & (self._suspicion(gains, interplay) > 0)
            for row in np.flatnonzero(is_noted).tolist():
                pact = _figures(gains, row, deals.games)
                if not any(self._is_explained_by(pact, clearer) for clearer in pacts):
                    pacts.append(pact)
        return pacts


def _pair_in(gains: Gains, row: int) -> Pair:
    return int(gains.bots[row, 0]), int(gains.bots[row, 1])


def _figures(gains: Gains, row: int, games_in_deal: int) -> Pact:
    shares = gains.shares[row, :2]
    return Pact(
        _pair_in(gains, row),
        int(gains.deals[row]) * games_in_deal,
        tuple((gains.deals_apart[row] * games_in_deal).tolist()),
        tuple(shares.tolist()),
        tuple((shares - gains.gains[row, :2]).clip(0, 1).tolist()),
    )


def find_pacts(
    chunks: Sequence[Deals], exempt: Collection[int] = (), chance: float = FALSE_NOTES
) -> list[Pact]:
    """Return the pacts in a tournament's deals, the clearest first.

    The `exempt` bots are in no pact. `chance` is the risk of a false note that is accepted. Deals
    with a fault are left out, since a fault hands out places that nobody played for.
    """
    if not chunks or chunks[0].players < 3:
        return []
    parts = [c if c.faults is None else _where(c, ~c.faults.any(axis=1)) for c in chunks]
    members, halves = (np.concatenate(column) for column in zip(*(part[:2] for part in parts)))
    if not len(members):
        return []
    playing, places = np.unique(members, return_inverse=True)
    deals = Deals(places.reshape(members.shape).astype(members.dtype), halves, chunks[0].games)
    search = _Search(deals, len(playing), np.isin(playing, list(exempt)), chance)
    return [
        pact._replace(bots=(int(playing[pact.bots[0]]), int(playing[pact.bots[1]])))
        for pact in search.pacts()
    ]
