"""`arena tune`: a search for the best params, and then an honest measure of what they gain."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import msgspec

from arena.coach import duel
from arena.coach.comparison import Comparison, Terms
from arena.coach.search import Search
from arena.coach.space import Choices, Params, Span, is_fixed, read_space
from arena.config.arguments import mapping_node
from arena.config.schema import Setting
from arena.entries.found import FoundBot
from arena.errors import InputError
from arena.players.player import BotSpec
from arena.session import BotReference, Session

GAMES = 20_000
FEWEST_DEALS = 100
_FOR_THE_GAIN, _FOR_THE_EFFECTS = 0.16, 0.09
"""Of the games. The search has the rest."""


class Effect(msgspec.Struct):
    """What the winner loses in Elo when one param alone is set to a far `value`."""

    param: str
    value: Any
    elo: float
    low: float
    high: float


class Tuning(msgspec.Struct, kw_only=True):
    """The JSON of `arena tune`. What was not measured, as after Ctrl-C, is null."""

    params: Params
    elo: float | None = None
    low: float | None = None
    high: float | None = None
    games: int = 0
    bot: str
    seed: str
    candidates: int = 0
    effects: list[Effect] = []
    faults: int = 0
    first_fault: str | None = None
    interrupted: bool = False
    ahead_of_defaults: bool = False
    """Whether the `params` did better than the defaults, on deals that the search never saw."""
    notes: list[str] = []


def _far_from(value: Any, choices: Choices) -> list[Any]:
    if isinstance(choices, Span):
        return [max(choices.at(0), choices.at(1), key=lambda end: abs(end - value))]
    return [other for other in choices if repr(other) != repr(value)][:3]


def _require_sound_games(search: Sequence[Comparison], bot: str) -> None:
    """Raise InputError if every game of the search had a fault, so that it chose by nothing."""
    if search and all(one.has_only_faults for one in search):
        side = max(("new", "old"), key=lambda side: sum(one.faults[side] for one in search))
        first = next(one.first_fault[side] for one in search if one.faults[side])
        raise InputError(
            f"{bot} cannot be tuned, since every game of the search had a fault. "
            f"The first by {bot if side == 'new' else 'its opponent'}: {first}"
        )


class _Tuner:
    def __init__(
        self, setup: duel.DuelSetup, session: Session, setting: Setting, bot: FoundBot, terms: Terms
    ) -> None:
        self._setup, self._session, self._setting = setup, session, setting
        self._bot, self._terms = bot, terms
        self._stages = 0
        self.played: list[Comparison] = []
        self.opponents: list[BotSpec] = []
        self.notes: list[str] = []

    @property
    def games(self) -> int:
        return sum(one.games for one in self.played)

    def enter(self, params: Params, name: str) -> BotSpec:
        return self._session.enter(self._bot, name, mapping_node(params))

    def stage(self, pairs: Sequence[tuple[BotSpec, BotSpec]], deals: int) -> list[Comparison]:
        """All on the same deals, which no other stage has."""
        self._stages += 1
        terms = self._terms._replace(
            games=deals * self._setting.players, label=f"tune {self._stages}"
        )
        stage = [Comparison(self._setting, pair, terms) for pair in pairs]
        self.played += stage
        return stage

    def play(self, stage: list[Comparison]) -> list[Comparison]:
        most = self._terms.games
        self._session.play(stage, lambda: self._setup.status(f"{self.games:,} of {most:,} games"))
        return stage

    def scores(self, candidates: Sequence[Params], deals: int) -> list[float]:
        """The opponents share the deals between them."""
        bots, count = [self.enter(params, "new") for params in candidates], len(self.opponents)
        stages = [
            self.stage([(bot, opponent) for bot in bots], share)
            for at, opponent in enumerate(self.opponents)
            if (share := (deals + at) // count)
        ]
        self.play([one for stage in stages for one in stage])
        return [fmean(one.sequence.mean for one in own) for own in zip(*stages)]

    def effects(self, winner: Params, space: Mapping[str, Choices], deals: int) -> list[Effect]:
        changes = [(n, far) for n, own in space.items() for far in _far_from(winner[n], own)]
        if deals < len(changes):
            return []
        best = self.enter(winner, "new")
        pairs = [(best, self.enter(winner | {name: far}, "old")) for name, far in changes]
        stage = self.play(self.stage(pairs, deals // len(changes)))
        effects = [
            Effect(*change, *lead) for change, one in zip(changes, stage) if (lead := one.lead())
        ]
        self.notes += (
            f"With {name}={far!r}, every game had a fault. The first: {one.first_fault['old']}"
            for (name, far), one in zip(changes, stage)
            if one.has_only_faults and not one.both_fail and one.faults["old"]
        )
        effects.sort(key=lambda effect: -effect.elo)
        return [e for at, e in enumerate(effects) if all(e.param != o.param for o in effects[:at])]


def _add_gain(result: Tuning, gain: Comparison) -> None:
    """Fill in what the winner's games against the defaults show."""
    if gain.has_only_faults:
        who = {"new": "the best values", "old": "the defaults"}
        result.notes += (
            "No gain can be measured, since every game against the defaults had a fault. "
            f"The first by {who[side]}: {message}"
            for side, message in gain.first_fault.items()
        )
        result.ahead_of_defaults = "new" not in gain.first_fault
    elif lead := gain.lead():
        result.elo, result.low, result.high = lead
        result.ahead_of_defaults = result.elo > 0
        if gain.repeated_games:
            result.notes.append(
                "Against the defaults, every deal repeats the first move for move, since the game "
                "has no dice and the bot does not vary its play. Each seating counts once."
            )


def tune(
    setup: duel.DuelSetup,
    bot: BotReference,
    given: Mapping[str, Any],
    against: Sequence[BotReference],
    terms: Terms,
) -> Tuning:
    """`terms` has the games for all of it. After Ctrl-C it returns the best so far."""
    with setup.opened([bot, *against]) as (session, setting):
        deals = terms.games // setting.players
        if deals < FEWEST_DEALS:
            raise InputError(f"--max-games must be at least {FEWEST_DEALS * setting.players} here.")
        found = session.find(setup.game, bot)
        space = read_space(found, given)
        needed = {
            n: own[0] for n, own in space.items() if n in found.offer.required and is_fixed(own)
        }
        if lacking := [name for name in found.offer.required if name not in needed]:
            raise InputError(
                f'{found.offer.place}: give the param "{lacking[0]}" a default in __init__. '
                "The gain is measured over the defaults."
            )
        tuner = _Tuner(setup, session, setting, found, terms._replace(is_fixed=True))
        defaults = tuner.enter(needed, "old")
        champion = setup.game.champion
        if not against and any(b.name == champion for b in session.catalog.of_game(setup.game)):
            against = [champion]
        opponents = [session.find(setup.game, one) for one in against]
        tuner.opponents = [session.enter(opponent, "old") for opponent in opponents]
        tuner.opponents = tuner.opponents or [defaults]
        for_gain, for_effects = int(deals * _FOR_THE_GAIN), int(deals * _FOR_THE_EFFECTS)
        search = Search(space, tuner.scores, deals - for_gain - for_effects, terms.seed)
        result, gain = Tuning(params={}, bot=found.name, seed=str(terms.seed)), None
        try:
            winner = search.run()
            _require_sound_games(tuner.played, found.name)
            (gain,) = tuner.stage([(tuner.enter(winner, "new"), defaults)], for_gain)
            tuner.play([gain])
            result.effects = tuner.effects(winner, space, for_effects)
        except KeyboardInterrupt:
            result.interrupted = True
    result.params, result.candidates, result.games = (
        search.best,
        search.candidates,
        tuner.games,
    )
    if gain:
        _add_gain(result, gain)
    result.notes += tuner.notes
    faulty = [one for one in tuner.played if one.faults["new"]]
    result.faults = sum(one.faults["new"] for one in faulty)
    if faulty:
        result.first_fault = f"With {faulty[0].bots[0].params}: {faulty[0].first_fault['new']}"
    return result
