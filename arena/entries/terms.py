"""This module finds the limits and the entry of `bots` that a config has for a submission."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import asdict, astuple, replace

from arena.config.arguments import NOWHERE
from arena.config.file import ConfigFile
from arena.config.schema import BotConfig, Limits
from arena.config.settings import tournament_settings
from arena.config.yaml_tree import Node
from arena.entries.found import FoundBot
from arena.submissions.discovery import Submission


def limits_of(file: ConfigFile, listed: BotConfig, at: Node) -> Limits:
    """Return the run's limits, overridden by those that an entry of `bots` gives."""
    listed_limits = asdict(listed.limits) if listed.limits else {}
    given = {
        key: listed_limits[key]
        for key in listed_limits
        if (n := at.at("limits").get(key)) and not n.is_null
    }
    return replace(file.config.limits, **given)


def _may_hold(file: ConfigFile, listed: BotConfig, submission: Submission) -> bool:
    """Return whether a submission lies under the entry's `from`, or has yet to be handed in."""
    lies_in = submission.origin.is_relative_to
    is_handed_in = any(map(lies_in, file.present_plugins()))
    return bool(listed.from_) and (
        not is_handed_in or any(map(lies_in, file.present(listed.from_)))
    )


def _likely_names(submission: Submission) -> Iterator[str]:
    yield submission.name
    for entry in submission.entry_files():
        yield submission.default_bot_name(entry.name)
        yield from entry.names


def loading_limits(file: ConfigFile, submission: Submission, owner: Sequence[str]) -> Limits:
    """Return the widest limits that any of a submission's bots may get.

    The limits are needed to import the submission, so its bots' names are guessed from its text.
    """
    if not any(listed.limits for listed, _ in file.bot_entries()):
        return file.config.limits
    names = {name.casefold() for name in (*owner, *_likely_names(submission)) if name}
    options = []
    for tournament, node in file.tournaments():
        if tournament.bots is None:
            options.append(file.config.limits)
        for i, item in enumerate(tournament.bots or ()):
            listed = BotConfig(item) if isinstance(item, str) else item
            parts = (listed.bot or listed.name or "").casefold().split("/")
            if _may_hold(file, listed, submission) or names.intersection(parts):
                options.append(limits_of(file, listed, node.at("bots", i)))
    return Limits(*map(max, zip(*map(astuple, options or [file.config.limits]))))


def _listings(file: ConfigFile, game: str) -> list[tuple[BotConfig, Node]]:
    """Return the entries of `bots` that may stand for a submission's bot in this game."""
    return [
        (listed, node.at("bots", i))
        for (tournament, node), setting in zip(file.tournaments(), tournament_settings(file))
        for i, listed in enumerate(tournament.bots or ())
        if setting.game == game and isinstance(listed, BotConfig) and not listed.command
    ]


def _listing(
    file: ConfigFile, game: str, names: Sequence[str], may_hold: Callable[[BotConfig], bool]
) -> tuple[BotConfig, Node]:
    listings, folded = _listings(file, game), {name.casefold() for name in names}
    named = (pair for pair in listings if (pair[0].bot or pair[0].name or "").casefold() in folded)
    holding = (pair for pair in listings if may_hold(pair[0]))
    return next(named, None) or next(holding, (BotConfig(), NOWHERE))


def listing_for(file: ConfigFile, bot: FoundBot, owner: Sequence[str]) -> tuple[BotConfig, Node]:
    """Return the entry of `bots` through which a bot plays, or would once it is handed in."""
    names, submission = (bot.name, f"{bot.source.name}/{bot.name}", *owner), bot.submission
    return _listing(
        file,
        bot.game,
        names,
        lambda listed: bool(submission and _may_hold(file, listed, submission)),
    )


def limits_for_entrant(file: ConfigFile, game: str, names: Sequence[str]) -> Limits:
    """Return the limits for a bot that the entrant with these names has yet to hand in."""
    return limits_of(file, *_listing(file, game, names, lambda listed: bool(listed.from_)))
