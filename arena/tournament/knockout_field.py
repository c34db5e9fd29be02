"""This module finds the bots that may be seeded in a knockout."""

from arena.config.schema import KnockoutConfig, TournamentConfig
from arena.config.yaml_tree import Node
from arena.entries.catalog import Catalog
from arena.entries.field import Field, FieldBuilder, bot_fingerprint
from arena.entries.found import FoundBot
from arena.store.records import Knockout


def _competes(bot: FoundBot, catalog: Catalog) -> bool:
    """Return whether a bot is an entrant's. With a roster, the organiser's own bots are not."""
    has_roster = any(entrant.on_roster for entrant in catalog.entrants)
    return catalog.is_on_roster(bot) if has_roster else bot.entrant is not None


def seedable(
    builder: FieldBuilder,
    catalog: Catalog,
    listed: TournamentConfig,
    node: Node,
    options: KnockoutConfig,
    league_name: str | None,
    league: Field | None,
) -> tuple[Field, Knockout]:
    """Return a knockout's field, of which its seeds will be a part, and how it is seeded.

    With a league, that has the entrants' bots and those that the knockout lists. A listed bot that
    is not in the league is a guest, and is seeded last.
    """
    playing = {bot.seed_name: (bot, spec) for bot, spec in league or () if spec}
    in_league = [bot for bot, _ in playing.values()]
    items = listed.bots or []
    named = [catalog.called(item, in_league) if isinstance(item, str) else None for item in items]
    rest = [None if bot else item for item, bot in zip(items, named)]
    field = builder.build(rest, node.at("bots"))
    if league is not None:
        rows = {name: row for name, row in playing.items() if _competes(row[0], catalog)}
        rows |= {bot.seed_name: playing[bot.seed_name] for bot in named if bot}
        for bot, spec in field:
            same = playing.get(bot.seed_name)
            if spec and same and bot_fingerprint(same[1]) != bot_fingerprint(spec):
                words = f'"{bot.name}" is another bot in {league_name}. Give this one another name.'
                raise node.at("bots").error(words)
            if spec:
                rows[bot.seed_name] = same or (bot, spec)
        field = [rows[name] for name in sorted(rows)]
    guests = [at for at, (bot, spec) in enumerate(field) if spec and bot.seed_name not in playing]
    guests.sort(key=lambda at: builder.listed_at.get(field[at][0].name, len(items)))
    return field, Knockout(league_name, options.top, options.third_place, tuple(guests))
