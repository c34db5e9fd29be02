"""This module finds bots that copy a bundled bot, or that only follow the champion's figures."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice, tee
from typing import Any, NamedTuple

from arena.classroom.copies.evidence import Agreement, Suspect
from arena.classroom.copies.references import References, choice_of
from arena.execution.game_in_progress import start_again
from arena.games import State
from arena.players.player import Player
from arena.players.seated_bot import SeatedBot
from arena.store.records import unpack_choices

_FEWEST_DECISIONS, _MOST_DECISIONS = 30, 300
_AS_GOOD = 0.001
"""A move counts as best if it costs no more than this chance to finish ahead."""


class _Turn(NamedTuple):
    """A _Turn is one move of a suspect, with the seed that its bot had in that game."""

    seed: int
    state: State
    view: Any
    choice: int


def _turns(suspect: Suspect) -> Iterator[_Turn]:
    for stored in suspect.games():
        game, seat = start_again(stored), stored.players.index(suspect.bot)
        choices = unpack_choices(stored.record.choices)
        for state in game.retrace(choices, stored.record.faults):
            if state.seat == seat:
                choice = choices[len(game.choices)]
                yield _Turn(game.bot_seeds[seat], state.copy(), state.view(), choice)


def _agreement(player: Player, turns: Iterator[_Turn], gives_up: bool) -> Agreement:
    """Show a bundled bot the suspect's games in order, with the same seeds.

    With `gives_up`, stop as soon as they differ in more than one decision of fifty.
    """
    same = compared = 0
    bots: dict[int, SeatedBot] = {}
    with closing(player):
        for turn in turns:
            bot = bots.setdefault(turn.seed, SeatedBot(player, turn.seed))
            is_same = bot.choose(turn.view) == turn.choice
            if len(turn.view.moves) > 1:
                same, compared = same + is_same, compared + 1
            if gives_up and compared - same > compared / 50:
                return Agreement()
    return Agreement(same, compared)


def _copied_bot(
    suspect: Suspect, turns: Iterator[_Turn], references: References
) -> tuple[str, Agreement] | None:
    """Return what the suspect has of a bundled bot, and how their play agrees.

    Play alone counts only if no example of the manual plays much like that. It does not count for
    a starter with small changes, or for a bot that does little more than call an aid which the
    entrants have too.
    """
    aided = {bot for aid in references.game.aids for bot in aid.bots} - {references.game.champion}
    fragments, findings = suspect.code.fragments, []
    is_mostly_given = len(fragments & references.given) >= max(30, 0.7 * len(fragments))
    for (name, player), mine in zip(
        references.bundled.items(), tee(turns, len(references.bundled))
    ):
        code = references.bundled_code[name]
        has_code = len(code) >= 30 and len(code & fragments) >= 0.8 * len(code)
        is_asked = {name, "ask"} <= suspect.code.words
        if not code or ((name in aided or is_mostly_given) and not (has_code or is_asked)):
            continue
        mine, again = tee(mine)
        play = _agreement(player, mine, gives_up=not has_code)
        is_exact = play.compared >= _FEWEST_DECISIONS and play.share >= 0.99
        if has_code:
            likes = "play just like" if is_exact else "have most of the code of"
            findings.append((play.share, f"{likes} the bundled bot {name}", play))
        elif is_exact and (is_asked or _is_unlike_examples(list(again), references)):
            findings.append((play.share, f"play just like the bundled bot {name}", play))
    return max(findings)[1:] if findings else None


def _is_unlike_examples(turns: Sequence[_Turn], references: References) -> bool:
    decisions = [turn for turn in turns if len(turn.view.moves) > 1]
    return all(
        sum(choice_of(example, turn.view) != turn.choice for turn in decisions)
        > 0.1 * len(decisions)
        for example in references.examples
    )


def _by_figures(suspect: Suspect, turns: Iterator[_Turn], references: References) -> Agreement:
    """Return how often the suspect makes the best move, if it seems to have the champion's figures.

    Any strong bot mostly makes the best move. So its code must name the figures, or it must also
    find the best move where every plain bot misses it.
    """
    if not references.judge:
        return Agreement()
    names_figures = bool(references.engine_names & suspect.code.words)
    least = 0.6 if names_figures else 0.8
    decisions = (turn for turn in turns if len(turn.view.moves) > 1)
    judged: list[tuple[_Turn, list[int]]] = []
    play = Agreement()
    while chunk := list(islice(decisions, _FEWEST_DECISIONS)):
        for turn, values in zip(chunk, references.judge.values([turn.state for turn in chunk])):
            if values:
                best = [at for at, value in enumerate(values) if value >= max(values) - _AS_GOOD]
                judged.append((turn, best))
        play = Agreement(sum(turn.choice in best for turn, best in judged), len(judged))
        if play.share < least - 0.6 / max(1, play.compared) ** 0.5:
            return Agreement()
    if play.share < least or play.compared < _FEWEST_DECISIONS:
        return Agreement()
    if names_figures:
        return play
    hard = [
        turn.choice in best
        for turn, best in judged
        if not any(choice_of(bot, turn.view) in best for bot in references.plain)
    ]
    return play if len(hard) >= 8 and sum(hard) >= 0.85 * len(hard) else Agreement()


def notes(suspects: Sequence[Suspect], references: References) -> Iterator[str]:
    """Yield one note for each bundled bot that was copied, and one for the champion's figures."""
    found: defaultdict[str, list[str]] = defaultdict(list)
    for suspect in suspects:
        turns, again = tee(islice(_turns(suspect), _MOST_DECISIONS))
        if copied := _copied_bot(suspect, turns, references):
            finding, play = copied
        elif (play := _by_figures(suspect, again, references)).compared:
            finding = "make the move that the champion's figures call best"
        else:
            continue
        figure = f"agrees in {play}" if play.compared else "has no games that count"
        found[finding].append(f"{suspect.name} ({figure})")
    for finding, names in found.items():
        yield f"these entrants' bots {finding}: {'; '.join(sorted(names))}"
