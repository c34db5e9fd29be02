"""This module rates a tournament's games so far, for the rounds that depend on them."""

from collections.abc import Sequence

from arena.rating.deals import Deals
from arena.rating.elo import Fit
from arena.rating.mean_scores import SCORE_DECIMALS, MeanScores
from arena.rating.order import best_first
from arena.rating.scale import Scale
from arena.store.evidence import Evidence
from arena.store.tournaments import StoredTournament


def scale_of(stored: StoredTournament, evidence: Evidence) -> Scale:
    deals = [
        Deals.from_ranks(chunk.bots, chunk.ranks_by_member, faults=stored.faults_in(chunk))
        for chunk in evidence.deals()
    ]
    fit = Fit(deals, len(evidence.games), stored.tournament.anchored_entries)
    return Scale(fit, evidence.games)


class Strengths:
    """Strengths has a tournament's rated bots in the `order` of its standings."""

    def __init__(
        self, scale: Scale, names: Sequence[str], scores: MeanScores | None = None
    ) -> None:
        self._scale = scale
        merits = {
            bot: round(scores.means[bot], SCORE_DECIMALS) if scores else round(rating.value, 2)
            for bot, rating in scale.ratings().items()
        }
        self.order = best_first(scale, merits, names)

    @classmethod
    def of(cls, stored: StoredTournament) -> "Strengths":
        names = [entry.name for entry in stored.tournament.entries]
        scores = None
        if stored.tournament.score_decides:
            scores = MeanScores([deals.scored() for deals in Evidence(stored).deals()], len(names))
        return cls(scale_of(stored, Evidence(stored)), names, scores)

    def gaps_to_leader(self) -> dict[int, float]:
        """Return how many standard errors each bot of the leader's group is behind the best."""
        fit = self._scale.fit
        rivals = [bot for bot in self.order if fit.group[bot] == fit.group[self.order[0]]]
        return dict(zip(rivals, [0.0, *fit.clarities([(rivals[0], bot) for bot in rivals[1:]])]))
