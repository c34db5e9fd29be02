"""This module assembles a ladder's site, and puts its secret pages behind the check of a link."""

import contextlib
from collections.abc import Iterator
from functools import partial

import flask

from arena.errors import MachineError
from arena.ladder.checks_first import await_checks
from arena.ladder.limits import RefusalError
from arena.ladder.state import LadderState
from arena.ladder.tries import Tries
from arena.system import this_system
from arena.web.address import Address
from arena.web.ladder.downloads import Downloads
from arena.web.ladder.entrant import NO_ROOM, EntrantPages
from arena.web.ladder.final import FinalPages
from arena.web.ladder.frame import Frame
from arena.web.ladder.organiser import OrganiserPages
from arena.web.ladder.reveal import Reveal
from arena.web.ladder.tries import TryPages
from arena.web.ladder.visits import Visits
from arena.web.server import site_of
from arena.web.site import Site

STUDY_SECONDS = 0.5


def _forbid_caching(response: flask.Response) -> flask.Response:
    response.headers["Cache-Control"] = "no-store"
    return response


def _secret_pages(
    site: Site, state: LadderState, visits: Visits, finals: FinalPages, tries: Tries
) -> flask.Blueprint:
    """Return all the secret routes, below one blueprint that checks the link for each of them."""
    entrant, organiser = (flask.Blueprint(name, __name__) for name in ("entrant", "organiser"))
    try_pages = TryPages(site, state, tries)
    try_pages.add_to(entrant)
    EntrantPages(site, state, visits, try_pages).add_to(entrant)
    Downloads(site, state).add_to(entrant)
    OrganiserPages(site, state, visits, finals).add_to(organiser)
    Reveal(site, state, visits, finals).add_to(organiser)
    organiser.register_blueprint(entrant, url_prefix="/<int:member>")

    secret = flask.Blueprint("secret", __name__)
    secret.register_blueprint(entrant, url_prefix="/entrant/<token>")
    secret.register_blueprint(organiser, url_prefix="/organiser/<token>")
    secret.before_request(visits.check_link)
    secret.after_request(_forbid_caching)
    secret.register_error_handler(RefusalError, lambda error: site.refuse(error.status, error))
    secret.register_error_handler(MachineError, lambda error: site.refuse(507, NO_ROOM))
    return secret


@contextlib.contextmanager
def ladder_site_of(state: LadderState, address: Address, private: bool = False) -> Iterator[Site]:
    """Yield the site of a running ladder: its run's pages, its secret pages and its finals."""
    members = state.members

    def add_frame(framed: Site) -> None:
        framed.frame = partial(Frame, state, site, finals, visits, framed)

    with (
        site_of(state.folder, address, private, state.trusts_entrants, has_entrants=True) as site,
        contextlib.closing(FinalPages(site, state, private, add_frame)) as finals,
        contextlib.closing(Tries(state, at_once=max(2, this_system().cores() // 2))) as tries,
    ):
        visits = Visits(site, members)
        add_frame(site)
        site.is_link = lambda word: bool(members.member_with(word) or members.is_organiser(word))
        site.studies.patience = STUDY_SECONDS
        site.studies.await_turn = partial(await_checks, state.uploads, state.closing)
        site.url_map.strict_slashes = False  # A chat program may add a slash to a link.
        site.register_blueprint(_secret_pages(site, state, visits, finals, tries))
        yield site
