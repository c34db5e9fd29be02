"""This module writes a run's report, unless the one that is there shows the same."""

import contextlib
import hashlib
from pathlib import Path

from arena.standings.tally import Tallies
from arena.store import REPORT_DIGEST_FILE
from arena.submissions import watching
from arena.system import atomic


def _digest(report: Path, tallies: Tallies) -> str:
    """Raise OSError if there is no report, and CannotWatchError if Arena's code is in doubt."""
    page = hashlib.sha256(report.read_bytes()).hexdigest(), report.stat().st_mode
    sources = tallies.run.content_digest(), tallies.min_games, watching.code_digest()
    return watching.digest_of([page, sources])


def update_report(tallies: Tallies) -> Path:
    """Bring the public report up to date, and return its path."""
    report, kept = (tallies.run.folder / name for name in ("report.html", REPORT_DIGEST_FILE))
    with contextlib.suppress(OSError, watching.CannotWatchError):
        if kept.read_bytes() == _digest(report, tallies).encode():
            return report
    from arena.report import html

    html.write_report(tallies)
    with contextlib.suppress(OSError, watching.CannotWatchError):
        digest = _digest(report, tallies)
        with atomic.replacing(kept) as draft:
            draft.write_text(digest)
    return report
