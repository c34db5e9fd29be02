"""These are the pages of a run's standings, bots, pairings and games."""

from functools import partial

import flask
import msgspec
from flask.typing import ResponseReturnValue

from arena.coach.decisions import judge_of
from arena.errors import InputError
from arena.plugins.installed import find_game
from arena.report.listing import Meeting, links_of
from arena.report.replays import Replays
from arena.report.rulebooks import Rulebook, rulebooks
from arena.report.summary import ListedBot, RunSummary, Section
from arena.report.swings import MOST_AT_ONCE, SwingSearch
from arena.standings.formats.json import as_json
from arena.web.show import show_page
from arena.web.site import Site

GAMES_ON_A_PAGE = 48


def _bot(summary: RunSummary, key: str) -> tuple[Section, ListedBot]:
    return summary.bots.get(key) or flask.abort(404, "This run has no such bot any more.")


def _number(name: str) -> int | None:
    """Return the whole number that the query gives for this name, or None."""
    text = flask.request.args.get(name, "")
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 12 else None


class Results:
    def __init__(self, site: Site) -> None:
        self._site = site
        site.add_url_rule("/", view_func=self.standings)
        site.add_url_rule("/standings.json", view_func=self.standings_json)
        site.add_url_rule("/projector/<int:number>", view_func=self.projector)
        site.add_url_rule("/show", "show", lambda: show_page(site, site.live.snapshot))
        site.add_url_rule("/bots/<key>", view_func=self.bot)
        site.add_url_rule("/pairings/<key>/<other_key>", view_func=self.pairing)
        site.add_url_rule("/games/<id>", view_func=self.game)
        site.add_url_rule("/rules/<path:name>", view_func=self.rules)

    def standings(self) -> str:
        return self._site.render("home.html")

    def standings_json(self) -> flask.Response:
        def make() -> str:
            data = msgspec.to_builtins(snapshot.summary.standings)
            del data["seed"]
            return as_json(data)

        snapshot = self._site.live.snapshot
        return flask.Response(snapshot.kept("json", make), mimetype="application/json")

    def projector(self, number: int) -> str:
        summary = self._site.live.snapshot.summary
        if not 1 <= number <= len(summary.sections):
            flask.abort(404)
        section = summary.sections[number - 1]
        return self._site.render("projector.html", summary=summary, section=section)

    def bot(self, key: str) -> str:
        snapshot = self._site.live.snapshot
        section, bot = _bot(snapshot.summary, key)
        study = self._site.studies.of(section.stored, bot) if section.can_replay else None
        values = {"summary": snapshot.summary, "section": section, "bot": bot, "study": study}
        return self._site.render("one_bot.html", kept=snapshot.kept, **values)

    def pairing(self, key: str, other_key: str) -> str:
        snapshot = self._site.live.snapshot
        section, bot = _bot(snapshot.summary, key)
        other_section, other = _bot(snapshot.summary, other_key)
        if other_section is not section or bot is other:
            flask.abort(404)
        meeting, show = Meeting(section, bot, other), flask.request.args.get("show", "all")
        counts, first = meeting.counts(), section.load(meeting.games.where(slice(1)))
        judge = judge_of(first[0]) if first and section.can_replay else None
        if show not in counts and not (judge and show == "swings"):
            flask.abort(404)
        shown = meeting.listed(show if show in counts else "all")
        start, seen, total = _number("from") or 0, 0, len(shown.results)
        if show == "swings":
            make = partial(SwingSearch, section, shown, GAMES_ON_A_PAGE)
            search = snapshot.kept(("swings", key, other_key), make)
            seen, rows = search.among(_number("among") or GAMES_ON_A_PAGE)
        else:
            games = section.load(shown.where(slice(start, start + GAMES_ON_A_PAGE)))
            rows = [(game, None) for game in games]
        return self._site.render(
            "pairing.html",
            summary=snapshot.summary,
            section=section,
            bot=bot,
            other=other,
            counts=counts,
            titles=Meeting.words(section),
            judge=judge,
            show=show,
            rows=rows,
            start=start,
            size=GAMES_ON_A_PAGE,
            total=total,
            seen=seen,
            further=min(total, (seen // MOST_AT_ONCE + 1) * MOST_AT_ONCE),
        )

    def rules(self, name: str) -> str:
        try:
            game = find_game(name)
        except InputError:
            flask.abort(404, "No game of that name is installed here.")
        books = rulebooks(self._site.live.snapshot.summary.run.tournaments)
        fitting = [book for book in books if book.game is game]
        if "tournament" in flask.request.args:
            fitting = [book for book in fitting if _number("tournament") in book.tournaments]
            if not fitting:
                flask.abort(404, "This run has no such tournament of that game.")
        book = fitting[0] if fitting else Rulebook.by_default(game)
        return self._site.render("game_rules.html", book=book, books=books)

    def game(self, id: str) -> ResponseReturnValue:
        summary, replays = self._site.live.snapshot.summary, Replays()
        reader = summary.reader
        try:
            game = reader.game(id)
        except (InputError, KeyError):  # A KeyError means a bot newer than the snapshot.
            flask.abort(404, "This run has no such game.")
        if reader.run.has_open_field and not reader.has_whole_deal(game):
            flask.abort(404, "This run has no such game.")
        if id != game.permanent_id:
            return flask.redirect(self._site.links.game(game.permanent_id))
        try:
            replays.add(game, _number("around"))
        except InputError:
            flask.abort(404, "This game was played under rules that are not installed here.")
        replays.games[id]["links"] = links_of(summary, game, self._site.links)
        return self._site.render("game.html", game=game, replays=replays)
