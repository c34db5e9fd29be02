"""This module plans `arena run` for a folder with a ladder, a final or an ordinary run."""

from collections.abc import Sequence
from contextlib import closing

from arena.errors import InputError
from arena.ladder import final_plan, finals
from arena.ladder.uploaded import UploadedBots
from arena.plugins.bot import Bot
from arena.session import Session
from arena.store.past import past_of
from arena.store.uploads import Uploads, is_ladder
from arena.tournament.plan import Plan


def plan_for(
    session: Session, classes: Sequence[type[Bot]] = (), retry_faults: bool = False
) -> Plan:
    """Return the plan for the session's folder.

    A ladder's plan includes its uploads, and a final keeps the plan that it began with. Raise
    InputError if the run would change a final, or use a folder that is reserved for one.
    """
    folder, workspace = session.folder, session.workspace
    if is_ladder(folder):
        uploaded = UploadedBots(Uploads(folder), workspace)
        return session.plan(classes, retry_faults, uploaded)
    with past_of(folder) as past:
        if past.has_open_field:  # No uploads lie beside it, so this is a final.
            session.sandbox_rule.admit_class()
            if retry_faults:
                raise InputError(
                    f"{folder}: is a final, so none of its games is played again. "
                    f"Leave out --retry-faults, or {final_plan.PLAY_A_NEW_ONE}."
                )
            catalog = session.new_catalog(past, retries_failures=True)
            with closing(session.players):  # Close them afterwards, as the workers load their bots.
                return final_plan.plan_of(session.file, folder, catalog, workspace, past)
        if not past.tournaments and finals.is_reserved(folder):
            raise InputError(
                f"{folder}: is reserved for a final that has not begun. Serve the "
                'ladder and press "Play the final" on the organiser\'s page, or use another --out.'
            )
    return session.plan(classes, retry_faults)
