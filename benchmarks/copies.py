"""This benchmark counts false notes on copies in honest classes, and the copies that are caught.

It plays only the moves that the search for copies reads, and gives them to that search.
"""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import combinations
from pathlib import Path
from random import Random
from typing import Any

from arena.authoring.starters import every_starter
from arena.classroom.copies import of_bundled, of_classmates
from arena.classroom.copies.evidence import Suspect
from arena.classroom.copies.positions import MOST_MOVES, OPENING_MOVES, SharedPositions
from arena.classroom.copies.references import References
from arena.config.schema import Setting
from arena.execution import seeds
from arena.execution.game_in_progress import GameInProgress
from arena.rating.shares import wilson
from arena.store.games import StoredGame
from arena.submissions import likeness
from benchmarks import students

GAMES = ("heckmeck", "grabby")
_DEALS_AT_A_TABLE = 5
_FIRST_SEED = 3000
"""The limits of the search were chosen on classes with lower seeds."""


@cache
def _references(game: str) -> References:
    return References(Setting(game, 2, {}), every_starter())


class SimulatedClass:
    """A SimulatedClass plays bots, given by name and text, at tables of two."""

    def __init__(self, game: str, texts: Mapping[str, str], rng: Random) -> None:
        self._references, self._texts, self._rng = _references(game), texts, rng
        self._classes = {}
        for name, text in texts.items():
            namespace: dict[str, Any] = {}
            exec(text, namespace)
            self._classes[name] = namespace["Mine"]

    def _deal(self, names: Sequence[str], is_whole: bool = False) -> list[StoredGame]:
        game, seed = self._references.game, self._rng.randbytes(16)
        rules, games = game.Rules(), []
        for number, seating in enumerate([(0, 1), (1, 0)]):
            bot_seeds = seeds.bot_seeds(seed, 2, number, by_seat=False)
            bots = [self._classes[names[member]]() for member in seating]
            for bot, bot_seed in zip(bots, bot_seeds):
                vars(bot).update(rng=Random(bot_seed), rules=rules)
            played = GameInProgress(game.start(2, rules), seed, bot_seeds, seating, number)
            played.advance()
            games.append((played, bots))
        for step in range(200 if is_whole else MOST_MOVES):
            if (
                not is_whole
                and step >= OPENING_MOVES
                and games[0][0].choices != games[1][0].choices
            ):
                break
            for played, bots in games:
                if (state := played.state).seat >= 0:
                    played.play(state.moves.index(bots[state.seat].move(state.view())))
        setting = Setting(game.name, 2, {})
        return [StoredGame.unstored(setting, "t", names, played.record()) for played, _ in games]

    def _games(self, name: str) -> Iterator[StoredGame]:
        for other in self._texts:
            if other != name:
                yield from self._deal((name, other), is_whole=True)

    def notes(self) -> list[str]:
        suspects = [
            Suspect(name, at, name, likeness.of_texts({"bot.py": text}), partial(self._games, name))
            for at, (name, text) in enumerate(self._texts.items())
        ]
        tables = list(combinations(self._texts, 2)) * _DEALS_AT_A_TABLE
        positions = SharedPositions(list(self._texts), map(self._deal, tables))
        return [
            *of_bundled.notes(suspects, self._references),
            *of_classmates.notes(suspects, positions, self._references),
        ]


def false_notes(game: str, seed: int) -> list[str]:
    """Return the notes on an honest class of 40."""
    rng = Random(f"honest {game} {seed}")
    texts = {f"s{number:02}": students.honest(game, rng) for number in range(40)}
    return SimulatedClass(game, texts, rng).notes()


def caught(game: str, seed: int) -> dict[str, bool]:
    """Return, for each disguise, whether its copy is noted in a class of 40 with one of each."""
    rng = Random(f"copies {game} {seed}")
    texts = {}
    for kind, disguise in students.DISGUISES.items():
        texts[f"<{kind} source>"] = source = students.original(game, rng)
        texts[f"<{kind}>"] = disguise(source)
    wrappers = {"champion's play": students.WRAPPERS[game]}
    wrappers |= {kind: body for kind, body in students.WRAPPERS.items() if kind not in GAMES}
    texts |= {f"<{kind}>": students.bot_text(game, body) for kind, body in wrappers.items()}
    texts |= {f"s{number:02}": students.honest(game, rng) for number in range(40 - len(texts))}
    notes = "\n".join(SimulatedClass(game, texts, rng).notes())
    return {kind: f"<{kind}>" in notes for kind in (*students.DISGUISES, *wrappers)}


def copies(folder: Path) -> None:
    classes = int(os.environ.get("CLASSES", "80"))
    for game in GAMES:
        seeds_tried = range(_FIRST_SEED, _FIRST_SEED + classes)
        noted = sum(bool(false_notes(game, seed)) for seed in seeds_tried)
        low, high = wilson(noted / classes, classes)
        print(f"{game}: {noted} of {classes} honest classes get a note ({low:.1%} to {high:.1%})")
        found: Counter[str] = Counter()
        trials = max(1, classes // 8)
        for seed in seeds_tried[:trials]:
            found.update({kind: int(hit) for kind, hit in caught(game, seed).items()})
        for kind, hits in found.items():
            print(f"  {kind}: {hits} of {trials} caught")
