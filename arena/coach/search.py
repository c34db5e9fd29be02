"""Finding the best params from noisy scores, within a number of deals.

CMA-ES for mixed variables proposes candidates, a generation at a time, and the worse half of each
is dropped halfway. The best of all then race by successive halving. A small space is raced whole.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np

from arena.coach.space import Choices, Params, Span, is_fixed

Scores = Callable[[Sequence[Params], int], Sequence[float]]
"""Plays so many new deals, the same for each of the candidates, and gives their mean results."""

FINALISTS = 8
_EXPLORING = 0.6
"""Of the deals."""
_FEWEST_DEALS = 8
"""For a candidate at a time, where the budget allows it."""


class _Optimiser:
    """Every span is searched from 0 to 1."""

    def __init__(self, space: Mapping[str, Choices], size: int, seed: int) -> None:
        from cmaes import CatCMAwM

        self._space = space
        self._spans = {name: own for name, own in space.items() if isinstance(own, Span)}
        self._lists = {
            n: own for n, own in space.items() if not (n in self._spans or is_fixed(own))
        }
        self.cma = CatCMAwM(
            x_space=[(0.0, 1.0)] * len(self._spans) or None,
            c_space=list(map(len, self._lists.values())) or None,
            population_size=size,
            cov=np.eye(len(self._spans)) if self._spans else None,
            sigma=0.3,
            seed=seed % 2**32,
        )

    def params(self, parts: Any, categories: Any) -> Params:
        found = {name: own[0] for name, own in self._space.items()}
        for at, (name, span) in enumerate(self._spans.items()):
            found[name] = span.at(float(parts[at]))
        for at, (name, values) in enumerate(self._lists.items()):
            found[name] = values[int(categories[at].argmax())]
        return found

    def centre(self, solutions: Sequence[Any]) -> Params:
        """The mean of many is less noisy than any one of them."""
        parts = np.mean([one.x for one in solutions], axis=0) if self._spans else None
        return self.params(
            parts, np.sum([one.c for one in solutions], axis=0) if self._lists else None
        )


class Search:
    def __init__(self, space: Mapping[str, Choices], scores: Scores, deals: int, seed: int) -> None:
        self._space, self._scores, self._left, self._seed = space, scores, deals, seed
        self._tried: dict[str, Params] = {}
        self._points: dict[str, float] = {}
        self._deals: Counter[str] = Counter()
        self.best = {
            name: own.at(0.5) if isinstance(own, Span) else own[0] for name, own in space.items()
        }
        """So far. Before any score, the middle."""

    @property
    def candidates(self) -> int:
        return len(self._tried)

    def _mean(self, params: Params) -> float:
        return self._points[repr(params)] / self._deals[repr(params)]

    def _assured(self, params: Params) -> float:
        """A lucky few deals promise less than as good a score from many."""
        return self._mean(params) - 0.2 / math.sqrt(self._deals[repr(params)])

    def _ranked(self, candidates: Sequence[Params], deals: int) -> list[Params]:
        """After so many more deals for each; best first, and each once."""
        distinct = {repr(params): params for params in candidates}
        scores = self._scores(list(distinct.values()), deals)
        self._left -= deals * len(distinct)
        self._tried |= distinct
        for key, score in zip(distinct, scores):
            self._points[key] = self._points.get(key, 0) + deals * score
            self._deals[key] += deals
        return sorted(distinct.values(), key=self._mean, reverse=True)

    def _whole_space(self) -> list[Params] | None:
        sizes = [own.size if isinstance(own, Span) else len(own) for own in self._space.values()]
        size = math.prod(sizes)
        if size > FINALISTS and size * math.log2(size) * 2 * _FEWEST_DEALS > self._left:
            return None
        values = [
            [own.at((n + 0.5) / count) for n in range(int(count))] if isinstance(own, Span) else own
            for own, count in zip(self._space.values(), sizes)
        ]
        return [dict(zip(self._space, row)) for row in product(*values)]

    def _explore(self) -> list[Params]:
        size = 8 + 2 * int(3 * math.log(len(self._space)))
        budget = int(self._left * _EXPLORING)
        generations = max(1, min(6 + 2 * len(self._space), budget // (2 * size * _FEWEST_DEALS)))
        deals = max(1, budget // generations // (size + size // 2))
        optimiser, elite = _Optimiser(self._space, size, self._seed), []
        for _ in range(generations):
            solutions = [optimiser.cma.ask() for _ in range(size)]
            asked = [optimiser.params(one.x, one.c) for one in solutions]
            ranked = self._ranked(asked, deals)
            ranked[: size // 2] = self._ranked(ranked[: size // 2], deals)
            places = [ranked.index(params) for params in asked]
            optimiser.cma.tell(list(zip(solutions, map(float, places))))
            elite.append([solutions[at] for at in np.argsort(places, kind="stable")[: size // 3]])
            self.best = max(self._tried.values(), key=self._assured)
        centres = [optimiser.centre([s for own in elite[-last:] for s in own]) for last in (1, 3)]
        best = sorted(self._tried.values(), key=self._assured, reverse=True)
        return [*centres, *best[: FINALISTS - len(centres)]]

    def run(self) -> Params:
        racing = self._whole_space() or self._explore()
        self._points, self._deals = {}, Counter()  # the scores that chose them flatter them
        racing = list({repr(params): params for params in racing}.values())
        while len(racing) > 1:
            deals = self._left // math.ceil(math.log2(len(racing))) // len(racing)
            if not deals:
                break
            racing = self._ranked(racing, deals)[: (len(racing) + 1) // 2]
            self.best = racing[0]
        self.best = racing[0]
        return self.best
