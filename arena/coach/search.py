"""This module finds the best params from noisy scores, within a number of deals.

CMA-ES for mixed variables proposes candidates, a generation at a time, and the worse half of each
is dropped halfway. The best of all then race by successive halving. If the params have only a few
combinations, all of them enter that race at once.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np

from arena.coach.space import Choices, NumberRange, Params

Scores = Callable[[Sequence[Params], int], Sequence[float]]
"""Scores plays all candidates on the same number of new deals, and returns their mean results."""

FINALISTS = 8
_EXPLORING = 0.6
"""The optimiser gets this share of the deals, and the final race gets the rest."""
_FEWEST_DEALS = 8
"""A candidate plays at least this many deals at a time, if the budget allows it."""


class _Optimiser:
    """An _Optimiser translates between params and CMA-ES, to which each range goes from 0 to 1."""

    def __init__(self, space: Mapping[str, Choices], size: int, seed: int) -> None:
        from cmaes import CatCMAwM

        self._space = space
        self._ranges = {name: c for name, c in space.items() if isinstance(c, NumberRange)}
        self._lists = {name: c for name, c in space.items() if isinstance(c, list) and len(c) > 1}
        self.cma = CatCMAwM(
            x_space=[(0.0, 1.0)] * len(self._ranges) or None,
            c_space=list(map(len, self._lists.values())) or None,
            population_size=size,
            cov=np.eye(len(self._ranges)) if self._ranges else None,
            sigma=0.3,
            seed=seed % 2**32,
        )

    def params(self, parts: Any, categories: Any) -> Params:
        params = {name: choices[0] for name, choices in self._space.items()}
        for at, (name, numbers) in enumerate(self._ranges.items()):
            params[name] = numbers.at(float(parts[at]))
        for at, (name, values) in enumerate(self._lists.items()):
            params[name] = values[int(categories[at].argmax())]
        return params

    def centre(self, solutions: Sequence[Any]) -> Params:
        """Return the mean of the solutions, which is less noisy than any one of them."""
        parts = np.mean([solution.x for solution in solutions], axis=0) if self._ranges else None
        votes = np.sum([solution.c for solution in solutions], axis=0) if self._lists else None
        return self.params(parts, votes)


class Search:
    def __init__(self, space: Mapping[str, Choices], scores: Scores, deals: int, seed: int) -> None:
        self._space, self._scores, self._left, self._seed = space, scores, deals, seed
        self._tried: dict[str, Params] = {}
        self._points: dict[str, float] = {}
        self._deals: Counter[str] = Counter()
        self.best = {n: c.at(0.5) if isinstance(c, NumberRange) else c[0] for n, c in space.items()}
        """These are the best params so far. Until a score is known, they are a mere guess."""

    @property
    def candidates(self) -> int:
        return len(self._tried)

    def _mean(self, params: Params) -> float:
        return self._points[repr(params)] / self._deals[repr(params)]

    def _assured(self, params: Params) -> float:
        """Return the mean score, less a penalty that shrinks as the params play more deals."""
        return self._mean(params) - 0.2 / math.sqrt(self._deals[repr(params)])

    def _ranked(self, candidates: Sequence[Params], deals: int) -> list[Params]:
        """Play `deals` more deals with each distinct candidate, and return them, best first."""
        distinct = {repr(params): params for params in candidates}
        scores = self._scores(list(distinct.values()), deals)
        self._left -= deals * len(distinct)
        self._tried |= distinct
        for key, score in zip(distinct, scores):
            self._points[key] = self._points.get(key, 0) + deals * score
            self._deals[key] += deals
        return sorted(distinct.values(), key=self._mean, reverse=True)

    def _whole_space(self) -> list[Params] | None:
        """Return every combination of values, or None if there are too many to play them all."""
        sizes = [c.size if isinstance(c, NumberRange) else len(c) for c in self._space.values()]
        size = math.prod(sizes)
        if size > FINALISTS and size * math.log2(size) * 2 * _FEWEST_DEALS > self._left:
            return None
        values = [
            [c.at((n + 0.5) / count) for n in range(int(count))]
            if isinstance(c, NumberRange)
            else c
            for c, count in zip(self._space.values(), sizes)
        ]
        return [dict(zip(self._space, row)) for row in product(*values)]

    def _explore(self) -> list[Params]:
        """Run the optimiser, and return the candidates for the final race."""
        size = 8 + 2 * int(3 * math.log(len(self._space)))
        budget = int(self._left * _EXPLORING)
        generations = max(1, min(6 + 2 * len(self._space), budget // (2 * size * _FEWEST_DEALS)))
        deals = max(1, budget // generations // (size + size // 2))
        optimiser, elite = _Optimiser(self._space, size, self._seed), []
        for _ in range(generations):
            solutions = [optimiser.cma.ask() for _ in range(size)]
            asked = [optimiser.params(solution.x, solution.c) for solution in solutions]
            ranked = self._ranked(asked, deals)
            ranked[: size // 2] = self._ranked(ranked[: size // 2], deals)
            places = [ranked.index(params) for params in asked]
            optimiser.cma.tell(list(zip(solutions, map(float, places))))
            elite.append([solutions[at] for at in np.argsort(places, kind="stable")[: size // 3]])
            self.best = max(self._tried.values(), key=self._assured)
        centres = [optimiser.centre([s for top in elite[-last:] for s in top]) for last in (1, 3)]
        best = sorted(self._tried.values(), key=self._assured, reverse=True)
        return [*centres, *best[: FINALISTS - len(centres)]]

    def run(self) -> Params:
        racing = self._whole_space() or self._explore()
        self._points, self._deals = {}, Counter()  # Their scores so far are biased upward.
        racing = list({repr(params): params for params in racing}.values())
        while len(racing) > 1:
            deals = self._left // math.ceil(math.log2(len(racing))) // len(racing)
            if not deals:
                break
            racing = self._ranked(racing, deals)[: (len(racing) + 1) // 2]
            self.best = racing[0]
        self.best = racing[0]
        return self.best
