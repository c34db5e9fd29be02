"""`arena tune` searches for the best params, and then measures their gain on new deals."""

from collections.abc import Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import Any, Self

import msgspec

from arena.coach.duel import DuelSetup
from arena.coach.search import Search
from arena.coach.space import Choices, NumberRange, Params, is_fixed, read_space
from arena.config.arguments import mapping_node
from arena.config.schema import Setting
from arena.entries.found import FoundBot
from arena.errors import InputError
from arena.players.player import BotSpec
from arena.rating.elo import Estimate
from arena.rating.units import ELO, POINTS, Unit
from arena.session import BotReference, Session
from arena.tournament.comparison import Comparison

GAMES = 20_000
FEWEST_DEALS = 100
_FOR_THE_GAIN, _FOR_THE_EFFECTS = 0.16, 0.09
"""These shares of the games measure the gain and the effects. The search gets the rest."""


class _Lead(msgspec.Struct, kw_only=True):
    """A _Lead is in Elo or, in a game that is played for points, in those."""

    elo: float | None = None
    low: float | None = None
    high: float | None = None
    score: float | msgspec.UnsetType = msgspec.UNSET
    score_low: float | msgspec.UnsetType = msgspec.UNSET
    score_high: float | msgspec.UnsetType = msgspec.UNSET

    def take(self, comparison: Comparison) -> Self:
        for name, value in comparison.lead_fields().items():
            setattr(self, name, value)
        return self

    @property
    def unit(self) -> Unit:
        return ELO if self.score is msgspec.UNSET else POINTS

    @property
    def lead(self) -> Estimate | None:
        in_elo, in_points = (
            (self.elo, self.low, self.high),
            (self.score, self.score_low, self.score_high),
        )
        ends = in_elo if self.unit is ELO else in_points
        return None if None in ends else Estimate._make(ends)


class Effect(_Lead, kw_only=True):
    """An Effect is what the best params lose if only `param` gets a distant `value`."""

    param: str
    value: Any


class Tuning(_Lead, kw_only=True):
    """A Tuning is the JSON of `arena tune`. What was not measured, as after Ctrl-C, is null."""

    params: Params
    games: int = 0
    bot: str
    seed: str
    candidates: int = 0
    effects: list[Effect] = []
    faults: int = 0
    first_fault: str | None = None
    interrupted: bool = False
    ahead_of_defaults: bool = False
    """This says whether `params` beat the defaults, on deals that the search did not use."""
    notes: list[str] = []


def _far_from(value: Any, choices: Choices) -> list[Any]:
    if isinstance(choices, NumberRange):
        return [max(choices.at(0), choices.at(1), key=lambda end: abs(end - value))]
    return [other for other in choices if repr(other) != repr(value)][:3]


class _Tuner:
    """A _Tuner plays the comparisons of one bot with different params."""

    def __init__(
        self, setup: DuelSetup, session: Session, setting: Setting, bot: FoundBot, games: int
    ) -> None:
        self._setup, self._session, self._setting = setup, session, setting
        self._bot, self.plan = bot, setup.plan(games)
        self._stages = 0
        self.played: list[Comparison] = []
        self.notes: list[str] = []

    @property
    def games(self) -> int:
        return sum(comparison.games for comparison in self.played)

    def enter(self, params: Params, name: str) -> BotSpec:
        return self._session.enter(self._bot, name, mapping_node(params))

    def stage(self, pairs: Sequence[tuple[BotSpec, BotSpec]], deals: int) -> list[Comparison]:
        """Return a comparison for each pair. All have the same deals, which no other stage has."""
        self._stages += 1
        plan = self.plan._replace(games=deals * self._setting.players, label=f"tune {self._stages}")
        stage = [Comparison(self._setting, pair, plan) for pair in pairs]
        self.played += stage
        return stage

    def play(self, stage: list[Comparison]) -> list[Comparison]:
        most = self.plan.games
        self._session.play(stage, lambda: self._setup.status(f"{self.games:,} of {most:,} games"))
        return stage

    def scores(
        self, opponents: Sequence[BotSpec], candidates: Sequence[Params], deals: int
    ) -> list[float]:
        """Return each candidate's mean result. The deals are divided among the opponents."""
        bots = [self.enter(params, "new") for params in candidates]
        stages = [
            self.stage([(bot, opponent) for bot in bots], share)
            for at, opponent in enumerate(opponents)
            if (share := (deals + at) // len(opponents))
        ]
        self.play([comparison for stage in stages for comparison in stage])
        return [fmean(c.sequence.merit for c in of_candidate) for of_candidate in zip(*stages)]

    def require_sound_games(self) -> None:
        """Raise InputError if every game so far had a fault, since then no params are best."""
        if self.played and all(comparison.has_only_faults for comparison in self.played):
            side = max(("new", "old"), key=lambda side: sum(c.faults[side] for c in self.played))
            first = next(c.first_fault[side] for c in self.played if c.faults[side])
            raise InputError(
                f"{self._bot.name} cannot be tuned, since every game of the search had a fault. "
                f"Fix this fault of {'the bot' if side == 'new' else 'its opponent'} first: {first}"
            )

    def effects(self, winner: Params, space: Mapping[str, Choices], deals: int) -> list[Effect]:
        """Change one param of the winner at a time, and return each param's largest effect."""
        changes = [(name, far) for name in space for far in _far_from(winner[name], space[name])]
        if deals < len(changes):
            return []
        best = self.enter(winner, "new")
        pairs = [(best, self.enter(winner | {name: far}, "old")) for name, far in changes]
        stage, effects = self.play(self.stage(pairs, deals // len(changes))), []
        for (name, far), comparison in zip(changes, stage):
            if comparison.lead():
                effects.append(Effect(param=name, value=far).take(comparison))
            elif comparison.has_only_faults and not comparison.faults["new"]:
                first = comparison.first_fault["old"]
                self.notes.append(f"With {name}={far!r}, every game had a fault, such as: {first}")
        effects.sort(key=lambda effect: -effect.lead.value if effect.lead else 0)
        return [e for at, e in enumerate(effects) if all(e.param != o.param for o in effects[:at])]


def _add_gain(result: Tuning, gain: Comparison) -> None:
    """Fill in what the winner's games against the defaults show."""
    if gain.has_only_faults:
        who = {"new": "the best values", "old": "the defaults"}
        result.notes += (
            "No gain can be measured, since every game against the defaults had a fault. "
            f"The first by {who[side]} was: {message}"
            for side, message in gain.first_fault.items()
        )
        result.ahead_of_defaults = "new" not in gain.first_fault
    elif lead := gain.lead():
        result.take(gain).ahead_of_defaults = lead[0] > 0
        if gain.repeated_games:
            result.notes.append(
                "Against the defaults, every deal repeats the first move for move, since the game "
                "has no dice and the bot does not vary its play. Each seating counts once."
            )


def _required_params(bot: FoundBot, space: Mapping[str, Choices]) -> Params:
    """Return the values of the params that have no default. Raise InputError if one is unknown."""
    for name in bot.offer.required:
        if name not in space or not is_fixed(space[name]):
            raise InputError(
                f'{bot.offer.place}: give the param "{name}" a default, because the '
                "best values are compared with the defaults."
            )
    return {name: choices[0] for name, choices in space.items() if name in bot.offer.required}


def tune(
    setup: DuelSetup,
    reference: BotReference,
    given: Mapping[str, Any],
    against: Sequence[BotReference],
    games: int,
) -> Tuning:
    """Tune a bot in at most this many games. After Ctrl-C, return the best values so far."""
    with setup.opened([reference, *against]) as (session, setting):
        deals = int(games) // setting.players
        if deals < FEWEST_DEALS:
            raise InputError(f"--max-games must be at least {FEWEST_DEALS * setting.players} here.")
        bot = session.find(setup.game, reference)
        space, tuner = read_space(bot, given), _Tuner(setup, session, setting, bot, games)
        defaults = tuner.enter(_required_params(bot, space), "old")
        champion = setup.game.champion
        if not against and any(b.name == champion for b in session.catalog.of_game(setup.game)):
            against = [champion]
        opponents = [session.enter(session.find(setup.game, name), "old") for name in against]
        for_gain, for_effects = int(deals * _FOR_THE_GAIN), int(deals * _FOR_THE_EFFECTS)
        scores = partial(tuner.scores, opponents or [defaults])
        search = Search(space, scores, deals - for_gain - for_effects, tuner.plan.seed)
        result, gain = Tuning(params={}, bot=bot.name, seed=str(tuner.plan.seed)), None
        try:
            winner = search.run()
            tuner.require_sound_games()
            (gain,) = tuner.stage([(tuner.enter(winner, "new"), defaults)], for_gain)
            tuner.play([gain])
            result.effects = tuner.effects(winner, space, for_effects)
        except KeyboardInterrupt:
            result.interrupted = True
    result.params, result.candidates, result.games = search.best, search.candidates, tuner.games
    if gain:
        _add_gain(result, gain)
    result.notes += tuner.notes
    if faulty := [comparison for comparison in tuner.played if comparison.faults["new"]]:
        result.faults = sum(comparison.faults["new"] for comparison in faulty)
        result.first_fault = f"With {faulty[0].bots[0].params}: {faulty[0].first_fault['new']}"
    return result
